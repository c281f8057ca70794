import assert from "node:assert/strict";
import { UnsupportedError } from "../../spec/model/errors.js";
import { expectPairs } from "../values/library-pairs.js";
import { pairOf } from "../verifier/pairs.js";

describe("Calcite's own SQL", () => {
  const schema = "CREATE TABLE t (a INT, b INT, ts TIMESTAMP)";

  expectPairs(
    schema,
    "passed",
    [
      ["ROW(a AS x, ROW(b AS z) AS y).y.z", "b"],
      ["CAST(ROW(a, 1) AS ROW(x BIGINT, m INT NOT NULL)).x", "a"],
      ["CAST(NULL AS ROW(m MAP<INT, MAP<INT, INT>>, n INT MULTISET) ARRAY)[1].m[1][2]", "CAST(NULL AS INT)"],
      ["CAST(MAP[1, a] AS MAP<INT, DECIMAL(12, 1)>)[1]", "a"],
      ["ROW(a, b)[CAST(2 AS BIGINT)]", "b"],
      ["(a, b) IS NOT NULL", "a IS NOT NULL OR b IS NOT NULL"],
      ["ARRAY['a', 'bb'][1]", "'a '"],
      ["DECIMAL '12.3' + 5.6", "17.9"],
      ["SOME(a > 1)", "MAX(a) > 1"],
      ["PI BETWEEN 3.14159 AND 3.1416", "TRUE"],
      ["SELECT y FROM (VALUES (ROW(1, 2))) AS v (x, y)", "SELECT 2"],
      ["SELECT * FROM UNNEST(SELECT ARRAY[a, b] FROM t)", "SELECT a FROM t UNION ALL SELECT b FROM t"],
      [
        "(ts - TIMESTAMP '2020-01-01 00:00:00') DAY TO SECOND > INTERVAL '1' DAY",
        "ts > TIMESTAMP '2020-01-02 00:00:00'",
      ],
      ["(ts - ts) MONTH, a > 1", "(ts - ts) MONTH, a >= 2"],
      ["a > b = TRUE", "(a > b) = TRUE"],
      ["SELECT f FROM (VALUES 7) AS f", "SELECT 7"],
      ["SELECT a FROM t ORDER BY a FETCH NEXT (ABS(-2)) ROWS ONLY", "SELECT a FROM t ORDER BY a LIMIT 2"],
      [
        "SELECT k, l, a FROM t UNPIVOT (a FOR (k, l) IN (a, b))",
        "SELECT 'A', 'A', a FROM t WHERE a IS NOT NULL UNION ALL SELECT 'B', 'B', b FROM t WHERE b IS NOT NULL",
      ],
    ],
    "calcite",
  );

  const difference = (test: string) =>
    `LogicalFilter(condition=[AND(>(-($2, $2), 0:INTERVAL DAY), ${test})])\n  LogicalTableScan(table=[[t]])`;
  expectPairs(schema, "passed", [[difference(">($0, 1)"), difference(">=($0, 2)")]], "calcite");

  for (const [sql, construct] of [
    ['SELECT "EXISTS"(ARRAY[a], x -> x > 1) FROM t', /a lambda expression/],
    ["SELECT ROW(*) FROM t", /\* as a value/],
    ["SELECT a FROM t OFFSET 1.5 ROWS", /with a fraction/],
    ["SELECT a MEMBER OF MULTISET[1] MULTISET UNION MULTISET[2] FROM t", /after a looser operator/],
  ] as const) {
    it(`names what it lacks in ${sql}`, () =>
      assert.rejects(
        pairOf(schema, sql, sql, "calcite"),
        (error) => error instanceof UnsupportedError && construct.test(error.message),
      ));
  }
});
