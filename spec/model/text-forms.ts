/** The spellings that an engine reads as a value, beyond the plain ones of `parseValue`. */
import { isPostgresInstant } from "./instants.js";
import { isDatetime, type SqlType } from "./types.js";
import type { ValueRules } from "./value-rules.js";
import { NAN, parseValue, type Value } from "./values.js";

const POSTGRES_TRUE = /^(t|tr|tru|true|y|ye|yes|on|1)$/i;
const POSTGRES_FALSE = /^(f|fa|fal|fals|false|n|no|of|off|0)$/i;

/** `1_000` and `0x1f` in plain digits. */
export function plainDigits(text: string): string {
  const based = /^([+-]?)(0x(?:_?[\da-f])+|0o(?:_?[0-7])+|0b(?:_?[01])+)$/i.exec(text);
  return based
    ? based[1] + String(BigInt(based[2].replaceAll("_", "")))
    : text.replace(/(?<=\d)_(?=\d)/g, "");
}

/** The value that the engine reads in a text. Undefined when relcheck reads none: see `isSurelyInvalid`. */
export function readText(text: string, type: SqlType, rules: ValueRules): Value | undefined {
  const trimmed = text.trim();
  if (rules.textForms === "postgres") {
    if (type.kind === "boolean")
      return POSTGRES_TRUE.test(trimmed) ? true : POSTGRES_FALSE.test(trimmed) ? false : undefined;
    if (type.kind === "integer" || type.kind === "decimal") return parseValue(plainDigits(trimmed), type);
  }
  const value = parseValue(text, type);
  if (isDatetime(type) && isPostgresInstant(text) && rules.textForms !== "postgres") return undefined;
  const nonFinite = type.kind === "double" && (value === NAN || Math.abs(Number(value)) === Infinity);
  return nonFinite && rules.nonFinite === "absent" ? undefined : value;
}

/** For a text that `readText` refuses: whether the engine does too, or may know a form that relcheck does not. */
export function isSurelyInvalid(text: string, { kind }: SqlType): boolean {
  const trimmed = text.trim();
  if (kind === "array" || kind === "struct") return !/[{[(]/.test(text);
  if (kind === "decimal") return !/^[+-]?(nan|inf|infinity|[\d.]+(e[+-]?\d+)?)$/i.test(trimmed);
  if (kind === "double") return !/^[+-]?(nan|inf|0x)/i.test(trimmed);
  if (kind !== "date" && kind !== "time" && kind !== "timestamp") return true;
  const isoDate = kind !== "time" && /^\d{4}-\d{1,2}-\d{1,2}$/.test(trimmed);
  return isoDate || /^-?\d{0,3}$/.test(trimmed) || !/\d|epoch|infinity|now|day|tomorrow|allballs/i.test(text);
}
