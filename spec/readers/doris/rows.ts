/** Operators that take rows one at a time, or only order and count them. */
import { cast } from "../../model/casts.js";
import { InvalidPlanError, UnsupportedError } from "../../model/errors.js";
import { literal, predicate, ref, type Expr } from "../../model/expr.js";
import { newColumn, type AggregateCall, type Plan, type SortKey } from "../../model/plan.js";
import { BIGINT, isDatetime } from "../../model/types.js";
import { is, type Item } from "../sql/text/tokens.js";
import { named } from "./expressions.js";
import {
  Extension,
  inputsOf,
  projected,
  readCondition,
  readExpr,
  readOutput,
  slotName,
  type OperatorReader,
  type Reading,
  type SlottedPlan,
} from "./relation.js";

export const readFilter: OperatorReader = (operator, reading) => {
  const [input] = inputsOf(operator, reading, 1);
  const condition = readCondition(operator.value("predicates"), input, reading);
  return { ...input, plan: { kind: "filter", input: input.plan, predicate: condition } };
};

export const readProject: OperatorReader = (operator, reading) => {
  const [input] = inputsOf(operator, reading, 1);
  const outputs = operator.list("projects").map(named);
  const lazy = [...input.slots].filter(([id]) => reading.lazy.has(id));
  const listed = outputs.map((output) => [output.id, readOutput(output, input, reading)] as const);
  return projected(input.plan, [...listed, ...lazy], reading);
};

export const readSink: OperatorReader = (operator, reading) => {
  const [input] = inputsOf(operator, reading, 1);
  const items = operator.list("outputExprs").map((output, index) => {
    const { id, items } = named(output);
    const value = readExpr(items, input, reading);
    // A constant date is printed like a string, and an empty relation prints no types.
    const wanted = reading.otherTypes.at(index);
    const untyped =
      wanted && (value.type.kind === "null" || (value.type.kind === "text" && isDatetime(wanted)));
    const expr = untyped ? cast(value, wanted, reading.dialect) : value;
    // Doris names an output that the query does not, as in __count_1.
    const name = slotName(id, reading).replace(/^__\w+_(\d+)$/, "EXPR$$$1");
    return { column: newColumn(name, expr.type), expr };
  });
  return { plan: { kind: "project", input: input.plan, items }, slots: new Map() };
};

/** `a#1 asc null first`. NULL is last unless it says so. */
export function readOrderKeys(
  keys: readonly Item[][],
  input: SlottedPlan,
  extension: Extension,
  reading: Reading,
): SortKey[] {
  return keys.map((items) => {
    const direction = items.findLastIndex((item) => is(item, "asc", "desc"));
    if (direction < 0) throw new InvalidPlanError("an order key needs asc or desc");
    const { id } = extension.column(readExpr(items.slice(0, direction), input, reading));
    return { column: id, descending: is(items[direction], "desc"), nullsFirst: is(items.at(-1), "first") };
  });
}

/** Sorts, limits and both, in any phase: a merge of sorted streams gives what a sort would. */
export const readSort: OperatorReader = (operator, reading) => {
  const [input] = inputsOf(operator, reading, 1);
  const extension = new Extension(input.plan);
  const keys =
    operator.name === "Limit" ? [] : readOrderKeys(operator.list("orderKeys"), input, extension, reading);
  const sort: Plan = { kind: "sort", input: extension.plan(), keys };
  if (operator.name === "QuickSort") return { ...input, plan: sort };
  const [limit, offset] = [operator.count("limit"), operator.count("offset")];
  return { ...input, plan: { ...sort, offset, ...(Number.isSafeInteger(limit) && { fetch: limit }) } };
};

/** Under a scalar subquery: several rows are an error. With EQ, no row becomes a row of NULLs. */
export const readAssertion: OperatorReader = (operator, reading) => {
  const [input] = inputsOf(operator, reading, 1);
  const assertion = operator.word("assertion");
  if (operator.count("desiredNumOfRows") !== 1 || !["EQ", "LE"].includes(assertion)) {
    throw new UnsupportedError("an assertion of another number of rows than one");
  }
  const count: AggregateCall = { column: newColumn("count", BIGINT), fn: "count", args: [] };
  const values = [...input.slots].map(([id, { columns }]): [number, AggregateCall] => [
    id,
    { column: newColumn(columns[0].name, columns[0].type), fn: "single_value", args: [ref(columns[0])] },
  ]);
  const row: Plan = {
    kind: "aggregate",
    input: input.plan,
    keys: [],
    calls: [count, ...values.map(([, call]) => call)],
  };
  const found: Expr = predicate("gt", ref(count.column), literal(0, BIGINT));
  const plan: Plan = assertion === "EQ" ? row : { kind: "filter", input: row, predicate: found };
  return projected(
    plan,
    values.map(([id, { column }]) => [id, { columns: [column] }]),
    reading,
  );
};
