/** One session over MySQL's protocol, and the requests that it answers. */
import type { Request } from "../../harness/optimizers/protocol.js";
import { tableKey, type Catalog, type Table } from "../../spec/model/catalog.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import { UnsupportedError } from "../../spec/model/errors.js";
import type { JsonRow } from "../../spec/model/verdict.js";
import { loadSqlParser, parseCatalog } from "../../spec/readers/sql/index.js";
import { enabledRules } from "../shared/rules.js";
import { scratchAdapter, type EngineSession } from "../shared/scratch-adapter.js";
import type { Adapter, Answer } from "../shared/serve.js";
import { serverUrl } from "../shared/server-url.js";
import { confine } from "./confine.js";
import { backticked, type OpenServer, type Flavor } from "./flavor.js";
import { isRefusal, mysqlServer, type Link } from "./link.js";

/** A column of another dialect may hold fractions of a second without saying so. */
function withFullPrecision(table: Table): Table {
  const columns = table.columns.map((column) =>
    column.type.kind === "timestamp" || column.type.kind === "time"
      ? { ...column, type: { ...column.type, precision: column.type.precision ?? 6 } }
      : column,
  );
  return { ...table, columns };
}

class Session implements EngineSession {
  readonly hello: EngineSession["hello"];
  private schema?: { readonly key: string; readonly catalog: Catalog };
  /** The tables that exist, and the request's schema if all of them were made. */
  private made: { readonly tables: readonly Table[]; readonly key?: string } = { tables: [] };

  constructor(
    private readonly link: Link,
    private readonly flavor: Flavor,
    private readonly engine: OpenServer,
  ) {
    this.hello = {
      name: engine.name,
      dialect: flavor.dialect,
      rules: engine.rules,
      features: flavor.features,
      watches: flavor.watches,
    };
  }

  async answer(request: Request): Promise<Answer> {
    const { engine } = this;
    const { sql, tables: names } = confine(request.sql);
    const enabled = enabledRules(request, engine.rules, engine.defaults);
    const tables = await this.tablesFor(request, names);
    let described: Answer = {};
    try {
      return await this.withOptions(request, async () => {
        if (request.steps) described = await engine.describe(sql, enabled, request.watch);
        await engine.enable(enabled);
        const [rows, ...otherRows] = await engine.withEmpty(
          tables.map(({ name }) => backticked(name)),
          async () => (await this.load(tables, request), this.run(sql)),
        );
        return { ...described, rows, ...(otherRows.length > 0 && { otherRows }) };
      });
    } catch (error) {
      if (error instanceof RangeError) return { ...described, dataError: error.message };
      if (!isRefusal(error)) throw error;
      return { ...described, [await engine.failure(error, sql)]: error.message };
    }
  }

  private async withOptions<T>({ options }: Request, action: () => Promise<T>): Promise<T> {
    const chosen = Object.entries(options).filter(
      ([name]) => /^\w+$/.test(name) && this.flavor.options.test(name),
    );
    const before: string[] = [];
    try {
      for (const [name, value] of chosen) {
        const [[old]] = await this.link.rows(`SELECT @@${name}`);
        await this.link.run(
          `SET ${name} = ${/^(\d+|true|false)$/i.test(value) ? value : this.link.literal(value)}`,
        );
        before.push(`SET ${name} = ${this.link.literal(old)}`);
      }
      return await action();
    } finally {
      for (const restore of before) await this.link.run(restore);
    }
  }

  /** Makes only the tables that the query names, since each costs more than many queries do. */
  private async tablesFor(
    { schema, dialect }: Request,
    names: ReadonlySet<string>,
  ): Promise<readonly Table[]> {
    const key = JSON.stringify([dialect, schema]);
    if (this.schema?.key !== key) this.schema = { key, catalog: parseCatalog(schema, DIALECTS[dialect]) };
    const wanted = this.schema.catalog.tables.filter(({ name }) => names.has(name.toLowerCase()));
    if (wanted.some(({ view }) => view)) throw new UnsupportedError("materialized views");
    if (new Set(wanted.map(({ name }) => name)).size < wanted.length) {
      throw new UnsupportedError("tables of one name in several databases");
    }
    if (
      this.made.key === key &&
      wanted.every((table) => this.made.tables.some(({ name }) => name === table.name))
    ) {
      return wanted;
    }
    for (const { name } of this.made.tables) await this.engine.dropTable(backticked(name));
    this.made = { tables: wanted };
    try {
      await this.engine.createTables(
        DIALECTS[dialect].conventions.mysqlText ? wanted : wanted.map(withFullPrecision),
      );
    } catch (error) {
      throw isRefusal(error) ? new UnsupportedError(`its tables cannot be made: ${error.message}`) : error;
    }
    this.made = { tables: wanted, key };
    return wanted;
  }

  /** Throws a RangeError if the server would not store the rows as they are. */
  private async load(tables: readonly Table[], { tables: all, data = [] }: Request): Promise<void> {
    for (const table of tables) {
      const rows = data[all.findIndex((other) => tableKey(other) === tableKey(table))] ?? [];
      if (rows.length === 0) continue;
      const tuples = rows.map((row) => `(${row.map(this.link.literal).join(", ")})`);
      const warnings = await this.link
        .run(`INSERT INTO ${backticked(table.name)} VALUES ${tuples.join(", ")}`)
        .catch((error: unknown) => {
          throw isRefusal(error)
            ? new RangeError(`the rows of ${table.name} were refused: ${error.message}`)
            : error;
        });
      if (warnings > 0) throw new RangeError(`the server changed a value of ${table.name} to store it`);
    }
  }

  private async run(sql: string): Promise<JsonRow[][]> {
    if (this.engine.spreads.length === 0) return [await this.link.rows(sql)];
    const answers: JsonRow[][] = [];
    for (const spread of this.engine.spreads) {
      await this.link.run(spread);
      answers.push(await this.link.rows(sql));
    }
    return answers;
  }
}

export async function openSession(link: Link, flavor: Flavor): Promise<EngineSession> {
  await loadSqlParser();
  return new Session(link, flavor, await flavor.open(link));
}

export function flavorAdapter(flavor: Flavor): Adapter {
  return scratchAdapter(
    () => mysqlServer(serverUrl(flavor.variable, ["mysql", flavor.dialect], flavor.example), flavor.database),
    (link) => openSession(link, flavor),
  );
}
