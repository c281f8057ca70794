/** The code that lets a subquery, or a product under a filter, find its rows by value. */
import type { Dialect } from "../../spec/model/dialect.js";
import { conjuncts, ref, subexpressions, type Expr, type Subquery } from "../../spec/model/expr.js";
import { compared } from "../../spec/model/operands.js";
import {
  outputOf,
  type ColumnId,
  type Filter,
  type Join,
  type Plan,
  type Project,
} from "../../spec/model/plan.js";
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

export const isPlainJoin = (plan: Plan): plan is Join =>
  plan.kind === "join" && plan.joinType === "inner" && !plan.lateral && isHarmless(plan.condition);

/** The place of an input whose rows are of use only where these columns are equal. */
export function placeOf(input: Plan, place: Place, equalities: Place["equalities"]): Place {
  const takesThem =
    input.kind === "project"
      ? input.items.every(({ expr }) => expr.kind === "column")
      : input.kind === "scan" || input.kind === "aggregate" || isPlainJoin(input);
  return { ...place, equalities: takesThem ? equalities : undefined };
}

/** The same for the input of a projection, which may give its columns other ids. */
export function placeBelow({ input, items }: Project, place: Place): Place {
  const below = (id: ColumnId): ColumnId => {
    const expr = items.find(({ column }) => column.id === id)?.expr;
    return expr?.kind === "column" ? expr.id : id;
  };
  return placeOf(
    input,
    place,
    place.equalities?.map(([a, b]) => [below(a), below(b)]),
  );
}

/** One of these columns, and the column of the outer row that it must equal. */
export function linkOf(
  ids: readonly ColumnId[],
  { equalities, outer }: Place,
): readonly [ColumnId, ColumnId] | undefined {
  return equalities?.find(([own, other]) => ids.includes(own) && outer.has(other));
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
  place: Place,
  body: (at: string) => void,
): void {
  const link = linkOf(ids, place);
  if (link)
    return forEachCandidate(context, buffer, ids.indexOf(link[0]), variableOf(place.outer, link[1]), body);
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
