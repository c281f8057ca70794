/** The functions that SQLite asks JavaScript for: arbitrary choices, sketches, decimals and Unicode case. */
import { parseExact } from "../spec/model/exact.js";
import type { Callback } from "../spec/model/verdict.js";
import { bucketWorker, extendHash, shuffleWorker, tieRank, type Trial } from "../spec/program/choices.js";
import {
  buildSketch,
  estimateSketch,
  mergeSketches,
  sketchPercentile,
  type SketchKind,
} from "../spec/program/sketches/index.js";
import type { SqlType } from "../spec/model/types.js";
import { DECIMAL_FUNCTIONS, decimalOfDouble, floatText } from "./decimal-library.js";
import { LIBRARY_HOSTS } from "./library-hosts.js";
import { conjunction } from "./sql-text.js";

/** SQLite hands over every number as a double. */
export type HostValue = number | string | null;
type Implementation = (trial: Trial, args: readonly HostValue[]) => HostValue;

/** For a function of text: NULL gives NULL, and so does a data error, which the executor would have raised. */
function ofText(apply: (text: string, rest: readonly HostValue[]) => HostValue): Implementation {
  return (_, [text, ...rest]) => {
    try {
      return text === null || rest.includes(null) ? null : apply(String(text), rest);
    } catch (error) {
      if (error instanceof RangeError) return null;
      throw error;
    }
  };
}

/** A simple mapping takes one character at a time, and gives one. */
function caseMapping(map: (text: string) => string, exception: readonly [string, string]): Implementation {
  const simple = (character: string): string =>
    character === exception[0] ? exception[1] : [...map(character)].length === 1 ? map(character) : character;
  return ofText((text, [mapping]) => (mapping === "full" ? map(text) : text.replace(/./gsu, simple)));
}

const DECIMALS = {
  ...(Object.fromEntries(
    Object.entries(DECIMAL_FUNCTIONS).map(([name, apply]) => [name, ofText(apply)]),
  ) as Record<keyof typeof DECIMAL_FUNCTIONS, Implementation>),
  decimal_of_double: ofText((value, [digits]) => decimalOfDouble(Number(value), Number(digits))),
};

const TEXT = {
  ...(Object.fromEntries(
    Object.entries(LIBRARY_HOSTS).map(([name, apply]) => [name, ofText(apply)]),
  ) as Record<keyof typeof LIBRARY_HOSTS, Implementation>),
  float_text: ofText((value, [isReal]) => floatText(Number(value), isReal === 1)),
  radix_digits: ofText((text) => {
    const [, sign, digits] = /^([+-]?)(0x[\da-f]+|0o[0-7]+|0b[01]+)$/i.exec(text) ?? [];
    return digits ? sign + String(BigInt(digits)) : null;
  }),
  unicode_upper: caseMapping((text) => text.toUpperCase(), ["ß", "ẞ"]),
  unicode_lower: caseMapping((text) => text.toLowerCase(), ["İ", "i"]),
};

const CHOICES = {
  worker_count: (trial) => trial.workers,
  extend_hash: (_, [hash, ...values]) => values.reduce<number>(extendHash, Number(hash)),
  tie_rank: (trial, [salt, hash, occurrence]) =>
    tieRank(trial, Number(salt), Number(hash), Number(occurrence)),
  bucket_worker: (trial, [buckets, salt, ...keys]) =>
    bucketWorker(trial, keys, Number(buckets), Number(salt)),
  shuffle_worker: (trial, [shared, ...keys]) => shuffleWorker(trial, keys, shared === 1),
} satisfies Record<string, Implementation>;

const SKETCHES = {
  sketch_of_value: (_, [value, kind, size]) =>
    value === null ? null : buildSketch(kind as SketchKind, Number(size), [value]),
  /** Takes the digits, since a double would round them. */
  sketch_of_exact: ofText((digits, [kind, size]) =>
    buildSketch(kind as SketchKind, Number(size), [parseExact(digits) ?? null]),
  ),
  merge_sketches: ofText((lines) => mergeSketches(lines.split("\n"))),
  estimate_sketch: ofText(estimateSketch),
  sketch_percentile: ofText((state, [percent]) => sketchPercentile(state, Number(percent))),
} satisfies Record<string, Implementation>;

const IMPLEMENTATIONS = { ...CHOICES, ...SKETCHES, ...DECIMALS, ...TEXT };

/** What the function is for, in a witness's words. */
export function purposeOf(fn: HostFunction): Callback {
  return fn in CHOICES ? "choices" : fn in SKETCHES ? "sketches" : fn in DECIMALS ? "decimals" : "text";
}

export type HostFunction = keyof typeof IMPLEMENTATIONS;

export function evaluateHost(fn: HostFunction, trial: Trial, args: readonly HostValue[]): HostValue {
  return IMPLEMENTATIONS[fn](trial, args);
}

/** An atom. Its type is given when it is a value of the plan. */
export type HostArgument = string | { readonly sql: string; readonly type: SqlType };

/** Prints a call. A number comes back as a REAL. */
export type CallHost = (fn: HostFunction, ...args: readonly HostArgument[]) => string;

/** A function, with one of the argument counts that it is called with. */
export interface HostSignature {
  readonly fn: HostFunction;
  readonly arity: number;
}

export const directCall: CallHost = (fn, ...args) =>
  `${fn}(${args.map((arg) => (typeof arg === "string" ? arg : arg.sql)).join(", ")})`;

function matchesRecorded(recorded: string, arg: HostArgument): string {
  if (typeof arg === "string") return `${recorded} IS ${arg}`;
  if (arg.type.kind === "integer") return `${recorded} IS ${arg.sql} + 0.0`;
  if (arg.type.kind !== "double") return `${recorded} IS ${arg.sql}`;
  // Another version of SQLite may compute other last digits.
  const isNear = `abs(${recorded} - 1.0 * ${arg.sql}) < 1e-13 * abs(${recorded})`;
  return `(${recorded} IS ${arg.sql} OR typeof(${arg.sql}) <> 'text' AND ${isNear})`;
}

/** A call as a look-up in a table of recorded calls, with columns arg1, arg2, … and result. */
export function recordedCall(table: string, args: readonly HostArgument[]): string {
  const matches = args.map((arg, i) => matchesRecorded(`arg${i + 1}`, arg));
  return `(SELECT result FROM ${table}${matches.length === 0 ? "" : ` WHERE ${conjunction(matches)}`})`;
}
