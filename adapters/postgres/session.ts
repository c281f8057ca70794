/** One session of PostgreSQL, and the requests that it answers. Each runs in a transaction that is rolled back. */
import type { Request } from "../../harness/optimizers/protocol.js";
import { quoteText } from "../../spec/model/values.js";
import { queryItems } from "../shared/query-text.js";
import type { EngineSession } from "../shared/scratch-adapter.js";
import { describePlan, enabledRules } from "../shared/rules.js";
import { messageOf, type Answer } from "../shared/serve.js";
import { isRecoverable, sqlState, type Link } from "./link.js";
import { Tables } from "./tables.js";
import { resultRows, VALUE_SETTINGS } from "./values.js";

const SETTINGS = `${VALUE_SETTINGS}; SET jit = off; SET synchronous_commit = off; SET client_min_messages = error;
  SET check_function_bodies = off`;
const PLANNER_SETTINGS = `SELECT name, setting FROM pg_settings
  WHERE context = 'user' AND (category LIKE 'Query Tuning%' OR name = 'work_mem' OR name LIKE '%parallel%') ORDER BY 1`;

/** Classes of SQLSTATE: a cardinality violation, bad data, a broken constraint, and a function's own RAISE. */
const OF_DATA = /^(21|22|23|P0)/;
const INVALID_TEXT = "22P02";

const FEATURES =
  `arrays subscripts anyOfArray arrayFunctions structs unnest arrayAgg stringAgg percentiles zones
  intervals toChar patterns splitPart md5 bitwise views recursion bracketedTable`.split(/\s+/);

export class Session implements EngineSession {
  readonly hello: EngineSession["hello"];
  private readonly switches: readonly string[];
  private current?: { readonly key: string; readonly tables: Tables };

  private constructor(
    private readonly link: Link,
    version: string,
    /** The planner's settings, with the server's values. */
    private readonly settings: ReadonlyMap<string, string>,
  ) {
    this.switches = [...settings.keys()].filter((name) => name.startsWith("enable_"));
    this.hello = {
      name: `PostgreSQL ${version}`,
      dialect: "standard",
      rules: this.switches,
      features: FEATURES,
      watches: true,
    };
  }

  static async open(link: Link): Promise<Session> {
    await link.script(SETTINGS);
    const version = String((await link.query("SHOW server_version")).rows[0][0]).split(" ")[0];
    const { rows } = await link.query(PLANNER_SETTINGS);
    return new Session(link, version, new Map(rows.map(([name, value]) => [String(name), String(value)])));
  }

  /** Throws if the session may be unfit for another request. */
  async answer(request: Request): Promise<Answer> {
    queryItems(request.sql, false);
    let described: Answer = {};
    try {
      const options = Object.entries(request.options).filter(([name]) => this.settings.has(name));
      const isOn = (name: string): boolean =>
        /^(on|true|yes|1)$/i.test(request.options[name] ?? this.settings.get(name));
      const enabled = enabledRules(request, this.switches, this.switches.filter(isOn));
      const setting = (rules: readonly string[]): string => {
        const switches = this.switches.map((name) => [name, rules.includes(name) ? "on" : "off"]);
        const changed = [...new Map([...options, ...switches] as [string, string][])].filter(
          ([name, value]) => value !== this.settings.get(name),
        );
        return changed.map(([name, value]) => `SET LOCAL ${name} = ${quoteText(value)};`).join("");
      };
      const tables = await this.tablesOf(request);
      if (request.steps)
        described = await describePlan(
          enabled,
          (rules) => this.explain(request.sql, setting(rules)),
          request.watch,
        );
      return await this.rolledBack(async () => {
        await this.load(tables, request, setting(enabled));
        return { ...described, rows: resultRows(await this.link.query(request.sql)) };
      });
    } catch (error) {
      if (error instanceof RangeError || OF_DATA.test(sqlState(error)))
        return { ...described, dataError: messageOf(error) };
      if (isRecoverable(error) && !/^5[378]/.test(sqlState(error))) return { unsupported: messageOf(error) };
      throw error;
    }
  }

  private async rolledBack<T>(action: () => Promise<T>): Promise<T> {
    try {
      return await action();
    } finally {
      // If the connection is lost, the error that says so is the one to report.
      await this.link.script("ROLLBACK").catch(() => {});
    }
  }

  private async tablesOf(request: Request): Promise<Tables> {
    const key = JSON.stringify([request.dialect, request.schema]);
    if (this.current?.key !== key) {
      this.current = undefined;
      const tables = new Tables(this.link, request);
      await tables.create(true);
      this.current = { key, tables };
    } else if (request.steps) await this.link.script(this.current.tables.truncateSql());
    return this.current.tables;
  }

  private async load(tables: Tables, { data = [] }: Request, settings: string): Promise<void> {
    const begin = (): Promise<unknown> =>
      this.link.script(`BEGIN; ${tables.insertSql(data)}; ${settings} SET TRANSACTION READ ONLY`);
    try {
      await begin();
    } catch (error) {
      if (!tables.usesUserDdl || sqlState(error) !== INVALID_TEXT) throw error;
      // relcheck fills a column of a type that it does not know with text, so the column must be text too.
      await this.link.script("ROLLBACK");
      await tables.create(false);
      await begin();
    }
    await tables.checkGenerated(data);
  }

  private explain(sql: string, settings: string): Promise<string> {
    return this.rolledBack(async () => {
      await this.link.script(`BEGIN READ ONLY; ${settings}`);
      const { rows } = await this.link.query(`EXPLAIN (COSTS OFF) ${sql}`);
      return `${rows.join("\n")}\n`;
    });
  }
}
