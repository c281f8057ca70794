/** One in-memory DuckDB database, and the requests that it answers. */
import type { DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import type { Request } from "../../harness/optimizers/protocol.js";
import { tableKey } from "../../spec/model/catalog.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import { LocatedError, UnsupportedError } from "../../spec/model/errors.js";
import { nodesOf } from "../../spec/model/traverse.js";
import { quoteText } from "../../spec/model/values.js";
import { parseCatalog, parseStatement } from "../../spec/readers/sql/index.js";
import { describePlan, enabledRules } from "../shared/rules.js";
import type { Answer } from "../shared/serve.js";
import { quoteName } from "../shared/tables.js";
import { comparesRows, planDifference } from "./differences.js";
import { loadTableSql, protocolValue } from "./tables.js";

export type DuckDb = typeof import("@duckdb/node-api");

interface PlanNode {
  readonly name: string;
  readonly children: readonly PlanNode[];
  readonly extra_info?: Readonly<Record<string, unknown>>;
}

/** One thread makes results repeatable. A fixture's SQL gets no access to files or the network. */
const SETTINGS = {
  threads: "1",
  enable_external_access: "false",
  autoinstall_known_extensions: "false",
  autoload_known_extensions: "false",
};
const STATISTICS = "statistics_propagation";

function planText({ name, children, extra_info: details = {} }: PlanNode, indent = ""): string {
  const attributes = Object.entries(details)
    .filter(([key]) => key !== "Estimated Cardinality")
    .map(([key, value]) => `${key}=[${[value].flat().join(", ").replaceAll("\n", " ")}]`);
  const below = children.map((child) => planText(child, `${indent}  `));
  return `${indent}${name}(${attributes.join(", ")})\n${below.join("")}`;
}

function failure(error: unknown): Answer {
  if (error instanceof LocatedError) return { unsupported: error.message };
  const message = (error as Error).message.split("\n")[0];
  if (/^(Parser|Binder|Catalog|Not implemented) Error/.test(message)) return { unsupported: message };
  const ofData =
    error instanceof RangeError ||
    /^(Conversion|Out of Range|Invalid Input|Decimal|Divide by Zero) Error/.test(message);
  return ofData ? { dataError: message } : { error: message };
}

export class Session {
  /** The query last seen, with the positions of the tables that it reads. It is run many times in a row. */
  private prepared?: { readonly key: string; readonly tables: readonly number[] };

  private constructor(
    private readonly instance: DuckDBInstance,
    private readonly connection: DuckDBConnection,
    readonly optimizers: readonly string[],
  ) {}

  static async open(duckdb: DuckDb): Promise<Session> {
    const instance = await duckdb.DuckDBInstance.create(":memory:", SETTINGS);
    const connection = await instance.connect();
    const names = (await connection.runAndReadAll("SELECT name FROM duckdb_optimizers()")).getRows();
    return new Session(
      instance,
      connection,
      names.map(([name]) => String(name)),
    );
  }

  close(): void {
    this.connection.closeSync();
    this.instance.closeSync();
  }

  async answer(request: Request): Promise<Answer> {
    let described: Answer = {};
    try {
      const { data = [], sql, tables } = request;
      const enabled = enabledRules(request, this.optimizers);
      const loads = (await this.prepare(request)).map((index) =>
        loadTableSql(tables[index], data[index] ?? []),
      );
      await this.enable(this.optimizers, loads.join(""));
      if (request.steps) described = await this.describe(sql, enabled);
      await this.enable(enabled);
      const result = await this.connection.runAndReadAll(sql);
      const types = result.columnTypes().map(String);
      const rows = result.getRowsJson().map((row) => row.map((value, i) => protocolValue(value, types[i])));
      return { ...described, rows };
    } catch (error) {
      return { ...described, ...failure(error) };
    }
  }

  private async enable(enabled: readonly string[], then = ""): Promise<void> {
    const disabled = this.optimizers.filter((name) => !enabled.includes(name));
    await this.connection.run(`SET disabled_optimizers = ${quoteText(disabled.join(","))}; ${then}`);
  }

  private async firstValue(sql: string): Promise<string> {
    return String((await this.connection.runAndReadAll(sql)).getRows()[0].at(-1));
  }

  /** Declines what DuckDB would rightly answer differently, and sets it to the request's dialect where it can be. */
  private async prepare(request: Request): Promise<readonly number[]> {
    const key = JSON.stringify([request.schema, request.dialect, request.sql]);
    if (this.prepared?.key === key) return this.prepared.tables;
    this.prepared = undefined;

    const dialect = DIALECTS[request.dialect];
    const { plan } = parseStatement(request.sql, parseCatalog(request.schema, dialect), dialect);
    const difference = planDifference(plan);
    if (difference !== undefined) throw new UnsupportedError(difference);
    const tree: unknown = JSON.parse(
      await this.firstValue(`SELECT json_serialize_sql(${quoteText(request.sql)})`),
    );
    if (comparesRows(tree)) throw new UnsupportedError("row values, which DuckDB compares as structs");

    const scanned = new Set(
      nodesOf(plan).flatMap((node) => (node.kind === "scan" ? [tableKey(node.table)] : [])),
    );
    const tables = request.tables.flatMap((table, index) => (scanned.has(tableKey(table)) ? [index] : []));
    await this.clear([...new Set(tables.flatMap((index) => request.tables[index].schema ?? []))]);
    const nulls = dialect.nullsSortHigh
      ? "nulls_last_on_asc_first_on_desc"
      : "nulls_first_on_asc_last_on_desc";
    await this.connection.run(
      `SET integer_division = ${dialect.integerDivision === "truncate"};
       SET default_null_order = '${nulls}';
       SET ieee_floating_point_ops = false;`,
    );
    // Releases before 2.0 lack the setting, and give NULL.
    await this.connection
      .run(`SET error_on_division_by_zero = ${dialect.divisionByZero === "error"}`)
      .catch(() => {});
    this.prepared = { key, tables };
    return tables;
  }

  /** Drops the last query's tables, which could hide this one's, and makes the schemas that this one needs. */
  private async clear(schemas: readonly string[]): Promise<void> {
    const path = ["main", ...schemas].map((schema) => quoteName(schema)).join(",");
    await this.connection.run(
      `ATTACH IF NOT EXISTS ':memory:' AS idle; USE idle; DETACH DATABASE IF EXISTS relcheck;
       ATTACH ':memory:' AS relcheck; USE relcheck;
       ${schemas.map((schema) => `CREATE SCHEMA IF NOT EXISTS ${quoteName(schema)};`).join("")}
       SET search_path = ${quoteText(path)};`,
    );
  }

  /**
   * An optimizer has fired if the plan is another without it. Statistics are left out of that
   * comparison, since on empty tables they reduce every plan to an empty result.
   */
  private async describe(sql: string, enabled: readonly string[]): Promise<Answer> {
    const explain = async (optimizers: readonly string[]): Promise<string> => {
      await this.enable(optimizers);
      const roots = JSON.parse(await this.firstValue(`EXPLAIN (FORMAT JSON) ${sql}`)) as PlanNode[];
      return roots.map((root) => planText(root)).join("");
    };
    const others = enabled.filter((name) => name !== STATISTICS);
    const described = await describePlan(others, explain);
    const withStatistics = enabled.includes(STATISTICS) && (await explain(enabled).catch(() => undefined));
    const fired = (name: string): boolean =>
      name === STATISTICS ? withStatistics !== described.explain : described.rulesFired.includes(name);
    return { ...described, rulesFired: enabled.filter(fired) };
  }
}
