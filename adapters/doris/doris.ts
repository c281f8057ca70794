/** Doris: rules are switched off by `disable_nereids_rules`, and each database is run with several numbers of tasks. */
import type { OpenServer, Flavor } from "../mysql/flavor.js";
import { accepts, isRefusal, type Link, type Refusal } from "../mysql/link.js";
import { OPTIONAL_RULES } from "./rules.js";
import { constraintsSql, createTablesSql } from "./tables.js";

/** With one task a backend, a missing local shuffle cannot show. With several, they do not divide four buckets. */
const PARALLEL_TASKS = [1, 3];

/** No cached answer, no other planner, and no row dropped in silence. Not every release has each. */
const SETTINGS = [
  "enable_sql_cache = false",
  "enable_query_cache = false",
  "enable_fallback_to_original_planner = false",
  "enable_insert_strict = true",
  "group_commit = 'off_mode'",
  "time_zone = '+00:00'",
  "sql_select_limit = 9223372036854775807",
];

/** Doris sends nearly every error under one number, so only its words tell the kind. */
const PLANNER_FAULT = /NullPointer|IllegalState|IndexOutOfBounds|ClassCast|StackOverflow/;
const DATA_ERROR =
  /overflow|out of range|Expected (EQ|LE) 1|more than (1|one) row|only 1 row|INVALID_ARGUMENT/i;

async function failure(link: Link, { message }: Refusal, sql: string): ReturnType<OpenServer["failure"]> {
  if (PLANNER_FAULT.test(message)) return "error";
  try {
    await link.rows(`EXPLAIN ${sql}`);
  } catch (error) {
    if (isRefusal(error)) return "unsupported";
    throw error;
  }
  return DATA_ERROR.test(message) ? "dataError" : "error";
}

async function open(link: Link): Promise<OpenServer> {
  const disable = (rules: readonly string[]): string => `SET disable_nereids_rules = '${rules.join(",")}'`;
  if (!(await accepts(link, disable([])))) {
    throw new Error(
      "the server at RELCHECK_DORIS_URL has no disable_nereids_rules, so it is not Doris 2.1 or later",
    );
  }
  for (const setting of SETTINGS) await accepts(link, `SET ${setting}`);
  const rules: string[] = [];
  for (const rule of OPTIONAL_RULES) if (await accepts(link, disable([rule]))) rules.push(rule);
  const enable = (enabled: readonly string[]): Promise<unknown> =>
    link.run(disable(rules.filter((rule) => !enabled.includes(rule))));
  const [[comment]] = await link.rows("SELECT @@version_comment");
  return {
    name: `Doris ${/\d+\.\d+\S*/.exec(String(comment))?.[0] ?? comment}`,
    rules,
    defaults: rules,
    spreads: PARALLEL_TASKS.map((tasks) => `SET parallel_pipeline_task_num = ${tasks}`),
    enable,
    async describe(sql, enabled) {
      // On the empty tables that it is asked about, this rule would leave nothing of the plan.
      await enable(enabled.filter((rule) => rule !== "PRUNE_EMPTY_PARTITION"));
      const explain = `${(await link.rows(`EXPLAIN PHYSICAL PLAN ${sql}`)).join("\n")}\n`;
      const steps = await link.rows(`EXPLAIN PLAN PROCESS ${sql}`).catch((error: unknown) => {
        if (isRefusal(error)) return [];
        throw error;
      });
      return { explain, rulesFired: rules.filter((rule) => steps.some(([fired]) => fired === rule)) };
    },
    async createTables(tables) {
      for (const sql of createTablesSql(tables)) await link.run(sql);
      for (const sql of constraintsSql(tables)) await accepts(link, sql);
    },
    // FORCE keeps what is dropped out of the cluster's recycle bin.
    dropTable: (name) => link.run(`DROP TABLE IF EXISTS ${name} FORCE`),
    async withEmpty(names, action) {
      for (const name of names) {
        if (!(await accepts(link, `TRUNCATE TABLE ${name} FORCE`))) await link.run(`TRUNCATE TABLE ${name}`);
      }
      return action();
    },
    failure: (error, sql) => failure(link, error, sql),
  };
}

export const DORIS: Flavor = {
  dialect: "doris",
  variable: "RELCHECK_DORIS_URL",
  example: "mysql://user:password@host:9030",
  database: {
    create: (database) => `CREATE DATABASE ${database}`,
    drop: (database) => `DROP DATABASE IF EXISTS ${database} FORCE`,
  },
  options: /^(enable_|disable_|runtime_filter|agg_phase$)/,
  open,
};
