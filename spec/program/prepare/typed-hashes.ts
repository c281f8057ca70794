/** Doris hashes a value's bytes, so an INT and an equal BIGINT go to different workers. */
import { literal } from "../../model/expr.js";
import {
  newColumn,
  outputOf,
  passThrough,
  type ColumnId,
  type Exchange,
  type Plan,
} from "../../model/plan.js";
import { mapInputs, nodesOf } from "../../model/traverse.js";
import { INTEGER, type SqlType } from "../../model/types.js";
import { sourcesOf } from "./workers.js";

/** Equal for types that may hash alike. */
const encodingOf = ({ kind, bits, scale }: SqlType): string =>
  `${kind} ${bits} ${kind === "decimal" ? scale : ""}`;

/** The columns whose type the schema or a cast states. An engine may derive any other otherwise than relcheck. */
function statedTypes(root: Plan): Map<ColumnId, SqlType> {
  const types = new Map<ColumnId, SqlType>();
  for (const node of nodesOf(root).toReversed()) {
    if (node.kind === "scan") for (const { id, type } of node.columns) types.set(id, type);
    for (const { column, expr } of node.kind === "project" ? node.items : [])
      if (expr.kind === "cast" || (expr.kind === "column" && types.has(expr.id)))
        types.set(column.id, expr.type);
  }
  return types;
}

/** One more key, a constant, makes a hash that is unrelated to the plain one. */
function salted(exchange: Exchange, salt: number): Plan {
  const items = outputOf(exchange).map(passThrough);
  const column = newColumn("salt", INTEGER);
  const input: Plan = {
    kind: "project",
    input: exchange.input,
    items: [...items, { column, expr: literal(salt, INTEGER) }],
  };
  const { origin, ...moved } = { ...exchange, input, keys: [...exchange.keys, column.id] };
  return { kind: "project", input: moved, items, origin };
}

/** Gives the hash exchanges that feed one stage a different hash for each list of key types. */
export function withTypedHashes(root: Plan): Plan {
  const types = statedTypes(root);
  const signatureOf = (keys: readonly (SqlType | undefined)[]): string | undefined =>
    keys.every((type) => type !== undefined) ? keys.map(encodingOf).join() : undefined;
  const keyTypes = ({ keys }: Exchange): string | undefined => signatureOf(keys.map((key) => types.get(key)));

  const saltOf = (exchange: Exchange, stage: Plan): number => {
    const own = keyTypes(exchange);
    if (own === undefined) return 0;
    if (exchange.bucketsOf) {
      const { placement, columns } = exchange.bucketsOf;
      const stored =
        placement.kind === "hash" ? placement.columns.map((position) => columns[position].type) : [];
      return Number(stored.length === exchange.keys.length && signatureOf(stored) !== own);
    }
    const met = sourcesOf(stage).flatMap((source) =>
      source.kind === "exchange" && source.strategy === "hash" && !source.bucketsOf ? [keyTypes(source)] : [],
    );
    return met.includes(undefined) ? 0 : Math.max(0, met.indexOf(own));
  };
  const visit = (plan: Plan, stage: Plan): Plan => {
    if (plan.kind !== "exchange" || plan.strategy === "identity")
      return mapInputs(plan, (input) => visit(input, stage));
    const below = { ...plan, input: visit(plan.input, plan.input) };
    const salt = plan.strategy === "hash" ? saltOf(plan, stage) : 0;
    return salt === 0 ? below : salted(below, salt);
  };
  return visit(root, root);
}
