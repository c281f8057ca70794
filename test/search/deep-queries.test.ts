import assert from "node:assert/strict";
import { check } from "../verifier/pairs.js";

const SCHEMA = `CREATE TABLE buyer (id INT PRIMARY KEY, name VARCHAR(20), town VARCHAR(20), vip CHAR(1));
  CREATE TABLE day (id INT PRIMARY KEY, y INT, m INT);
  CREATE TABLE part (id INT PRIMARY KEY, code VARCHAR(20), colour VARCHAR(20));
  CREATE TABLE sale (part INT REFERENCES part, ticket INT, buyer INT, day INT, units INT, paid INT, back INT,
    PRIMARY KEY (part, ticket))`;
const SALES = `FROM sale, buyer, day, part WHERE sale.buyer = buyer.id AND sale.day = day.id AND sale.part = part.id
  AND y = 2001 AND m = 12 AND colour = 'teal' AND paid > 7000`;

const channel = (tag: string, colour: string): string =>
  `SELECT name, y, SUM(paid) AS total, '${tag}' AS tag FROM sale, buyer, day, part
   WHERE sale.buyer = buyer.id AND sale.day = day.id AND sale.part = part.id AND colour = '${colour}' GROUP BY name, y`;
const TAGS = ["a", "b", "c", "d", "e"];

/** A query, and the change that makes it wrong. */
const WRONG: Record<string, readonly [query: string, from: string, to: string]> = {
  "a limit above groups that are hard to make": [
    `SELECT name, SUM(units) ${SALES} GROUP BY name HAVING COUNT(*) > 4 ORDER BY name LIMIT 100`,
    "LIMIT 100",
    "LIMIT 99",
  ],
  "a limit above bands of a sum": [
    `SELECT band, COUNT(*) FROM (SELECT SUM(units) / 50 AS band ${SALES} GROUP BY buyer.id) x GROUP BY band ORDER BY band LIMIT 100`,
    "LIMIT 100",
    "LIMIT 99",
  ],
  "the last sort key of such groups": [
    `SELECT name, town, vip ${SALES} GROUP BY buyer.id HAVING COUNT(*) BETWEEN 15 AND 20 ORDER BY name, town, vip DESC`,
    " DESC",
    "",
  ],
  "a filter on the best of sums, beside a count": [
    `SELECT SUM(units) ${SALES} AND part IN (SELECT part FROM sale JOIN day ON sale.day = day.id WHERE m = 3 GROUP BY part, y HAVING COUNT(*) > 8)
       AND buyer IN (SELECT buyer FROM sale GROUP BY buyer HAVING SUM(back) > 0.9 * (SELECT MAX(n) FROM
         (SELECT SUM(back) AS n FROM sale JOIN day ON sale.day = day.id WHERE y BETWEEN -9000 AND 9000 GROUP BY buyer) x))`,
    " WHERE y BETWEEN -9000 AND 9000",
    "",
  ],
  "equal sums in two inputs of a union": [
    `SELECT name, town, SUM(total) FROM (SELECT name, town, SUM(paid * units) AS total ${SALES} GROUP BY name, town UNION ALL
       SELECT name, town, SUM(back * ticket + 13) ${SALES.replace("2001", "1987").replace("teal", "plum")} GROUP BY name, town) u
     WHERE total > 0 AND name <> town AND name LIKE 'x%' AND town LIKE '%y' GROUP BY name, town`,
    "SUM(total)",
    "SUM(DISTINCT total)",
  ],
  "a sort key that decides only between texts that start alike": [
    `SELECT SUBSTRING(code, 1, 12), AVG(units), AVG(back) ${SALES} GROUP BY code ORDER BY SUBSTRING(code, 1, 12), AVG(units), AVG(back) + 0`,
    "AVG(back) + 0",
    "MIN(back)",
  ],
  "equal rows in a sum that is only compared": [
    `WITH u AS (${TAGS.slice(0, 3)
      .map((tag) =>
        channel(tag, `colour ${tag}`).replace("SUM(paid)", `SUM(paid / 2.0 + ${tag === "c" ? 7 : 0})`),
      )
      .join(" UNION ALL ")})
     SELECT a.name FROM u a, u b, u c, u d WHERE a.tag = 'a' AND b.tag = 'b' AND c.tag = 'c' AND d.tag = 'c' AND b.name = a.name
       AND c.name = a.name AND d.name = a.name AND c.y = 2001 AND d.y = 2002 AND a.total > 0 AND c.total > 0 AND b.total / a.total > d.total / c.total`,
    "SUM(paid / 2.0 + 7)",
    "SUM(DISTINCT paid / 2.0 + 7)",
  ],
  "a NULL in one of a group's rows, in a sum that is only compared": [
    `SELECT name ${SALES} GROUP BY name HAVING SUM(units + back) > 1000 * MAX(paid)`,
    "SUM(units + back)",
    "SUM(units) + SUM(back)",
  ],
  "one item of a long list, beneath a count": [
    `SELECT code ${SALES} AND SUBSTRING(town, 1, 5) IN (${Array.from({ length: 400 }, (_, at) => `'z${1000 + 7 * at}'`)})
       GROUP BY code, town HAVING COUNT(*) > 10`,
    "'z2400',",
    "",
  ],
  "one of two ranks that sort the groups differently": [
    `SELECT * FROM (SELECT part, RANK() OVER (ORDER BY SUM(back) - SUM(units)) AS r, RANK() OVER (ORDER BY SUM(paid)) AS s
       ${SALES} AND units > 0 AND back > 500 GROUP BY part) x WHERE r <= 10 OR s <= 10`,
    "r <= 10",
    "r < 10",
  ],
  "a join of one input each of several unions": [
    `WITH u AS (${TAGS.map((tag) => channel(tag, `colour ${tag}`)).join(" UNION ALL ")})
     SELECT a.name FROM ${TAGS.map((tag) => `u ${tag}`).join(", ")}
     WHERE ${TAGS.map((tag, at) => `${tag}.tag = '${tag}' AND ${tag}.name = a.name AND ${tag}.y = 2000 + ${at}`).join(" AND ")}`,
    "SELECT a.name",
    "SELECT a.name || 'x'",
  ],
};

describe("the search of a query that few databases give rows", () => {
  for (const [name, [query, from, to]] of Object.entries(WRONG)) {
    it(`reaches ${name}`, async () => {
      const outcome = await check(SCHEMA, query, query.replace(from, to), {
        databases: undefined,
        shrink: false,
      });
      assert.equal(outcome.verdict, "refuted", outcome.reason);
    });
  }

  it("reaches rows beyond an offset over groups that each pass a count, on every seed", async () => {
    const query = `SELECT name ${SALES} GROUP BY name HAVING COUNT(*) > 12 ORDER BY name LIMIT 20 OFFSET 5`;
    for (const seed of [1, 2, 3]) {
      const outcome = await check(SCHEMA, query, query, { databases: undefined, seed });
      assert.equal(outcome.verdict, "passed", outcome.reason);
    }
  });
});
