/** Compares the names and types of two sides' output columns, where their texts make those certain. */
import type { Dialect } from "../../../spec/model/dialect.js";
import type { Expr } from "../../../spec/model/expr.js";
import { outputOf, type ColumnId, type Plan } from "../../../spec/model/plan.js";
import type { Query } from "../../../spec/model/query.js";
import { inputsOf } from "../../../spec/model/traverse.js";
import { typeName, type SqlType } from "../../../spec/model/types.js";
import type { Warning } from "../../../spec/model/verdict.js";

/** `declared`: a schema or a cast spells it out. `derived`: its kind and width follow from the dialect's rules. */
type Certainty = "declared" | "derived" | undefined;

/** What Calcite and the binder call a column that has no name. */
const MADE_UP_NAME = /^(?:EXPR)?\$|#\d+$|^$/i;

function certaintyOf(plan: Plan, id: ColumnId, derived: Certainty): Certainty {
  const ofExpr = (expr: Expr, input: Plan): Certainty => {
    if (expr.kind === "column") return certaintyOf(input, expr.id, derived);
    return expr.kind === "cast" ? "declared" : expr.type.kind === "boolean" ? "derived" : derived;
  };
  if (plan.kind === "scan") return "declared";
  if (plan.kind === "project") {
    const item = plan.items.find(({ column }) => column.id === id);
    return item && ofExpr(item.expr, plan.input);
  }
  const input = inputsOf(plan).find((each) => outputOf(each).some((column) => column.id === id));
  if (input) return certaintyOf(input, id, derived);
  if (plan.kind !== "setOp") return derived;
  const at = plan.columns.findIndex((column) => column.id === id);
  const agree = plan.inputs.every((branch) => {
    const column = outputOf(branch)[at];
    return (
      typeName(column.type) === typeName(plan.columns[at].type) &&
      certaintyOf(branch, column.id, derived) === "declared"
    );
  });
  return agree ? "declared" : derived;
}

/** Without its length, precision and scale. */
const bareName = (type: SqlType): string => typeName(type).replace(/\(.*\)/, "");

export function typeDifference(name: string, at: number, left: SqlType, right: SqlType): string {
  const column = MADE_UP_NAME.test(name) ? `column ${at + 1}` : `column ${at + 1} (${name})`;
  return `${column} is ${typeName(left)} on the left side and ${typeName(right)} on the right`;
}

/**
 * An optimizer keeps the result's names apart from its plan. So a plan names a column only in a projection
 * at its top, and only if it does not just pass on its input's name, numbered or not.
 */
function namesColumn({ source, plan }: Query, at: number): boolean {
  if (MADE_UP_NAME.test(outputOf(plan)[at].name)) return false;
  if (source === "sql") return true;
  let top = plan;
  while (top.kind === "sort" || top.kind === "exchange") top = top.input;
  if (top.kind !== "project") return false;
  const { column, expr } = top.items[at];
  const input = outputOf(top.input).find(({ id }) => expr.kind === "column" && id === expr.id);
  const stem = (name: string): string => name.toLowerCase().replace(/\d+$/, "");
  return !input || stem(input.name) !== stem(column.name);
}

export function signatureWarnings(left: Query, right: Query, dialect: Dialect): Warning[] {
  const [before, after] = [outputOf(left.plan), outputOf(right.plan)];
  return before.slice(0, after.length).flatMap((a, at): Warning[] => {
    const b = after[at];
    // Plan text leaves out the types that its engine derives, and each engine built on Calcite derives its own.
    const certainties = [left, right].map(({ plan, source }) =>
      certaintyOf(
        plan,
        outputOf(plan)[at].id,
        source === "sql" && dialect.conventions.postgresRules ? "derived" : undefined,
      ),
    );
    const spell = certainties.includes("derived") ? bareName : typeName;
    const certain =
      !certainties.includes(undefined) &&
      [a, b].every(({ type }) => type.kind !== "null" && !type.forDecimal && !type.guessed);
    const renamed =
      namesColumn(left, at) && namesColumn(right, at) && a.name.toLowerCase() !== b.name.toLowerCase();
    return [
      ...(certain && spell(a.type) !== spell(b.type)
        ? [{ kind: "type", message: typeDifference(a.name, at, a.type, b.type) } as const]
        : []),
      ...(renamed
        ? [
            {
              kind: "name",
              message: `column ${at + 1} is named ${a.name} on the left side and ${b.name} on the right`,
            } as const,
          ]
        : []),
    ];
  });
}
