/** One implementation for each aggregate function, for groups and window frames alike. */
import type { CoreAggregate } from "../../../spec/model/aggregate-functions.js";
import type { Dialect } from "../../../spec/model/dialect.js";
import type { AggregateCall, WindowCall } from "../../../spec/model/plan.js";
import { buildSketch, mergeSketches, type SketchKind } from "../../../spec/program/sketches/index.js";
import { compareValues, wideOrderOf } from "../../../spec/model/order.js";
import { exactInteger, type Value } from "../../../spec/model/values.js";
import { BAD_ARGUMENT, SEVERAL_ROWS } from "../../../spec/program/aborts.js";
import { rejectNearTies } from "../../../spec/program/tolerance.js";
import { collected } from "./nested.js";
import { arithmeticOf, type Numeric } from "./numbers.js";
import { spreadOf } from "./statistics.js";
import { averageOf, floatSumOf, mergedTotal, Total, type Totalling } from "./totals.js";

/** The common functions keep a plain value, and so allocate nothing. The rest keep a total or a list. */
export type State = Value | Total | Value[];

export interface Accumulator {
  readonly initial: Value;
  /** May change a total or a list in place. It gets no NULL, unless the function is SINGLE_VALUE. */
  step(state: State, value: Value): State;
  finish(state: State): Value;
  /** The state of two lists of rows together, where a state is no list. It changes neither. */
  readonly merge?: (a: State, b: State) => State;
}

type Call = AggregateCall | WindowCall;
type Factory = (call: Call, dialect: Dialect) => Accumulator;

export const unchanged = (state: State): Value => state as Value;

/** For a function whose state is one of its own kind of values. */
function selfMerging(initial: Value, step: Accumulator["step"]): Accumulator {
  return { initial, step, finish: unchanged, merge: (a, b) => (b === null ? a : step(a, b as Value)) };
}

function running<T extends Value>(combine: (a: T, b: T) => Value, initial: Value = null): Accumulator {
  return selfMerging(initial, (state, value) => (state === null ? value : combine(state as T, value as T)));
}

export function append(state: State, value: Value): State {
  if (state === null) return [value];
  (state as Value[]).push(value);
  return state;
}

function overList<T extends Value>(finish: (values: T[]) => Value): Accumulator {
  return { initial: null, step: append, finish: (state) => finish((state ?? []) as T[]) };
}

function overTotal(totalling: Totalling, ofNoRows: Value): Accumulator {
  return {
    initial: null,
    step(state, value) {
      const total = (state as Total | null) ?? new Total();
      total.count++;
      totalling.add(total, value as Numeric);
      return total;
    },
    finish: (state) => (state === null ? ofNoRows : totalling.finish(state as Total)),
    merge: (a, b) => (a === null || b === null ? (a ?? b) : mergedTotal(a as Total, b as Total, totalling)),
  };
}

function summing(initial: Value): Factory {
  return ({ args, column: { type } }, dialect) => {
    if (type.kind === "double") return overTotal(floatSumOf(type), initial);
    const { add } = arithmeticOf(type, dialect, [type, args[0].type]);
    return selfMerging(initial, (state, value) => add((state ?? 0) as Numeric, value as Numeric));
  };
}

function extreme(sign: 1 | -1): Factory {
  return ({ column }) => {
    const order = wideOrderOf(column.type);
    if (order)
      return running((a: Numeric, b: Numeric) => (sign * compareValues(b, a, column.type) > 0 ? b : a));
    const step: Accumulator["step"] =
      sign > 0
        ? (state, value) => (state === null || value! > state ? value : state)
        : (state, value) => (state === null || value! < state ? value : state);
    return selfMerging(null, step);
  };
}

function bitwise(combine: (a: bigint, b: bigint) => bigint): Factory {
  return () => running((a: Numeric, b: Numeric) => exactInteger(combine(BigInt(a), BigInt(b))));
}

function spread(sample: boolean, deviation: boolean): Factory {
  const correction = sample ? 1 : 0;
  return ({ args, column }, dialect) => {
    const of = spreadOf({ correction, deviation }, args[0].type, column.type, dialect);
    return overList((values: Numeric[]) => (values.length <= correction ? null : of(values)));
  };
}

function merged(states: string[]): Value {
  try {
    return mergeSketches(states);
  } catch (error) {
    throw error instanceof RangeError ? BAD_ARGUMENT : error;
  }
}

const literalAt = ({ args }: Call, position: number): Value => {
  const arg = args[position];
  return arg.kind === "literal" ? arg.value : null;
};

/** GROUPING and ANY_VALUE depend on more than their values, so aggregation.ts finishes them. */
export type Accumulated = Exclude<CoreAggregate, "grouping" | "any_value">;

const ACCUMULATORS: Readonly<Record<Accumulated, Factory>> = {
  count: () => ({
    initial: 0,
    step: (state) => (state as number) + 1,
    finish: unchanged,
    merge: (a, b) => (a as number) + (b as number),
  }),
  sum: summing(null),
  sum0: summing(0),
  min: extreme(-1),
  max: extreme(1),
  avg: ({ args, column }, dialect) => overTotal(averageOf(args[0].type, column.type, dialect), null),
  bit_and: bitwise((a, b) => a & b),
  bit_or: bitwise((a, b) => a | b),
  bit_xor: bitwise((a, b) => a ^ b),
  bool_and: () => running((a: boolean, b: boolean) => a && b),
  bool_or: () => running((a: boolean, b: boolean) => a || b),
  single_value: () =>
    overList((values) => {
      if (values.length > 1) throw SEVERAL_ROWS;
      return values[0] ?? null;
    }),
  literal_agg: (call) => ({ initial: literalAt(call, 0), step: unchanged, finish: unchanged }),
  var_pop: spread(false, false),
  var_samp: spread(true, false),
  stddev_pop: spread(false, true),
  stddev_samp: spread(true, true),
  sketch: (call) =>
    overList((values) => buildSketch(literalAt(call, 1) as SketchKind, Number(literalAt(call, 2)), values)),
  collect: ({ args }) => overList((values) => collected(values, args[0].type)),
  sketch_merge: () => overList(merged),
};

function fold(accumulator: Accumulator, values: Iterable<Value>): Value {
  let state: State = accumulator.initial;
  for (const value of values) state = accumulator.step(state, value);
  return accumulator.finish(state);
}

/** From this length on, a list of distinct values has a set beside it. */
const LONG_LIST = 64;
const membersOf = new WeakMap<Value[], Set<Value>>();

function appendIfNew(state: State, value: Value): State {
  const list = state as Value[] | null;
  if (list === null || list.length < LONG_LIST) return list?.includes(value) ? list : append(list, value);
  const members = membersOf.get(list) ?? new Set(list);
  membersOf.set(list, members);
  return members.size < members.add(value).size ? append(list, value) : list;
}

export function accumulatorOf(call: Call, dialect: Dialect): Accumulator {
  const plain = ACCUMULATORS[call.fn as Accumulated](call, dialect);
  if (!call.distinct) return plain;
  const approximate = call.args[0]?.type.kind === "double";
  const finish = (state: State): Value => {
    const values = (state ?? []) as Value[];
    if (approximate) rejectNearTies(values);
    return fold(plain, values);
  };
  return { initial: null, step: appendIfNew, finish };
}

/** Finishes WITHIN DISTINCT, whose state lists each row's key and then its value. */
export function finishWithinDistinct(accumulator: Accumulator, state: State): Value {
  const pairs = (state ?? []) as Value[];
  const byKey = new Map<Value, Value>();
  for (let i = 0; i < pairs.length; i += 2) {
    if (byKey.has(pairs[i]) && byKey.get(pairs[i]) !== pairs[i + 1]) throw SEVERAL_ROWS;
    byKey.set(pairs[i], pairs[i + 1]);
  }
  return fold(
    accumulator,
    [...byKey.values()].filter((value) => value !== null),
  );
}
