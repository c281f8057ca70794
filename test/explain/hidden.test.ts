import assert from "node:assert/strict";
import { checkRewrite } from "../../harness/index.js";
import { over } from "./support.js";

const T = "LogicalTableScan(table=[[t]])";
const TABLE = "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT)";

const check = (left, right, schema = TABLE) =>
  checkRewrite({ schema, left, right }, { dialect: "calcite", databases: 300 });

const windowed = (group, outputs = "x=[$3]", rest = "") =>
  over(`LogicalProject(${outputs})`, over(`LogicalWindow(window#0=[window(${group})]${rest})`, T));
const DISTINCT = "SELECT COUNT(DISTINCT a) OVER (PARTITION BY b) AS x FROM t";
const COUNTED = "partition {2} aggs [COUNT($1)]";

describe("what a Window's text hides", () => {
  const SOUND = [
    [DISTINCT, windowed(COUNTED), /DISTINCT/],
    [windowed(COUNTED), DISTINCT, /DISTINCT/],
    [
      "SELECT COUNT(a) OVER (PARTITION BY b) AS x, COUNT(DISTINCT a) OVER (PARTITION BY b) AS y FROM t",
      windowed("partition {2} aggs [COUNT($1), COUNT($1)]", "x=[$3], y=[$4]"),
      /DISTINCT/,
    ],
    [
      "SELECT LAST_VALUE(a) IGNORE NULLS OVER (ORDER BY id) AS x FROM t",
      windowed("order by [0] aggs [LAST_VALUE($1)]"),
      /IGNORE NULLS/,
    ],
    [
      "SELECT COUNT(a) OVER (ORDER BY b RANGE UNBOUNDED PRECEDING EXCLUDE TIES) AS x FROM t",
      windowed("order by [2] aggs [COUNT($1)]"),
      /EXCLUDE/,
    ],
  ];
  for (const [left, right, assumption] of SOUND) {
    it(`is taken from the other side: ${left.split("\n")[0]}`, async () => {
      const { verdict, assumptions } = await check(left, right);
      assert.equal(verdict, "passed");
      assert.match(assumptions.join(), assumption);
    });
  }

  it("excuses no difference that shows under every reading", async () => {
    assert.equal((await check(DISTINCT, windowed("partition {1} aggs [COUNT($2)]"))).verdict, "refuted");
  });

  it("is no doubt when the other side has no such clause", async () => {
    const { verdict, assumptions } = await check(DISTINCT.replace("DISTINCT ", ""), windowed(COUNTED));
    assert.deepEqual([verdict, assumptions], ["passed", undefined]);
  });

  it("is nothing, in text that says it shows all", async () => {
    const shown = (group) => check(DISTINCT, windowed(group, "x=[$3]", ", modifiers=[shown]"));
    assert.equal((await shown(COUNTED)).verdict, "refuted");
    assert.equal((await shown(COUNTED.replace("$1", "DISTINCT $1"))).verdict, "passed");
  });
});

describe("the order that a plan keeps", () => {
  const scan = (table) => `EnumerableTableScan(table=[[${table}]])`;
  const schema = (key, sorted = "") =>
    `CREATE TABLE l (k INT ${key}) ${sorted}; CREATE TABLE r (k INT NOT NULL, v INT NOT NULL)`;
  const JOINED = "SELECT * FROM l JOIN r ON l.k = r.k ORDER BY r.k, r.v";
  const merged = (left) =>
    over(
      "EnumerableMergeJoin(condition=[=($0, $1)], joinType=[inner])",
      left,
      over("EnumerableSort(sort0=[$0], sort1=[$1], dir0=[ASC], dir1=[ASC])", scan("r")),
    );

  for (const left of [over("EnumerableSort(sort0=[$0], dir0=[ASC])", scan("l")), scan("l")]) {
    it(`is a merge join's right order too, if its left key is unique: ${left.split("(")[0]}`, async () => {
      assert.equal((await check(JOINED, merged(left), schema("PRIMARY KEY"))).verdict, "passed");
      assert.equal((await check(JOINED, merged(left), schema("NOT NULL"))).verdict, "refuted");
    });
  }

  it("is that of a table declared sorted, for a plan but not for SQL", async () => {
    const verdictOf = async (right, sorted) =>
      (await check("SELECT k FROM l ORDER BY k LIMIT 2", right, schema("", sorted))).verdict;
    const limited = over("EnumerableLimit(fetch=[2])", scan("l"));
    assert.equal(await verdictOf(limited, "SORTED BY (k)"), "passed");
    assert.equal(await verdictOf(limited, "SORTED BY (k NULLS FIRST)"), "refuted");
    assert.equal(await verdictOf(limited, ""), "refuted");
    assert.equal(await verdictOf("SELECT k FROM l LIMIT 2", "SORTED BY (k)"), "refuted");
  });
});
