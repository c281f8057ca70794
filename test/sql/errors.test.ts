import assert from "node:assert/strict";
import type { DialectName } from "../../spec/model/dialect.js";
import { InputError, UnsupportedError } from "../../spec/model/errors.js";
import {
  MAX_SQL_COLUMNS,
  MAX_SQL_DEPTH,
  MAX_SQL_NESTING,
  MAX_STATEMENT_CHARACTERS,
} from "../../spec/model/limits.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { answer, assertErrorAt, bind } from "./support.js";

type Case = [marked: string, message: RegExp, dialect?: DialectName];

const WRONG: Case[] = [
  ["SELECT 'é𝄞',\n  ^nope FROM t", /unknown column nope. The columns here are id, a, b, s, d/],
  ["SELECT t.^c FROM t, u", /unknown column t.c/],
  ["SELECT ^x.a FROM t", /unknown table or alias x/],
  ["SELECT ^t.a FROM t x", /unknown table or alias t/],
  ["SELECT 1 FROM t, (SELECT ^t.a) x", /unknown table or alias t/],
  ["SELECT ^u.a FROM t SEMI JOIN u ON TRUE", /unknown table or alias u/],
  ["SELECT ^a FROM t, u", /column a is ambiguous/],
  ["SELECT 1 FROM ^v", /unknown table v. The schema has t, u/],
  ["SELECT 1 FROM t, u ^t", /table name t is used twice/],
  ["SELECT 1 FROM t JOIN u USING (^c)", /c is not in the left table/],
  ["SELECT 1 FROM ^t JOIN u USING (a, a)", /USING names a column twice/],
  ["SELECT 1 FROM ^t RIGHT JOIN LATERAL (SELECT t.a) x ON TRUE", /cannot read the left side/],
  ["SELECT 1 FROM u ^x (p, q, r)", /2 columns, but 3 names/],
  ["SELECT ^* ", /needs a FROM clause/],
  ["SELECT 'é' FROM t WHERE ^ORDER BY 1", /syntax error at or near "ORDER"/],
  ["SELECT a b ^Größe FROM t", /syntax error at or near "Größe"/],
  ["SELECT 1 ^+", /syntax error at end of input/],
  ["SELECT ^(1", /never closed/],
  ["SELECT 1^)", /closes nothing/],
  ["SELECT ^'a", /string is never closed/],
  ["SELECT ^$$a", /string is never closed/],
  ["SELECT 1 ^/* a", /comment is never closed/],
  ['SELECT ^"" FROM t', /quoted name is empty/],
  ["^```sql\nSELECT 1\n```", /Markdown fence/],
  ["SELECT ^‘a’", /typographic quote/],
  ["SELECT 1 ^\0", /U\+0000/],
  ["SELECT ^1x2", /1x2 is not a number/],
  ["SELECT ^/*+ aggOptions(a='1) */ 1", /hint has an unclosed/],
  ["SET a=1;^", /no query/],
  ["^SET a=1 SELECT 1", /SET option cannot be read/],
  ["SELECT 1; ^SELECT 2", /more than one query/],
  ["SELECT a, ^b FROM t GROUP BY a", /column b must appear in GROUP BY/],
  ["SELECT (SELECT 1 FROM u WHERE c = t.^b) FROM t GROUP BY a", /column b must appear in GROUP BY/],
  ["SELECT ^s FROM t GROUP BY ROLLUP (id)", /column s must appear in GROUP BY/],
  ["SELECT 1 FROM t WHERE ^sum(a) > 1", /SUM is not allowed in WHERE/],
  ["SELECT sum(^max(a)) FROM t", /MAX is not allowed in an aggregate's arguments/],
  ["SELECT sum(a) AS n FROM t ORDER BY ^max(n)", /cannot be nested/, "calcite"],
  ["SELECT sum(a) FROM t GROUP BY ^1", /not allowed in GROUP BY/],
  ["SELECT a FROM t GROUP BY ^2", /position 2 is not in the select list/],
  ["SELECT a FROM t ORDER BY ^0", /position 0 is not in the select list/],
  ["SELECT sum(a) AS n FROM t HAVING ^n > 1", /unknown column n/],
  ["SELECT rank() OVER () AS r FROM t HAVING r ^> 1", /not allowed in HAVING/, "doris"],
  ["SELECT grouping(^b) FROM t GROUP BY a", /must be keys of GROUP BY/],
  ["SELECT DISTINCT ^a FROM t ORDER BY b", /must be in the select list/],
  ["SELECT 1 FROM t WHERE ^rank() OVER () = 1", /RANK is not allowed in WHERE/],
  ["SELECT ^rank() FROM t", /needs an OVER clause/],
  ["SELECT rank() OVER ^w FROM t", /unknown window w/],
  ["SELECT rank() OVER (^w PARTITION BY a) FROM t WINDOW w AS ()", /cannot be replaced/],
  ["SELECT ^sum(a) OVER (ORDER BY a ROWS -1 PRECEDING) FROM t", /at least 0/],
  ["SELECT ^ntile(0) OVER () FROM t", /positive integer/],
  ["SELECT ^abs(DISTINCT a) FROM t", /not an aggregate/],
  ["SELECT ^nvl(a) FROM t", /NVL cannot take 1 arguments/],
  ["SELECT 1 FROM t WHERE ^a", /must be BOOLEAN, not INTEGER/],
  ["SELECT s ^= 1 FROM t", /expected INTEGER but found VARCHAR/],
  ["SELECT (a, b) ^= (1, 2, 3) FROM t", /row of 2 values/],
  ["SELECT ^(SELECT a, c FROM u)", /has 2 columns/],
  ["SELECT DATE ^'2021-02-30'", /not a valid DATE/],
  ["SELECT 1 LIMIT ^-1", /at least 0/],
  ["VALUES (1), (^1, 2)", /differ in length/],
  ["WITH w AS (SELECT 1), ^W AS (SELECT 2) SELECT 1", /defined twice/],
  ["SELECT a, b FROM t UNION ALL SELECT ^a FROM u", /: Column count mismatch in UNION/],
  ["SELECT a FROM t EXCEPT SELECT ^* FROM u", /: Column count mismatch in EXCEPT/],
];

const UNSUPPORTED: Case[] = [
  ["SELECT ^ratio_to_report(a) OVER () FROM t", /the window function RATIO_TO_REPORT/],
  ["SELECT ^0x1F", /a number in another base/],
  ["SELECT * ^REPLACE (1 AS a) FROM t", /\* REPLACE/],
  ["SELECT ^@n := a FROM t", /an assignment/, "mysql"],
  ["SELECT ^TOP 3 a FROM t", /SELECT TOP/],
  ["SELECT s ^RLIKE 'a' FROM t", /RLIKE/],
  ["SELECT ^MAP['a', 1]", /MAP/],
  ["SELECT ^X'00'", /binary string/],
  ["SELECT ^s.field FROM t", /a field of the column s/],
  ["SELECT ^STREAM a FROM t", /STREAM/],
  ["SELECT sum(a) AS ^MEASURE m FROM t", /MEASURE/],
  ["SELECT 1 FROM ^unnest(1)", /UNNEST of INTEGER/],
  ["SELECT 1 FROM t TABLESAMPLE ^bernoulli(1)", /TABLESAMPLE/],
  ["SELECT ^1e-2000", /too many digits/],
  ["SELECT INTERVAL ^'1 month 1 day'", /mixes months and days/],
  ["SELECT ^CAST(s AS XML) FROM t", /CAST to XML/],
  ["SELECT ^any_value(a ORDER BY b) FROM t", /ORDER BY inside ANY_VALUE/],
  ["SELECT ^lag(a, b) OVER () FROM t", /computed parameter/],
  ["SELECT ^sum(a) OVER (ORDER BY d RANGE INTERVAL '1' MONTH PRECEDING) FROM t", /RANGE offset/],
  ["SELECT ^group_id() FROM t GROUP BY GROUPING SETS (a, a)", /repeated grouping set/],
  ["SELECT 1 FROM t LIMIT ^(SELECT 1)", /not a constant/],
  ["SELECT a ^|| s FROM t", /Write OR or CONCAT/, "doris"],
  ["SELECT DATE ^'20210201'", /not a valid DATE/, "doris"],
  ["^SELECT FROM t", /a SELECT of no columns/],
  ["SELECT a ^SOUNDS LIKE s FROM t", /SOUNDS LIKE/, "mysql"],
  ["SELECT ^@@version", /a system variable/, "mysql"],
  ["SELECT ^COLUMNS('a.*') FROM t", /COLUMNS/],
  ["SELECT ^{'k': a} FROM t", /a struct or a map in braces/],
  [
    "WITH RECURSIVE ^r (n) AS (SELECT 1 UNION ALL SELECT n FROM r) CYCLE n SET c USING p TABLE r",
    /a CYCLE clause/,
  ],
  ["SELECT concat(^VARIADIC ARRAY[s]) FROM t", /a VARIADIC argument/],
  ["SELECT ^U&'a'", /a Unicode escape/],
  ["SELECT f(x ^:= a) FROM t", /named with :=/],
  ["SELECT a FROM t LIMIT 50^%", /a LIMIT in percent/],
  ["SELECT ^sum(TIME '10:00')", /conversion between TIME/],
  ["SELECT ^unnest(f(a)) FROM t", /UNNEST of the result of an unknown function/],
  ["^DELETE FROM t", /not a query/],
];

describe("a query that cannot be read", () => {
  before(loadSqlParser);

  for (const [kind, cases] of [
    [InputError, WRONG],
    [UnsupportedError, UNSUPPORTED],
  ] as const) {
    for (const [marked, message, dialect] of cases) {
      it(`${kind.name}: ${JSON.stringify(marked)}`, () =>
        assertErrorAt(marked, (sql) => bind(sql, dialect), kind, message));
    }
  }

  describe("limits", () => {
    const refuses = (sql: string, message: RegExp, kind = UnsupportedError) =>
      assert.throws(
        () => bind(sql),
        (error) => error instanceof kind && message.test(error.message) && error.position.line === 1,
      );
    const nested = (depth: number) => `SELECT ${"(".repeat(depth)}1${")".repeat(depth)}`;
    const sum = (terms: number) => `SELECT ${Array(terms).fill("1").join("+")}`;

    it("accepts what is just within them", () => {
      assert.equal(answer(nested(MAX_SQL_NESTING)), "1");
      assert.equal(answer(sum(MAX_SQL_DEPTH - 1)), String(MAX_SQL_DEPTH - 1));
    });

    it("refuses text that is too long, deep or wide", () => {
      refuses(" ".repeat(MAX_STATEMENT_CHARACTERS + 1), /longer than/, InputError);
      refuses(nested(MAX_SQL_NESTING + 1), /brackets that nest/);
      refuses(sum(MAX_SQL_DEPTH + 1), /operators deep/);
      refuses(sum(20_000), /deep/);
      refuses(`SELECT ${"1,".repeat(MAX_SQL_COLUMNS)}1`, /more than \d+ columns/, InputError);
      refuses(`SELECT 1 FROM t GROUP BY CUBE (${"a,".repeat(40)}a)`, /grouping sets/, InputError);
    });

    it("refuses short text that doubles at each step", () => {
      const ctes = Array.from({ length: 40 }, (_, i) => `w${i + 1} AS (SELECT 1 FROM w${i} x, w${i} y)`);
      refuses(`WITH w0 AS (SELECT 1), ${ctes} SELECT * FROM w40`, /written out/);
      refuses(`SELECT ${"(".repeat(40)}TRUE${" BETWEEN TRUE AND TRUE)".repeat(40)}`, /written out/);
    });
  });
});
