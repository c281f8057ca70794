/** The code that lets a subquery, or a product under a filter, find its rows by value. */
import type { Dialect } from "../../spec/model/dialect.js";
import { conjuncts, ref, subexpressions, type Expr, type Subquery } from "../../spec/model/expr.js";
import { compared } from "../../spec/model/operands.js";
import { outputOf, type ColumnId, type Filter, type Join, type Plan } from "../../spec/model/plan.js";
import { isComparison } from "../../spec/model/scalar-functions.js";
import type { Buffer } from "./buffers.js";
import { spend, variableOf, type Context, type Place } from "./context.js";
import { Lookup } from "./runtime/lookups.js";

const PLAIN_KINDS = ["integer", "text", "date"];
const HARMLESS_FUNCTIONS = ["and", "or", "not", "is_null", "is_not_null"];

/** Whether the two are equal exactly when their values are identical. */
function compareAsStored(sides: readonly Expr[], dialect: Dialect): boolean {
  const [{ kind }] = sides.map(({ type }) => type);
  return (
    PLAIN_KINDS.includes(kind) &&
    compared(sides, dialect).every((side, at) => side === sides[at] && side.type.kind === kind)
  );
}

/** It raises no error and notes no doubt, so nothing is lost when a row is not put to it. */
function isHarmless(test: Expr): boolean {
  return subexpressions(test).every((expr) => {
    if (expr.kind === "column" || expr.kind === "literal")
      return expr.type.kind !== "double" && !expr.type.members;
    if (expr.kind !== "call" || expr.cautions?.length) return false;
    return isComparison(expr.fn) || HARMLESS_FUNCTIONS.includes(expr.fn);
  });
}

export function isPlainIn({ form, operands, plan, comparison = "eq" }: Subquery, dialect: Dialect): boolean {
  if (form !== "some" || comparison !== "eq" || operands.length !== 1) return false;
  return compareAsStored([operands[0], ref(outputOf(plan)[0])], dialect);
}

const isPlainJoin = (plan: Plan): plan is Join =>
  plan.kind === "join" && plan.joinType === "inner" && !plan.lateral && isHarmless(plan.condition);

/** Whether it joins stored tables, and can raise no error. */
export const joinsTablesOnly = (plan: Plan): boolean =>
  isPlainJoin(plan) &&
  [plan.left, plan.right].every((input) => input.kind === "scan" || joinsTablesOnly(input));

/** The place of an input whose rows are of use only where these columns are equal. */
export function placeOf(input: Plan, place: Place, equalities: Place["equalities"]): Place {
  return { ...place, equalities: input.kind === "scan" || isPlainJoin(input) ? equalities : undefined };
}

/** The columns that a filter equates before it tests anything that could fail. */
export function equalitiesOf({ predicate }: Filter, dialect: Dialect): Place["equalities"] {
  const equalities: [ColumnId, ColumnId][] = [];
  for (const test of conjuncts(predicate)) {
    if (!isHarmless(test)) break;
    if (test.kind !== "call" || test.fn !== "eq") continue;
    const [a, b] = test.args;
    if (a.kind === "column" && b.kind === "column" && compareAsStored(test.args, dialect))
      equalities.push([a.id, b.id], [b.id, a.id]);
  }
  return equalities;
}

/** Visits the buffer's rows, which hold these columns. It may leave out those that `place.equalities` part from the outer row. */
export function forEachLinked(
  context: Context,
  buffer: Buffer,
  ids: readonly ColumnId[],
  { equalities, outer }: Place,
  body: (at: string) => void,
): void {
  const link = equalities?.find(([own, other]) => ids.includes(own) && outer.has(other));
  if (link) return forEachCandidate(context, buffer, ids.indexOf(link[0]), variableOf(outer, link[1]), body);
  spend(context, `${buffer.name}.count`);
  buffer.forEach(body);
}

/** Visits the rows whose cell at `position` may equal `key`. The buffer must not change again within a run. */
export function forEachCandidate(
  context: Context,
  buffer: Buffer,
  position: number,
  key: string,
  body: (at: string) => void,
): void {
  const { code, run } = context;
  const found = code.local(`${code.constant(new Lookup(buffer.rows, position))}.find(${run}.serial, ${key})`);
  const count = code.local(`${found} === undefined ? ${buffer.name}.count : ${found}.length`);
  const i = code.name("i");
  spend(context, count);
  code.block(`for (let ${i} = 0; ${i} < ${count}; ${i}++)`, () =>
    body(buffer.startOf(`(${found} === undefined ? ${i} : ${found}[${i}])`)),
  );
}
