/** Whether a value or a type of the model's is the one that an engine gave. */
import type { Dialect } from "../../spec/model/dialect.js";
import { DOUBLE, isDatetime, isNumeric, TIMESTAMP, typeName, type SqlType } from "../../spec/model/types.js";
import { MS_PER_DAY, parseValue, valueText, type Value } from "../../spec/model/values.js";
import type { Cell } from "./probe.js";

export interface Typing {
  readonly ours: SqlType;
  readonly theirs?: string;
  readonly dialect: Dialect;
  /** The engine answers in storage types. */
  readonly isPartial?: boolean;
}

/** Libraries of mathematics differ in the last digits of a double. */
const DOUBLE_TOLERANCE = 1e-13;

const withoutZeroFraction = (text: string): string => text.replace(/(\.\d*[1-9])0+$|\.0+$/, "$1");

export function sameCell(ours: Value, theirs: Cell, typing: Typing): boolean {
  if (ours === null || theirs === null) return ours === theirs;
  if (typeof ours === "boolean") return theirs === String(ours) || theirs === String(Number(ours));
  let type = typing.ours;
  if (type.kind === "dayInterval") return ours === parseValue(theirs, type);
  if (typing.isPartial && (isDatetime(type) || typing.theirs === "TIMESTAMP")) {
    const instant = typing.theirs === "TIMESTAMP" ? parseValue(theirs, TIMESTAMP) : Number(theirs);
    return Number(ours) * (type.kind === "date" ? MS_PER_DAY : 1) === instant;
  }
  const text = valueText(ours, type);
  // The model holds a CHAR without the padding that only LIKE and CONCAT see. Those are probed.
  if (type.kind === "text")
    return text === (type.fixed && typing.dialect.values.blankPadded ? theirs.replace(/ +$/, "") : theirs);
  if (typing.isPartial && type.kind === "decimal") type = DOUBLE;
  if (type.kind !== "double") return withoutZeroFraction(text) === withoutZeroFraction(theirs);
  const [a, b] = [text, theirs].map((each) =>
    typing.theirs === "REAL" ? Math.fround(Number(each)) : Number(each),
  );
  return Object.is(a, b) || Math.abs(a - b) <= DOUBLE_TOLERANCE * Math.min(Math.abs(a), Math.abs(b));
}

/** Lengths and precisions show in values. A scale counts where both state one. */
export function sameType({ ours, theirs, dialect, isPartial }: Typing): boolean {
  if (theirs === undefined) return true;
  if (ours.unsigned) return /INT/.test(theirs);
  if (isPartial && (isNumeric(ours) || isDatetime(ours))) return !/CHAR|BOOLEAN/.test(theirs);
  if (ours.kind === "boolean" && (dialect.booleanIsInteger || isPartial)) return !/CHAR/.test(theirs);
  // No value shows an integer's width where all arithmetic is in 64 bits, nor that a text is CHAR where none is padded.
  if (ours.kind === "integer" && dialect.typing.integerArithmetic === "bigint") return /INT/.test(theirs);
  if (ours.kind === "text" && !dialect.values.blankPadded) return /CHAR/.test(theirs);
  const [a, b] = [ours.forDecimal ? "DECIMAL" : typeName(ours), theirs].map(
    (name) => /^(\w+)(?:\(\d+, (\d+)\))?/.exec(name) ?? [],
  );
  return a[1] === b[1] && (a[2] === undefined || b[2] === undefined || a[2] === b[2]);
}
