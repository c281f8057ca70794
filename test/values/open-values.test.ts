import { expectPairs } from "./library-pairs.js";

const SCHEMA = "CREATE TABLE t (id INT PRIMARY KEY, a INT, x DECIMAL(5, 2), s TEXT); CREATE TABLE u (a INT)";

describe("a parameter", () => {
  const ordered = "SELECT id FROM t ORDER BY id";
  expectPairs(SCHEMA, "passed", [
    [
      `${ordered} LIMIT $1 OFFSET $2`,
      `SELECT * FROM (${ordered} LIMIT $1 + $2) v ORDER BY id LIMIT $1 OFFSET $2`,
    ],
    ["a = ANY($1)", "NOT (a <> ALL($1))"],
    ["SELECT id FROM t WHERE $1 IS NULL OR s = $1", "SELECT id FROM t WHERE s = $1 OR $1 IS NULL"],
    ["SELECT id FROM t WHERE a = $1 AND x = $1", "SELECT id FROM t WHERE a = $1 AND x = a"],
  ]);
  expectPairs(SCHEMA, "refuted", [
    [`${ordered} LIMIT $1 OFFSET $2`, `SELECT * FROM (${ordered} LIMIT $1) v ORDER BY id LIMIT $1 OFFSET $2`],
    ["SELECT id FROM t WHERE a = ANY($1)", "SELECT id FROM t JOIN unnest($1::INT[]) n ON a = n"],
    ["x > $1", "x >= $1"],
  ]);
});

describe("a volatile operand", () => {
  const schema = `${SCHEMA}; CREATE FUNCTION coin() RETURNS BOOLEAN VOLATILE`;
  const drawn = (test: string) => `SELECT ${test} FROM (SELECT coin() AS c, id FROM t) v`;
  expectPairs(schema, "passed", [
    [drawn("c IN (TRUE, FALSE)"), "coin() IN (TRUE, FALSE)"],
    [
      drawn("CASE c WHEN TRUE THEN 1 WHEN FALSE THEN 2 END"),
      "CASE coin() WHEN TRUE THEN 1 WHEN FALSE THEN 2 END",
    ],
  ]);
  const [once, twice] = ["rand() BETWEEN 0.6 AND 0.3", "rand() >= 0.6 AND rand() <= 0.3"];
  expectPairs(SCHEMA, "refuted", [[once, twice]], "mysql");
  // PostgreSQL itself evaluates it for each bound.
  expectPairs(SCHEMA, "passed", [[once, twice]]);
  expectPairs(schema, "refuted", [["coin() IN (TRUE, FALSE)", "coin() = TRUE OR coin() = FALSE"]]);
});

describe("values that never repeat", () => {
  expectPairs(SCHEMA, "refuted", [
    ["uuid() = uuid()", "SELECT k = k FROM (SELECT uuid() AS k FROM t) v"],
    ["uuid(), uuid()", "SELECT k, k FROM (SELECT uuid() AS k FROM t) v"],
    [
      "SELECT id FROM t, u WHERE nextval('s') = 5",
      "SELECT id FROM (SELECT id FROM t WHERE nextval('s') = 5) v, u",
    ],
  ]);
  expectPairs(SCHEMA, "passed", [
    ["uuid(), uuid()", "SELECT k, uuid() FROM (SELECT uuid() AS k FROM t) v"],
    ["SELECT id FROM t, u WHERE nextval('s') = 5", "SELECT id FROM u, t WHERE 5 = nextval('s')"],
  ]);
});
