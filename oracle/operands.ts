/**
 * How SQLite holds each value: booleans as 0 and 1, dates as days, times, timestamps and day intervals as
 * microseconds, decimals as in decimal-library.ts, and NaN as text, which sorts after every number.
 */
import type { Dialect } from "../spec/model/dialect.js";
import { exactInteger, exactText, parseExact, type Exact } from "../spec/model/exact.js";
import { fromMicroseconds, toMicroseconds } from "../spec/model/instants.js";
import type { SqlType } from "../spec/model/types.js";
import { NAN, type Value } from "../spec/model/values.js";
import type { Bind } from "./bindings.js";
import { decimalOf, decimalText } from "./decimal-library.js";
import type { CallHost } from "./host-functions.js";
import { valueLiteral } from "./sql-text.js";
import type { SqliteValue } from "./sqlite.js";

/** A value in SQL, with its type. */
export interface Operand {
  readonly sql: string;
  readonly type: SqlType;
}

/** What a formula is printed with. */
export interface Tools {
  readonly dialect: Dialect;
  readonly bind: Bind;
  readonly callHost: CallHost;
}

export function countsMicroseconds({ kind }: SqlType): boolean {
  return kind === "time" || kind === "timestamp" || kind === "dayInterval";
}

export function toSqlite(value: Value, type: SqlType): SqliteValue {
  if (value === null) return null;
  if (typeof value === "boolean") return value ? 1 : 0;
  if (type.kind === "decimal") return decimalOf(exactText(value));
  if (type.kind === "double" && value !== NAN) return Number(value);
  return countsMicroseconds(type) ? toMicroseconds(value) : value;
}

export function fromSqlite(value: SqliteValue, type: SqlType): Value {
  if (value === null) return null;
  if (type.kind === "decimal") return parseExact(decimalText(String(value))) as Exact;
  if (typeof value === "string") return value;
  if (type.kind === "boolean") return Number(value) !== 0;
  if (countsMicroseconds(type)) return fromMicroseconds(BigInt(value));
  return typeof value === "bigint" && type.kind !== "double" ? exactInteger(value) : Number(value) + 0;
}

export function literalSql(value: Value, type: SqlType): string {
  return Object.is(value, -0) ? "(-1.0 * 0.0)" : valueLiteral(toSqlite(value, type));
}

/** The plain digits of an exact number, or of the milliseconds of a time. */
export function exactDigits({ sql, type }: Operand, { bind }: Pick<Tools, "bind">): string {
  if (type.kind === "decimal") return `rtrim(substr(${bind(sql)}, instr(${bind(sql)}, '~') + 1))`;
  return countsMicroseconds(type) ? `(${sql} || 'e-3')` : `CAST(${sql} AS TEXT)`;
}
