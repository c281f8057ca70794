import { NESTED_ANSWERS } from "./library-answers.js";

/** Queries over the rows of support.ts, with the answers that PostgreSQL gives. */
export const POSTGRES_ANSWERS: Record<string, [sql: string, rows: string][]> = {
  values: [
    [
      "SELECT r IN (0.1, 0.2), r IN (0.1), r = 0.1 FROM (SELECT CAST(0.1 AS REAL) AS r) x",
      "true,false,false",
    ],
    ["SELECT CAST(avg(c) AS TEXT), CAST(coalesce(min(c), 0) AS TEXT) FROM u", "1.8750000000000000,1.50"],
  ],
  "nested values": NESTED_ANSWERS,
  joins: [
    ["SELECT * FROM (SELECT id, a FROM t) x JOIN u USING (a)", "1,1,1.5 | 1,2,1.5"],
    [
      "SELECT a, x.a, u.a FROM (SELECT a FROM t) x FULL JOIN u USING (a)",
      "1,1,1 | 1,1,1 | 2,2,null | 3,null,3 | null,null,null | null,null,null",
    ],
    ["SELECT a FROM t RIGHT JOIN u USING (a)", "1 | 1 | 3 | null"],
    ["SELECT * FROM u NATURAL JOIN (SELECT a, b FROM t) x", "1,1.5,10 | 1,1.5,20"],
    ["SELECT c / 2 FROM (SELECT a AS c FROM u) x JOIN (SELECT 1.0 AS c) y USING (c)", "0.5"],
    [
      "SELECT j.a, k.id FROM (t JOIN u USING (a) AS j) JOIN (t CROSS JOIN (SELECT 1) o) k ON k.id = j.a",
      "1,1 | 1,1",
    ],
    ["SELECT count(*) FROM t, u RIGHT JOIN u v ON FALSE", "12"],
    ["SELECT count(*) FROM t JOIN u JOIN u v ON u.a = v.a ON t.a = u.a", "2"],
    ["SELECT id, n FROM t, LATERAL (SELECT count(*) n FROM u WHERE u.a <= t.a) x", "1,1 | 2,1 | 3,1 | 4,0"],
    [
      "SELECT id, c FROM t LEFT JOIN LATERAL (SELECT c FROM u WHERE u.a > t.a ORDER BY c LIMIT 1) x ON TRUE",
      "1,2.25 | 2,2.25 | 3,2.25 | 4,null",
    ],
    ["SELECT id, z FROM t, u JOIN LATERAL (SELECT t.id + u.a AS z) x ON z = 4", "1,4 | 3,4"],
  ],
  grouping: [
    ["SELECT a + 1, count(*), sum(b) FROM t GROUP BY 1", "2,2,30 | 3,1,null | null,1,20"],
    ["SELECT b / 20 AS k, count(DISTINCT a) FROM t GROUP BY k", "0,1 | 1,1 | null,1"],
    ["SELECT b / 100 AS b, count(*) FROM t GROUP BY b", "0,1 | 0,2 | null,1"],
    ["SELECT (a + b) * 2 FROM t GROUP BY a + b HAVING max(id) > 1", "42 | null"],
    [
      "SELECT a, b, grouping(a, b), count(*) FROM t WHERE id < 3 GROUP BY ROLLUP (a, b)",
      "1,10,0,1 | 1,20,0,1 | 1,null,1,2 | null,null,3,2",
    ],
    [
      "SELECT grouping(a), grouping(b), count(*) FROM t WHERE id = 1 GROUP BY CUBE (a, b)",
      "0,0,1 | 0,1,1 | 1,0,1 | 1,1,1",
    ],
    ["SELECT a, count(*) FROM t WHERE id < 3 GROUP BY GROUPING SETS ((a), (a), ())", "1,2 | 1,2 | null,2"],
    ["SELECT a, count(*) FROM t WHERE id < 3 GROUP BY DISTINCT a, ROLLUP (a)", "1,2"],
    ["SELECT a, b FROM t WHERE id = 1 GROUP BY ROLLUP ((a, b))", "1,10 | null,null"],
    ["SELECT 5 AS k, count(*) FROM t GROUP BY ROLLUP (k)", "5,4 | null,4"],
    ["SELECT count(*) FROM t WHERE FALSE GROUP BY ()", "0"],
    ["SELECT 1 FROM t HAVING TRUE", "1"],
    [
      "SELECT id, s, count(u.a) FROM t LEFT JOIN u ON t.a = u.a GROUP BY id",
      "1,ab,1 | 2,Ab%,1 | 3,null,0 | 4, x ,0",
    ],
    [
      "SELECT count(1), count(NULL), sum(2), sum(b) FILTER (WHERE a = 1), every(b > 5), variance(id * 0) FROM t",
      "4,0,8,30,true,0",
    ],
    ["SELECT a, (SELECT max(t.b) + count(*) FROM u) FROM t GROUP BY a", "1,23 | 2,null | null,23"],
    ["SELECT (SELECT sum(t.id)) FROM t", "10"],
    [
      "SELECT (SELECT max(c) FROM u WHERE u.a = t.a) FROM t GROUP BY (SELECT max(c) FROM u WHERE u.a = t.a)",
      "1.5 | null",
    ],
    ["SELECT DISTINCT a, a FROM t", "1,1 | 2,2 | null,null"],
  ],
  "order and limits": [
    ["SELECT id FROM t ORDER BY b DESC, a NULLS FIRST", "3 | 4 | 2 | 1"],
    ["SELECT -id AS id FROM t ORDER BY id LIMIT 1", "-4"],
    ["SELECT -id AS id FROM t ORDER BY id + 0 LIMIT 1", "-1"],
    [
      "SELECT CAST(b / 100 AS INT) + 0, CAST(id * 4 AS TEXT) AS id FROM t ORDER BY 2",
      "null,12 | 0,16 | 0,4 | 0,8",
    ],
    ["SELECT CAST(v AS TEXT) FROM (VALUES (9), (10)) x (v) ORDER BY v", "10 | 9"],
    ["SELECT a FROM t GROUP BY a ORDER BY sum(id) DESC, a OFFSET 1 ROW FETCH NEXT 1 ROW ONLY", "1"],
    ["SELECT id FROM t ORDER BY id, id DESC LIMIT ALL OFFSET 1 + 2", "4"],
    ["SELECT b FROM t ORDER BY b OFFSET 1 FETCH FIRST 1 ROW WITH TIES", "20 | 20"],
    ["SELECT DISTINCT ON (a) a, id FROM t ORDER BY a, id DESC", "1,2 | 2,3 | null,4"],
    ["(SELECT id FROM t LIMIT 1) ORDER BY id DESC", "4"],
  ],
  "set operations, VALUES and WITH": [
    ["SELECT 1 UNION ALL SELECT 2 INTERSECT SELECT 3", "1"],
    ["SELECT a FROM t EXCEPT ALL SELECT a FROM u ORDER BY a DESC LIMIT 2", "2 | 1"],
    ["SELECT NULL UNION SELECT a FROM u UNION SELECT c FROM u", "1 | 1.5 | 2.25 | 3 | null"],
    ["SELECT '7' UNION SELECT id FROM t WHERE id = 1", "1 | 7"],
    ["SELECT column1, column2 FROM (VALUES (1, 'x'), (2 + 3, NULL)) v", "1,x | 5,null"],
    ["VALUES (2), (1.5) ORDER BY 1", "1.5 | 2"],
    [
      "WITH t AS (SELECT id + 10 AS id FROM t), v (k) AS (SELECT max(id) FROM t) SELECT x.k + y.k FROM v x, v y",
      "28",
    ],
    [
      "WITH RECURSIVE w AS (SELECT 1 AS n) SELECT n, (WITH w AS (SELECT n + 1 AS n) SELECT n FROM w) FROM w",
      "1,2",
    ],
    [
      "SELECT count, coalesce, id FROM (SELECT count(*), coalesce(1, 2), (SELECT max(id) AS id FROM t) FROM u) x",
      "3,1,4",
    ],
  ],
  subqueries: [
    [
      "SELECT id, a IN (SELECT a FROM u), a NOT IN (SELECT a FROM u WHERE a > 0) FROM t",
      "1,true,false | 2,true,false | 3,null,true | 4,null,null",
    ],
    [
      "SELECT id FROM t WHERE a >= ALL (SELECT a FROM u WHERE a < 3) AND a < SOME (SELECT a FROM u)",
      "1 | 2 | 3",
    ],
    ["SELECT id FROM t WHERE (a, b) IN (SELECT a, 20 FROM u)", "2"],
    ["SELECT id FROM t WHERE NOT EXISTS (SELECT * FROM u WHERE u.a = t.id)", "2 | 4"],
    ["SELECT id FROM t WHERE d IN (SELECT TIMESTAMP '2020-02-01 00:00:00')", "2"],
    ["SELECT id FROM t WHERE (SELECT max(c) FROM u WHERE u.a = t.a) BETWEEN 1 AND 2", "1 | 2"],
  ],
  windows: [
    [
      "SELECT id, sum(id) OVER (ORDER BY b), rank() OVER (ORDER BY b DESC) FROM t",
      "1,1,4 | 2,7,2 | 3,10,1 | 4,7,2",
    ],
    [
      "SELECT id, sum(id) OVER (w ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING EXCLUDE CURRENT ROW), lag(id, 1, -1) OVER w FROM t WINDOW w AS (ORDER BY id)",
      "1,2,-1 | 2,4,1 | 3,6,2 | 4,3,3",
    ],
    [
      "SELECT id, count(*) OVER (ORDER BY b RANGE BETWEEN 10 PRECEDING AND CURRENT ROW EXCLUDE TIES) FROM t",
      "1,1 | 2,2 | 3,1 | 4,2",
    ],
    [
      "SELECT id, count(*) OVER (ORDER BY b GROUPS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING EXCLUDE GROUP) FROM t",
      "1,3 | 2,1 | 3,0 | 4,1",
    ],
    [
      "SELECT id, count(*) OVER (ORDER BY d RANGE INTERVAL '1' DAY PRECEDING), count(*) OVER (ORDER BY d RANGE '600 days' PRECEDING) FROM t",
      "1,1,1 | 2,2,2 | 3,1,3 | 4,1,1",
    ],
    [
      "SELECT a, sum(sum(b)) OVER (PARTITION BY a IS NULL), ntile(2) OVER (ORDER BY a) FROM t GROUP BY a",
      "1,30,1 | 2,30,1 | null,20,2",
    ],
    [
      "SELECT id, max(id) FILTER (WHERE b = 20) OVER (PARTITION BY a), nth_value(id, 2) OVER (ORDER BY id) FROM t",
      "1,2,null | 2,2,2 | 3,null,2 | 4,4,2",
    ],
  ],
  expressions: [
    [
      "SELECT 7 / 2, -7 % 2, 2 ^ 3, 1e2 / 8, 15e-3, +id, -id, 2147483648 + 1 FROM t WHERE id = 1",
      "3,-1,8,12.5,0.015,1,-1,2147483649",
    ],
    [
      "SELECT id, CASE a WHEN 1 THEN 'one' WHEN NULL THEN 'none' END, CASE WHEN b > 10 THEN 1 ELSE 0.5 END FROM t",
      "1,one,0.5 | 2,one,1 | 3,null,0.5 | 4,null,1",
    ],
    ["SELECT id FROM t WHERE id NOT IN (1, NULL) OR id IN (2, 3) AND id NOT BETWEEN 3 AND 9", "2"],
    ["SELECT id FROM t WHERE id BETWEEN SYMMETRIC 3 AND 2 AND id NOT BETWEEN SYMMETRIC 9 AND 3", "2"],
    [
      "SELECT id FROM t WHERE id NOT IN (22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 3, 3, 1)",
      "2 | 4",
    ],
    [
      "SELECT id, (a, b) < (1, 20), (a, b) <> (1, 10), (a, b) IS NOT NULL, (a, b) IS DISTINCT FROM (2, NULL) FROM t",
      "1,true,false,true,true | 2,false,true,true,true | 3,false,true,false,false | 4,null,true,false,true",
    ],
    ["SELECT id FROM t WHERE id = ANY (ARRAY[1, 2]) AND id <> ALL (ARRAY['2']::int[])", "1"],
    [
      "SELECT id, s LIKE 'A%', s NOT ILIKE 'A%', s LIKE '%!%' ESCAPE '!', s ~~ '%\\%' FROM t",
      "1,false,false,false,false | 2,true,false,true,true | 3,null,null,null,null | 4,false,true,false,false",
    ],
    [
      "SELECT a > 1 IS UNKNOWN, a > 1 IS NOT FALSE, nullif(a, 1), greatest(a, 0), least(a, b) FROM t WHERE id > 2",
      "false,true,2,2,2 | true,true,null,0,20",
    ],
    [
      "SELECT trim(s), trim(LEADING FROM s), substring(s FROM 2 FOR 1), position('x' IN s), s || 1, concat(a, s) FROM t WHERE id = 4",
      "x,x ,x,2, x 1, x ",
    ],
    [
      "SELECT concat_ws(', ', a, NULL, s, ''), concat_ws(NULL, s) FROM t WHERE id IN (1, 3)",
      "1, ab, ,null | 2, ,null",
    ],
    [
      "SELECT trunc(-2.7), trunc(2.7), trunc(-1.299, 2), trunc(c, 1), div(-7, 2) / 2 FROM u WHERE a = 3",
      "-2,2,-1.29,2.2,-1.5",
    ],
    ["SELECT CAST('a' AS CHAR(3)) = 'a  ', CAST('a' AS VARCHAR(3)) = 'a  '", "true,false"],
    [
      "SELECT extract(second FROM TIMESTAMP '2020-01-01 00:00:07.250'), extract(epoch FROM TIMESTAMP '1969-12-31 23:59:59.500')",
      "7.25,-0.5",
    ],
    ["SELECT CAST(CAST(TIMESTAMP '2020-01-01 23:59:59.500' AS TIMESTAMP(0)) AS TEXT)", "2020-01-02 00:00:00"],
    [
      "SELECT left('abc', 2), right('abc', 2), strpos('abc', 'c'), starts_with('abc', 'ab'), char_length('añb'), log(100)",
      "ab,bc,3,true,3,2",
    ],
    [
      "SELECT E'a\\tb\\x41\\u00e9\\101' = 'a\tbAéA', $q$it's$q$, 'it''s', CAST('abc' AS CHAR), 'abc'::bpchar",
      "true,it's,it's,a,abc",
    ],
    [
      "SELECT CAST(2.5 AS INT), '12'::int + 1, CAST(c AS NUMERIC(3, 1)), CAST(a AS DOUBLE PRECISION) / 2 FROM u WHERE a = 3",
      "3,13,2.3,1.5",
    ],
    [
      "SELECT d + 1, d - DATE '2020-01-01', CAST(d + INTERVAL '1' MONTH AS DATE), extract(year FROM d), date_part('dow', d) FROM t WHERE id = 1",
      "2020-02-01,30,2020-02-29,2020,5",
    ],
    [
      "SELECT CAST(TIMESTAMP '2020-01-01 00:00:00' + INTERVAL '1 day 02:30' - INTERVAL '1 2' DAY TO HOUR AS TEXT)",
      "2020-01-01 00:30:00",
    ],
    [
      "SELECT CAST(date_trunc('month', TIMESTAMP '2020-03-04 05:06:07') + INTERVAL '1-2' YEAR TO MONTH AS TEXT)",
      "2021-05-01 00:00:00",
    ],
  ],
};
