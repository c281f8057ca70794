import assert from "node:assert/strict";
import initSqlJs from "sql.js";
import { checkEngine, replayPair } from "../../harness/backends/index.js";
import { tableKey } from "../../spec/model/catalog.js";
import { check, pairOf } from "../verifier/pairs.js";

const SCHEMA = `CREATE TABLE shop (id INT PRIMARY KEY, town INT);
  CREATE TABLE sale (id INT PRIMARY KEY, shop INT NOT NULL REFERENCES shop (id), units INT)`;
const JOINED = "FROM shop JOIN sale ON sale.shop = shop.id";
const search = (left: string, right: string) => check(SCHEMA, left, right, { databases: undefined });

const limited = (query: string, limit: number): [string, string] => [`${query} LIMIT ${limit}`, query];
const loosened = (query: string): [string, string] => [query, query.replace(" > ", " >= ")];

/** The two sides, and the fewest rows that tell them apart. */
const WRONG: Record<string, [string, string, number]> = {
  "a threshold of 100,000": [
    ...loosened("SELECT town FROM shop GROUP BY town HAVING COUNT(*) > 100000"),
    100_000,
  ],
  "a filter moved below a limit": [
    "SELECT id FROM (SELECT * FROM shop ORDER BY id LIMIT 3000) s WHERE town = 7",
    "SELECT id FROM shop WHERE town = 7 ORDER BY id LIMIT 3000",
    3001,
  ],
  "a count of distinct parents in a join": [
    ...loosened(`SELECT town ${JOINED} GROUP BY town HAVING COUNT(DISTINCT shop.id) > 2500`),
    5000,
  ],
  "a limit above a correlated subquery": [
    ...limited(
      "SELECT id FROM shop WHERE EXISTS (SELECT 1 FROM sale WHERE sale.shop = shop.id) ORDER BY id",
      2500,
    ),
    5002,
  ],
  "a limit above IN": [
    ...limited("SELECT id FROM shop WHERE id IN (SELECT shop FROM sale) ORDER BY id", 2500),
    5002,
  ],
  "a limit above a correlated join": [
    ...limited(
      `SELECT id FROM shop s WHERE EXISTS (SELECT 1 ${JOINED} WHERE sale.shop = s.id) ORDER BY id`,
      2500,
    ),
    5002,
  ],
  "a limit above a mean of each partition": [
    ...limited("SELECT id, AVG(town * 0.5) OVER (PARTITION BY town) FROM shop ORDER BY id", 3000),
    3001,
  ],
  "a limit above a running sum and mean of decimals": [
    ...limited(
      "SELECT id, SUM(town * 0.5) OVER w, AVG(town * 0.5) OVER w FROM shop WINDOW w AS (ORDER BY id) ORDER BY id",
      4000,
    ),
    4001,
  ],
  "a limit above a moving mean of floats and a first value": [
    ...limited(
      `SELECT id, AVG(CAST(town AS DOUBLE PRECISION)) OVER (ORDER BY id ROWS 2 PRECEDING),
        FIRST_VALUE(town) OVER (ORDER BY id) FROM shop ORDER BY id`,
      4000,
    ),
    4001,
  ],
  "a wide frame": [
    "SELECT SUM(town) OVER (ORDER BY id ROWS 4000 PRECEDING) FROM shop",
    "SELECT SUM(town) OVER (ORDER BY id ROWS 4001 PRECEDING) FROM shop",
    4002,
  ],
  "a count over a table that is joined to itself": [
    ...loosened(
      "SELECT a.town FROM shop a JOIN shop b ON a.town = b.town GROUP BY a.town HAVING COUNT(*) > 2500",
    ),
    50,
  ],
  "a capped count": ["SELECT LEAST(COUNT(*), 4000) FROM shop", "SELECT COUNT(*) FROM shop", 4001],
  "more rows than buckets": [
    "SELECT id, NTILE(2000) OVER (ORDER BY id) FROM shop",
    "SELECT id, ROW_NUMBER() OVER (ORDER BY id) FROM shop",
    2001,
  ],
};

describe("large thresholds", () => {
  for (const [name, [left, right, fewestRows]] of Object.entries(WRONG)) {
    it(`are reached for ${name}`, async () => {
      const outcome = await search(left, right);
      assert.equal(outcome.verdict, "refuted", outcome.reason);
      assert.equal(outcome.witness.rowCount, fewestRows);
    });
  }

  it("are reached for a limit on the groups that pass a count", async () => {
    const { verdict, witness } = await search(
      ...limited("SELECT town FROM shop GROUP BY town HAVING COUNT(*) >= 5 ORDER BY town", 1500),
    );
    assert.equal(verdict, "refuted");
    assert.deepEqual([witness.left.length, witness.right.length > 1500], [1500, true]);
  });

  for (const [join, threshold] of [
    ["", 10_000],
    ["AND a.id < b.id", 4950],
    ["AND a.units < b.units", 5000],
  ] as const) {
    it(`are met exactly by ${threshold} pairs of one table's rows`, async () => {
      const query = `SELECT a.shop FROM sale a JOIN sale b ON a.shop = b.shop ${join} GROUP BY a.shop HAVING COUNT(*) > ${threshold}`;
      for (const seed of [1, 2, 3])
        assert.equal(
          (await check(SCHEMA, ...loosened(query), { databases: undefined, seed })).verdict,
          "refuted",
        );
    });
  }

  it("are reached for a limit on groups of twenty rows", async () => {
    const { witness } = await check(
      SCHEMA,
      ...limited(`SELECT town ${JOINED} GROUP BY town HAVING COUNT(*) >= 20 ORDER BY town`, 1200),
      { databases: undefined, shrink: false },
    );
    assert.equal(witness?.left.length, 1200);
  });

  it("may be the fraction in a RANGE frame", async () => {
    const query = "SELECT SUM(d) OVER (ORDER BY d RANGE 2.5 PRECEDING) FROM t";
    const outcome = await check("CREATE TABLE t (d DECIMAL(6, 2))", query, query, { databases: 3000 });
    assert.equal(outcome.verdict, "passed", outcome.reason);
  });

  describe("on an engine", () => {
    /** SQLite, which runs `actual` when it is asked for `asked`. */
    async function onEngine(asked: string, actual: string) {
      const sqlite = await initSqlJs({ useOldExtensionFunctions: false });
      const { catalog, dialect, left } = await pairOf(SCHEMA, asked, asked);
      const engine = async (tables) => {
        const database = new sqlite.Database();
        database.exec(SCHEMA);
        for (const table of catalog.tables) {
          const rows = (tables.get(tableKey(table)) ?? []).map(({ values }) => `(${values.map(String)})`);
          if (rows.length > 0) database.exec(`INSERT INTO ${table.name} VALUES ${rows}`);
        }
        const answer = database.exec(actual)[0]?.values ?? [];
        database.close();
        return answer;
      };
      return checkEngine({ catalog, dialect, left }, engine, { seed: 1 });
    }
    const large = `SELECT town ${JOINED} GROUP BY town HAVING COUNT(*) > 5000`;
    const [page, all] = limited("SELECT id FROM shop ORDER BY id", 3000);

    it("show a limit that it ignores", async () => {
      assert.equal((await onEngine(page, all)).witness?.rowCount, 3001);
    });

    for (const limit of [30, 100, 600, 1000]) {
      it(`show that it ignores LIMIT ${limit} over a join`, async () => {
        const query = `SELECT town, SUM(units) ${JOINED} WHERE units > 5 GROUP BY town ORDER BY town NULLS LAST`;
        assert.equal((await onEngine(...limited(query, limit))).witness?.left.length, limit);
      });
    }

    it("show large groups that it loses", async () => {
      assert.equal((await onEngine(large, `${large} AND FALSE`)).witness?.rowCount, 5002);
    });

    it("pass it where it is right", async () => {
      for (const query of [page, large]) {
        const { verdict, reason, unexercised = [] } = await onEngine(query, query);
        assert.equal(verdict, "passed", reason);
        assert.doesNotMatch(unexercised.join(), /limit|5000/);
      }
    });
  });

  it("refute nothing that differs only once they are scaled down", async () => {
    const outcome = await search(
      "SELECT town FROM shop GROUP BY town HAVING 2 * COUNT(*) > 6000",
      "SELECT town FROM shop GROUP BY town HAVING COUNT(*) > 3000",
    );
    assert.equal(outcome.verdict, "passed", outcome.reason);
  });

  it("give a witness of counted rows, which replays and shows on the original SQL", async () => {
    const [left, right] = loosened(`SELECT shop.id ${JOINED} GROUP BY shop.id HAVING COUNT(units) > 3000`);
    const { witness } = await search(left, right);
    const sale = witness.tables.find(({ name }) => name === "sale");
    assert.deepEqual(sale.runs, [{ count: 3000, first: [0, 0, 0], last: [2999, 0, 0] }]);
    assert.equal(sale.rows.length, 3000);
    assert.equal((await replayPair(await pairOf(SCHEMA, left, right), witness)).verdict, "refuted");
    const database = new (await initSqlJs({ useOldExtensionFunctions: false })).Database();
    database.exec(`PRAGMA foreign_keys = ON; ${SCHEMA}; ${witness.inserts}`);
    assert.deepEqual([database.exec(left), database.exec(right)[0].values], [[], [[0]]]);
  });
});
