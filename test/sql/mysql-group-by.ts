/** Queries over SCHEMA, and whether MySQL's ONLY_FULL_GROUP_BY accepts them. */
export const SCHEMA = `
  CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT, n INT UNIQUE);
  CREATE TABLE u (id INT PRIMARY KEY, t_id INT, c INT);`;

export const GROUPINGS: readonly (readonly [accepted: boolean, sql: string])[] = [
  [true, "SELECT a, COUNT(*) FROM t GROUP BY id"],
  [false, "SELECT a, COUNT(*) FROM t GROUP BY n"],
  [false, "SELECT b, COUNT(*) FROM t GROUP BY a"],
  [true, "SELECT b, COUNT(*) FROM t WHERE a = b GROUP BY a"],
  [true, "SELECT b, COUNT(*) FROM t WHERE b = 1 GROUP BY a"],
  [true, "SELECT b, COUNT(*) FROM t WHERE b = 1"],
  [true, "SELECT a, COUNT(*) FROM t WHERE id = 1"],
  [false, "SELECT b, COUNT(*) FROM t WHERE a = b OR a = 1 GROUP BY a"],
  [true, "SELECT t.a, COUNT(*) FROM t JOIN u ON t.id = u.t_id GROUP BY u.t_id"],
  [true, "SELECT t.a, COUNT(*) FROM t, u WHERE t.id = u.t_id GROUP BY u.id"],
  [false, "SELECT u.c, COUNT(*) FROM t JOIN u ON t.id = u.t_id GROUP BY t.id"],
  [true, "SELECT t.a, COUNT(*) FROM u LEFT JOIN t ON t.id = u.t_id GROUP BY u.t_id"],
  [false, "SELECT t.a, COUNT(*) FROM u LEFT JOIN t ON t.id = u.t_id AND u.c > 0 GROUP BY u.t_id"],
  [false, "SELECT u.t_id, COUNT(*) FROM u LEFT JOIN t ON t.id = u.t_id GROUP BY t.id"],
  [
    false,
    "SELECT v.k, COUNT(*) FROM u LEFT JOIN (SELECT b AS k, id FROM t WHERE b = 1) v ON v.id = u.t_id GROUP BY u.c",
  ],
  [true, "SELECT v.x, COUNT(*) FROM (SELECT id AS k, a + b AS x FROM t) v GROUP BY v.k"],
  [true, "SELECT v.s, COUNT(*) FROM (SELECT a, SUM(b) AS s FROM t GROUP BY a) v GROUP BY v.a"],
  [false, "SELECT v.a, COUNT(*) FROM (SELECT id, a FROM t UNION ALL SELECT id, c FROM u) v GROUP BY v.id"],
  [false, "SELECT a, COUNT(*) FROM t GROUP BY id WITH ROLLUP"],
];
