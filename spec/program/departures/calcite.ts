/** Calcite's enumerable engine, with the default type system. */
import { doubtThat } from "../../model/doubt.js";
import { literal, type Expr } from "../../model/expr.js";
import type { Plan } from "../../model/plan.js";
import { DAY_INTERVAL, isReal } from "../../model/types.js";
import { MS_PER_DAY, type Value } from "../../model/values.js";
import { caller, constantOf, watched, watchingInputs } from "./build.js";
import { commonScaleOfCalls, commonScaleOfOperators } from "./common-scale.js";
import {
  casts,
  COMPARING,
  PADDING,
  STATISTICS,
  takes,
  TRIMMING,
  type Departures,
  type Restatement,
  type Site,
  type Surroundings,
} from "./departure.js";
import { JVM_HAZARDS, JVM_UNRAISED } from "./jvm.js";
import { decimalLimit, isShortInBinary } from "./numbers.js";

const DECIMAL_DIGITS = 19;
const ONE_DAY = literal(MS_PER_DAY, DAY_INTERVAL);
const PLAIN_MOMENT = /^(\d{4}-\d\d-\d\d|(\d{4}-\d\d-\d\d )?\d\d:\d\d:\d\d(\.\d{1,3})?|[^\d]*)$/;

const unitOf = ({ args: [unit] }: Site): Value | undefined =>
  unit.kind === "literal" ? unit.value : undefined;

const weeksFromSunday: Restatement = {
  of: ["date_trunc"],
  as(_, site, surroundings) {
    const [f, [unit, value]] = [caller(surroundings), site.args];
    if (unitOf(site) !== "week" || value.type.kind === "integer") return undefined;
    return f("subtract", f("date_trunc", unit, f("add", value, ONE_DAY)), ONE_DAY);
  },
};

/** A DATE drops the hours of an interval, where the model goes back to the day that they reach. */
const wholeDaysOnly: Restatement = {
  of: ["datetime_add"],
  as(_, { args: [date, step], type }, surroundings) {
    const length = type.kind === "date" && step.type.kind === "dayInterval" ? constantOf(step) : undefined;
    if (length === undefined || length % MS_PER_DAY === 0) return undefined;
    return caller(surroundings)("add", date, literal(length - (length % MS_PER_DAY), DAY_INTERVAL));
  },
};

/** The spaces that bring the alternatives of a CASE or a UNION to one CHAR length take no part in a comparison. */
const paddingIgnored: Restatement = {
  of: COMPARING.filter((name) => name !== "nullif"),
  as(expr, { args }, surroundings) {
    const endsInSpace = (arg: Expr): boolean => arg.kind === "literal" && String(arg.value).endsWith(" ");
    const mayBePadded = (arg: Expr): boolean => arg.kind !== "literal" && !surroundings.isStored(arg);
    const ragged = args.every(({ type }) => type.fixed) && args[0].type.length !== args[1].type.length;
    if (expr.kind !== "call" || !ragged || args.some(endsInSpace) || !args.some(mayBePadded))
      return undefined;
    return {
      ...expr,
      args: args.map((arg) => (mayBePadded(arg) ? caller(surroundings)("rtrim", arg) : arg)),
    };
  },
};

const PADDED_ALTERNATIVES = doubtThat(
  "the alternatives of a CASE or a UNION are padded to one CHAR length",
  "a type system may not",
);

/** A table's CHAR is not padded, so the padding decides whether another input's value equals it. */
function paddedBesideStored(node: Plan, { isStored }: Surroundings): Plan {
  if (node.kind !== "setOp") return node;
  const when = ([value]: readonly Value[]): boolean => String(value).endsWith(" ");
  return watchingInputs(node, (value, all) =>
    value.type.fixed && !isStored(value) && all.some((other) => other.type.fixed && isStored(other))
      ? watched(value, [{ doubt: PADDED_ALTERNATIVES, when }])
      : value,
  );
}

function lacksCommonType({ args }: Site): boolean {
  if (args.some(({ type }) => type.kind !== "decimal")) return false;
  const digits = args.map(({ type: { precision = 0, scale = 0 } }) => ({
    whole: Math.min(precision, DECIMAL_DIGITS) - scale,
    scale,
  }));
  return (
    Math.max(...digits.map(({ whole }) => whole)) + Math.max(...digits.map(({ scale }) => scale)) >
    DECIMAL_DIGITS
  );
}

/** The engine sums values, or their squares, in their own type. This leaves room for the rows of a witness. */
const HEADROOM = 16;

function mayOverflowSum({ name, args: [{ type }] }: Site): (values: readonly Value[]) => boolean {
  const { precision = DECIMAL_DIGITS, scale = 0 } = type;
  const room =
    type.kind === "integer" ? 2 ** ((type.bits ?? 32) - 1) / HEADROOM : 10 ** (precision - scale) / 2;
  const limit = name === "avg" ? room : Math.sqrt(room);
  return (values) => Math.abs(Number(values[0])) >= limit;
}

export const CALCITE: Departures = {
  restatements: [weeksFromSunday, wholeDaysOnly, paddingIgnored, commonScaleOfCalls(DECIMAL_DIGITS)],
  operators: [paddedBesideStored, commonScaleOfOperators(DECIMAL_DIGITS)],
  unraised: new Map(JVM_UNRAISED),
  hazards: [
    ...JVM_HAZARDS,
    decimalLimit(DECIMAL_DIGITS),
    {
      of: COMPARING,
      doubt: doubtThat(
        "two decimals are compared at the greater scale",
        "the engine cuts it to stay within 19 digits",
      ),
      where: lacksCommonType,
      when: (values) => !values.every((value) => Number.isInteger(Number(value))),
    },
    {
      of: ["cast"],
      doubt: doubtThat(
        "a text may have a fraction that its type lacks",
        "the engine may refuse it or cut it",
      ),
      where: casts(["text"], ["integer"]),
      when: ([value]) => String(value).includes("."),
    },
    {
      of: ["avg", "sum", "sum0"],
      doubt: doubtThat("REAL values are added up as doubles"),
      where: ({ args }) => isReal(args[0].type),
      when: ([value]) => !isShortInBinary(value),
    },
    {
      of: STATISTICS,
      doubt: doubtThat("a variance of REAL values is rounded once", "the engine rounds each step to a REAL"),
      where: ({ args }) => isReal(args[0].type),
      when: ([value]) => value !== 0,
    },
    {
      of: STATISTICS,
      doubt: doubtThat(
        "the squares behind a variance are exact",
        `the engine keeps ${DECIMAL_DIGITS} digits`,
      ),
      where: takes("decimal"),
      when: ([value], { args }) =>
        Number(value) ** 2 * HEADROOM >= 10 ** (DECIMAL_DIGITS - 2 * (args[0].type.scale ?? 0)),
    },
    {
      of: ["avg", ...STATISTICS],
      doubt: doubtThat("the sums behind an average or a variance do not overflow"),
      where: (site) => !takes("double")(site),
      whenAt: mayOverflowSum,
    },
    {
      of: ["mod"],
      doubt: doubtThat("MOD of a float is a float", "the engine casts its operands to DECIMAL"),
      where: ({ type }) => type.kind === "double",
    },
    {
      of: ["cast"],
      doubt: doubtThat("a decimal below 1 is written with a leading 0", "the engine writes .5"),
      where: casts(["decimal"], ["text"]),
      when: ([value], { args }) => Math.abs(Number(value)) < 1 && args[0].type.scale !== 0,
    },
    {
      of: ["cast"],
      doubt: doubtThat("the text of a time has its fraction of a second"),
      where: casts(["time", "timestamp"], ["text"]),
      when: ([value]) => Number(value) % 1000 !== 0,
    },
    {
      of: ["cast"],
      doubt: doubtThat("a cast from CHAR to CHAR pads a shorter value"),
      where: ({ args, type }) => Boolean(args[0].type.fixed && type.fixed && args[0].kind !== "literal"),
      when: ([value], { args, type }) =>
        String(value).length < Math.min(args[0].type.length ?? 0, type.length ?? 0),
    },
    {
      of: ["cast"],
      doubt: doubtThat("a cast reads a date or a time in any ISO form"),
      where: casts(["text"], ["date", "time", "timestamp"]),
      when: ([value], { type }) =>
        !PLAIN_MOMENT.test(String(value).trim()) || (type.kind === "date" && String(value).includes(":")),
    },
    {
      of: ["cast", "extract", "date_trunc"],
      doubt: doubtThat("a fraction of a second before 1970 is cut toward the past"),
      where: takes("timestamp"),
      when: (values) => Number(values.at(-1)) < 0 && Number(values.at(-1)) % 1000 !== 0,
    },
    {
      of: ["datetime_add"],
      doubt: doubtThat("hours taken from a DATE reach the day before"),
      where: ({ type, args }) => type.kind === "date" && args[1].type.kind === "dayInterval",
      when: ([, step]) => Number(step) % MS_PER_DAY < 0,
    },
    {
      of: [
        "like",
        "length",
        "upper",
        "lower",
        "reverse",
        "position",
        "substring",
        "replace",
        "concat",
        "concat_operator",
        ...PADDING,
      ],
      doubt: PADDED_ALTERNATIVES,
      where: ({ args }) => args.some(({ kind, type }) => kind !== "literal" && type.fixed),
      when: (values, { args }) =>
        args.some(({ type }, index) => type.fixed && String(values[index]).endsWith(" ")),
    },
    {
      of: TRIMMING,
      doubt: doubtThat("TRIM takes any number of characters", "the engine may refuse all but one"),
      when: ([, characters]) => String(characters).length !== 1,
    },
    {
      of: PADDING,
      doubt: doubtThat("an empty fill pads nothing", "the engine refuses it"),
      when: ([, , fill]) => fill === "",
    },
  ],
};
