/** Reads a column's type. */
import { located } from "../../../model/errors.js";
import { DAY_INTERVAL, mostUnsigned, REAL, TEXT, unsignedType, type SqlType } from "../../../model/types.js";
import { exactInteger } from "../../../model/values.js";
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

function unsigned(written: SqlType): ColumnType {
  const type = written.kind === "integer" && !written.unsigned ? unsignedType(written.bits ?? 32) : written;
  return { type, range: type.unsigned ? [0, exactInteger(mostUnsigned(type))] : [0] };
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
  // With fields or a precision it cuts what is stored, and stays opaque.
  if (name === "interval" && !sizes && !cursor.sees(...INTERVAL_FIELDS)) return { type: DAY_INTERVAL };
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
  if (cursor.take("unsigned") || type.unsigned) return unsigned(type);
  return name.endsWith("serial") ? { type, notNull: true } : { type };
}
