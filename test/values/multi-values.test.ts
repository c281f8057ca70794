import assert from "node:assert/strict";
import { runOnExecutor, runOnOracle } from "../../harness/backends/run-once.js";
import { UnsupportedError } from "../../spec/model/errors.js";
import { fromJson } from "../../spec/model/values.js";
import { pairOf } from "../verifier/pairs.js";
import { expectPairs } from "./library-pairs.js";
import { ANSWERS, DATA, inOrder, SCHEMA } from "./multi-values.js";

describe("Pinot's multi-value columns", () => {
  for (const [sql, rows] of ANSWERS) {
    it(`give Pinot's rows for ${sql}`, async () => {
      const { catalog, dialect, left } = await pairOf(SCHEMA, sql, sql, "pinot");
      const { columns } = catalog.tables[0];
      const stored = DATA.map((row) => ({
        values: row.map((cell, at) => fromJson(cell, columns[at].type)),
        worker: 0,
      }));
      const database = new Map([["t", stored]]);
      assert.deepEqual(inOrder(runOnExecutor(left, catalog, dialect, database).rows), inOrder(rows));
      assert.deepEqual(inOrder(await runOnOracle(left, catalog, dialect, database)), inOrder(rows));
    });
  }

  for (const sql of [
    "SELECT ARRAY_TO_MV(tags) FROM t",
    "SELECT id FROM t WHERE ARRAY_TO_MV(xs) = id",
    "SELECT COUNT(*) FROM t GROUP BY ARRAY_TO_MV(xs)",
    "SELECT AVG(xs) FROM t",
    "SELECT SUM(DISTINCT xs) FROM t",
    "SELECT SUM(xs) OVER () FROM t",
  ]) {
    it(`are unsupported in ${sql}`, () =>
      assert.rejects(pairOf(SCHEMA, sql, sql, "pinot"), UnsupportedError));
  }

  const where = (test: string) => `SELECT id FROM t WHERE ${test.replaceAll("X", "ARRAY_TO_MV(xs)")}`;
  const filtered = (test: string) =>
    `LogicalProject(id=[$0])\n  LogicalFilter(condition=[${test}])\n    PinotLogicalTableScan(table=[[default, t]])`;
  const grouped = (exchange: string) => `LogicalProject(k=[$0], n=[$1])
  PinotLogicalAggregate(group=[{0}], agg#0=[$SUM0($1)], aggType=[FINAL])
    PinotLogicalExchange(distribution=[${exchange}])
      PinotLogicalAggregate(group=[{0}], agg#0=[$SUM0($1)], aggType=[LEAF])
        LogicalProject(k=[ARRAY_TO_MV($2)], xs=[$1])
          PinotLogicalTableScan(table=[[default, t]])`;
  const byTag = "SELECT ARRAY_TO_MV(tags), COALESCE(SUM(xs), 0) FROM t GROUP BY ARRAY_TO_MV(tags)";

  const refuted = [
    [where("X = 1 AND X = 5"), where("FALSE")],
    [where("X <> 5"), where("X < 5 OR X >= 6")],
    [where("X > 5"), filtered(">=(ARRAY_TO_MV($1), 5)")],
    [byTag, grouped("random")],
  ];
  const passed = [
    [where("X NOT IN (5, 7)"), filtered("AND(<>(ARRAY_TO_MV($1), 5), <>(ARRAY_TO_MV($1), 7))")],
    ["ARRAYLENGTH(tags) > 0", "TRUE"],
    [byTag, grouped("hash[0]")],
  ];
  expectPairs(SCHEMA, "refuted", refuted, "pinot");
  expectPairs(SCHEMA, "passed", passed, "pinot");
  const doubted = [
    [where("NOT (X < 2)"), where("X >= 2")],
    [where("X BETWEEN 2 AND 4"), where("X IN (2, 3, 4)")],
  ];
  expectPairs(SCHEMA, "inconclusive", doubted, "pinot");
});
