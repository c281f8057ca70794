/** Binds UNNEST, in FROM and in a select list. */
import type { FuncCall, RangeFunction } from "libpg-query";
import { cast } from "../../../model/casts.js";
import { UnsupportedError } from "../../../model/errors.js";
import { ref, type Expr } from "../../../model/expr.js";
import { outputOf, type Column, type Plan } from "../../../model/plan.js";
import { columnsOf } from "../../../model/traverse.js";
import { BIGINT } from "../../../model/types.js";
import { call } from "../../../model/typing.js";
import {
  cannotUnnest,
  doubtsAboutUnnest,
  newPosition,
  unnestedColumns,
  withPositions,
} from "../../../model/unnest.js";
import { QUERY_MARKER } from "../text/calcite-syntax.js";
import { bindAll } from "./expression.js";
import { aliased, fieldsOf } from "./from.js";
import { Projection } from "./projection.js";
import { bindQuery } from "./query.js";
import type { Rows, Scope } from "./scope.js";
import { markerOf } from "./shorthands.js";

/** The arrays that a select list unnests, side by side. */
export interface Unnesting {
  readonly position: Column;
  readonly arrays: Expr[];
}

export const newUnnesting = (): Unnesting => ({ position: newPosition(), arrays: [] });

export function bindSelectedUnnest(node: FuncCall, scope: Scope): Expr {
  const { unnesting, windows, context } = scope;
  const [array, ...others] = bindAll(node.args, { ...scope, unnesting: undefined });
  if (!unnesting || !windows || others.length > 0) throw new UnsupportedError(`UNNEST in ${scope.clause}`);
  if (!array) throw new UnsupportedError("UNNEST of nothing");
  if (array.type.kind !== "array" || array.type.form) throw cannotUnnest(array);
  unnesting.arrays.push(array);
  return call("item", [array, ref(unnesting.position)], context.dialect);
}

/** Rows are multiplied before they are grouped if a group key is unnested, and otherwise after the windows. */
export function unnestSelected(
  plan: Plan,
  stage: { readonly keys: readonly Expr[]; readonly regroup?: (expr: Expr) => Expr },
  { unnesting, context }: Scope,
): Plan {
  if (!unnesting?.arrays.length) return plan;
  const { position, arrays } = unnesting;
  const isKey = stage.keys.some((key) => columnsOf(key).includes(position.id));
  if (isKey === (stage.regroup !== undefined)) return plan;
  return withPositions(plan, stage.regroup ? arrays.map(stage.regroup) : arrays, position, context.dialect);
}

/** Undefined for any other table function. `scope` holds the items to its left. */
export function bindUnnestItem(
  { functions = [], ordinality, alias }: RangeFunction,
  scope: Scope,
): Rows | undefined {
  const { context } = scope;
  const { dialect, source, conventions } = context;
  const [first] = functions.length === 1 && "List" in functions[0] ? (functions[0].List.items ?? []) : [];
  if (!first || !("FuncCall" in first) || source.lastName(first.FuncCall.funcname) !== "unnest")
    return undefined;
  const { args = [] } = first.FuncCall;
  const query =
    markerOf(args[0]) === QUERY_MARKER && "SubLink" in args[1]
      ? bindQuery(args[1].SubLink.subselect, scope).plan
      : undefined;
  const arrays = query
    ? outputOf(query).map(ref)
    : bindAll(args, { ...scope, aggregates: undefined, windows: undefined });
  if (arrays.length === 0) throw new UnsupportedError("UNNEST of nothing");
  for (const doubt of doubtsAboutUnnest(arrays, ordinality === true, dialect)) context.doubts.add(doubt);
  const position = newPosition();
  const columns = arrays.flatMap((array) => unnestedColumns(array, position, dialect));
  const unnamed = alias && columns.length === 1 ? source.name(alias.aliasname) : { text: "unnest" };
  const names = columns.map(({ name }) => (name === undefined ? unnamed : { text: name }));
  const projection = new Projection(withPositions(query, arrays, position, dialect));
  columns.forEach(({ expr }, index) => projection.add(expr, names[index].text));
  if (ordinality) {
    projection.add(
      conventions.postgresRules ? cast(ref(position), BIGINT, dialect) : ref(position),
      "ordinality",
    );
    names.push({ text: "ordinality" });
  }
  const plan = projection.build();
  const fields = fieldsOf({ plan, names });
  return aliased({ plan, fields, relations: [{ alias: { text: "unnest" }, fields }] }, alias, context);
}
