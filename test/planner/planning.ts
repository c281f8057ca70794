/** Shared by the tests of the planner and of each rule. */
import assert from "node:assert/strict";
import { checkPair } from "../../harness/backends/index.js";
import { planQuery, type PlanOptions } from "../../reference-impl/planner/index.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import { loadSqlParser, parseCatalog, parseStatement } from "../../spec/readers/sql/index.js";

await loadSqlParser();

export const SCHEMA = `
  CREATE TABLE t (id INT NOT NULL PRIMARY KEY, a INT NOT NULL, b INT, s VARCHAR, f BOOLEAN);
  CREATE TABLE u (id INT UNIQUE, a INT NOT NULL, b INT, d DECIMAL(5, 1));`;

export const dialect = DIALECTS.pinot;
export const catalog = parseCatalog(SCHEMA, dialect);

export function plan(sql: string, options: PlanOptions = {}) {
  return planQuery(parseStatement(sql, catalog, dialect), catalog, dialect, { trace: true, ...options });
}

/** The plan on one line, without what every line repeats. */
export function outline(sql: string) {
  return plan(sql)
    .text.replace(
      /Execution Plan|(Pinot)?Logical|Table(?=Scan)|_UTF-8|\b(condition|distribution|table|joinType|aggType)=/g,
      "",
    )
    .replace(/Scan\(\[\[(?:\w+, )?(\w+)\]\]\)/g, "Scan($1)")
    .replace(/\s+/g, " ")
    .trim();
}

export function check(sql: string, options: PlanOptions = {}, databases = 150) {
  const left = parseStatement(sql, catalog, dialect);
  const right = planQuery(left, catalog, dialect, options).query;
  return checkPair({ catalog, dialect, left, right }, { seed: 1, databases });
}

function assertShows(sql: string, fragment: string) {
  assert.ok(outline(sql).includes(fragment), `${outline(sql)}\nlacks\n${fragment}`);
}

export function ruleTests(rule: string) {
  return {
    /** The rule fires, the plan's outline holds `fragment`, and its results are the query's. */
    fires(title: string, sql: string, fragment: string) {
      it(title, async () => {
        assert.ok(plan(sql).rulesFired.includes(rule), `${rule} did not fire`);
        assertShows(sql, fragment);
        const { verdict, reason } = await check(sql);
        assert.equal(verdict, "passed", reason);
      });
    },
    /** The named guard or check stops the rule. */
    declines(guard: string, sql: string) {
      it(`declines unless ${guard}`, () => {
        const stops = plan(sql).trace.filter((event) => event.rule === rule && event.outcome === "declined");
        assert.ok(
          stops.some((event) => event.guard === guard),
          `stopped by: ${stops.map((event) => event.guard)}`,
        );
      });
    },
    ignores(title: string, sql: string) {
      it(title, () => assert.ok(!plan(sql).rulesFired.includes(rule), `${rule} fired`));
    },
  };
}
