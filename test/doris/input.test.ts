import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { packageFile } from "../../harness/io/package-root.js";
import { isDorisPlan } from "../../spec/readers/doris/index.js";
import { check } from "./support.js";

const example = (name: string) => readFileSync(packageFile(`examples/doris/${name}`), "utf8");
const PLAN = example("bucket-shuffle.txt");
const QUERY = example("query.sql");

/** Operators from the root down, each with one input. */
const chain = (...lines: string[]) =>
  lines
    .map((line, depth) => `${depth === 0 ? "" : `${"   ".repeat(depth - 1)}+--`}Physical${line}`)
    .join("\n");
const sink = (outputs: string) => `ResultSink[9] ( outputExprs=[${outputs}] )`;
const SCAN = "OlapScan[t1]@0 ( stats=1,000 )";

async function expect(verdict: string, sql: string, plan: string, reason?: RegExp, schema?: string) {
  const result = await check(sql, plan, schema, { databases: 150 });
  assert.equal(result.verdict, verdict, result.reason);
  if (reason) assert.match(result.reason!, reason);
  return result;
}

describe("Doris's plan text", () => {
  const lines = ["cost = 12.5", ...PLAN.trimEnd().split("\n")];
  const title = "Explain String(Nereids Planner)";
  const rule = `+${"-".repeat(400)}+`;
  const frames = {
    "a table": [
      "mysql> explain physical plan select 1;",
      rule,
      `| ${title} |`,
      rule,
      ...lines.map((line) => `| ${line.padEnd(398)} |`),
      rule,
      "8 rows in set (0.01 sec)",
    ],
    "vertical output": lines.flatMap((line, index) => [
      `****** ${index + 1}. row ******`,
      `${title}: ${line}`,
    ]),
    "EXPLAIN ALL PLAN": [
      "== ANALYZED PLAN ==",
      "LogicalResultSink[3] ( outputExprs=[id#4] )",
      "+--LogicalOlapScan ( qualified=t1 )",
      "== OPTIMIZED PLAN ==",
      ...lines,
    ],
  };
  for (const [name, framed] of Object.entries(frames)) {
    it(`is read from ${name}`, () => expect("passed", QUERY, framed.join("\r\n")));
  }

  it("has the example's wrong twin refuted", () => expect("refuted", QUERY, example("colocated.txt")));

  const scans = [
    "OlapScan[3]@0 ( qualified=default_cluster:db.t1, stats=5 1, fr=Optional[1] )",
    "OlapScan[402]@0 ( table=t1, stats=1, operativeSlots=[val#1], virtualColumns=[], JRFs= RF0 )",
    "OlapScan[t1 operativeSlots([val#1])]@ ( stats=1 )",
    `StorageLayerAggregate[0]@0 ( pushDownAggOp=MIN_MAX, relation=Physical${SCAN}, stats=1 )`,
    `DeferMaterializeOlapScan[4]@0 ( physicalOlapScan=Physical${SCAN}, deferMaterializeSlotIds=[1] )`,
  ];
  for (const scan of scans)
    it(`reads ${scan}`, () => expect("passed", "SELECT val FROM t1", chain(sink("val#1"), scan)));

  it("reads slots whose names are expressions, a scan's virtual columns, and the delete sign", () =>
    expect(
      "passed",
      "SELECT id + val FROM t1 WHERE id + val > 1",
      chain(
        sink("(id + val)#2"),
        "Filter[5]@1 ( predicates=AND[((id + val)#2 > 1),(__DORIS_DELETE_SIGN__#7 = 0)] )",
        "OlapScan[t1]@0 ( stats=2, virtualColumns=[(id#0 + val#1) AS `(id + val)`#2] )",
      ),
    ));

  it("reads bare dates, unescaped quotes and names with spaces", () =>
    expect(
      "passed",
      "SELECT `a b` FROM t WHERE d > '2020-01-31' AND `a b` <> 'it''s #1'",
      chain(
        sink("a b#0"),
        "Filter[5]@1 ( predicates=((d#1 > 2020-01-31) AND ( not (a b#0 = 'it's #1'))) )",
        "OlapScan[t]@0 ( stats=2 )",
      ),
      undefined,
      "CREATE TABLE t (`a b` VARCHAR(9), d DATE)",
    ));

  it("finds a bare scan's slots by their numbers, and doubts a choice that nothing settles", async () => {
    const plan = (left: string, right: string) =>
      `${chain(sink("val#1, val#3"), "HashJoin[8]@2 ( type=LEFT_OUTER_JOIN, hashCondition=[(id#0 = id#2)] )")}
   |--PhysicalOlapScan[t1]@0 ( stats=1${left} )
   +--PhysicalOlapScan[t2]@1 ( stats=1${right} )`;
    const sql = (outputs: string) => `SELECT ${outputs} FROM t1 LEFT JOIN t2 ON t1.id = t2.id`;
    const { assumptions } = await expect("passed", sql("t1.val, t2.val"), plan("", ""));
    assert.match(String(assumptions), /columns of one name/);
    await expect("inconclusive", sql("t2.val, t1.val"), plan("", ""), /does not print a scan's columns/);
    await expect("refuted", sql("t2.val, t1.val"), plan(", operativeSlots=[id#0]", ""));
  });

  it("does not trust a difference where partitions were pruned", () =>
    expect(
      "inconclusive",
      "SELECT id FROM t1 WHERE val > 0",
      chain(sink("id#0"), "OlapScan[t1 partitions(1/3)]@0 ( stats=1 )"),
      /which partitions/,
    ));

  it("lists an attribute that it does not know", async () => {
    const { assumptions } = await expect(
      "passed",
      "SELECT id FROM t1",
      chain(sink("id#0"), "OlapScan[t1]@0 ( stats=1, novel=3 )"),
    );
    assert.match(String(assumptions), /attribute novel of PhysicalOlapScan/);
  });

  const ask = /EXPLAIN PHYSICAL PLAN/;
  const aggregate = (output: string) => `HashAggregate[4]@1 ( groupByExpr=[], outputExpr=[${output}] )`;
  const refused: [string, string, string, RegExp][] = [
    [
      "a shape",
      "PhysicalResultSink\n--PhysicalDistribute[DistributionSpecGather]\n----PhysicalOlapScan[t1]",
      "unsupported",
      ask,
    ],
    [
      "a shape with a CTE",
      "PhysicalCteAnchor ( cteId=CTEId#0 )\n--PhysicalCteProducer ( cteId=CTEId#0 )\n----PhysicalOlapScan[t1]",
      "unsupported",
      ask,
    ],
    ["fragments", "| PLAN FRAGMENT 0 |\n|   OUTPUT EXPRS: |\n|     id[#0] |", "unsupported", ask],
    [
      "a logical plan",
      "LogicalResultSink[3] ( outputExprs=[id#0] )\n+--LogicalOlapScan ( qualified=t1 )",
      "unsupported",
      ask,
    ],
    [
      "another operator",
      chain(sink("id#0"), "Generate[3]@1 ( stats=1 )", SCAN),
      "unsupported",
      /line 2.*PhysicalGenerate/,
    ],
    ["a rollup", chain(sink("id#0"), "OlapScan[t1(by_val)]@0 ( stats=1 )"), "unsupported", /rollup/],
    [
      "a state that it cannot split",
      chain(sink("s#2"), aggregate("partial_stddev(id#0) AS `s`#2"), SCAN),
      "unsupported",
      /partial state of stddev/,
    ],
    [
      "a state as a result",
      chain(sink("s#2"), aggregate("partial_sum(id#0) AS `s`#2"), SCAN),
      "invalid",
      /partial state, not a value/,
    ],
    [
      "a slot that was projected away",
      chain(sink("id#0"), "Project[3]@1 ( projects=[val#1] )", SCAN),
      "invalid",
      /line 1.*no input supplies id#0/,
    ],
    ["a missing input", chain(sink("id#0")), "invalid", /0 inputs/],
    [
      "an unknown table",
      chain(sink("id#0"), "OlapScan[t9]@0 ( stats=1 )"),
      "error",
      /line 2.*t9 is not in the schema/,
    ],
    ["an unknown column", chain(sink("nope#0"), SCAN), "error", /has a column nope/],
    [
      "a line that was cut",
      chain("ResultSink[9] ( outputExprs=[id#0, va", SCAN),
      "error",
      /line 1.*ends inside outputExprs/,
    ],
    ["lost indentation", `Physical${sink("id#0")}\nPhysical${SCAN}`, "error", /line 2.*second plan/],
  ];
  for (const [name, plan, verdict, reason] of refused) {
    it(`calls ${name} ${verdict}`, () => expect(verdict, "SELECT id FROM t1", plan, reason));
  }

  it("is not seen in SQL that quotes a plan, or in Pinot's plans", () => {
    assert.ok(!isDorisPlan(`/* the plan:\n${PLAN} */ SELECT 1`));
    assert.ok(!isDorisPlan("PhysicalProject(id=[$0])\n  PhysicalTableScan(table=[[default, t1]])"));
  });

  it("gives a located error, never a crash, wherever a line is cut", async () => {
    const text = readFileSync(new URL("fixtures/operators.txt", import.meta.url), "utf8");
    const plans = text
      .split(/^-- .*\n/m)
      .slice(1)
      .map((plan) => plan.split("\n\n")[0]);
    for (const [index, plan] of plans.entries()) {
      for (let at = 40 + index; at < plan.length; at += 97) {
        const { reason } = await check(plan.slice(0, at) + plan.slice(at + 9), "SELECT nothing");
        assert.match(reason!, /line \d/);
      }
    }
  });
});
