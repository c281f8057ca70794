import assert from "node:assert/strict";
import { checkRewrite, type Options } from "../../harness/index.js";

const SCHEMA = `
CREATE TABLE t (a INT, b INT, s VARCHAR(10), f DOUBLE PRECISION);
CREATE TABLE d (id INT PRIMARY KEY, n INT NOT NULL CHECK (n > 0));
CREATE TABLE e (id INT PRIMARY KEY, d INT NOT NULL REFERENCES d (id));`;

const check = (left: string, right: string, options: Options = {}) =>
  checkRewrite({ schema: SCHEMA, left, right }, { prove: true, databases: 40, jobs: 1, ...options });

type Pairs = Record<string, readonly [string, string]>;

const FOR_EVERY_DATABASE: Pairs = {
  "a filter through a join": [
    "SELECT t.a FROM t JOIN d ON t.a = d.id WHERE t.a > 1",
    "SELECT d.id FROM (SELECT * FROM d WHERE id >= 2) d JOIN t ON t.a = d.id",
  ],
  "an outer join under a filter that rejects NULL": [
    "SELECT a, n FROM t LEFT JOIN d ON a = id WHERE n > 0",
    "SELECT a, n FROM t JOIN d ON a = id",
  ],
  "a filter on a key through an aggregate": [
    "SELECT a, SUM(b), MIN(b) FROM t GROUP BY a HAVING a > 0",
    "SELECT a, SUM(b), MIN(b) FROM t WHERE a > 0 GROUP BY a",
  ],
  "a join along a foreign key": ["SELECT e.id FROM e JOIN d ON e.d = d.id", "SELECT id FROM e"],
  "a change below a shared limit": [
    "SELECT COUNT(a) FROM (SELECT a FROM t WHERE NOT b <= 0 ORDER BY a LIMIT 2) x",
    "SELECT COUNT(a) FROM (SELECT a FROM t WHERE b > 0 ORDER BY a LIMIT 2) x",
  ],
  "a filter on an unknown function through a join": [
    "SELECT a FROM t JOIN d ON a = id WHERE mystery(a) > 1",
    "SELECT a FROM t JOIN (SELECT id FROM d WHERE mystery(id) > 1) d ON a = id",
  ],
  "two sides that can return nothing": [
    "SELECT a FROM t WHERE a + b < b + a",
    "SELECT b FROM t WHERE a + 1 = a",
  ],
};

const UP_TO_A_BOUND: Pairs = {
  "a sum through UNION ALL": [
    "SELECT SUM(a) FROM (SELECT a FROM t UNION ALL SELECT n FROM d) x",
    "SELECT SUM(a) FROM (SELECT SUM(a) AS a FROM t UNION ALL SELECT SUM(n) FROM d) x",
  ],
  "a rank as a count": [
    "SELECT id, RANK() OVER (ORDER BY n) FROM d",
    "SELECT id, 1 + (SELECT COUNT(*) FROM d x WHERE x.n < d.n) FROM d",
  ],
};

/** Each differs only on more rows than any bound. */
const WRONG_ON_MANY_ROWS: Pairs = {
  "a dropped limit": ["SELECT a FROM t ORDER BY a LIMIT 10000", "SELECT a FROM t ORDER BY a"],
  "a large group": ["SELECT a FROM t GROUP BY a HAVING COUNT(*) < 5000", "SELECT DISTINCT a FROM t"],
  "a large count": [
    "SELECT CASE WHEN COUNT(*) > 5000 THEN 0 ELSE COUNT(*) END FROM t",
    "SELECT COUNT(*) FROM t",
  ],
  "a filter below a large limit": [
    "SELECT a FROM (SELECT a, b FROM t ORDER BY a LIMIT 9000) x WHERE b > 0",
    "SELECT a FROM (SELECT a, b FROM t WHERE b > 0 ORDER BY a LIMIT 9000) x",
  ],
};

const NEVER_PROVED: Pairs = {
  "doubles as reals": ["SELECT (f + 1e0) - 1e0 FROM t", "SELECT f FROM t"],
  "a product with zero, which NaN and infinity survive": [
    "SELECT f * 0 FROM t WHERE f IS NOT NULL",
    "SELECT 0e0 FROM t WHERE f IS NOT NULL",
  ],
  "an unknown function as an integer": [
    "SELECT a FROM t WHERE mystery(a) > 1",
    "SELECT a FROM t WHERE mystery(a) >= 2",
  ],
  "two unknown functions as one": ["SELECT mystery(a) FROM t", "SELECT enigma(a) FROM t"],
  "a function's own properties": ["SELECT UPPER(UPPER(s)) FROM t", "SELECT UPPER(s) FROM t"],
};

const REFUTED: Pairs = {
  "simultaneous equations": [
    "SELECT a FROM t, d WHERE a + b + n = 1000 AND a - b = 77 AND 3 * n + b = 1234",
    "SELECT a FROM t WHERE FALSE",
  ],
  "a text between two others": [
    "SELECT s FROM t WHERE s > 'kx' AND s < 'ky' AND a - b = 9173",
    "SELECT s FROM t WHERE FALSE",
  ],
  "an order that ties leave open": ["SELECT a, b FROM t ORDER BY a, b", "SELECT a, b FROM t ORDER BY a"],
  "a lost guard whose value nothing needs": [
    "SELECT a FROM t WHERE CASE WHEN a - b <> 7919 THEN 1 / (a - b - 7919) > 0 END",
    "SELECT a FROM t WHERE 1 / (a - b - 7919) > 0 AND a - b <> 7919",
  ],
};

function each(pairs: Pairs, title: string, test: (left: string, right: string) => Promise<void>): void {
  for (const [name, [left, right]] of Object.entries(pairs))
    it(title.replace("%", name), () => test(left, right));
}

describe("proofs", () => {
  each(FOR_EVERY_DATABASE, "proves % for every database", async (left, right) => {
    const { verdict, proof } = await check(left, right);
    assert.deepEqual([verdict, proof?.rows], ["passed", "any"]);
  });

  each(UP_TO_A_BOUND, "proves % up to a bound", async (left, right) => {
    const { verdict, proof } = await check(left, right);
    assert.deepEqual([verdict, proof?.rows], ["passed", 3]);
  });

  each(WRONG_ON_MANY_ROWS, "claims no more than a bound for %", async (left, right) => {
    assert.equal((await check(left, right, { databases: 10 })).proof?.rows, 3);
  });

  each(NEVER_PROVED, "does not prove %", async (left, right) => {
    const { verdict, proof, unproved } = await check(left, right);
    assert.equal(proof, undefined);
    if (verdict === "passed") assert.match(unproved ?? "", /leaves open/);
  });

  each(REFUTED, "refutes %", async (left, right) => {
    const { verdict, witness, proof } = await check(left, right, { databases: 1 });
    assert.deepEqual([verdict, witness?.confirmedBy, proof], ["refuted", "sqlite", undefined]);
    assert.ok(witness && witness.rowCount <= 2);
  });

  describe("of plans that differ only in their tests", () => {
    /** Nothing else proves anything about these quotients of decimals. */
    const shares =
      "(SELECT a, s, AVG(b) AS m, SUM(b) AS n, RANK() OVER (ORDER BY a) AS r FROM t GROUP BY a, s) x";
    const having = (test: string): string =>
      `SELECT a, n / m FROM ${shares} WHERE ${test} ORDER BY r LIMIT 5`;
    const joined = (test: string): string => `SELECT id, n / m FROM ${shares} LEFT JOIN e ON ${test}`;
    const guarded = (guard: string): string => `CASE WHEN ${guard} THEN n / m END > 2`;
    const least = (test: string): string => `(SELECT MIN(id) FROM e WHERE ${test})`;
    const reach = async (left: string, right: string, options: Options = {}) =>
      (await check(left, right, { databases: 1, ...options })).proof?.rows;

    const agreeing: Pairs = {
      "a guard that an earlier conjunct repeats": [
        having(`m > 0 AND ${guarded("m > 0")}`),
        having(`m > 0 AND ${guarded("m >= 0")}`),
      ],
      "a bound on a rank": [having("r <= 5000"), having("NOT r > 5000")],
      "a join's condition": [joined("id = a AND e.d > 1"), joined("e.d >= 2 AND a = id")],
      "a test within a subquery": [having(`a > ${least("d > r")}`), having(`${least("r < d")} < a`)],
      "a test beside an unknown one": [having("mystery(a) AND r > 1"), having("r >= 2 AND mystery(a)")],
    };
    each(agreeing, "proves % for every database", async (left, right) => {
      assert.equal(await reach(left, right), "any");
      assert.equal(await reach(left, right, { strict: true }), undefined);
    });

    const inOrder = (call: string, direction: string): string =>
      `SELECT ${call} FROM (SELECT id FROM e ORDER BY id ${direction}) z`;
    const risky = "(SELECT s, a, 1 / (length(s) - 3) AS q FROM t) z";
    const differing: Pairs = {
      "another bound": [having("r <= 5000"), having("r < 5000")],
      "another column": [having("r > 5000"), having("a > 5000")],
      "NULL taken for FALSE": [having("r > 5000 AND NOT a > 1"), having("r > 5000 AND (a > 1) IS NOT TRUE")],
      "a lost guard": [
        having(`r > 5000 AND ${guarded("m > 0")}`),
        having(`r > 5000 AND ${guarded("m >= 0")} AND m > 0`),
      ],
      "equal decimals in a text": [
        having("m = r / 1.0 AND r > 5000 AND CAST(m AS TEXT) = s"),
        having("m = r / 1.0 AND r > 5000 AND CAST(r / 1.0 AS TEXT) = s"),
      ],
      "another test within a subquery": [
        having(`a > ${least("d > r + 5000")}`),
        having(`a > ${least("d >= r + 5000")}`),
      ],
      "two subqueries that change places": [
        having(`r > 5000 AND ${least("d > 1")} < ${least("d > 2")}`),
        having(`r > 5000 AND ${least("d > 2")} < ${least("d > 1")}`),
      ],
      "another limit": [having("r > 5000"), having("r > 5000").replace("LIMIT 5", "LIMIT 4")],
      "another order": [having("r > 5000"), having("r > 5000").replace("BY r", "BY r DESC")],
      "another order below an aggregate": [inOrder("array_agg(id)", "ASC"), inOrder("array_agg(id)", "DESC")],
      "another order below an unknown aggregate": [
        inOrder("json_agg(id)", "ASC"),
        inOrder("json_agg(id)", "DESC"),
      ],
      "an error in a column that only the right side reads": [
        `SELECT md5(s) FROM ${risky} WHERE a > 0`,
        `SELECT md5(s) FROM ${risky} WHERE a > 0 AND (q IS NULL OR q IS NOT NULL)`,
      ],
      "a volatile test": [having("random() < 2 AND r > 5000"), having("random() < 2 AND r >= 5001")],
    };
    each(differing, "does not prove %", async (left, right) =>
      assert.equal(await reach(left, right), undefined),
    );
  });

  it("lists an overflow as assumed, and finds it when strict", async () => {
    const sides = ["SELECT a FROM t WHERE a > b", "SELECT a FROM t WHERE a - b > 0"] as const;
    assert.deepEqual((await check(...sides)).proof, {
      rows: "any",
      assumptions: ["no value overflows its type"],
    });
    assert.equal((await check(...sides, { strict: true, databases: 1 })).verdict, "refuted");
  });

  it("says what has no encoding", async () => {
    const sides = [
      "SELECT CAST(f AS TEXT) FROM (SELECT -f AS f FROM t) x",
      "SELECT CAST(-f AS TEXT) FROM t",
    ] as const;
    assert.match((await check(...sides)).unproved ?? "", /sign of a zero/);
  });

  it("does not take equal decimals for the same text", async () => {
    const [left, right] = ["x, CAST(x AS TEXT)", "x"].map(
      (keys) => `SELECT COUNT(*) FROM m GROUP BY ${keys}`,
    );
    const rewrite = { schema: "CREATE TABLE m (x NUMERIC)", left, right };
    assert.equal((await checkRewrite(rewrite, { prove: true, databases: 1 })).proof, undefined);
  });

  it("does not take equal decimals for the same argument of an unknown function", async () => {
    const [left, right] = ["x", "y"].map((column) => `SELECT mystery(${column}) FROM m WHERE x = y`);
    const rewrite = { schema: "CREATE TABLE m (x NUMERIC, y NUMERIC)", left, right };
    assert.equal((await checkRewrite(rewrite, { prove: true, databases: 1 })).proof, undefined);
  });

  it("tries nothing unless it is asked", async () => {
    const { proof, unproved } = await check("SELECT a FROM t", "SELECT a FROM t", { prove: false });
    assert.deepEqual([proof, unproved], [undefined, undefined]);
  });
});
