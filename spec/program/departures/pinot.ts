/** Pinot's multi-stage engine. A leaf stage and a later one each have their own code for every function. */
import { likeIgnoringCase } from "../../model/derived-functions.js";
import { doubtThat } from "../../model/doubt.js";
import { BIGINT, INTEGER, isReal, TEXT } from "../../model/types.js";
import type { Value } from "../../model/values.js";
import { BAD_ARGUMENT, BAD_CAST, DIVISION_BY_ZERO } from "../aborts.js";
import { caller, castTo, choose } from "./build.js";
import {
  ARITHMETIC,
  casts,
  PADDING,
  takes,
  type Departures,
  type Restatement,
  type Site,
} from "./departure.js";
import { JVM_HAZARDS, JVM_UNRAISED } from "./jvm.js";
import { INEXACT_REMAINDER, isShortInBinary } from "./numbers.js";

const GREGORIAN_START = Date.UTC(1582, 9, 15);
const DOUBLE_DIGITS = 15;
/** The most digits of a DECIMAL without a fraction that is stored as each. */
const DIGITS_OF = { int: 10, long: 38 };

/** A cast goes to a storage type, which has no length, and no fraction if the DECIMAL has none. */
const castToStorage: Restatement = {
  of: ["cast"],
  as(_, { args: [operand], type }) {
    if (type.kind === "text") return type.length === undefined ? undefined : castTo(operand, TEXT);
    const { precision = Infinity } = type;
    if (type.kind !== "decimal" || type.scale !== 0 || precision > DIGITS_OF.long) return undefined;
    return castTo(castTo(operand, precision > DIGITS_OF.int ? BIGINT : INTEGER), type);
  },
};

const likeIgnoresCase: Restatement = {
  of: ["like"],
  as: (_, { args }, { dialect }) =>
    args[1].kind === "literal" ? likeIgnoringCase(args, dialect) : undefined,
};

const paddingNeverCuts: Restatement = {
  of: PADDING,
  as(expr, { args: [value, length, fill] }, surroundings) {
    const f = caller(surroundings);
    const isLongEnough = f("and", f("ge", f("length", value), length), f("is_not_null", fill));
    return choose(isLongEnough, castTo(value, TEXT), expr);
  },
};

const isWide = (value: Value): boolean =>
  typeof value === "number"
    ? (value | 0) !== value && Number(value.toPrecision(DOUBLE_DIGITS)) !== value
    : value !== null;
const takesWide = ({ args }: Site): boolean =>
  args.some(({ type }) => type.kind === "decimal" || (type.kind === "integer" && type.bits === 64));
const IN_DOUBLES = doubtThat("exact numbers are computed exactly", "the engine computes them as doubles");

export const PINOT: Departures = {
  restatements: [castToStorage, likeIgnoresCase, paddingNeverCuts],
  unraised: new Map([
    ...JVM_UNRAISED,
    [
      DIVISION_BY_ZERO,
      doubtThat("an exact number divided by zero is an error", "the engine may give a number"),
    ],
    [BAD_CAST, doubtThat("a text that spells no such value cannot be cast", "the engine reads some")],
    [BAD_ARGUMENT, doubtThat("an argument outside a function's domain is an error")],
  ]),
  hazards: [
    ...JVM_HAZARDS,
    INEXACT_REMAINDER,
    {
      of: [...ARITHMETIC, "abs", "floor", "ceil", "greatest", "least", "sum", "sum0", "avg", "min", "max"],
      doubt: IN_DOUBLES,
      where: takesWide,
      when: (values, { name }) =>
        values.some(isWide) ||
        (name === "multiply" && Math.abs(Number(values[0]) * Number(values[1])) > 2 ** 53),
    },
    {
      of: ARITHMETIC,
      doubt: IN_DOUBLES,
      where: ({ type }) => type.kind === "decimal",
      when: (values) => !values.every(isShortInBinary),
    },
    {
      of: ["cast"],
      doubt: IN_DOUBLES,
      where: ({ type }) => type.kind === "decimal" && type.precision !== undefined,
      when: ([value]) =>
        isWide(typeof value === "string" ? Number(value) : value) || String(value).length > DOUBLE_DIGITS,
    },
    {
      of: ["greatest", "least"],
      doubt: IN_DOUBLES,
      where: (site) => takes("integer")(site) && site.type.bits === 32 && site.type.kind === "double",
    },
    {
      of: ["divide"],
      doubt: doubtThat("a quotient of integers drops its fraction", "a leaf stage keeps it until the result"),
      where: ({ type, args, isResult }) =>
        type.kind === "integer" && !isResult && args.some(({ kind }) => kind !== "literal"),
      when: ([a, b]) => b !== 0 && Number(a) % Number(b) !== 0,
    },
    {
      of: ["divide"],
      doubt: doubtThat("a quotient of decimals keeps its digits", "a leaf stage rounds it"),
      where: ({ args }) => args.some(({ kind, type }) => kind !== "literal" && type.kind === "decimal"),
    },
    {
      of: ["cast"],
      doubt: doubtThat("a decimal or a timestamp is written as the standard has it"),
      where: casts(["decimal", "timestamp"], ["text"]),
    },
    {
      of: ["cast"],
      doubt: doubtThat("DATE and TIME are types of their own", "the engine has only TIMESTAMP"),
      where: casts(["text", "timestamp"], ["date", "time"]),
    },
    {
      of: ["cast"],
      doubt: doubtThat("only true and false are read as a BOOLEAN"),
      where: casts(["text"], ["boolean"]),
      when: ([value]) => !/^(true|false)$/i.test(String(value)),
    },
    {
      of: ["cast", "extract", "date_trunc"],
      doubt: doubtThat("the calendar is Gregorian before 1582"),
      where: takes("timestamp"),
      when: (values) => Number(values.at(-1)) < GREGORIAN_START,
    },
    {
      of: ["cast"],
      doubt: doubtThat("a text keeps its fraction as far as its new type holds one"),
      where: casts(["text"], ["integer", "timestamp"]),
      when: ([value], { type }) => (type.kind === "integer" ? /\./ : /\.\d{4}/).test(String(value)),
    },
    {
      of: ["cast", "avg"],
      doubt: doubtThat("a REAL becomes the double that equals it"),
      where: ({ name, args, type }) => isReal(args[0].type) && (name === "avg" || type.forDecimal === true),
      when: ([value]) => !isShortInBinary(value),
    },
    {
      of: ["cast"],
      doubt: doubtThat("a quotient of integers is written as an integer", "a leaf stage writes a double"),
      where: ({ args: [operand], type }) =>
        type.kind === "text" && operand.kind === "call" && operand.fn === "divide",
    },
    {
      of: ["like"],
      doubt: doubtThat("LIKE takes a computed pattern as it takes a literal"),
      where: ({ args }) => args[1].kind !== "literal",
    },
    {
      of: ["ltrim", "rtrim"],
      doubt: doubtThat("LTRIM and RTRIM take off spaces only"),
      when: ([value]) => /[^\S ]/.test(String(value)),
    },
    {
      of: ["substring"],
      doubt: doubtThat("SUBSTRING from a position below 1 starts before the text"),
      when: ([, start]) => Number(start) < 1,
    },
    {
      of: PADDING,
      doubt: doubtThat("an empty fill pads nothing"),
      when: ([, , fill]) => fill === "",
    },
  ],
};
