import assert from "node:assert/strict";
import type { DialectName } from "../../spec/model/dialect.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { POSTGRES_ANSWERS } from "./postgres-answers.js";
import { answer } from "./support.js";

const OTHER_ENGINES: [DialectName, sql: string, rows: string][] = [
  ["standard", "SELECT id FROM t SEMI JOIN u ON t.a = u.a OR t.id = 3", "1 | 2 | 3"],
  ["standard", "SELECT id FROM t x LEFT ANTI JOIN u USING (a)", "3 | 4"],
  ["standard", "SELECT * FROM t RIGHT SEMI JOIN u ON t.a = u.a", "1,1.5"],
  ["standard", "SELECT count(*) FROM t ANTI JOIN u", "0"],
  ["standard", "SELECT count(*) FROM t AS semi JOIN u ON semi.a = u.a", "2"],
  ["standard", "SELECT count(*) FROM t JOIN u RIGHT JOIN u v ON FALSE", "3"],
  ["doris", "SELECT count(*) FROM t CROSS JOIN u ON t.a = u.a JOIN [shuffle] u v ON TRUE", "6"],
  [
    "calcite",
    "SELECT id, c FROM t OUTER APPLY (SELECT c FROM u WHERE u.a = t.id) x WHERE id < 3",
    "1,1.5 | 2,null",
  ],
  ["calcite", "SELECT id FROM t CROSS APPLY (SELECT c FROM u WHERE u.a = t.id) x", "1 | 3"],
  ["standard", "SELECT id FROM t WHERE id!=-1 AND id%-2=0AND id==2", "2"],
  ["pinot", "SELECT id FROM t ORDER BY id LIMIT 1, 2", "2 | 3"],
  [
    "calcite",
    "SELECT id FROM t ORDER BY id OFFSET 1 + 2 ROWS FETCH NEXT 99999999999999999999 ROWS ONLY",
    "4",
  ],
  ["calcite", "(SELECT id FROM t ORDER BY id LIMIT 2) ORDER BY id DESC", "2 | 1"],
  ["calcite", "SELECT a FROM t MINUS SELECT a FROM u", "2"],
  ["calcite", "SELECT * FROM (VALUES 1, 2 + 1, ROW(5)) AS v", "1 | 3 | 5"],
  ["calcite", "SELECT id FROM t WHERE id > ALL (1, 3) OR id = SOME (1)", "1 | 4"],
  ["calcite", "SELECT UNIQUE (SELECT a FROM t), UNIQUE (SELECT a FROM u)", "false,true"],
  ["calcite", "SELECT sum(a) WITHIN DISTINCT (a), sum(a) FROM t", "3,4"],
  [
    "calcite",
    "SELECT a, group_id(), grouping_id(a) FROM t WHERE id = 1 GROUP BY ROLLUP (a)",
    "1,0,0 | null,0,1",
  ],
  ["doris", "SELECT a, count(*) FROM t WHERE id < 3 GROUP BY a WITH ROLLUP", "1,2 | null,2"],
  ["calcite", "SELECT count(*) FROM t GROUP BY 1, 7", "4"],
  ["pinot", "SELECT b * 0 AS b, count(*) FROM t GROUP BY b", "0,3 | null,1"],
  ["doris", "SELECT a AS k, sum(b) AS b FROM t GROUP BY k + 0, a HAVING b > 20 AND sum(b) > 0", "1,30"],
  ["calcite", "SELECT -id AS id FROM t ORDER BY id + 0 LIMIT 1", "-4"],
  ["standard", "SELECT id FROM t QUALIFY row_number() OVER (PARTITION BY a ORDER BY id) = 2", "2"],
  ["standard", "SELECT id, rank() OVER w AS r FROM t WINDOW w AS (ORDER BY id) QUALIFY r = 3", "3,3"],
  [
    "standard",
    "SELECT id, rank() OVER w AS r FROM t QUALIFY r = 3 WINDOW w AS (ORDER BY id) ORDER BY 1",
    "3,3",
  ],
  [
    "calcite",
    "SELECT lag(b) IGNORE NULLS OVER w, lag(b IGNORE NULLS) OVER w, lag(b) RESPECT NULLS OVER w FROM t WINDOW w AS (ORDER BY id) ORDER BY id DESC LIMIT 1",
    "20,20,null",
  ],
  ["calcite", "SELECT count(*) OVER (ORDER BY id ROWS 2 - 1 PRECEDING) FROM t", "1 | 2 | 2 | 2"],
  ["calcite", "SELECT CASE WHEN id = 1 THEN 'a' ELSE 'bcd' END || '.' FROM t WHERE id = 1", "a  ."],
  ["calcite", "SELECT '01' INTERSECT SELECT id FROM t", ""],
  ["calcite", "SELECT id FROM t WHERE id = '01'", "1"],
  ["calcite", "SELECT CAST(1.75 AS DECIMAL), CAST(_utf8'ab' AS VARCHAR(1) CHARACTER SET \"UTF-8\")", "1,a"],
  [
    "calcite",
    "SELECT {d '2020-01-01'} + INTERVAL 2 DAYS - INTERVAL -'1' WEEK + INTERVAL id DAY FROM t WHERE id = 1",
    "2020-01-11",
  ],
  [
    "calcite",
    "SELECT FLOOR({ts '2020-03-04 05:06:07'} TO MONTH), year(d), dayofyear(d) FROM t WHERE id = 2",
    "2020-03-01 00:00:00,2020,32",
  ],
  [
    "calcite",
    "SELECT timestampdiff(DAY, d, DATE '2020-02-02'), timestampadd(HOUR, 1, d) FROM t WHERE id = 1",
    "2,2020-01-31 01:00:00",
  ],
  ["calcite", "SELECT nvl(a, 0), space(2) || 'x', log(1), pi() > 3 FROM t WHERE id = 4", "0,  x,0,true"],
  ["pinot", "SELECT substr('month', 2), substring('month', 2), strpos('month', 'o'), 7 / 2", "nth,onth,1,3"],
  [
    "pinot",
    "SELECT toEpochDays(fromDateTime('1970-01-15 23:00', 'yyyy-MM-dd HH:mm')), from_epoch_seconds(2)",
    "14,2000",
  ],
  ["pinot", "SELECT dateTrunc('DAY', 86400001), now() > 0", "86400000,true"],
  [
    "pinot",
    "SELECT distinctCount(b), percentile(id, 50), DISTINCT_COUNT_HLL(a, 8), sum('2') FROM t",
    "2,3,2,8",
  ],
  [
    "doris",
    "SELECT if(a <=> NULL, \"none\", 'it\\'s'), isnull(a), CAST(12 AS CHAR) FROM t WHERE id > 2 # done",
    "it's,false,12 | none,true,12",
  ],
  [
    "doris",
    "SELECT variance(id), date_trunc(max(d), 'year'), date_add(min(d), INTERVAL 1 DAY) FROM t",
    "1.25,2021-01-01,2020-02-01",
  ],
  [
    "doris",
    "SELECT last_day(d), datediff(d, '2020-01-01'), ends_with(s, 'b') FROM t WHERE id < 3",
    "2020-01-31,30,true | 2020-02-29,31,false",
  ],
  ["calcite", "SELECT ceil(d TO MONTH) FROM t WHERE id < 4", "2020-02-01 | 2020-02-01 | 2021-07-01"],
  [
    "calcite",
    "SELECT nvl2(a, 1, 0), decode(a, 2, 5, NULL, 6), decode(a, 2, 5, 7) FROM t WHERE id > 2",
    "0,6,7 | 1,5,5",
  ],
  ["calcite", "SELECT count_if(b > 10), countif(a > 5) FROM t", "2,0"],
  [
    "doris",
    "SELECT sum(b > 10), sum(if(a - 1, 5, 1)), max((a > 1) = 1), sum((a = 1) + 2) FROM t WHERE 1",
    "2,8,true,8",
  ],
  ["doris", "SELECT id FROM t ORDER BY a, id DESC LIMIT 2", "4 | 2"],
];

describe("what SQL means", () => {
  before(loadSqlParser);

  for (const [subject, cases] of Object.entries(POSTGRES_ANSWERS)) {
    describe(`${subject}, as in PostgreSQL`, () => {
      for (const [sql, rows] of cases) it(sql, () => assert.equal(answer(sql), rows));
    });
  }

  describe("other engines' syntax and rules", () => {
    for (const [dialect, sql, rows] of OTHER_ENGINES) {
      it(`${dialect}: ${sql}`, () => assert.equal(answer(sql, dialect), rows));
    }
  });
});
