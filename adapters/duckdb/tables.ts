/** Tables and values, between the protocol and DuckDB. */
import type { DuckDBAppender, DuckDBConnection, DuckDBPreparedStatement } from "@duckdb/node-api";
import type { WireTable } from "../../harness/optimizers/protocol.js";
import { MS_PER_DAY, type JsonValue } from "../../spec/model/values.js";
import type { JsonRow } from "../../spec/model/verdict.js";
import { exactNumber } from "../shared/numbers.js";
import { keysSql, quoteName } from "../shared/tables.js";
import { execute } from "./execute.js";

export const DATABASE = "relcheck";
/** DuckDB has no DECIMAL of any scale. This one leaves room to multiply. */
const BARE_DECIMAL_SCALE = 8;
const KNOWN_TYPE =
  /^(BOOLEAN|(TINY|SMALL|BIG)INT|INTEGER|REAL|DOUBLE|DATE|TIME|TIMESTAMP|DECIMAL\(\d+, \d+\))$/;

function columnType(type: string): string {
  if (type === "DECIMAL") return `DECIMAL(22, ${BARE_DECIMAL_SCALE})`;
  if (type === "INTERVAL DAY" || type === "INTERVAL MONTH") return "INTERVAL";
  return KNOWN_TYPE.test(type) ? type : "VARCHAR";
}

function appendValue(appender: DuckDBAppender, value: JsonValue, type: string): void {
  if (value === null) return appender.appendNull();
  if (type === "DECIMAL" && Number(Number(value).toFixed(BARE_DECIMAL_SCALE)) !== value) {
    throw new RangeError(`${value} has more fraction digits than the adapter gives a DECIMAL`);
  }
  try {
    // The appender casts text to every type but an interval.
    if (type === "INTERVAL DAY")
      appender.appendInterval({ months: 0, days: 0, micros: BigInt(Math.round(Number(value) * 1000)) });
    else if (type === "INTERVAL MONTH")
      appender.appendInterval({ months: Number(value), days: 0, micros: 0n });
    else appender.appendVarchar(`${value}`);
  } catch (error) {
    throw new RangeError(`Conversion Error: ${(error as Error).message}`, { cause: error });
  }
}

function createSql({ schema = "main", name, columns, keys }: WireTable): string {
  const named = columns.map((column) => ({ sql: quoteName(column.name), notNull: !column.nullable }));
  const definitions = [
    ...columns.map(
      (column) => `${quoteName(column.name)} ${columnType(column.type)}${column.nullable ? "" : " NOT NULL"}`,
    ),
    ...keysSql(keys, named),
  ];
  return `CREATE OR REPLACE TABLE ${DATABASE}.${quoteName(schema)}.${quoteName(name)} (${definitions})`;
}

function startsWith(rows: readonly JsonRow[], first: readonly JsonRow[]): boolean {
  return (
    first.length <= rows.length && first.every((row, at) => row.every((value, i) => value === rows[at][i]))
  );
}

/**
 * A table that holds one database's rows after another's. The optimizer reads its statistics, and those never
 * forget a row. So it is made anew unless it only gains rows.
 */
export class Table {
  private creation?: DuckDBPreparedStatement;
  private appender?: DuckDBAppender;
  /** Undefined until it is made, and after a load that failed. */
  private held?: readonly JsonRow[];

  constructor(
    private readonly loader: DuckDBConnection,
    private readonly wire: WireTable,
  ) {}

  async load(rows: readonly JsonRow[]): Promise<void> {
    const { loader, wire, held } = this;
    const kept = held && startsWith(rows, held) ? held.length : undefined;
    this.held = undefined;
    if (kept === undefined) await execute((this.creation ??= await loader.prepare(createSql(wire))));
    const added = rows.slice(kept);
    if (added.length > 0) {
      this.appender ??= await loader.createAppender(wire.name, wire.schema ?? "main", DATABASE);
      this.append(this.appender, added);
    }
    this.held = rows;
  }

  close(): void {
    this.creation?.destroySync();
    this.appender?.closeSync();
  }

  private append(appender: DuckDBAppender, rows: readonly JsonRow[]): void {
    try {
      for (const row of rows) {
        this.wire.columns.forEach(({ type }, i) => appendValue(appender, row[i], type));
        appender.endRow();
      }
      appender.flushSync();
    } catch (error) {
      appender.clear();
      throw error;
    }
  }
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
