/** Doris, as its manual describes version 4 with `enable_strict_cast` off. It was never run. */
import { doubtThat, UNCHECKED_OVERFLOW } from "../../model/doubt.js";
import { parseExact } from "../../model/exact.js";
import { literal, type Expr } from "../../model/expr.js";
import { BIGINT, DECIMAL, isNumeric, type SqlType } from "../../model/types.js";
import { BAD_ARGUMENT, BAD_CAST, OVERFLOW } from "../aborts.js";
import { caller, castTo, text } from "./build.js";
import { ARITHMETIC, PADDING, type Departures, type Restatement, type Surroundings } from "./departure.js";
import { boundOf, FAMILY_HAZARDS, FAMILY_RESTATEMENTS } from "./mysql-family.js";
import { decimalLimit } from "./numbers.js";

/** The nearest numbers below and above zero that no longer fit the type, once they are cut or rounded to it. */
function firstOutside(type: SqlType, bound: bigint): string[] {
  if (type.kind === "integer") return [`-${bound + 1n}`, `${bound}`];
  const tie = `${bound - 1n}.${"9".repeat(type.scale ?? 0)}5`;
  return [`-${tie}`, tie];
}

/** NULL for a number that the type cannot hold. It reads the number once. */
function inRange(number: Expr, type: SqlType, surroundings: Surroundings): Expr {
  const [bound, own] = [boundOf(type), boundOf(number.type)];
  const mayRoundUp = type.kind === "decimal" && (number.type.scale ?? 0) > (type.scale ?? 0);
  if (bound === undefined || (own !== undefined && (own < bound || (own === bound && !mayRoundUp))))
    return number;
  const f = caller(surroundings);
  const [low, high] = firstOutside(type, bound).map((digits) => literal(parseExact(digits) ?? null, DECIMAL));
  return f("nullif", f("least", f("nullif", f("greatest", number, low), low), high), high);
}

const failedCastIsNull: Restatement = {
  of: ["cast"],
  as(_, { args: [operand], type }, surroundings) {
    if (operand.type.kind !== "text" || type.kind === "text") {
      const fitting = isNumeric(operand.type) ? inRange(operand, type, surroundings) : operand;
      return fitting === operand ? undefined : castTo(fitting, type);
    }
    const readable = caller(surroundings)("readable", operand, text(type.kind));
    const isBounded = boundOf(type) !== undefined;
    return castTo(isBounded ? inRange(castTo(readable, DECIMAL), type, surroundings) : readable, type);
  },
};

/** The engine widens the result, so that only 64 bits overflow. Plans keep the operands' type, which hashes go by. */
const widenedArithmetic: Restatement = {
  of: [...ARITHMETIC, "negate", "abs"],
  as: (expr, { type }) =>
    type.kind === "integer" && type.bits !== 64 ? { ...expr, type: BIGINT } : undefined,
};

export const DORIS: Departures = {
  restatements: [...FAMILY_RESTATEMENTS, failedCastIsNull, widenedArithmetic],
  hazards: [
    ...FAMILY_HAZARDS,
    decimalLimit(38),
    {
      of: PADDING,
      doubt: doubtThat("an empty fill pads nothing", "the manual has it give an empty text"),
      when: ([, , fill]) => fill === "",
    },
    {
      of: ["upper", "lower"],
      doubt: doubtThat("a change of case maps one character to one"),
      when: ([value]) => /[ßİΣ\u01c4-\u01cc\u1f50-\u1fff\ufb00-\ufb17]/.test(String(value)),
    },
  ],
  unraised: new Map([
    [OVERFLOW, UNCHECKED_OVERFLOW],
    [BAD_CAST, doubtThat("a cast reads only the plain spelling of a value", "the engine reads others too")],
    [BAD_ARGUMENT, doubtThat("an argument outside a function's domain is an error")],
  ]),
};
