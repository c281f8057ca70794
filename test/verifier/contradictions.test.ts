import assert from "node:assert/strict";
import { isContradictory } from "../../harness/verifier/analysis/contradictions.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { answer, bind } from "../sql/support.js";

const EMPTY = [
  "SELECT 1 FROM t WHERE a = 1 AND a = 2",
  "SELECT 1 FROM t WHERE a > 1 AND NOT (a >= 1 OR b = 2)",
  "SELECT 1 FROM t WHERE id IS NULL",
  "SELECT 1 FROM t WHERE (a = 1 OR id IS NULL) AND a = 2",
  "SELECT 1 FROM t JOIN u ON t.a = u.a WHERE u.a IS NULL",
  "SELECT 1 FROM t, (SELECT CAST(NULL AS INT) n FROM u) x WHERE a = n",
  "SELECT a FROM t WHERE a = 1 INTERSECT SELECT a FROM u WHERE a = 3",
  "SELECT a FROM t WHERE FALSE UNION SELECT a FROM u WHERE a = NULL",
  "SELECT 1 FROM t WHERE a IN (SELECT a FROM u WHERE FALSE) OR a IN (SELECT NULL)",
  "SELECT 1 FROM t WHERE NOT EXISTS (SELECT count(*) + 1 FROM u) OR NOT UNIQUE (SELECT 1 WHERE FALSE)",
  "SELECT 1 FROM (SELECT count(a) OVER () n FROM t) x WHERE n IS NULL",
];

const NOT_EMPTY = [
  "SELECT 1 FROM t WHERE (a = 1 OR a = 2) AND a = 2",
  "SELECT 1 FROM t WHERE NOT (a = 1 AND b = 10) AND a = 1",
  "SELECT 1 FROM u LEFT JOIN t ON FALSE WHERE id IS NULL",
  "SELECT 1 FROM t RIGHT JOIN u ON FALSE WHERE id IS NULL",
  "SELECT 1 FROM (SELECT id FROM t WHERE FALSE) x FULL JOIN u ON TRUE WHERE id IS NULL",
  "SELECT id FROM t GROUP BY GROUPING SETS (id, a) HAVING id IS NULL",
  "SELECT count(*) FROM t WHERE FALSE",
  "SELECT a FROM t WHERE a IS NULL INTERSECT SELECT a FROM u",
  "SELECT a FROM t EXCEPT SELECT a FROM u WHERE FALSE",
  "SELECT 1 FROM t WHERE a NOT IN (SELECT a FROM u WHERE FALSE) AND a IS NULL",
  "SELECT 1 FROM (SELECT a FROM t WHERE a = 1 UNION SELECT a FROM u) x WHERE a = 3",
];

describe("isContradictory", () => {
  before(loadSqlParser);

  for (const sql of [...EMPTY, ...NOT_EMPTY]) {
    it(sql, () => {
      assert.equal(isContradictory(bind(sql).plan), EMPTY.includes(sql));
      assert.equal(answer(sql) === "", EMPTY.includes(sql));
    });
  }
});
