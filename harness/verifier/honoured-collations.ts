/** The model ignores case in comparisons and groups only. This finds whether plans use such text in any other way. */
import { positionsIn } from "../../spec/model/catalog.js";
import { argsOf, type Expr } from "../../spec/model/expr.js";
import { isJson } from "../../spec/model/json-values.js";
import { outputIds, type ColumnId, type Plan } from "../../spec/model/plan.js";
import { exprsOf, inputsOf, keyColumnsOf } from "../../spec/model/traverse.js";
import type { Program } from "../../spec/program/program.js";
import type { Field, Workspace } from "./search/workspace.js";

/** What these give does not depend on their argument's collation. */
const IGNORING = ["fold_case", "by_code_point", "is_null", "is_not_null", "length", "regex_test"];
/** Nor what these do, but their result has that collation. */
const PASSING_ON = ["lower", "upper", "coalesce", "case", "concat", "concat_operator"];

/** Whether a column's collation is followed wherever it counts, so that it is no doubt. */
export function isHonoured(
  { data, position }: Field,
  workspace: Workspace,
  programs: readonly Program[],
): boolean {
  const { columns, keys, checks, uniqueIndexes } = data.table;
  const refers = workspace.tables
    .flatMap(({ references }) =>
      references.flatMap(({ fields, parentFields }) => [...fields, ...parentFields]),
    )
    .some((field) => field.data === data && field.position === position);
  const isConstrained =
    refers ||
    keys.flat().includes(position) ||
    positionsIn(data.table, checks).includes(position) ||
    uniqueIndexes?.length;
  if (!columns[position].type.ignoresCase || isConstrained) return false;
  // An adapter's tables have no collation, so an engine's rows do not follow it.
  if (programs.length < 2) return false;
  // Where two collations meet in MySQL, a binary one wins.
  const hasOther = ({ read, space: { type } }: Field): boolean =>
    read && (type.kind === "text" || isJson(type)) && !type.ignoresCase;
  if (columns[position].collation?.beyondCase && workspace.fields.some(hasOther)) return false;
  return onlyComparesCollatedText(programs.map(({ plan }) => plan));
}

function onlyComparesCollatedText(plans: readonly Plan[]): boolean {
  const collated = new Set<ColumnId>();
  let holds = true;
  const isCollated = (expr: Expr): boolean => {
    if (expr.kind === "column") return collated.has(expr.id);
    if (expr.kind === "subquery") {
      visit(expr.plan);
      holds &&= expr.form === "exists" || !outputIds(expr.plan).some((id) => collated.has(id));
    }
    if (!argsOf(expr).map(isCollated).includes(true)) return false;
    const fn = expr.kind === "call" ? expr.fn : "";
    holds &&= IGNORING.includes(fn) || PASSING_ON.includes(fn);
    return !IGNORING.includes(fn);
  };
  const visit = (plan: Plan): void => {
    inputsOf(plan).forEach(visit);
    if (plan.kind === "scan") for (const { id, type } of plan.columns) if (type.ignoresCase) collated.add(id);
    const keys = plan.kind === "setOp" ? plan.inputs.flatMap(outputIds) : keyColumnsOf(plan);
    holds &&= !keys.some((id) => collated.has(id));
    if (plan.kind === "project") {
      for (const { column, expr } of plan.items) if (isCollated(expr)) collated.add(column.id);
    } else if (plan.kind === "aggregate") {
      for (const { column, fn, distinct, args } of plan.calls) {
        if (!args.map(isCollated).includes(true)) continue;
        if (fn === "any_value") collated.add(column.id);
        else holds &&= fn === "count" && !distinct;
      }
    } else if (exprsOf(plan).map(isCollated).includes(true)) holds = false;
  };
  plans.forEach(visit);
  return holds;
}
