import assert from "node:assert/strict";
import { DIALECTS } from "../../spec/model/dialect.js";
import { LocatedError } from "../../spec/model/errors.js";
import { loadSqlParser, parseCatalog } from "../../spec/readers/sql/index.js";

const TABLE = "CREATE TABLE t (day INT, ms BIGINT, ts TIMESTAMP, d DATE, k VARCHAR NOT NULL, x INT);";
const DAILY = '"timeColumn"="day", "timeUnit"="DAYS", "watermarkMs"="172800000"';

function define(query: string, properties = DAILY) {
  const ddl = `${TABLE}\nCREATE MATERIALIZED VIEW v PROPERTIES(${properties}) AS ${query};`;
  return parseCatalog(ddl, DIALECTS.pinot).tables[1];
}

const UNREGISTERED = (name: string) => `aggregation '${name}' for which no re-aggregation rule is registered`;
const grouped = (item: string) => `SELECT day, ${item} AS y FROM t GROUP BY day`;

const REFUSED: [message: string, query: string, properties?: string][] = [
  [UNREGISTERED("AVG"), grouped("AVG(x)")],
  [UNREGISTERED("PERCENTILE"), grouped("PERCENTILE(x, 50)")],
  [UNREGISTERED("BIT_OR"), grouped("BIT_OR(x)")],
  [UNREGISTERED("COUNT(DISTINCT)"), grouped("COUNT(DISTINCT x)")],
  [UNREGISTERED("STDDEV_POP"), `${grouped("SUM(x)")} HAVING STDDEV_POP(x) > 1`],
  ["Store the sketch itself, with DISTINCTCOUNTRAWHLL", grouped("DISTINCTCOUNTHLL(x)")],
  ["log2m must be a literal integer", grouped("DISTINCTCOUNTRAWHLL(x, 99)")],
  ["must not declare LIMIT", "SELECT day FROM t LIMIT 5"],
  ["must not declare OFFSET", "SELECT day FROM t LIMIT 5 OFFSET 1"],
  ["over JOIN queries", "SELECT a.day FROM t a JOIN t b ON a.k = b.k"],
  ["over UNION", "SELECT day FROM t UNION SELECT day FROM t"],
  ["nested SELECT", "SELECT day FROM (SELECT * FROM t) s"],
  ["nested SELECT", "SELECT day FROM t WHERE x IN (SELECT x FROM t)"],
  ["window function", "SELECT day, SUM(x) OVER () AS y FROM t"],
  ["volatile function", "SELECT day FROM t WHERE RAND() < 0.5"],
  ["reads no table", "SELECT 1 AS day"],
  ["grouping sets", "SELECT day FROM t GROUP BY ROLLUP (day)"],
  ["must appear in GROUP BY", "SELECT k, SUM(x) AS y FROM t GROUP BY k"],
  ["must appear in GROUP BY", "SELECT k, MAX(day) AS day FROM t GROUP BY k"],
  ["must appear in the select list", "SELECT k FROM t"],
  ["does not follow from one time column", "SELECT k AS day FROM t"],
  ["does not follow from one time column", "SELECT day + 1 AS day FROM t"],
  ["does not follow from one time column", "SELECT DATETRUNC('MONTH', ts) AS day FROM t"],
  [
    "not aligned to the time bucket of 86400000 ms",
    "SELECT day FROM t",
    DAILY.replace("172800000", "172800001"),
  ],
  [
    "not aligned to the time bucket of 3600000 ms",
    "SELECT DATETRUNC('HOUR', ms) AS h FROM t",
    '"timeColumn"="h", "watermarkMs"="60000"',
  ],
  ["unknown property 'watermark'", "SELECT day FROM t", '"watermark"="1"'],
  ["unknown timeUnit 'WEEKS'", "SELECT day FROM t", '"timeUnit"="WEEKS"'],
  ["watermarkMs must be a whole number", "SELECT day FROM t", '"watermarkMs"="1e9"'],
  ["rewriteEnabled must be true or false", "SELECT day FROM t", '"rewriteEnabled"="yes"'],
];

describe("CREATE MATERIALIZED VIEW", () => {
  before(loadSqlParser);

  for (const [message, query, properties] of REFUSED) {
    it(`refuses ${query}: ${message}`, () => {
      assert.throws(
        () => define(query, properties),
        (error) =>
          error instanceof LocatedError && error.describe().includes(message) && error.position.line === 2,
      );
    });
  }

  it("states the watermark in the base column's terms and in the view's", () => {
    const marks = (time: string, unit: string) => {
      const { watermark } = define(`SELECT k, ${time} AS day FROM t`, DAILY.replace("DAYS", unit)).view!;
      return [watermark!.baseColumn, watermark!.inBase.value, watermark!.inView.value];
    };
    const ms = 172_800_000;
    assert.deepEqual(marks("day", "DAYS"), [0, 2, 2]);
    assert.deepEqual(marks("ms", "SECONDS"), [1, 172_800, 172_800]);
    assert.deepEqual(marks("d", "MILLISECONDS"), [3, 2, 2]);
    assert.deepEqual(marks("DATETRUNC('DAY', ts)", "DAYS"), [2, ms, ms]);
    assert.deepEqual(marks("DATETRUNC('DAY', ms)", "DAYS"), [1, ms, ms]);
    assert.deepEqual(marks("CAST(ts AS DATE)", "DAYS"), [2, ms, 2]);
    assert.deepEqual(marks("CAST(day AS BIGINT) * 86400000", "MILLISECONDS"), [0, 2, ms]);
    assert.deepEqual(marks("ms * 86400000", "DAYS"), [1, 2, ms]);
    assert.deepEqual(marks("CAST(ms * 1000 AS TIMESTAMP)", "DAYS"), [1, 172_800, ms]);
  });

  it("refuses two columns of one name, and a view over a view", () => {
    const views = (ddl: string) => () =>
      parseCatalog(`${TABLE} CREATE MATERIALIZED VIEW v AS ${ddl}`, DIALECTS.standard);
    assert.throws(views("SELECT day, x AS day FROM t"), /view v: two columns are named 'day'/);
    assert.throws(views("SELECT day FROM t; CREATE MATERIALIZED VIEW w AS SELECT day FROM v"), LocatedError);
  });

  it("knows which of its columns can be NULL", () => {
    const { columns } = define(
      "SELECT day, k, COUNT(*) AS n, SUM(x) AS total FROM t GROUP BY day, k ORDER BY n",
    );
    assert.deepEqual(
      columns.slice(1).map(({ name, notNull }) => [name, notNull]),
      [
        ["k", true],
        ["n", true],
        ["total", false],
      ],
    );
  });

  it("does not take a word in a string or a comment for a nested SELECT", () => {
    assert.ok(define("SELECT day /* select */ FROM t WHERE k = 'select'").view);
  });
});
