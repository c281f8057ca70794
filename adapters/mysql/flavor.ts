/** What differs between the servers that speak MySQL's protocol. */
import type { Table } from "../../spec/model/catalog.js";
import type { DialectName } from "../../spec/model/dialect.js";
import { typeName, type SqlType } from "../../spec/model/types.js";
import type { Answer } from "../shared/serve.js";
import { keysSql, quoteName } from "../shared/tables.js";
import type { DatabaseSql, Link, Refusal } from "./link.js";

export interface OpenServer {
  readonly name: string;
  readonly rules: readonly string[];
  /** Those of `rules` that are on unless a request says otherwise. */
  readonly defaults: readonly string[];
  /** A statement for each way to spread a query's work. Every database is run under each. */
  readonly spreads: readonly string[];
  enable(rules: readonly string[]): Promise<unknown>;
  describe(
    sql: string,
    enabled: readonly string[],
    watch?: readonly string[],
  ): Promise<Pick<Answer, "explain" | "rulesFired">>;
  createTables(tables: readonly Table[]): Promise<void>;
  dropTable(name: string): Promise<unknown>;
  /** Runs `action`, which fills these tables. The next action finds them empty again. */
  withEmpty<T>(names: readonly string[], action: () => Promise<T>): Promise<T>;
  /** What it means that the server refused to run this query. */
  failure(error: Refusal, sql: string): Promise<"unsupported" | "dataError" | "error">;
}

export interface Flavor {
  readonly dialect: DialectName;
  /** For the hello. */
  readonly features?: readonly string[];
  readonly watches?: boolean;
  readonly variable: string;
  readonly example: string;
  readonly database: DatabaseSql;
  /** The session variables that a case's `SET` options may change. */
  readonly options: RegExp;
  open(link: Link): Promise<OpenServer>;
}

/** For a DECIMAL of another dialect, which has any scale. A value that does not fit is not sent. */
const BARE_DECIMAL = "DECIMAL(38, 12)";

export const backticked = (name: string): string => quoteName(name, "`");

export function tableKeysSql({ keys, columns }: Table): string[] {
  return keysSql(
    keys,
    columns.map(({ name, notNull }) => ({ sql: backticked(name), notNull })),
  );
}

export function columnList({ columns }: Table, positions: readonly number[]): string {
  return `(${positions.map((position) => backticked(columns[position].name)).join(", ")})`;
}

/** Undefined for text, and for what is carried as text. */
export function commonTypeSql(type: SqlType): string | undefined {
  if (type.unsigned) return `${type.kind === "decimal" ? "BIGINT" : typeName(type)} UNSIGNED`;
  switch (type.kind) {
    case "integer":
      return typeName(type).replace("INTEGER", "INT");
    case "boolean":
    case "date":
      return typeName(type);
    case "decimal":
      return type.precision === undefined ? BARE_DECIMAL : typeName(type);
    case "double":
      return typeName(type).replace("REAL", "FLOAT");
    case "timestamp":
      return `DATETIME(${type.precision ?? 0})`;
    case "time":
      return `TIME(${type.precision ?? 0})`;
    default:
      return undefined;
  }
}
