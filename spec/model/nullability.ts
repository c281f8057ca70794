/**
 * Which values may be NULL. It follows from the catalog and the operators alone, never from what a
 * plan's text claims, and it errs only toward "may".
 */
import type { AggregateFunction, WindowFunction } from "./aggregate-functions.js";
import type { Call, Expr } from "./expr.js";
import {
  groupingSetsOf,
  outputIds,
  type Aggregate,
  type AggregateCall,
  type ColumnId,
  type Join,
  type Plan,
  type SetOp,
  type Window,
  type WindowCall,
} from "./plan.js";
import { CONSTRUCTORS, makesNulls } from "./library-functions.js";
import type { ScalarFunction } from "./scalar-functions.js";
import { freeColumnsOf, inputsOf } from "./traverse.js";

type Ids = ReadonlySet<ColumnId>;

const NEVER_NULL: readonly (ScalarFunction | AggregateFunction | WindowFunction)[] = [
  ...CONSTRUCTORS,
  "is_distinct",
  "is_not_distinct",
  "is_null",
  "is_not_null",
  "is_true",
  "is_not_true",
  "is_false",
  "is_not_false",
  "throw_unless",
  "count",
  "sum0",
  "grouping",
  "sketch",
  "distinct_count",
  "hll",
  "hll_plus",
  "theta",
  "row_number",
  "rank",
  "dense_rank",
  "percent_rank",
  "cume_dist",
  "ntile",
];

/** These may give NULL even when every row has a value. */
const NULL_OVER_VALUES: readonly (AggregateFunction | WindowFunction)[] = [
  "var_samp",
  "stddev_samp",
  "lag",
  "lead",
  "nth_value",
];

/** A column that is not in `nullable` counts as NOT NULL. For an operator's own expressions, pass its `nullableOperands`. */
export function mayBeNull(expr: Expr, nullable: Ids): boolean {
  switch (expr.kind) {
    case "column":
      return nullable.has(expr.id);
    case "literal":
      return expr.value === null;
    case "cast":
      // Some dialects give NULL for a text that cannot be read.
      return (
        (expr.operand.type.kind === "text" && expr.type.kind !== "text") || mayBeNull(expr.operand, nullable)
      );
    case "search":
      return expr.nullAs === null && mayBeNull(expr.operand, nullable);
    case "call":
      return callMayBeNull(expr, nullable);
    case "subquery": {
      if (expr.form !== "some") return expr.form === "scalar";
      const inner = nullableColumns(expr.plan);
      return (
        expr.operands.some((operand) => mayBeNull(operand, nullable)) ||
        outputIds(expr.plan).some((id) => inner.has(id))
      );
    }
  }
}

function callMayBeNull({ fn, args }: Call, nullable: Ids): boolean {
  const test = (arg: Expr): boolean => mayBeNull(arg, nullable);
  switch (fn) {
    case "case":
      return args.some((arg, index) => (index % 2 === 1 || index === args.length - 1) && test(arg));
    case "coalesce":
      return args.every(test);
    case "divide":
    case "mod":
      // Some dialects give NULL for a zero divisor.
      return args[1].kind !== "literal" || args[1].value === 0 || args.some(test);
    case "lpad":
    case "rpad":
      // And for an argument outside a function's domain.
      return args[1].kind !== "literal" || Number(args[1].value) < 0 || args.some(test);
    case "sqrt":
    case "ln":
    case "log10":
    case "nullif":
    case "sketch_percentile":
    case "unknown":
    case "volatile":
      return true;
    default:
      return makesNulls(fn) || (!NEVER_NULL.includes(fn) && args.some(test));
  }
}

const known = new WeakMap<Plan, Ids>();

/** The output columns that may be NULL, and every correlated column that the plan reads. */
export function nullableColumns(plan: Plan): Ids {
  let nullable = known.get(plan);
  if (nullable === undefined) {
    known.set(plan, (nullable = new Set(nullableOutput(plan).concat(freeColumnsOf(plan)))));
  }
  return nullable;
}

/** Of the columns that the operator's own expressions read, correlated ones included, those that may be NULL. */
export function nullableOperands(plan: Plan): Ids {
  const [inputs, free] = [inputsOf(plan), freeColumnsOf(plan)];
  if (inputs.length === 1 && free.length === 0) return nullableColumns(inputs[0]);
  const nullable = new Set(free);
  for (const input of inputs) nullableColumns(input).forEach((id) => nullable.add(id));
  return nullable;
}

function nullableOutput(plan: Plan): ColumnId[] {
  switch (plan.kind) {
    case "scan":
      return outputIds(plan).filter((_, index) => !plan.table.columns[index].notNull);
    case "values":
      return outputIds(plan).filter((_, index) => plan.rows.some((row) => row[index] === null));
    case "filter":
    case "sort":
    case "exchange":
      return nullableAmong(plan.input);
    case "project": {
      const operands = nullableOperands(plan);
      return plan.items.filter(({ expr }) => mayBeNull(expr, operands)).map(({ column }) => column.id);
    }
    case "join":
      return joinOutput(plan);
    case "aggregate":
      return aggregateOutput(plan);
    case "window":
      return windowOutput(plan);
    case "setOp":
      return setOpOutput(plan);
  }
}

function nullableAmong(plan: Plan): ColumnId[] {
  const nullable = nullableColumns(plan);
  return outputIds(plan).filter((id) => nullable.has(id));
}

function joinOutput(join: Join): ColumnId[] {
  const { joinType, left, right, mark } = join;
  const leftIds = joinType === "right" || joinType === "full" ? outputIds(left) : nullableAmong(left);
  if (mark) return mayBeNull(join.condition, nullableOperands(join)) ? [...leftIds, mark.id] : leftIds;
  if (joinType === "semi" || joinType === "anti") return leftIds;
  const rightIds = joinType === "left" || joinType === "full" ? outputIds(right) : nullableAmong(right);
  return [...leftIds, ...rightIds];
}

function resultMayBeNull(call: AggregateCall | WindowCall, mayBeEmpty: boolean, operands: Ids): boolean {
  if (NEVER_NULL.includes(call.fn)) return false;
  if (call.args.some((arg) => mayBeNull(arg, operands))) return true;
  if (call.fn === "literal_agg") return false;
  return mayBeEmpty || call.filter !== undefined || NULL_OVER_VALUES.includes(call.fn);
}

function aggregateOutput(aggregate: Aggregate): ColumnId[] {
  const operands = nullableOperands(aggregate);
  const sets = groupingSetsOf(aggregate);
  const mayBeEmpty = sets.some((set) => set.length === 0);
  const keys = aggregate.keys.filter((key) => operands.has(key) || sets.some((set) => !set.includes(key)));
  const calls = aggregate.calls.filter((call) => resultMayBeNull(call, mayBeEmpty, operands));
  return [...keys, ...calls.map(({ column }) => column.id)];
}

function windowOutput(window: Window): ColumnId[] {
  const operands = nullableOperands(window);
  const { start, end, exclude } = window.frame;
  const mayBeEmpty = start > 0 || end < 0 || exclude !== undefined;
  const calls = window.calls.filter((call) => resultMayBeNull(call, mayBeEmpty, operands));
  return [...nullableAmong(window.input), ...calls.map(({ column }) => column.id)];
}

function setOpOutput(setOp: SetOp): ColumnId[] {
  const sources = setOp.op === "except" ? setOp.inputs.slice(0, 1) : setOp.inputs;
  return outputIds(setOp).filter((_, index) => {
    const nullableIn = (input: Plan): boolean => nullableColumns(input).has(outputIds(input)[index]);
    return setOp.op === "intersect" ? sources.every(nullableIn) : sources.some(nullableIn);
  });
}
