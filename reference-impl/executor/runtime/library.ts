/** The implementations of the library's functions. */
import { createHash } from "node:crypto";
import { doubtThat } from "../../../spec/model/doubt.js";
import type { Exact } from "../../../spec/model/exact.js";
import type { Call } from "../../../spec/model/expr.js";
import { fromMicroseconds, MS_PER_DAY, toMicroseconds } from "../../../spec/model/instants.js";
import { NAMED_DOUBTS, type LibraryFunction } from "../../../spec/model/library-functions.js";
import { offsetAt, offsetOfClock, ZONE_YEARS } from "../../../spec/model/time-zones.js";
import { exactInteger } from "../../../spec/model/values.js";
import { BAD_ARGUMENT, TOO_MUCH_WORK } from "../../../spec/program/aborts.js";
import { regexOf, type Regex } from "../../../spec/program/regexes.js";
import { inCalendar, wholeMilliseconds } from "./datetime.js";
import { DECIMALS } from "./decimals.js";
import { noteDoubt } from "./doubts.js";
import type { Integer } from "./integers.js";
import { JSON_RUNTIME } from "./json.js";
import { NESTED } from "./nested.js";
import type { Factory } from "./scalars.js";

const WIDE_LETTERS = doubtThat("a pattern's classes and letter case know only of ASCII");
const OTHER_MATCH = doubtThat(
  "a pattern takes its first alternative that matches",
  "PostgreSQL takes the longest",
);
const FOLDED_LETTERS = doubtThat("NOCASE folds only the letters of ASCII");
const OLD_ZONES = doubtThat(
  `time zones before ${ZONE_YEARS[0]} and after ${ZONE_YEARS[1]} follow Node's data`,
  "the engine's data may differ",
);
const ZONE_INSTANTS = ZONE_YEARS.map((year) => Date.UTC(year, 0, 2));

const isAscii = (text: string): boolean => !/[^\0-\x7f]/.test(text);

function constantAt({ args }: Call, index: number): string {
  const arg = args[index];
  return arg.kind === "literal" ? String(arg.value) : "";
}

function matching<T>(apply: (regex: Regex, text: string, last: T) => string | boolean | null): Factory {
  return (call) => {
    const regex = regexOf(constantAt(call, 1), constantAt(call, 2));
    return (text: string, _pattern: string, _flags: string, last: T) => {
      if (!regex.affords(text)) throw TOO_MUCH_WORK;
      if (regex.knowsLetters && !isAscii(text)) noteDoubt(WIDE_LETTERS);
      if (call.fn !== "regex_test" && regex.isAmbiguous(text)) noteDoubt(OTHER_MATCH);
      return apply(regex, text, last);
    };
  };
}

function bitwise(combine: (a: bigint, b: bigint, width: bigint) => bigint): Factory {
  return ({ type: { bits = 32 } }) => {
    // A narrow integer is shifted as one of 32 bits.
    const width = BigInt(Math.max(bits, 32));
    return (a: Integer, b: Integer) =>
      exactInteger(BigInt.asIntN(bits, combine(BigInt(a), BigInt(b), width)));
  };
}

function shifting(offset: (zone: string, milliseconds: number) => number): Factory {
  return () => (instant: Exact, zone: string) => {
    const milliseconds = inCalendar(wholeMilliseconds(instant));
    const isRecent = milliseconds >= ZONE_INSTANTS[0] && milliseconds <= ZONE_INSTANTS[1];
    if (!isRecent && zone.includes("/")) noteDoubt(OLD_ZONES);
    const distance = offset(zone, milliseconds);
    inCalendar(milliseconds + distance);
    return DECIMALS.add(instant, distance);
  };
}

const MICROSECONDS_PER_DAY = BigInt(MS_PER_DAY) * 1000n;

export const LIBRARY: Readonly<Record<LibraryFunction, Factory>> = {
  ...NESTED,
  ...JSON_RUNTIME,
  md5: () => (text: string) => createHash("md5").update(text).digest("hex"),
  octet_length: () => (text: string) => Buffer.byteLength(text),
  split_part: () => (text: string, separator: string, n: Integer) => {
    if (n === 0) throw BAD_ARGUMENT;
    return (separator === "" ? [text] : text.split(separator)).at(n > 0 ? Number(n) - 1 : Number(n)) ?? "";
  },
  regex_test: matching((regex, text) => regex.test(text)),
  regex_group: matching((regex, text, group: number) => regex.group(text, group)),
  regex_replace: matching((regex, text, replacement: string) => regex.replace(text, replacement)),
  fold_case:
    (_, { conventions }) =>
    (text: string) => {
      // In MySQL, the column's collation says what is in doubt.
      if (!conventions.mysqlText && !isAscii(text)) noteDoubt(FOLDED_LETTERS);
      return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
    },
  by_code_point: () => (text: string) => text,
  doubts: () => (name: keyof typeof NAMED_DOUBTS) => {
    noteDoubt(NAMED_DOUBTS[name]);
    return true;
  },
  bits_and: bitwise((a, b) => a & b),
  bits_or: bitwise((a, b) => a | b),
  bits_xor: bitwise((a, b) => a ^ b),
  shift_left: bitwise((a, count, width) => a << (count & (width - 1n))),
  shift_right: bitwise((a, count, width) => a >> (count & (width - 1n))),
  time_between:
    ({ args }) =>
    (to: Exact, from: Exact) => {
      if (args[0].type.kind === "timestamp") for (const end of [to, from]) inCalendar(wholeMilliseconds(end));
      return DECIMALS.subtract(to, from);
    },
  time_add: () => (time: Exact, step: Exact) => {
    const sum = (toMicroseconds(time) + toMicroseconds(step)) % MICROSECONDS_PER_DAY;
    return fromMicroseconds(sum < 0n ? sum + MICROSECONDS_PER_DAY : sum);
  },
  seconds_of: () => (interval: Exact) => DECIMALS.multiply(interval, 0.001),
  to_zone: shifting(offsetAt),
  from_zone: shifting((zone, clock) => -offsetOfClock(zone, clock)),
};
