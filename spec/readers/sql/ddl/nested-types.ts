/** Reads the types of arrays, multisets, maps and structs. One that the model cannot hold is opaque. */
import { InputError, UnsupportedError } from "../../../model/errors.js";
import {
  arrayOf,
  canNest,
  mapOf,
  MAX_TYPE_DEPTH,
  multisetOf,
  structOf,
} from "../../../model/nested-types.js";
import { isInterval, typeName, type Member, type SqlType } from "../../../model/types.js";
import { namedType, opaqueType } from "../bind/type-names.js";
import type { Cursor } from "./cursor.js";
import type { ColumnType, Draft } from "./draft.js";

/** A member keeps none of a column's labels, range, checks or collation. */
function plainType({ type, ...rest }: ColumnType): SqlType {
  const isLimited = Object.values(rest).some((part) =>
    Array.isArray(part) ? part.length > 0 : Boolean(part),
  );
  if (isInterval(type)) return opaqueType("interval");
  return isLimited ? opaqueType(typeName(type)) : type;
}

function struct(members: readonly Member[]): SqlType {
  return members.length > 0 && members.every(({ type }) => canNest(type))
    ? structOf(members)
    : opaqueType("row");
}

function mapType(parts: readonly Member[]): SqlType {
  const [key, value] = parts;
  const isHeld = parts.length === 2 && canNest(struct(parts));
  return isHeld ? mapOf(key.type, value.type, value.notNull) : opaqueType("map");
}

/** The `(VARCHAR, INT)` of MAP. */
export function readMap(parts: readonly Cursor[], readType: (cursor: Cursor) => ColumnType): SqlType {
  return mapType(parts.map((part) => ({ name: "", type: plainType(readType(part)) })));
}

/** Applies `[]`, `[3]`, `ARRAY`, `NOT NULL ARRAY` and `MULTISET`. */
export function readArraySuffixes(cursor: Cursor, element: ColumnType): ColumnType {
  let result = element;
  for (let word; (word = cursor.take("[", "array", "not null array", "multiset", "not null multiset"));) {
    if (word === "array") cursor.take("[");
    const type = plainType(result);
    // In PostgreSQL more brackets make more dimensions, not arrays of arrays.
    const isKnown = canNest(type) && !(word === "[" && type.kind === "array");
    result = {
      type: isKnown
        ? (word.endsWith("multiset") ? multisetOf : arrayOf)(type, word.startsWith("not"))
        : opaqueType(`${typeName(type)} array`),
    };
  }
  return result;
}

/** The `(a INT NOT NULL, b TEXT)` of ROW, STRUCT and CREATE TYPE. */
export function readFields(parts: readonly Cursor[], readType: (cursor: Cursor) => ColumnType): SqlType {
  return struct(
    parts.map((part) => {
      const { text: name } = part.path("a field name")[0];
      const type = plainType(readType(part));
      const notNull = part.take("not null", "null") === "not null";
      return {
        name,
        type: part.sees("collate") ? opaqueType(typeName(type)) : type,
        ...(notNull && { notNull }),
      };
    }),
  );
}

/** `ARRAY<INT>`, `MAP<INT, TEXT>` and `STRUCT<a:INT, b:TEXT>`, from their words and signs. Undefined for any other type. */
export function angledType(words: readonly string[], { dialect }: Draft): SqlType | undefined {
  const rest = words.flatMap((word) => (/^[<>]+$/.test(word) ? [...word] : [word])).reverse();
  const take = (word: string): boolean => rest.at(-1)?.toLowerCase() === word && rest.pop() !== undefined;
  const read = (depth: number): SqlType => {
    const name = rest.pop()?.toLowerCase() ?? "";
    if (depth > MAX_TYPE_DEPTH) throw new UnsupportedError("a type that nests so deep");
    if (!take("<")) {
      const sizes = rest.at(-1)?.startsWith("(") ? (rest.pop()?.match(/\d+/g) ?? []).map(Number) : [];
      return namedType(name === "float" ? "real" : name, sizes, dialect.conventions);
    }
    const members: Member[] = [];
    do {
      const field = name === "array" || name === "map" ? "" : (rest.pop() ?? "");
      take(":");
      let type = read(depth + 1);
      while (canNest(type) && take("array")) type = arrayOf(type);
      // Pinot's multi-value columns hold no NULL.
      const notNull = (take("not") && take("null")) || dialect.conventions.pinotFunctions;
      members.push({ name: field, type, ...(notNull && { notNull }) });
    } while (name !== "array" && take(","));
    if (!take(">") || !/^(array|map|struct|row)$/.test(name)) throw new UnsupportedError("this type");
    if (name === "map") return mapType(members);
    const whole = struct(members);
    return name === "array" && whole.kind === "struct" ? { ...whole, kind: "array" } : whole;
  };
  try {
    const type = read(0);
    return type.kind === "opaque" ? undefined : type;
  } catch (error) {
    if (error instanceof UnsupportedError || error instanceof InputError) return undefined;
    throw error;
  }
}
