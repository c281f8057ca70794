/** Rewrites phases, trims and derived functions into plain aggregates, projections and limits. */
import type { AggregateFunction, DerivedAggregate } from "../../model/aggregate-functions.js";
import { UnsupportedError } from "../../model/errors.js";
import { literal, ref, type Expr } from "../../model/expr.js";
import {
  newColumn,
  outputOf,
  passThrough,
  type Aggregate,
  type AggregateCall,
  type Plan,
  type ProjectItem,
} from "../../model/plan.js";
import { rollUpOf } from "../../model/reaggregation.js";
import { sketchOf } from "../sketches/index.js";
import { BIGINT, DOUBLE, INTEGER, SKETCH, TEXT } from "../../model/types.js";

/** An ordered trim keeps spare groups, since a worker's best need not be the best overall. */
const ORDERED_TRIM_FACTOR = 5;
const ORDERED_TRIM_MINIMUM = 5000;

const DERIVED: readonly AggregateFunction[] = [
  "distinct_count",
  "percentile",
  "hll",
  "hll_plus",
  "theta",
  "raw_hll",
  "raw_hll_plus",
  "raw_theta",
];

type Sketched = Exclude<DerivedAggregate, "unknown">;

interface Lowered {
  readonly call: AggregateCall;
  /** Computes the original column from the call's, where they differ. */
  readonly finish?: Expr;
  /** An argument to compute for it. */
  readonly argument?: ProjectItem;
}

export function lowerAggregate(node: Aggregate): Plan {
  const { phase, leafReturnsFinal, trim, origin, ...plain } = node;
  const mergesStates = phase === "intermediate" || phase === "final";
  const emitsStates = (phase === "leaf" || phase === "intermediate") && !leafReturnsFinal;
  const lowered = node.calls.map((call): Lowered => {
    if (call.fn === "unknown") return throughSum(call, mergesStates, emitsStates);
    if (!isDerived(call.fn)) return { call: mergesStates ? mergingCall(call) : call };
    if (mergesStates && leafReturnsFinal) return { call: mergingCall({ ...call, fn: finishedAs(call) }) };
    return throughSketch(call, call.fn, mergesStates, emitsStates);
  });

  const computed = lowered.flatMap(({ argument }) => argument ?? []);
  const items = [...outputOf(node.input).map(passThrough), ...computed];
  const input: Plan = computed.length === 0 ? node.input : { kind: "project", input: node.input, items };
  let plan: Plan = { ...plain, input, calls: lowered.map(({ call }) => call) };
  if (lowered.some(({ finish }) => finish)) {
    const finished = lowered.map(({ call, finish }, index) => ({
      column: node.calls[index].column,
      expr: finish ?? ref(call.column),
    }));
    const keys = outputOf(plan).slice(0, node.keys.length);
    plan = { kind: "project", input: plan, items: [...keys.map(passThrough), ...finished] };
  }
  if (trim && node.keys.length > 0) {
    const keys = trim.order ?? [];
    const fetch =
      keys.length === 0 ? trim.limit : Math.max(ORDERED_TRIM_FACTOR * trim.limit, ORDERED_TRIM_MINIMUM);
    plan = { kind: "sort", input: plan, keys, fetch, trims: true };
  }
  return { ...plan, origin };
}

function isDerived(fn: AggregateFunction): fn is Sketched {
  return DERIVED.includes(fn);
}

/** Finished distinct counts add up like counts. Nothing else can be merged once finished. */
function finishedAs(call: AggregateCall): AggregateFunction {
  return call.column.type.kind === "integer" ? "count" : call.fn;
}

function mergingCall(call: AggregateCall): AggregateCall {
  const merge = isDerived(call.fn) ? undefined : rollUpOf(call.fn, "run");
  if (!merge || call.distinct || call.args.length === 0) {
    const name = `${call.fn.toUpperCase()}${call.distinct ? "(DISTINCT)" : ""}`;
    throw new UnsupportedError(`merging partial states of ${name}`);
  }
  return { ...call, fn: merge, args: call.args.slice(0, 1) };
}

/** The sum of the rows' hashes stands for their bag, and an unknown function of that for the result. */
function throughSum(call: AggregateCall, mergesStates: boolean, emitsStates: boolean): Lowered {
  const [name, state] = call.args;
  const hash: Expr = {
    kind: "call",
    fn: "unknown",
    args: call.args,
    type: BIGINT,
    draw: { results: undefined },
  };
  const column = emitsStates ? call.column : newColumn(call.column.name, BIGINT);
  const argument = { column: newColumn("hash", BIGINT), expr: mergesStates ? state : hash };
  const sum: AggregateCall = { ...call, column, fn: "sum0", args: [ref(argument.column)] };
  if (emitsStates) return { call: sum, argument };
  return {
    call: sum,
    argument,
    finish: {
      kind: "call",
      fn: "unknown",
      args: [name, ref(column)],
      type: call.column.type,
      draw: call.draw,
    },
  };
}

function throughSketch(
  call: AggregateCall,
  fn: Sketched,
  mergesStates: boolean,
  emitsStates: boolean,
): Lowered {
  const [input, parameter] = call.args;
  const staysSketch = emitsStates || fn.startsWith("raw_");
  const column = staysSketch ? call.column : newColumn(call.column.name, SKETCH);
  let core: AggregateCall = { ...call, column, fn: "sketch_merge", args: [input] };
  if (mergesStates && input.type.kind !== "sketch") {
    throw new UnsupportedError(`merging ${fn.toUpperCase()} over a column that holds no partial state`);
  }
  if (input.type.kind !== "sketch") {
    const { kind, size } = sketchOf(fn, call.args);
    core = { ...core, fn: "sketch", args: [input, literal(kind, TEXT), literal(size, INTEGER)] };
  }
  if (staysSketch) return { call: core };
  if (fn === "percentile") {
    return {
      call: core,
      finish: { kind: "call", fn: "sketch_percentile", args: [ref(column), parameter], type: DOUBLE },
    };
  }
  const estimate: Expr = { kind: "call", fn: "sketch_estimate", args: [ref(column)], type: BIGINT };
  return {
    call: core,
    finish: { kind: "call", fn: "coalesce", args: [estimate, literal(0, BIGINT)], type: BIGINT },
  };
}
