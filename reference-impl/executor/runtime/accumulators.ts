/** One implementation for each aggregate function, for groups and window frames alike. */
import type { CoreAggregate } from "../../../spec/model/aggregate-functions.js";
import type { Dialect } from "../../../spec/model/dialect.js";
import type { AggregateCall, WindowCall } from "../../../spec/model/plan.js";
import { buildSketch, mergeSketches, type SketchKind } from "../../../spec/program/sketches/index.js";
import { BIGINT, DOUBLE } from "../../../spec/model/types.js";
import { exactInteger, type Value } from "../../../spec/model/values.js";
import { BAD_ARGUMENT, SEVERAL_ROWS, TOO_CLOSE } from "../../../spec/program/aborts.js";
import { clearOf } from "../../../spec/program/tolerance.js";
import { conversion } from "./conversions.js";
import { arithmeticOf, fitInteger, type Numeric } from "./numbers.js";

/** The common functions keep a plain value, and so allocate nothing. The rest keep a list. */
export type State = Value | Value[];

export interface Accumulator {
  readonly initial: Value;
  /** May change a list in place. It gets no NULL, unless the function is SINGLE_VALUE. */
  step(state: State, value: Value): State;
  finish(state: State): Value;
}

type Call = AggregateCall | WindowCall;
type Factory = (call: Call, dialect: Dialect) => Accumulator;

const unchanged = (state: State): Value => state as Value;

function running<T extends Value>(combine: (a: T, b: T) => Value, initial: Value = null): Accumulator {
  return {
    initial,
    step: (state, value) => (state === null ? value : combine(state as T, value as T)),
    finish: unchanged,
  };
}

export function append(state: State, value: Value): State {
  if (state === null) return [value];
  (state as Value[]).push(value);
  return state;
}

function overList<T extends Value>(finish: (values: T[]) => Value): Accumulator {
  return { initial: null, step: append, finish: (state) => finish((state ?? []) as T[]) };
}

function summing(initial: Value): Factory {
  return ({ column }) => {
    const { add } = arithmeticOf(column.type);
    return {
      initial,
      step: (state, value) => add((state ?? 0) as Numeric, value as Numeric),
      finish: unchanged,
    };
  };
}

function bitwise(combine: (a: bigint, b: bigint) => bigint): Factory {
  return () => running((a: Numeric, b: Numeric) => exactInteger(combine(BigInt(a), BigInt(b))));
}

const average: Factory = ({ args, column }, dialect) => {
  const { add } = arithmeticOf(args[0].type.kind === "integer" ? BIGINT : args[0].type);
  const whole = column.type.kind === "integer";
  const { divide } = arithmeticOf(whole ? BIGINT : DOUBLE);
  const convert = conversion(whole ? BIGINT : DOUBLE, column.type, dialect);
  return overList((values: Numeric[]) => {
    if (values.length === 0) return null;
    const quotient = divide(values.reduce(add, 0), values.length);
    return convert ? convert(quotient) : quotient;
  });
};

function spread(sample: boolean, deviation: boolean): Factory {
  return ({ column }, dialect) => {
    const { add, subtract, multiply, divide } = arithmeticOf(
      column.type.kind === "integer" ? BIGINT : DOUBLE,
    );
    const convert = conversion(DOUBLE, column.type, { ...dialect, integerCast: "truncate" });
    return overList((values: Numeric[]) => {
      const divisor = values.length - (sample ? 1 : 0);
      if (divisor <= 0) return null;
      const sum = values.reduce(add, 0);
      const squares = values.reduce((total, value) => add(total, multiply(value, value)), 0);
      const excess = subtract(squares, divide(multiply(sum, sum), values.length));
      // Subtracting nearly equal floats leaves mostly rounding error.
      if (column.type.kind !== "integer" && excess !== 0 && Number(excess) < Number(squares) * 1e-6)
        throw TOO_CLOSE;
      const quotient = divide(excess, divisor);
      if (column.type.kind === "integer" && !deviation) return fitInteger(quotient, column.type.bits ?? 32);
      const variance = Number(quotient);
      const result = deviation ? Math.sqrt(clearOf(0, variance)) : variance;
      return convert ? convert(result) : result;
    });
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
  count: () => ({ initial: 0, step: (state) => (state as number) + 1, finish: unchanged }),
  sum: summing(null),
  sum0: summing(0),
  min: () => ({
    initial: null,
    step: (state, value) => (state === null || value! < state ? value : state),
    finish: unchanged,
  }),
  max: () => ({
    initial: null,
    step: (state, value) => (state === null || value! > state ? value : state),
    finish: unchanged,
  }),
  avg: average,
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
  sketch_merge: () => overList(merged),
};

function fold(accumulator: Accumulator, values: Iterable<Value>): Value {
  let state: State = accumulator.initial;
  for (const value of values) state = accumulator.step(state, value);
  return accumulator.finish(state);
}

export function accumulatorOf(call: Call, dialect: Dialect): Accumulator {
  const plain = ACCUMULATORS[call.fn as Accumulated](call, dialect);
  if (!call.distinct) return plain;
  const approximate = call.args[0]?.type.kind === "double";
  const step = (state: State, value: Value): State => {
    const seen = (state ?? undefined) as Value[] | undefined;
    if (approximate && typeof value === "number") seen?.forEach((other) => clearOf(Number(other), value));
    return seen?.includes(value) ? state : append(state, value);
  };
  return { initial: null, step, finish: (state) => fold(plain, (state ?? []) as Value[]) };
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
