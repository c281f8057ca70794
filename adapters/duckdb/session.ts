/** One in-memory DuckDB database, and the requests that it answers. */
import type {
  DuckDBConnection,
  DuckDBInstance,
  DuckDBMaterializedResult,
  DuckDBPreparedStatement,
} from "@duckdb/node-api";
import type { Request } from "../../harness/optimizers/protocol.js";
import { tableKey } from "../../spec/model/catalog.js";
import { DIALECTS, type Dialect } from "../../spec/model/dialect.js";
import { LocatedError, UnsupportedError } from "../../spec/model/errors.js";
import { nodesOf } from "../../spec/model/traverse.js";
import { quoteText } from "../../spec/model/values.js";
import type { JsonRow } from "../../spec/model/verdict.js";
import { parseCatalog, parseStatement } from "../../spec/readers/sql/index.js";
import { describePlan, enabledRules } from "../shared/rules.js";
import type { Answer } from "../shared/serve.js";
import { quoteName } from "../shared/tables.js";
import { comparesRows, planDifference } from "./differences.js";
import { execute } from "./execute.js";
import { DATABASE, protocolValue, Table } from "./tables.js";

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
const QUERY_FIELDS = ["sql", "schema", "dialect"] as const;
const MOST_REMEMBERED = 1000;
/** In characters of a database and rows of its result. */
const LARGEST_REMEMBERED = 2000;
const STATISTICS = "statistics_propagation";

function planText({ name, children, extra_info: details = {} }: PlanNode, indent = ""): string {
  const attributes = Object.entries(details)
    .filter(([key]) => key !== "Estimated Cardinality")
    .map(([key, value]) => `${key}=[${[value].flat().join(", ").replaceAll("\n", " ")}]`);
  const below = children.map((child) => planText(child, `${indent}  `));
  return `${indent}${name}(${attributes.join(", ")})\n${below.join("")}`;
}

/** Read without a trip to DuckDB's thread for each chunk. */
function resultRows(result: DuckDBMaterializedResult, { JsonDuckDBValueConverter }: DuckDb): JsonRow[] {
  const types = result.columnTypes().map(String);
  return Array.from({ length: result.chunkCount }, (_, at) => result.getChunk(at))
    .flatMap((chunk) => chunk.convertRows(JsonDuckDBValueConverter))
    .map((row) => row.map((value, i) => protocolValue(value, types[i])));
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

/** The query last seen. It is run many times in a row. */
interface Prepared {
  readonly request: Pick<Request, (typeof QUERY_FIELDS)[number]>;
  /** The tables that it reads, by position. */
  readonly tables: ReadonlyMap<number, Table>;
  /** Its rows, by those tables' rows. Databases often differ only elsewhere. */
  readonly results: Map<string, JsonRow[]>;
  /** It saves parsing. DuckDB still plans it for each run, with the statistics of the tables as they are. */
  statement?: DuckDBPreparedStatement;
}

export class Session {
  private prepared?: Prepared;
  private dialect?: Dialect;
  private disabled = "";

  private constructor(
    private readonly duckdb: DuckDb,
    private readonly instance: DuckDBInstance,
    private readonly connection: DuckDBConnection,
    /** It makes the tables, and has no optimizer to slow that down or get it wrong. */
    private readonly loader: DuckDBConnection,
    readonly optimizers: readonly string[],
  ) {}

  static async open(duckdb: DuckDb): Promise<Session> {
    const instance = await duckdb.DuckDBInstance.create(":memory:", SETTINGS);
    const connection = await instance.connect();
    const loader = await instance.connect();
    await loader.run("PRAGMA disable_optimizer");
    const names = (await connection.runAndReadAll("SELECT name FROM duckdb_optimizers()")).getRows();
    return new Session(
      duckdb,
      instance,
      connection,
      loader,
      names.map(([name]) => String(name)),
    );
  }

  close(): void {
    this.forgetQuery();
    this.connection.closeSync();
    this.loader.closeSync();
    this.instance.closeSync();
  }

  async answer(request: Request): Promise<Answer> {
    let described: Answer = {};
    try {
      const enabled = enabledRules(request, this.optimizers);
      const prepared = await this.prepare(request);
      if (request.steps) {
        await this.load(prepared, request);
        described = await this.describe(request, enabled);
      }
      await this.enable(enabled);
      return { ...described, rows: await this.rowsOf(prepared, request) };
    } catch (error) {
      return { ...described, ...failure(error) };
    }
  }

  private async load({ tables }: Prepared, { data = [] }: Request): Promise<void> {
    for (const [index, table] of tables) await table.load(data[index] ?? []);
  }

  private async rowsOf(prepared: Prepared, request: Request): Promise<JsonRow[]> {
    const key = JSON.stringify([...prepared.tables.keys()].map((index) => request.data?.[index] ?? []));
    const known = prepared.results.get(key);
    if (known) return known;
    await this.load(prepared, request);
    const result = await execute((prepared.statement ??= await this.connection.prepare(request.sql)));
    const rows = resultRows(result, this.duckdb);
    if (key.length + rows.length <= LARGEST_REMEMBERED && prepared.results.size < MOST_REMEMBERED)
      prepared.results.set(key, rows);
    return rows;
  }

  private async enable(enabled: readonly string[]): Promise<void> {
    const disabled = this.optimizers.filter((name) => !enabled.includes(name)).join(",");
    if (disabled === this.disabled) return;
    this.forgetStatement();
    await this.connection.run(`SET disabled_optimizers = ${quoteText(disabled)}`);
    this.disabled = disabled;
  }

  private forgetStatement(): void {
    this.prepared?.statement?.destroySync();
    delete this.prepared?.statement;
    this.prepared?.results.clear();
  }

  private forgetQuery(): void {
    this.forgetStatement();
    for (const table of this.prepared?.tables.values() ?? []) table.close();
    this.prepared = undefined;
  }

  private async firstValue(sql: string): Promise<string> {
    return String((await this.connection.runAndReadAll(sql)).getRows()[0].at(-1));
  }

  /** Declines what DuckDB would rightly answer differently, and sets it to the request's dialect where it can be. */
  private async prepare(request: Request): Promise<Prepared> {
    const last = this.prepared;
    if (last && QUERY_FIELDS.every((field) => last.request[field] === request[field])) return last;
    this.forgetQuery();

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
    await this.follow(dialect);
    const made = new Map(tables.map((index) => [index, new Table(this.loader, request.tables[index])]));
    return (this.prepared = { request, tables: made, results: new Map() });
  }

  private async follow(dialect: Dialect): Promise<void> {
    if (dialect === this.dialect) return;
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
    this.dialect = dialect;
  }

  /** Drops the last query's tables, which could hide this one's, and makes the schemas that this one needs. */
  private async clear(schemas: readonly string[]): Promise<void> {
    const path = ["main", ...schemas].map((schema) => quoteName(schema)).join(",");
    await this.connection.run(
      `USE memory.main; DETACH DATABASE IF EXISTS ${DATABASE}; ATTACH ':memory:' AS ${DATABASE}; USE ${DATABASE};
       ${schemas.map((schema) => `CREATE SCHEMA IF NOT EXISTS ${quoteName(schema)};`).join("")}
       SET search_path = ${quoteText(path)};`,
    );
  }

  /**
   * An optimizer has fired if the plan is another without it. Statistics are left out of that
   * comparison, since on empty tables they reduce every plan to an empty result.
   */
  private async describe({ sql, watch }: Request, enabled: readonly string[]): Promise<Answer> {
    const explain = async (optimizers: readonly string[]): Promise<string> => {
      await this.enable(optimizers);
      const roots = JSON.parse(await this.firstValue(`EXPLAIN (FORMAT JSON) ${sql}`)) as PlanNode[];
      return roots.map((root) => planText(root)).join("");
    };
    const others = enabled.filter((name) => name !== STATISTICS);
    const described = await describePlan(others, explain, watch);
    if (!enabled.includes(STATISTICS) || watch?.includes(STATISTICS) === false) return described;
    const withStatistics = await explain(enabled).catch(() => undefined);
    const fired = (name: string): boolean =>
      name === STATISTICS ? withStatistics !== described.explain : described.rulesFired.includes(name);
    return { ...described, rulesFired: enabled.filter(fired) };
  }
}
