/**
 * Pinot's multi-value columns, which are arrays of at least one element. `ARRAY_TO_MV(xs)` stands for each
 * element: a filter on it keeps a row if any matches, and a group key puts the row in each one's group. SUM, MIN
 * and MAX take every element of every row. A reader binds these as calls, and then spells them out here.
 */
import { aggregateType, type AggregateFunction, type WindowFunction } from "./aggregate-functions.js";
import type { Dialect } from "./dialect.js";
import { doubtThat, type Doubt } from "./doubt.js";
import { UnsupportedError } from "./errors.js";
import { literal, predicate, ref, subexpressions, type Call, type Expr } from "./expr.js";
import { memberAt } from "./nested-types.js";
import { takesElements } from "./nested-typing.js";
import { nullableColumns } from "./nullability.js";
import { newColumn, outputOf, passThrough, type Aggregate, type Plan, type ProjectItem } from "./plan.js";
import { isComparison, type ComparisonFunction } from "./scalar-functions.js";
import { columnsOf, exprsOf, nodesOf, transformUp } from "./traverse.js";
import { isReal, TEXT } from "./types.js";
import { call } from "./typing.js";
import { nameOfCall, unknownCall } from "./unknown-functions.js";
import { newPosition, withPositions } from "./unnest.js";

const EACH = "ARRAY_TO_MV";
const MIRRORED = { eq: "eq", ne: "ne", lt: "gt", le: "ge", gt: "lt", ge: "le" } as const;

const RANGES = doubtThat(
  "each bound on a multi-value column is tested on its own, and NOT applies to the whole test",
  "the engine tests BETWEEN on one element, and its planner turns a NOT into the opposite bound",
);

/** No probe has a multi-value column. These are compared with Pinot by test/values/multi-values.ts instead. */
const vouchedFor = (expr: Call): Call => ({ ...expr, cautions: [] });

/** By a lower-case name. Undefined for any other function, and for arguments that are no multi-value column. */
export function multiValueCall(name: string, args: readonly Expr[], dialect: Dialect): Expr | undefined {
  if (args.length !== 1 || args[0].type.kind !== "array" || args[0].type.form) return undefined;
  const plain = name.replaceAll("_", "");
  if (plain === "arraytomv") return unknownCall(EACH, args, memberAt(args[0].type).type);
  return /^(arraylength|cardinality)$/.test(plain)
    ? vouchedFor(call("cardinality", args, dialect))
    : undefined;
}

/** The array, if the expression stands for each of its elements. */
function spread(expr: Expr | undefined): Expr | undefined {
  return expr?.kind === "call" && expr.fn === "unknown" && nameOfCall(expr) === EACH
    ? expr.args[1]
    : undefined;
}

interface Test {
  readonly fn: ComparisonFunction;
  readonly array: Expr;
  readonly constant: Expr;
}

function testOf(expr: Expr): Test | undefined {
  if (expr.kind !== "call" || !isComparison(expr.fn)) return undefined;
  const isMirrored = expr.args[0].kind === "literal";
  const [each, constant] = isMirrored ? expr.args.toReversed() : expr.args;
  const array = spread(each);
  if (!array || constant.kind !== "literal" || constant.value === null || isReal(each.type)) return undefined;
  return { fn: isMirrored ? MIRRORED[expr.fn] : expr.fn, array, constant };
}

/** `<>` holds if no element is equal. */
function matching(expr: Expr, isNegated: boolean, dialect: Dialect, doubts: Set<Doubt>): Expr {
  const test = testOf(expr);
  if (test) {
    const { fn, array, constant } = test;
    if (isNegated && fn !== "eq" && fn !== "ne") doubts.add(RANGES);
    const args = [
      literal(fn === "ne" ? "eq" : MIRRORED[fn], TEXT),
      call("array", [constant], dialect),
      array,
    ];
    const some = vouchedFor(call("array_some", args, dialect));
    return fn === "ne" ? predicate("not", some) : some;
  }
  if (expr.kind !== "call" || !/^(and|or|not)$/.test(expr.fn)) return expr;
  const bounds = expr.args.map((arg) => testOf(arg)?.fn);
  const [low, high] = expr.fn === "and" ? (["ge", "le"] as const) : (["lt", "gt"] as const);
  if (bounds.includes(low) && bounds.includes(high)) doubts.add(RANGES);
  return {
    ...expr,
    args: expr.args.map((arg) => matching(arg, isNegated || expr.fn === "not", dialect, doubts)),
  };
}

/** The rows of a projection, once for each element of its one group key that stands for elements. */
function withKeySpread({ input, keys, calls }: Aggregate, dialect: Dialect): Plan {
  if (input.kind !== "project") return input;
  const [key, ...others] = input.items.filter(({ expr }) => spread(expr));
  const array = spread(key?.expr);
  if (!array || others.length > 0 || !keys.includes(key.column.id)) return input;
  if (calls.some(({ args }) => args.flatMap(columnsOf).includes(key.column.id))) return input;
  // The engine puts a NULL in the group of its column's default value.
  if (columnsOf(array).some((id) => nullableColumns(input.input).has(id)))
    throw new UnsupportedError("a multi-value column that may be NULL as a group key");
  const position = newPosition();
  const element = { ...key, expr: call("item", [array, ref(position)], dialect) };
  const items = input.items.map((item) => (item === key ? element : item));
  return { ...input, input: withPositions(input.input, [array], position, dialect), items };
}

/** The aggregate of one array's elements. */
function overElements(fn: AggregateFunction, array: Expr, dialect: Dialect): Expr {
  const position = newPosition();
  const expr = call("item", [array, ref(position)], dialect);
  const element = newColumn("element", expr.type);
  const input: Plan = {
    kind: "project",
    input: withPositions(undefined, [array], position, dialect),
    items: [{ column: element, expr }],
  };
  const column = newColumn(fn, aggregateType(fn, [expr], dialect));
  const plan: Plan = { kind: "aggregate", input, keys: [], calls: [{ column, fn, args: [ref(element)] }] };
  return { kind: "subquery", form: "scalar", plan, operands: [], type: column.type };
}

const readsElements = ({
  fn,
  args,
}: {
  fn: AggregateFunction | WindowFunction;
  args: readonly Expr[];
}): boolean => takesElements(fn) && args[0]?.type.kind === "array";

function withElementsAggregated(node: Aggregate, dialect: Dialect): Aggregate {
  const added: ProjectItem[] = [];
  const calls = node.calls.map((each) => {
    if (!readsElements(each) || each.distinct) return each;
    const expr = overElements(each.fn, each.args[0], dialect);
    const column = newColumn(each.fn, expr.type);
    added.push({ column, expr });
    return { ...each, args: [ref(column)] };
  });
  const items = [...outputOf(node.input).map(passThrough), ...added];
  return added.length === 0 ? node : { ...node, input: { kind: "project", input: node.input, items }, calls };
}

/** Adds to `doubts`. A use that has no meaning here is unsupported. */
export function withMultiValues(root: Plan, dialect: Dialect, doubts: Set<Doubt>): Plan {
  const isLeft = (plan: Plan): boolean =>
    nodesOf(plan).some(
      (node) =>
        exprsOf(node).some((expr) => subexpressions(expr).some(spread)) ||
        ((node.kind === "aggregate" || node.kind === "window") && node.calls.some(readsElements)),
    );
  if (!dialect.conventions.pinotFunctions || !isLeft(root)) return root;
  const plan = transformUp(root, (node) => {
    if (node.kind === "filter")
      return { ...node, predicate: matching(node.predicate, false, dialect, doubts) };
    if (node.kind !== "aggregate") return node;
    return withElementsAggregated({ ...node, input: withKeySpread(node, dialect) }, dialect);
  });
  if (isLeft(plan))
    throw new UnsupportedError(
      "this use of a multi-value column",
      {},
      "Compare it with a constant in WHERE, group by one, or take its SUM, MIN or MAX",
    );
  return plan;
}
