/** Queries in MySQL's own syntax over the rows of support.ts, with the server's answers. */
export const MYSQL_ANSWERS: [sql: string, rows: string][] = [
  ["SELECT id FROM t WHERE b > a > 0", "1 | 2"],
  ["SELECT id FROM t WHERE a = b = 0 AND NOT b < 20 = 1", "2"],
  ["SELECT id FROM t WHERE a <=> NULL = 1", "4"],
  ["SELECT id FROM t WHERE a BETWEEN 1 AND 2 = 1", "1 | 2 | 3"],
  ["SELECT a--1, 'x' 'y', b 'alias' FROM t WHERE id = 1", "2,xy,10"],
  ["SELECT /*! DISTINCT */ a FROM t /*!80000 WHERE a = 1 */", "1"],
  [
    "SELECT STRAIGHT_JOIN t.id FROM t FORCE INDEX (PRIMARY) STRAIGHT_JOIN u ON t.a = u.a LOCK IN SHARE MODE",
    "1 | 2",
  ],
  ["SELECT DISTINCTROW 1 FROM DUAL WHERE 2 > 1", "1"],
  ["SELECT t.id FROM { OJ u LEFT JOIN t ON t.a = u.a }", "1 | 2 | null | null"],
  ["SELECT a AS x FROM t HAVING x > 1", "2"],
  [
    "SELECT DATE_ADD('2020-01-31', INTERVAL 1 MONTH), '2020-01-31' - INTERVAL 1 HOUR",
    "2020-02-29,2020-01-30 23:00:00",
  ],
  [
    "SELECT id FROM t WHERE d < '2020-01-01' + INTERVAL 1 MONTH + INTERVAL 1 DAY AND d >= SUBDATE('2020-02-02', 1)",
    "2",
  ],
  ["SELECT GROUP_CONCAT(id, b ORDER BY 2, 1 DESC SEPARATOR '-') FROM t", "110-420-220"],
  ["SELECT c DIV 1, -c DIV 0.4, c DIV 0 FROM u", "1,-3,null | 2,-5,null | null,null,null"],
  ["SELECT id FROM t WHERE CONCAT(a - 1, s) OR NOW(3) IS NULL OR CONCAT(b / 100, s)", "1 | 2 | 4"],
  ["SELECT column_1 FROM (VALUES ROW(1, 2)) v", "2"],
];
