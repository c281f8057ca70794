import assert from "node:assert/strict";
import { InputError, UnsupportedError } from "../../spec/model/errors.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { check } from "../verifier/pairs.js";
import { answer, assertErrorAt, bind } from "./support.js";

describe("shorthand forms of a query", () => {
  before(loadSqlParser);

  for (const [sql, expected] of [
    ["SELECT id FROM (t) WHERE a IS DISTINCT FROM (1)", "3 | 4"],
    ["SELECT x.id, c FROM ((t AS x), (u)) WHERE x.a = u.a", "1,1.5 | 2,1.5"],
    ["SELECT id FROM (t) JOIN (u) ON (t.a = u.a), (VALUES (1)) v", "1 | 2"],
    ["SELECT a, 7, SUM(b) + a FROM t GROUP BY ALL", "1,7,31 | 2,7,null | null,7,null"],
    ["SELECT COUNT(*) FROM t WHERE FALSE GROUP BY ALL", "0"],
    ["SELECT b, id FROM t ORDER BY ALL DESC LIMIT 3", "null,3 | 20,4 | 20,2"],
    ["SELECT * EXCEPT (s, d, b) FROM t WHERE id = 3", "3,2"],
    ["SELECT u.* EXCLUDE (a), id FROM t JOIN u ON t.a = u.a", "1.5,1 | 1.5,2"],
    [
      "SELECT * FROM (SELECT a, b, id FROM t) PIVOT (SUM(id) FOR b IN (10, 20 AS many))",
      "1,1,2 | 2,null,null | null,null,4",
    ],
    [
      "SELECT p.one_n FROM (SELECT a, id FROM t) s PIVOT (COUNT(*) AS n, MAX(id) m FOR a IN (1 AS one)) p",
      "2",
    ],
    ["SELECT id, k, v FROM t UNPIVOT (v FOR k IN (a, b AS 'B')) WHERE id > 2", "3,a,2 | 4,B,20"],
    [
      "SELECT * FROM (SELECT a, b FROM t WHERE id = 3) UNPIVOT INCLUDE NULLS (v FOR k IN (a, b))",
      "a,2 | b,null",
    ],
    ["SELECT id, u.a FROM t ASOF JOIN u ON t.id >= u.a", "1,1 | 2,1 | 3,3 | 4,3"],
    [
      "SELECT id, u.a FROM t LEFT ASOF JOIN u MATCH_CONDITION u.a > t.id ON TRUE",
      "1,3 | 2,3 | 3,null | 4,null",
    ],
    [
      "SELECT t.id, p.id FROM t ASOF LEFT JOIN t p MATCH_CONDITION (t.id > p.id) ON t.b = p.b WHERE t.b = 20",
      "2,null | 4,2",
    ],
  ]) {
    it(sql, () => assert.equal(answer(sql), expected));
  }

  it("takes what only other engines than PostgreSQL take", () => {
    assert.equal(answer("SELECT DISTINCT b FROM t WHERE b > 0 ORDER BY -b", "calcite"), "20 | 10");
    assert.throws(() => bind("SELECT DISTINCT b FROM t ORDER BY a + b", "calcite"), InputError);
    assert.equal(answer("SELECT a FROM u WHERE 0.5 AND c - 1.5", "mysql"), "3");
    assert.doesNotThrow(() => bind("SELECT bitAnd(a, b) FROM t", "pinot"));
    for (const target of ["VARCHAR FORMAT 'YYYY'", "INT UNSIGNED"])
      assert.doesNotThrow(() => bind(`SELECT CAST(d AS ${target}) FROM t`, "calcite"));
  });

  it("reads an ASOF join in a plan as it does in SQL", async () => {
    const plan = (comparison) =>
      `LogicalAsofJoin(condition=[=($0, $2)], joinType=[left_asof], matchCondition=[${comparison}($1, $3)])\n  LogicalTableScan(table=[[t]])\n  LogicalTableScan(table=[[t]])`;
    const sql = "SELECT * FROM t LEFT ASOF JOIN t p MATCH_CONDITION t.b >= p.b ON t.a = p.a";
    const verdictOf = async (right) =>
      (await check("CREATE TABLE t (a INT, b INT)", sql, right, { databases: 200 })).verdict;
    assert.deepEqual([await verdictOf(plan(">=")), await verdictOf(plan(">"))], ["passed", "refuted"]);
  });

  it("names the dialects that take an alias inside an ORDER BY expression", () => {
    assertErrorAt(
      "SELECT a AS x FROM t ORDER BY ^x + 1",
      bind,
      InputError,
      /--dialect calcite, pinot, mysql or doris/,
    );
    assert.equal(answer("SELECT id AS x FROM t ORDER BY -x", "mysql"), "4 | 3 | 2 | 1");
  });
});

describe("a view", () => {
  const schema = `CREATE TABLE t (a INT, b INT);
    CREATE VIEW top AS SELECT n FROM counts WHERE n > 1;
    CREATE OR REPLACE VIEW positive (x) AS SELECT a, b FROM t WHERE a > 0 WITH CHECK OPTION;
    CREATE ALGORITHM=MERGE SQL SECURITY INVOKER VIEW counts AS SELECT x, COUNT(*) AS n FROM positive GROUP BY x;
    CREATE VIEW sampled AS SELECT a FROM t TABLESAMPLE SYSTEM (1);
    CREATE VIEW loop AS SELECT * FROM loop;
    CREATE VIEW gone AS SELECT 1; DROP VIEW gone;`;
  const verdictOf = async (left, right) => (await check(schema, left, right, { databases: 200 })).verdict;
  const read = (sql) => bind(sql, "standard", schema);

  it("stands for its query, also over other views and twice in one query", async () => {
    assert.equal(
      await verdictOf(
        "SELECT n FROM top",
        "SELECT COUNT(*) FROM t WHERE a > 0 GROUP BY a HAVING COUNT(*) > 1",
      ),
      "passed",
    );
    assert.equal(
      await verdictOf("SELECT p.x FROM positive p, positive q", "SELECT p.a FROM t p, t q WHERE p.a > 0"),
      "refuted",
    );
  });

  it("can be scanned by a plan", async () => {
    assert.equal(
      await verdictOf("SELECT a, b FROM t WHERE a >= 1", "LogicalTableScan(table=[[positive]])"),
      "passed",
    );
  });

  it("fails only the queries that read it, and says where", () => {
    assertErrorAt(
      "SELECT * FROM ^sampled",
      read,
      UnsupportedError,
      /TABLESAMPLE, in the view sampled \(line 5/,
    );
    assertErrorAt("SELECT * FROM ^loop", read, InputError, /defined by itself/);
    assertErrorAt("SELECT * FROM ^gone", read, InputError, /unknown table gone/);
  });
});
