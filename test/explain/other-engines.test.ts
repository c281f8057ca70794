import assert from "node:assert/strict";
import { checkRewrite } from "../../harness/index.js";
import { foreignFormOf } from "../../spec/readers/foreign-plans.js";
import { check as run, inScratchFolder, QUICK, relcheck, write } from "../cli/support.js";
import { EMP, failure, over, read, reprinted } from "./support.js";

const schema = "CREATE TABLE t (a INT, b BIGINT, c VARCHAR)";
const check = (left, right) => checkRewrite({ schema, left, right }, { dialect: "calcite", databases: 200 });

describe("the operators of an engine built on Calcite", () => {
  inScratchFolder();

  it("are read by the end of their names, as an assumption", () => {
    const text = over(
      "AcmeSortLimit(sort0=[$0], dir0=[ASC], fetch=[1])",
      over("DrillFilterRel(condition=[>($0, 1)])", EMP),
    );
    assert.equal(
      reprinted(text),
      text.replace("AcmeSortLimit", "LogicalSort").replace("DrillFilterRel", "LogicalFilter"),
    );
    assert.deepEqual(read(text).assumptions, [
      "AcmeSortLimit means what Calcite's SortLimit does",
      "DrillFilterRel means what Calcite's Filter does",
    ]);
  });

  it("are unsupported if they have other attributes, or are known to mean something else", () => {
    assert.match(
      failure(over("AcmeFilter(condition=[true], sample=[3])", EMP)),
      /^Unsupported.*attribute sample/,
    );
    assert.match(
      failure(over("AcmeRecursiveUnion(all=[true])", EMP, EMP)),
      /^Unsupported.*AcmeRecursiveUnion/,
    );
  });

  it("may have any name that the configuration maps, also in a witness", async () => {
    write("s.sql", schema);
    write("left.sql", "SELECT * FROM t WHERE a >= 1");
    write("right.txt", over("Sieve(condition=[>($0, 1)])", "LogicalTableScan(table=[[t]])"));
    const argv = ["equiv", "left.sql", "right.txt", "--schema", "s.sql", ...QUICK];
    const equiv = async () => (await run(argv)).results[0];
    assert.equal((await equiv()).verdict, "unsupported");
    write("relcheck.config.json", { operators: { Sieve: "Strainer" } });
    assert.match(
      (await relcheck(argv)).stderr,
      /reads Sieve as Strainer, which is no operator. Use one of Aggregate/,
    );
    write("relcheck.config.json", { operators: { Sieve: "LogicalFilter" } });
    const { witness } = await equiv();
    assert.equal((await run(["replay", witness.file, "--no-config"])).results[0].verdict, "refuted");
  });
});

describe("Hive's plans", () => {
  it("are read from amid its other output", async () => {
    const plan = `PREHOOK: query: explain cbo select ...
PREHOOK: type: QUERY
CBO PLAN:
HiveAggregate(group=[{0}], agg#0=[count()])
  HiveAntiJoin(condition=[=($0, $1)], joinType=[anti], algorithm=[none], cost=[not available])
    HiveProject(a=[$0])
      HiveFilter(condition=[BETWEEN(false, $1, 1, 5)])
        HiveTableScan(table=[[default, t]], table:alias=[x])
    HiveProject(b=[$1])
      HiveTableScan(table=[[default, t]], table:alias=[y])

PREHOOK: query: drop table t`;
    const sql =
      "SELECT a, COUNT(*) FROM t x WHERE b BETWEEN 1 AND 5 AND NOT EXISTS (SELECT 1 FROM t y WHERE x.a = y.b) GROUP BY a";
    assert.equal((await check(sql, plan)).verdict, "passed");
    assert.equal((await check(sql, plan.replace("false", "true"))).verdict, "refuted");
  });
});

describe("Flink's plans", () => {
  const source = (abilities = "", fields = "a, b, c") =>
    `FlinkLogicalTableSourceScan(table=[[default_catalog, default_database, t${abilities}]], fields=[${fields}])`;
  const ranked = (range, select = "a, b, c, w0$o0") =>
    `FlinkLogicalRank(rankType=[RANK], rankRange=[${range}], partitionBy=[c], orderBy=[b ASC], select=[${select}])\n+- ${source()}`;
  const ranking = (nulls, test, columns = "*") =>
    `SELECT ${columns} FROM (SELECT *, RANK() OVER (PARTITION BY c ORDER BY b NULLS ${nulls}) AS r FROM t) WHERE ${test}`;
  const EXPANDED = `FlinkLogicalCalc(select=[a, c, a_0 AS n])
+- FlinkLogicalAggregate(group=[{0, 1, 2}], a=[COUNT()])
   +- FlinkLogicalExpand(projects=[{a, null AS c, 1 AS $e}, {null AS a, c, 2 AS $e}])
      +- ${source()}`;
  const PAIRS = [
    [
      "SELECT CAST(x.a AS BIGINT) + y.b FROM t x JOIN t y ON x.a = y.a WHERE y.c = 'k' AND x.b IS NOT NULL",
      `Calc(select=[+(CAST(a AS BIGINT), b0) AS s], where=[((c0 = 'k') AND b IS NOT NULL)])
+- FlinkLogicalJoin(condition=[=($0, $3)], joinType=[inner])
   :- FlinkLogicalCalc(select=[a, b, c])
   :  +- ${source()}
   +- ${source()}`,
      "passed",
    ],
    [
      "SELECT c, a FROM t WHERE a > 1 AND b < 2",
      source(", filter=[and(>(a, 1), <(b, 2))], project=[c, a], metadata=[]", "c, a"),
      "passed",
    ],
    ["SELECT * FROM t", source(", limit=[2]"), "refuted"],
    ["SELECT * FROM t", source(", source: [TestTableSource(a, b, c)]"), "passed"],
    ["SELECT * FROM t", source(", partitions=[{c=A}]"), "unsupported"],
    ["SELECT * FROM t", source("", "a, c, b"), "unsupported"],
    ["SELECT a, c, COUNT(*) FROM t GROUP BY GROUPING SETS (a, c)", EXPANDED, "passed"],
    [
      "SELECT a, c, COUNT(*) FROM t GROUP BY GROUPING SETS (a, c)",
      EXPANDED.replace("2 AS", "1 AS"),
      "refuted",
    ],
    [ranking("FIRST", "r BETWEEN 2 AND 3"), ranked("rankStart=2, rankEnd=3"), "passed"],
    [ranking("LAST", "r = 1", "a, b, c"), ranked("rankStart=1, rankEnd=1", "a, b, c"), "passed"],
    [ranking("FIRST", "r <= a"), ranked("rankEnd=a"), "passed"],
    [ranking("LAST", "r < a"), ranked("rankEnd=a"), "refuted"],
  ];
  for (const [sql, plan, verdict] of PAIRS) {
    it(`finds ${plan.split("\n")[0]} ${verdict}`, async () => {
      const result = await check(sql, plan);
      assert.equal(result.verdict, verdict, result.reason);
    });
  }
});

describe("a plan in a form that relcheck does not read", () => {
  const FORMS = [
    ["PostgreSQL", "Seq Scan on t  (cost=0.00..38.25 rows=753 width=8)\n  Filter: (a > 1)"],
    ["PostgreSQL", " QUERY PLAN\n------\n Sort\n   Sort Key: a\n   ->  Seq Scan on t\n(3 rows)"],
    ["PostgreSQL", "Result  (cost=0.00..0.01 rows=1 width=4)"],
    ["PostgreSQL", '[{"Plan": {"Node Type": "Result"}}]'],
    ["Spark", "== Physical Plan ==\n*(1) Filter (a#0 > 1)\n+- Scan ExistingRDD[a#0]"],
    ["Spark", "Project [a#12]\n+- Relation default.t[a#12,b#13L] parquet"],
    ["DataFusion", "Projection: t.a\n  Filter: t.a > Int32(1)\n    TableScan: t projection=[a]"],
    ["DataFusion", "FilterExec: a@0 > 1\n  DataSourceExec: partitions=1"],
    ["Substrait", '{"relations": [{"root": {}}]}'],
    ["MySQL", "-> Filter: (t.a > 1)  (cost=0.35 rows=1)\n    -> Table scan on t"],
    ["Calcite's JSON", '{"rels": []}'],
    [
      "Flink's physical",
      "HashAggregate(isMerge=[false], groupBy=[a], select=[a])\n+- Exchange(distribution=[hash[a]])",
    ],
  ];
  for (const [form, text] of FORMS) {
    it(`is named as ${form}: ${text.split("\n")[0]}`, async () => {
      const { verdict, reason } = await check("SELECT a FROM t", text);
      assert.equal(verdict, "unsupported");
      assert.ok(reason.includes(`a plan in ${form}`), reason);
    });
  }

  it("is never SQL that quotes one", () => {
    assert.equal(foreignFormOf("-- Seq Scan on t\n/* TableScan: t */ (SELECT 'Seq Scan on t')"), undefined);
  });
});
