/** Reads a column's type. */
import type { Conventions } from "../../../model/dialect.js";
import { located } from "../../../model/errors.js";
import { BIGINT, REAL, TEXT, UNSIGNED_BIGINT, type SqlType } from "../../../model/types.js";
import { UNSIGNED_END } from "../../../model/unsigned.js";
import { is, spelling, type Group } from "../text/tokens.js";
import { namedType, opaqueType } from "../bind/type-names.js";
import type { Cursor } from "./cursor.js";
import type { ColumnType, Draft } from "./draft.js";
import { angledType, readArraySuffixes, readFields, readMap } from "./nested-types.js";

const MODIFIER_WORDS = ["precision", "varying"];
const ZONES = ["with time zone", "without time zone", "with local time zone"];
export const INTERVAL_FIELDS = ["year", "month", "day", "hour", "minute", "second", "to"];
const CONSTRAINT_WORDS = ["not", "null", "primary", "unique", "references", "check", "default"];

export function enumType(labels: Group): ColumnType {
  return {
    type: TEXT,
    labels: labels.items.filter((item) => item.kind === "string").map((item) => item.text),
  };
}

/** An unsigned integer is held in the next wider type. */
function unsigned(type: SqlType, { unsignedBits }: Conventions): ColumnType {
  const bits = type.bits ?? 64;
  if (unsignedBits && type.kind === "integer" && bits === 64)
    return { type: UNSIGNED_BIGINT, range: [0, UNSIGNED_END - 1n] };
  if (type.kind !== "integer" || bits === 64) return { type, range: [0] };
  const wider: SqlType = bits === 32 ? BIGINT : { kind: "integer", bits: bits === 8 ? 16 : 32 };
  return { type: unsignedBits ? { ...wider, unsigned: true } : wider, range: [0, 2 ** bits - 1] };
}

/** The words and signs of `<VARCHAR>` in `ARRAY<VARCHAR>`. */
function angleBrackets(cursor: Cursor): string[] {
  const words: string[] = [];
  for (let depth = 0; depth > 0 || cursor.sees("<");) {
    const item = cursor.next("a closing >");
    depth += is(item, "<") ? 1 : is(item, ">", ">>", ">>>") ? -item.text.length : 0;
    words.push(item.kind === "group" ? `(${modifiersOf(item).join()})` : item.text);
  }
  return words;
}

function modifiersOf(sizes: Group | undefined): number[] {
  const items = sizes?.items ?? [];
  return items.flatMap((item, index) => {
    if (item.kind !== "number") return [];
    return [Math.trunc(Number(item.text)) * (spelling(items[index - 1]) === "-" ? -1 : 1)];
  });
}

export function readColumnType(cursor: Cursor, draft: Draft): ColumnType {
  return readArraySuffixes(cursor, readElementType(cursor, draft));
}

function readElementType(cursor: Cursor, draft: Draft): ColumnType {
  if (cursor.sees("row", "struct") && is(cursor.peek(1), "(") && cursor.next())
    return { type: readFields(cursor.list("fields"), (part) => readColumnType(part, draft)) };
  if (cursor.sees("map") && is(cursor.peek(1), "(") && cursor.next())
    return { type: readMap(cursor.list("types"), (part) => readColumnType(part, draft)) };
  if (cursor.sees(...CONSTRAINT_WORDS)) throw cursor.expected("a type");
  const start = cursor.offset;
  const words = [cursor.path("a type").reverse()[0].text.toLowerCase(), cursor.take(...MODIFIER_WORDS)];
  const sizes = cursor.optionalGroup();
  const name = [...words, cursor.take(...ZONES)].filter((word) => word !== undefined).join(" ");
  while (name === "interval" && cursor.take(...INTERVAL_FIELDS)) cursor.optionalGroup();
  const parameters = angleBrackets(cursor);
  if (parameters.length > 0)
    return { type: angledType([name, ...parameters], draft) ?? opaqueType(name + parameters.join("")) };

  const defined = draft.types.get(name);
  if (defined) return defined;
  if (name === "enum" && sizes) return enumType(sizes);
  if (name === "citext") return { type: TEXT, collation: "citext" };
  // MySQL's FLOAT(7, 2) counts digits, not bits.
  const isMysqlFloat = name === "float" && draft.mysqlText;
  const type = located(
    () => cursor.positionOf(start),
    () => (isMysqlFloat ? REAL : namedType(name, modifiersOf(sizes), draft.dialect.conventions)),
  );
  cursor.take("signed");
  if (cursor.take("unsigned")) return unsigned(type, draft.dialect.conventions);
  return name.endsWith("serial") ? { type, notNull: true } : { type };
}
