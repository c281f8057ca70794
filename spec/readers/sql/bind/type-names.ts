/** The spellings of types in PostgreSQL, Calcite, Pinot, MySQL and Doris. */
import type { Conventions } from "../../../model/dialect.js";
import { InputError, UnsupportedError } from "../../../model/errors.js";
import {
  BIGINT,
  BOOLEAN,
  DATE,
  DECIMAL,
  DOUBLE,
  INTEGER,
  REAL,
  TEXT,
  TIME,
  TIMESTAMP,
  unsignedType,
  UUID,
  type SqlType,
} from "../../../model/types.js";

type Maker = (modifiers: readonly number[]) => SqlType;

const text = (fixed: boolean): Maker => {
  return ([length]) => {
    if (length !== undefined && length < 1) throw new InputError("a text type's length must be at least 1");
    if (fixed) return { kind: "text", length: length ?? 1, fixed };
    return length === undefined ? { ...TEXT, varying: true } : { kind: "text", length };
  };
};

const decimal: Maker = ([precision, scale = 0]) => {
  if (precision === undefined) return DECIMAL;
  if (precision < 1) throw new InputError("a DECIMAL's precision must be at least 1");
  if (scale < 0 || scale > precision) throw new UnsupportedError(`the type DECIMAL(${precision}, ${scale})`);
  return { kind: "decimal", precision, scale };
};

const fractional = (type: SqlType): Maker => {
  return ([precision]) => (precision === undefined ? type : { ...type, precision });
};

const SPELLINGS: readonly (readonly [names: string, type: SqlType | Maker])[] = [
  ["boolean|bool", BOOLEAN],
  ["tinyint|int1", { kind: "integer", bits: 8 }],
  ["smallint|int2|smallserial", { kind: "integer", bits: 16 }],
  ["integer|int|int4|mediumint|serial", INTEGER],
  ["bigint|int8|long|largeint|bigserial|signed", BIGINT],
  // DuckDB's.
  ["utinyint", unsignedType(8)],
  ["usmallint", unsignedType(16)],
  ["uinteger", unsignedType(32)],
  ["ubigint", unsignedType(64)],
  ["hugeint", { kind: "decimal", precision: 38, scale: 0 }],
  ["decimal|numeric|dec|number|decimalv2|decimalv3|big_decimal", decimal],
  ["double|double precision|float8", DOUBLE],
  ["real|float4", REAL],
  ["float", ([bits]) => (bits !== undefined && bits <= 24 ? REAL : DOUBLE)],
  ["varchar|character varying|char varying|nvarchar|varchar2", text(false)],
  ["char|character|bpchar|nchar", text(true)],
  ["text|string|tinytext|mediumtext|longtext|clob", TEXT],
  ["uuid", UUID],
  ["date|datev2", DATE],
  ["time|time without time zone", fractional(TIME)],
  ["timestamp|timestamp without time zone|datetime|datetimev2", fractional(TIMESTAMP)],
  // The session's time zone is UTC.
  [
    "timestamptz|timestamp with time zone|timestamp with local time zone",
    fractional({ ...TIMESTAMP, zoned: true }),
  ],
];

const TYPES = new Map(
  SPELLINGS.flatMap(([names, type]) => names.split("|").map((name) => [name, type] as const)),
);

export function opaqueType(name: string): SqlType {
  return { kind: "opaque", name: name.toUpperCase() };
}

/** The type of a lower-case name with the numbers in its parentheses. An unknown name is opaque. */
export function namedType(
  name: string,
  modifiers: readonly number[],
  { bareDecimal, floatIsReal, mysqlText }: Conventions,
): SqlType {
  const type = TYPES.get(name) ?? opaqueType(name);
  if (typeof type !== "function") return name === "real" && mysqlText ? DOUBLE : type;
  if (modifiers.length > 0) return type(modifiers);
  return name === "float" && floatIsReal ? REAL : type(type === decimal ? (bareDecimal ?? []) : []);
}
