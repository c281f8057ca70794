/** The code that lets a subquery find its rows by value. */
import type { Dialect } from "../../spec/model/dialect.js";
import { conjuncts, ref, subexpressions, type Expr, type Subquery } from "../../spec/model/expr.js";
import { compared } from "../../spec/model/operands.js";
import { outputIds, outputOf, type Filter } from "../../spec/model/plan.js";
import { isComparison } from "../../spec/model/scalar-functions.js";
import { spend, variableOf, type Buffer, type Context, type Place } from "./context.js";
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

/** A correlated filter tells its scan which rows can pass. */
export function placeBelow({ input, predicate }: Filter, place: Place, dialect: Dialect): Place {
  for (const test of input.kind === "scan" && place.outer.size > 0 ? conjuncts(predicate) : []) {
    if (!isHarmless(test)) break;
    if (test.kind !== "call" || test.fn !== "eq" || !compareAsStored(test.args, dialect)) continue;
    const ids = test.args.flatMap((arg) => (arg.kind === "column" ? [arg.id] : []));
    const [outer, column] = [
      ids.find((id) => place.outer.has(id)),
      ids.find((id) => outputIds(input).includes(id)),
    ];
    if (outer !== undefined && column !== undefined)
      return { ...place, wanted: { column, key: variableOf(place.outer, outer) } };
  }
  return place;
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
