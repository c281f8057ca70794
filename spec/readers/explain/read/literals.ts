/** Reads types and literals. */
import { UnsupportedError } from "../../../model/errors.js";
import { exactText, parseExact } from "../../../model/exact.js";
import { literal, type Literal } from "../../../model/expr.js";
import { heldJson, isJson } from "../../../model/json-values.js";
import {
  BIGINT,
  BOOLEAN,
  DATE,
  DAY_INTERVAL,
  DOUBLE,
  INTEGER,
  isInterval,
  isNumeric,
  MONTH_INTERVAL,
  NULL_TYPE,
  REAL,
  SKETCH,
  TIME,
  TIMESTAMP,
  typeName,
  type SqlType,
} from "../../../model/types.js";
import {
  arrayOf,
  canNest,
  mapOf,
  MAX_TYPE_DEPTH,
  multisetOf,
  structOf,
} from "../../../model/nested-types.js";
import { parseValue } from "../../../model/values.js";
import type { Cursor } from "./cursor.js";

const PLAIN_TYPES: ReadonlyMap<string, SqlType> = new Map([
  ["BOOLEAN", BOOLEAN],
  ["TINYINT", { kind: "integer", bits: 8 }],
  ["SMALLINT", { kind: "integer", bits: 16 }],
  ["INTEGER", INTEGER],
  ["BIGINT", BIGINT],
  ["REAL", REAL],
  ["FLOAT", DOUBLE],
  ["DOUBLE", DOUBLE],
  ["DATE", DATE],
  ["NULL", NULL_TYPE],
  ["SKETCH", SKETCH],
]);

const UNIT = String.raw`(?:YEAR|MONTH|DAY|HOUR|MINUTE|SECOND)\b(?:\([\d, ]+\))?`;
const INTERVAL = new RegExp(`INTERVAL (${UNIT})(?: TO ${UNIT})?`, "y");

function namedType(name: string, size?: number, scale?: number): SqlType {
  switch (name) {
    case "DECIMAL":
      return size === undefined
        ? { kind: "decimal" }
        : { kind: "decimal", precision: size, scale: scale ?? 0 };
    case "CHAR":
      return { kind: "text", fixed: true, length: size ?? 1 };
    case "VARCHAR":
      // Flink and Hive spell an unbounded text with the greatest length.
      return size === undefined || size >= 2 ** 31 - 1 ? { kind: "text" } : { kind: "text", length: size };
    case "TIME":
    case "TIMESTAMP":
      return { ...(name === "TIME" ? TIME : TIMESTAMP), ...(size !== undefined && { precision: size }) };
    default:
      return PLAIN_TYPES.get(name) ?? { kind: "opaque", name };
  }
}

function readFields(cursor: Cursor, depth: number): SqlType {
  if (depth > MAX_TYPE_DEPTH) throw new UnsupportedError("a type that nests so deep");
  const members = cursor.list(")", () => ({
    type: readType(cursor, depth),
    name: cursor.match(/[^\s,()]+/y)?.[0] ?? "",
  }));
  return members.length > 0 && members.every(({ type }) => canNest(type))
    ? structOf(members)
    : { kind: "opaque", name: "ROW" };
}

/** The rest of Calcite's `(K, V) MAP`, or of `MAP<K, V>`. */
function readMap(cursor: Cursor, closing: string, depth: number): SqlType {
  if (depth > MAX_TYPE_DEPTH) throw new UnsupportedError("a type that nests so deep");
  const key = readType(cursor, depth);
  cursor.expect(",");
  const value = readType(cursor, depth);
  cursor.expect(closing);
  return canNest(key) && canNest(value) ? mapOf(key, value) : { kind: "opaque", name: "MAP" };
}

/** NOT NULL is only the planner's claim, and is dropped. */
export function readType(cursor: Cursor, depth = 0): SqlType {
  const interval = cursor.match(INTERVAL);
  let type = /^(YEAR|MONTH)/.test(interval?.[1] ?? "") ? MONTH_INTERVAL : DAY_INTERVAL;
  if (!interval && cursor.match(/ROW\(|RecordType(?::\w+)?\(/y)) type = readFields(cursor, depth + 1);
  else if (!interval && cursor.take("(")) type = readMap(cursor, ") MAP", depth + 2);
  else if (!interval && cursor.take("MAP<")) type = readMap(cursor, ">", depth + 2);
  else if (!interval) {
    const [, name, ...sizes] =
      cursor.match(/([A-Z_]+)\b(?:\((\d{1,10})(?:, ?(\d{1,4}))?\))?/y) ?? cursor.fail();
    type = namedType(name, ...sizes.map((size) => (size === undefined ? undefined : Number(size))));
  }
  for (;;) {
    if (cursor.match(/CHARACTER SET "[^"]*"|COLLATE "[^"]*\$primary"|NOT NULL\b/y)) continue;
    const wrapper = cursor.match(/(?:ARRAY|MULTISET|UNSIGNED)\b/y);
    if (!wrapper) return type;
    type =
      wrapper[0] !== "UNSIGNED" && canNest(type)
        ? (wrapper[0] === "ARRAY" ? arrayOf : multisetOf)(type)
        : { kind: "opaque", name: `${typeName(type)} ${wrapper[0]}` };
  }
}

interface Spelled {
  readonly text: string;
  /** The type that it has without a suffix. */
  readonly type: SqlType;
}

function readText(cursor: Cursor): Spelled | undefined {
  const opening = cursor.match(/(u&|_[\w-]+)?(?=')/iy);
  if (!opening) return undefined;
  const pieces = cursor.match(/(?:'[^']*')+/y) ?? cursor.fail();
  let text = pieces[0].slice(1, -1).replaceAll("''", "'");
  if (opening[0].toLowerCase() === "u&") {
    text = text.replace(/\\(?:\\|([\da-f]{4}))/gi, (_, code?: string) =>
      code === undefined ? "\\" : String.fromCharCode(parseInt(code, 16)),
    );
  }
  return { text, type: { kind: "text", fixed: true, length: [...text].length } };
}

function readNumber(cursor: Cursor): Spelled | undefined {
  const found = cursor.match(/(-?(\d+)(?:\.(\d+))?(E[+-]?\d+)?)L?(?!\w)/y);
  if (!found) return undefined;
  const [, text, whole, fraction, exponent] = found;
  if (exponent !== undefined) return { text, type: DOUBLE };
  if (fraction === undefined && whole.length < 20 && BigInt.asIntN(64, BigInt(text)) === BigInt(text))
    return { text, type: Number(text) === (Number(text) | 0) ? INTEGER : BIGINT };
  const scale = fraction?.length ?? 0;
  return { text, type: { kind: "decimal", precision: whole.length + scale, scale } };
}

const PATTERNS: readonly (readonly [RegExp, SqlType])[] = [
  [/null\b/y, NULL_TYPE],
  [/(?:true|false)\b/y, BOOLEAN],
  [/(?:-?Infinity|NaN)\b/y, DOUBLE],
  [/\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(?:\.\d+)?/y, TIMESTAMP],
  [/\d{4}-\d\d-\d\d/y, DATE],
  [/\d\d:\d\d:\d\d(?:\.\d+)?/y, TIME],
];

function readSpelling(cursor: Cursor): Spelled | undefined {
  for (const [pattern, type] of PATTERNS) {
    const found = cursor.match(pattern);
    if (found) return { text: found[0], type };
  }
  return readText(cursor) ?? readNumber(cursor);
}

function typed({ text, type: spelledType }: Spelled, type: SqlType): Literal {
  if (spelledType.kind === "null") return literal(null, type);
  const document = isJson(type) && spelledType.kind === "text" ? heldJson(text) : undefined;
  if (document !== undefined) return literal(document, type);
  const number = isNumeric(spelledType) && (isNumeric(type) || isInterval(type));
  const fits = number || spelledType.kind === (type.members ? "text" : type.kind);
  // An exact value may be written with an exponent or, if whole, with a fraction of zeros.
  const exact = spelledType.kind === "double" && type.kind !== "double" ? parseExact(text) : undefined;
  const plain = exact !== undefined ? exactText(exact) : number ? text.replace(/\.0+$/, "") : text;
  const value = fits ? parseValue(plain, type) : undefined;
  if (value !== undefined) return literal(value, type);
  const shown = text.length > 40 ? `${text.slice(0, 40)}…` : text;
  throw new UnsupportedError(`the ${typeName(type)} literal ${shown}`);
}

/** A literal with its suffix, if one comes next. Without a suffix it has the `implied` type, or the one it shows. */
export function readLiteral(cursor: Cursor, implied?: SqlType): Literal | undefined {
  const { offset } = cursor;
  const spelled = readSpelling(cursor);
  if (!spelled) return undefined;
  const type = cursor.take(":") ? readType(cursor) : (implied ?? spelled.type);
  return cursor.source.at(offset, () => typed(spelled, type));
}
