/** MySQL, with its default sql_mode. */
import { doubtThat } from "../../model/doubt.js";
import { mapArgs, type Expr } from "../../model/expr.js";
import { BIGINT, DOUBLE, isDatetime } from "../../model/types.js";
import { UNSIGNED_END } from "../../model/unsigned.js";
import type { Value } from "../../model/values.js";
import { BAD_CAST } from "../aborts.js";
import { castTo, watched } from "./build.js";
import { ARITHMETIC, casts, COMPARING, type Departures, type Restatement } from "./departure.js";
import { boundOf, FAMILY_HAZARDS, FAMILY_RESTATEMENTS } from "./mysql-family.js";
import { decimalLimit, UNSIGNED_RANGE } from "./numbers.js";

const DIGITS_PER_WORD = 9;
const MOST_SCALE = 30;

/** A text is the number that it begins with, or 0. */
const leadingNumber: Restatement = {
  of: ["cast"],
  as(_, site) {
    if (!casts(["text"], ["integer", "double"])(site)) return undefined;
    const type = site.type.kind === "integer" ? BIGINT : DOUBLE;
    return castTo({ kind: "call", fn: "leading_number", args: site.args, type }, site.type);
  },
};

const ROUNDED_AVERAGE = doubtThat(
  "an average is rounded before it is computed with",
  "the engine keeps more digits unless it stores the average first",
);

/** One that was rounded is told by its last digit, which an exact one seldom needs. */
const averageAsOperand: Restatement = {
  of: [...ARITHMETIC, ...COMPARING, "cast", "round", "search"],
  as(expr, { args }, { isAverage }) {
    const isExactAverage = (arg: Expr): boolean => isAverage(arg) && arg.type.kind === "decimal";
    if (!args.some(isExactAverage)) return undefined;
    return mapArgs(expr, (arg) => {
      const when = ([value]: readonly Value[]): boolean =>
        String(value).split(".")[1]?.length === arg.type.scale;
      return isExactAverage(arg) ? watched(arg, [{ doubt: ROUNDED_AVERAGE, when }]) : arg;
    });
  },
};

export const MYSQL: Departures = {
  restatements: [...FAMILY_RESTATEMENTS, leadingNumber, averageAsOperand],
  unraised: new Map([
    [BAD_CAST, doubtThat("a cast that fails is an error", "the engine warns, and gives 0 or NULL")],
  ]),
  hazards: [
    ...FAMILY_HAZARDS,
    decimalLimit(65),
    {
      of: ["add", "subtract", "multiply"],
      doubt: UNSIGNED_RANGE,
      where: ({ type }) => type.unsigned === true,
      when(values, { name }) {
        const [a, b] = values.map((value) => BigInt(String(value)));
        const result = name === "add" ? a + b : name === "subtract" ? a - b : a * b;
        return result < 0n || result >= UNSIGNED_END;
      },
    },
    {
      of: ["divide", "avg"],
      doubt: doubtThat(
        "a quotient's last digit is rounded",
        "the engine computes nine digits at a time, and no more than it shows",
      ),
      where: ({ type }) => type.kind === "decimal" && (type.scale ?? 0) % DIGITS_PER_WORD === 0,
    },
    {
      of: ["negate"],
      doubt: UNSIGNED_RANGE,
      where: ({ args }) => args[0].type.unsigned === true,
      when: ([value]) => Number(value) >= 2 ** 63,
    },
    {
      of: ["multiply"],
      doubt: doubtThat(`a product may have more than ${MOST_SCALE} fraction digits`, "the engine cuts them"),
      where: ({ type }) => (type.scale ?? 0) > MOST_SCALE,
    },
    {
      of: ["nullif"],
      doubt: doubtThat("NULLIF of a date or a timestamp has that type", "the engine gives text"),
      where: ({ type }) => isDatetime(type),
    },
    {
      of: ["any_value"],
      doubt: doubtThat("ANY_VALUE skips NULL"),
      evenWithNull: true,
      when: ([value]) => value === null,
    },
    {
      of: ["cast"],
      doubt: doubtThat("a cast out of range is an error", "the engine gives the nearest value in range"),
      where: (site) => boundOf(site.type) !== undefined,
      when: ([value], { type }) => Math.abs(Number(value)) + 0.5 >= Number(boundOf(type)),
    },
  ],
};
