/** Reading text as the engines do that raise no error for a cast. */
import type { SqlType } from "../../../spec/model/types.js";
import { TOO_MANY_DIGITS } from "../../../spec/program/aborts.js";

const FRACTIONAL = String.raw`[+-]?(\d+\.?\d*|\.\d+)`;
const SCIENTIFIC = String.raw`${FRACTIONAL}(e[+-]?\d+)?`;

/** By the kind of type. */
export const SPELLINGS: Readonly<Record<string, RegExp | undefined>> = {
  integer: new RegExp(`^${FRACTIONAL}$`),
  decimal: new RegExp(`^${SCIENTIFIC}$`, "i"),
  double: new RegExp(`^${SCIENTIFIC}$|nan|inf`, "i"),
  boolean: /./,
};

const LEADING_INTEGER = /^[ \t]*[+-]?\d+/;
const LEADING_NUMBER = new RegExp(`^[ \\t]*${SCIENTIFIC}`, "i");
/** Of a double. Beyond them, libraries round differently. */
const SURE_DIGITS = 15;

export function leadingNumber(text: string, { kind }: SqlType): number {
  const digits = (kind === "integer" ? LEADING_INTEGER : LEADING_NUMBER).exec(text)?.[0] ?? "";
  const number = Number(digits) + 0;
  if (digits.length > SURE_DIGITS || !Number.isFinite(number) || /^[ \t]*[^\S \t]/.test(text))
    throw TOO_MANY_DIGITS;
  return number;
}
