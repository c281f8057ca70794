import assert from "node:assert/strict";
import { checkPair } from "../../harness/backends/index.js";
import { pinotAuditPair } from "../../harness/cases/pinot-audit.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import { hintedFacts } from "../../spec/program/hints/facts.js";
import { loadSqlParser, parseCatalog, parseStatement } from "../../spec/readers/sql/index.js";

const DDL = `
  CREATE TABLE f (k INT NOT NULL, v INT NOT NULL) DISTRIBUTED BY HASH(v) BUCKETS 4;
  CREATE TABLE d (k INT NOT NULL, v INT NOT NULL);`;
const { pinot } = DIALECTS;

/** Operators with their depth, in the short form `2 Scan(f)`. */
const planText = (...lines: string[]) =>
  `Execution Plan\n${lines
    .map((line) => "  ".repeat(Number(line[0])) + line.slice(2))
    .join("\n")
    .replace(/Scan\((\w)\)/g, "PinotLogicalTableScan(table=[[default, $1]])")
    .replace(/Local$/gm, "PinotLogicalExchange(distribution=[single])")}\n`;

async function audit(sql: string, plan: string) {
  const testCase = { kind: "pinot-audit", id: "case", schema: { text: DDL }, sql, plan } as const;
  const pair = pinotAuditPair(testCase, parseCatalog(DDL, pinot), pinot);
  return "verdict" in pair ? pair : checkPair(pair, { seed: 1, databases: 300, shrink: false });
}

function facts(sql: string) {
  const statement = parseStatement(sql, parseCatalog(DDL, pinot), pinot);
  return hintedFacts(statement.plan, statement.hints);
}

const JOIN = "0 LogicalJoin(condition=[=($0, $2)], joinType=[inner])";
const LOCAL_JOIN = planText(JOIN, "1 Local", "2 Scan(f)", "1 Local", "2 Scan(d)");
const BY_K = "/*+ tableOptions(partition_key='k', partition_size='4') */";

describe("hints as assumptions", () => {
  before(loadSqlParser);

  // The braces mark the hint. Each plan is right with it and wrong without it.
  const cases: Record<string, [sql: string, plan: string]> = {
    tableOptions: [`SELECT * FROM f {${BY_K}} JOIN d {${BY_K}} ON f.k = d.k`, LOCAL_JOIN],
    is_replicated: [
      "SELECT * FROM f JOIN d {/*+ tableOptions(is_replicated='true') */} ON f.k = d.k",
      LOCAL_JOIN,
    ],
    is_colocated_by_join_keys: [
      "SELECT {/*+ joinOptions(is_colocated_by_join_keys='true') */} * FROM f JOIN d ON f.k = d.k",
      LOCAL_JOIN,
    ],
    join_strategy: [
      "SELECT {/*+ joinOptions(join_strategy='lookup') */} * FROM f JOIN d ON f.k = d.k",
      planText(JOIN, "1 Local", "2 Scan(f)", "1 Scan(d)"),
    ],
    is_partitioned_by_group_by_keys: [
      "SELECT {/*+ aggOptions(is_partitioned_by_group_by_keys='true') */} k, COUNT(*) FROM f GROUP BY k",
      planText("0 PinotLogicalAggregate(group=[{0}], agg#0=[COUNT()], aggType=[DIRECT])", "1 Scan(f)"),
    ],
    is_leaf_return_final_result: [
      "SELECT {/*+ aggOptions(is_leaf_return_final_result='true') */} COUNT(DISTINCT k) FROM d",
      planText(
        "0 PinotLogicalAggregate(group=[{}], agg#0=[DISTINCTCOUNT($0)], aggType=[FINAL], leafReturnFinalResult=[true])",
        "1 PinotLogicalExchange(distribution=[hash])",
        "2 PinotLogicalAggregate(group=[{}], agg#0=[DISTINCTCOUNT($0)], aggType=[LEAF], leafReturnFinalResult=[true])",
        "3 Scan(d)",
      ),
    ],
    is_partitioned_by_window_keys: [
      "SELECT {/*+ windowOptions(is_partitioned_by_window_keys='true') */} k, v, SUM(v) OVER (PARTITION BY k) FROM d",
      planText("0 LogicalWindow(window#0=[window(partition {0} aggs [SUM($1)])])", "1 Local", "2 Scan(d)"),
    ],
    is_colocated_by_set_op_keys: [
      "SELECT {/*+ setOpOptions(is_colocated_by_set_op_keys='true') */} * FROM f INTERSECT SELECT * FROM d",
      planText("0 LogicalIntersect(all=[false])", "1 Local", "2 Scan(f)", "1 Local", "2 Scan(d)"),
    ],
    useLiteMode: [
      "{SET useLiteMode=true; SET liteModeLeafStageLimit=2;} SELECT * FROM d",
      planText("0 PinotLogicalExchange(distribution=[hash])", "1 LogicalSort(fetch=[2])", "2 Scan(d)"),
    ],
  };
  for (const [hint, [sql, plan]] of Object.entries(cases)) {
    it(`passes a plan that relies on ${hint}, lists it, and refutes the plan without it`, async () => {
      const hinted = await audit(sql.replace(/[{}]/g, ""), plan);
      assert.equal(hinted.verdict, "passed", hinted.reason);
      assert.ok(hinted.assumptions?.some((assumption) => assumption.startsWith(hint)));
      assert.equal((await audit(sql.replace(/\{.*?\}/g, ""), plan)).verdict, "refuted");
    });
  }

  it("reads a replicated left input whole, but only one side of a self-join", async () => {
    const replicated = "/*+ tableOptions(is_replicated='true') */";
    assert.equal(
      (await audit(`SELECT * FROM f ${replicated} JOIN d ON f.k = d.k`, LOCAL_JOIN)).verdict,
      "passed",
    );
    const both = `SELECT * FROM f ${replicated} JOIN d ${replicated} ON f.k = d.k`;
    assert.equal((await audit(both, LOCAL_JOIN)).verdict, "passed");
  });

  it("is unsupported when no placement makes a hint true", async () => {
    const sql =
      "SELECT /*+ aggOptions(is_partitioned_by_group_by_keys='true') */ k % 2, COUNT(*) FROM f GROUP BY k % 2";
    const outcome = await audit(sql, planText("0 Scan(f)"));
    assert.equal(outcome.verdict, "unsupported");
    assert.match(outcome.reason ?? "", /is_partitioned_by_group_by_keys/);
  });

  it("keeps the schema's placement when it satisfies the hint, and moves no table that a hint has placed", () => {
    const grouped = (from: string, keys: string) =>
      facts(
        `SELECT /*+ aggOptions(is_partitioned_by_group_by_keys='true') */ COUNT(*) FROM ${from} GROUP BY ${keys}`,
      );
    assert.equal(grouped("f", "k, v").placements.size, 0);
    assert.deepEqual(grouped(`f ${BY_K}`, "v").unmet, ["is_partitioned_by_group_by_keys"]);
  });

  it("colocates an IN subquery's table with a table that a hint has placed", () => {
    const { placements } = facts(
      `SELECT /*+ joinOptions(is_colocated_by_join_keys='true') */ * FROM f ${BY_K} WHERE k IN (SELECT v FROM d)`,
    );
    assert.deepEqual(placements.get("d"), { ...placements.get("f"), columns: [1] });
  });

  it("refuses a tableOptions hint that is malformed or contradicts another", () => {
    const hinted = (options: string) => () =>
      facts(`SELECT 1 FROM d ${BY_K}, d /*+ tableOptions(${options}) */ AS e`);
    assert.throws(hinted("partition_key='missing'"), /not a column of d/);
    assert.throws(hinted("partition_key='k', partition_size='0'"), /not a positive integer/);
    assert.throws(hinted("partition_key='v'"), /in two ways/);
  });

  it("skips a tree of mailboxes", async () => {
    const outcome = await audit(
      "SELECT * FROM d",
      "[0]@localhost:3|[0] MAIL_RECEIVE(BROADCAST_DISTRIBUTED)\n",
    );
    assert.equal(outcome.verdict, "skipped");
  });
});
