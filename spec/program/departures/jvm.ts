/** What Calcite's engine and Pinot have from Java. */
import { doubtThat, UNCHECKED_OVERFLOW, type Doubt } from "../../model/doubt.js";
import { isReal } from "../../model/types.js";
import { parseValue } from "../../model/values.js";
import { OVERFLOW, type RunAborted } from "../aborts.js";
import { ARITHMETIC, PADDING, takes, TRIMMING, type Hazard } from "./departure.js";

const SURROGATE = /[\ud800-\udfff]/;
const LINE_BREAK = /[\n\r\u0085\u2028\u2029]/;
const NOT_A_NUMBER = doubtThat("no result is NaN or infinite", "the engine gives such a value, and no error");

export const JVM_HAZARDS: readonly Hazard[] = [
  {
    of: [
      ...(["length", "substring", "substr_from_zero", "position", "like", "cast"] as const),
      ...(["lt", "le", "gt", "ge", "greatest", "least", "min", "max"] as const),
      ...PADDING,
      ...TRIMMING,
    ],
    doubt: doubtThat("a character beyond U+FFFF counts as one", "Java counts and orders it as two"),
    where: takes("text"),
    when: (values) => values.some((value) => typeof value === "string" && SURROGATE.test(value)),
  },
  {
    of: ["like"],
    doubt: doubtThat("a wildcard of LIKE matches a line break"),
    when: ([value]) => LINE_BREAK.test(String(value)),
  },
  {
    of: ARITHMETIC,
    doubt: doubtThat("arithmetic on a REAL and a decimal gives a REAL"),
    where: (site) => isReal(site.type) && takes("decimal")(site),
  },
  {
    of: ["cast"],
    doubt: doubtThat(
      "a constant time keeps fraction digits beyond its type's",
      "the planner cuts them as it folds",
    ),
    where: ({ args: [{ kind, type: from }], type }) =>
      kind === "literal" &&
      from.kind !== "text" &&
      from.kind !== "date" &&
      (type.kind === "time" || type.kind === "timestamp"),
    when: ([value], { type }) => Number(value) % 10 ** (3 - Math.min(type.precision ?? 0, 3)) !== 0,
  },
  { of: ["sqrt"], doubt: NOT_A_NUMBER, when: ([x]) => Number(x) < 0 },
  { of: ["power"], doubt: NOT_A_NUMBER, when: ([x, y]) => !Number.isFinite(Number(x) ** Number(y)) },
  {
    of: ["divide"],
    doubt: NOT_A_NUMBER,
    where: ({ type }) => type.kind === "double" && !type.forDecimal,
    // A computed double may be -0, which gives the other infinity.
    when: ([a, b], { args: [, divisor] }) =>
      b === 0 && (a === 0 || (divisor.type.kind === "double" && divisor.kind === "call")),
  },
  {
    of: ["cast"],
    doubt: NOT_A_NUMBER,
    where: ({ args, type }) => args[0].type.kind === "text" && type.kind === "double",
    when: ([value]) => /nan|inf/i.test(String(value)),
  },
  {
    of: ["cast"],
    doubt: doubtThat(
      "a text beyond a float's range cannot be cast to it",
      "the engine gives an infinity or 0",
    ),
    where: ({ args, type }) => args[0].type.kind === "text" && type.kind === "double",
    when: ([value], { type }) =>
      !Number.isNaN(Number(value)) &&
      /\d/.test(String(value)) &&
      parseValue(String(value), type) === undefined,
  },
];

export const JVM_UNRAISED: readonly (readonly [RunAborted, Doubt])[] = [[OVERFLOW, UNCHECKED_OVERFLOW]];
