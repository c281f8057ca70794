/** Tables and values, between the protocol and DuckDB. */
import type { WireTable } from "../../harness/optimizers/protocol.js";
import { MS_PER_DAY, quoteText, type JsonValue } from "../../spec/model/values.js";
import type { JsonRow } from "../../spec/model/verdict.js";
import { exactNumber } from "../shared/numbers.js";
import { keysSql, quoteName } from "../shared/tables.js";

export const DATABASE = "relcheck";
/** DuckDB has no DECIMAL of any scale. This one leaves room to multiply. */
const BARE_DECIMAL_SCALE = 8;
const KNOWN_TYPE =
  /^(BOOLEAN|(TINY|SMALL|BIG)INT|INTEGER|REAL|DOUBLE|DATE|TIME|TIMESTAMP|DECIMAL\(\d+, \d+\))$/;

function columnType(type: string): string {
  if (type === "DECIMAL") return `DECIMAL(22, ${BARE_DECIMAL_SCALE})`;
  if (type.startsWith("INTERVAL")) return "INTERVAL";
  return KNOWN_TYPE.test(type) ? type : "VARCHAR";
}

function literal(value: JsonValue, type: string): string {
  if (value === null) return "NULL";
  if (type === "DECIMAL" && Number(Number(value).toFixed(BARE_DECIMAL_SCALE)) !== value) {
    throw new RangeError(`${value} has more fraction digits than the adapter gives a DECIMAL`);
  }
  const unit = { "INTERVAL DAY": " milliseconds", "INTERVAL MONTH": " months" }[type] ?? "";
  return quoteText(`${value}${unit}`);
}

/** The table is made anew, so that its statistics, which the optimizer uses, are those of these rows alone. */
export function loadTableSql({ schema, name, columns, keys }: WireTable, rows: readonly JsonRow[]): string {
  const table = `${DATABASE}.${quoteName(schema ?? "main")}.${quoteName(name)}`;
  const named = columns.map((column) => ({ sql: quoteName(column.name), notNull: !column.nullable }));
  const definitions = [
    ...columns.map(
      (column) => `${quoteName(column.name)} ${columnType(column.type)}${column.nullable ? "" : " NOT NULL"}`,
    ),
    ...keysSql(keys, named),
  ];
  const tuples = rows.map((row) => `(${row.map((value, i) => literal(value, columns[i].type))})`);
  const insert = rows.length === 0 ? "" : `INSERT INTO ${table} VALUES ${tuples};`;
  return `CREATE OR REPLACE TABLE ${table} (${definitions}); ${insert}`;
}

/** Reads a value of DuckDB's own JSON form, in which wide numbers are text and an interval is an object. */
export function protocolValue(value: unknown, type: string): JsonValue {
  if (value === null || typeof value === "boolean" || typeof value === "number") return value;
  if (type === "INTERVAL") {
    const { months, days, micros } = value as { months: number; days: number; micros: string };
    return months !== 0 ? months : days * MS_PER_DAY + Number(micros) / 1000;
  }
  if (typeof value !== "string") return JSON.stringify(value);
  return /^(DECIMAL|U?(BIG|HUGE)INT)/.test(type) ? exactNumber(value) : value;
}
