import assert from "node:assert/strict";
import { runOnExecutor, runOnOracle } from "../../harness/backends/run-once.js";
import { RunAborted } from "../../spec/program/aborts.js";
import { outputOf } from "../../spec/model/plan.js";
import { toJson } from "../../spec/model/values.js";
import { pairOf } from "../verifier/pairs.js";

const ROWS = [
  [1, 1, 10],
  [2, 1, null],
  [3, 1, 30],
  [4, 2, 30],
  [5, null, 5],
];

async function prepared(sql, dialectName, rows = ROWS) {
  const { catalog, dialect, left } = await pairOf(
    "CREATE TABLE t (id INT, g INT, x INT)",
    sql,
    sql,
    dialectName,
  );
  return [left, catalog, dialect, new Map([["t", rows.map((values) => ({ values, worker: 0 }))]])];
}

/** Both the executor and the oracle must give these rows. */
async function expectRows(sql, expected, dialect, rows) {
  const args = await prepared(sql, dialect, rows);
  const types = outputOf(args[0].plan).map(({ type }) => type);
  for (const answer of [runOnExecutor(...args).rows, await runOnOracle(...args)]) {
    assert.deepEqual(
      answer.map((row) => row.map((value, i) => toJson(value, types[i]))),
      expected,
      sql,
    );
  }
}

const SCALARS = {
  standard: [
    ["-7 / 2, -7 % 2, 0 * -1, ABS(-3), SIGN(-2.5)", [-3, -1, 0, 3, -1]],
    [
      "9007199254740992 + 1, 9007199254740993 - 2, 9007199254740993 % 10, 9007199254740993 / 3",
      ["9007199254740993", 9007199254740991, 3, 3002399751580331],
    ],
    ["0.1 + 0.2, 1.1 * 1.1, 5.5 % 2, 1000000.1 - 1000000", [0.3, 1.21, 1.5, 0.1]],
    [
      "ROUND(2.345, 2), FLOOR(-1.5), CEIL(1.2), CAST(2.5 AS INT), CAST(CAST(2.5 AS FLOAT8) AS INT), CAST(1.005 AS DECIMAL(5,2))",
      [2.35, -2, 2, 3, 2, 1.01],
    ],
    ["POWER(2, 10), SQRT(16), LN(1), EXP(0)", [1024, 4, 0, 1]],
    [
      "NULL AND FALSE, NULL OR FALSE, NULLIF(1, 1), GREATEST(1, NULL, 3), LEAST('b', 'a')",
      [false, null, null, 3, "a"],
    ],
    [
      "SUBSTRING('héllo😀', 0, 3), LENGTH('a😀'), REVERSE('a😀'), POSITION('l' IN '😀el'), UPPER('é')",
      ["hé", 2, "😀a", 3, "É"],
    ],
    [
      "LPAD('ab', 5, 'xy'), RPAD('abc', 2), TRIM('  a '), REPLACE('aXa', 'a', '$&'), REPEAT('ab', 2), CONCAT('a', NULL, 1)",
      ["xyxab", "ab", "a", "$&X$&", "abab", "a1"],
    ],
    [
      "'abc' LIKE 'a%c', 'Abc' LIKE 'a%', 'a_c' LIKE 'a\\_c', 'abc' LIKE 'a\\_c', 'aab' LIKE '%a_'",
      [true, false, true, false, true],
    ],
    [
      "DATE '2020-01-31' + INTERVAL '1' MONTH, DATE '2020-03-01' - DATE '2020-02-01', DATE_TRUNC('week', TIMESTAMP '2021-01-03 10:00:00')",
      ["2020-02-29 00:00:00", 29, "2020-12-28 00:00:00"],
    ],
    [
      "EXTRACT(WEEK FROM DATE '2021-01-03'), EXTRACT(DOW FROM DATE '2021-01-03'), EXTRACT(DOY FROM DATE '2020-12-31'), EXTRACT(QUARTER FROM DATE '2020-04-01')",
      [53, 0, 366, 2],
    ],
    [
      "CAST(CAST(1.5 AS DECIMAL(4,2)) AS TEXT), CAST(TRUE AS TEXT), CAST('abcd' AS VARCHAR(2)), CAST(TIMESTAMP '1969-12-31 23:00:00' AS DATE)",
      ["1.50", "true", "ab", "1969-12-31"],
    ],
  ],
  calcite: [
    [
      "CAST(2.9 AS INT), CAST('a' AS CHAR(3)), CAST(TRUE AS VARCHAR), GREATEST(1, NULL)",
      [2, "a  ", "TRUE", null],
    ],
  ],
  doris: [["7 / 2, 1 / 0", [3.5, null]]],
  pinot: [["SUBSTR('month', 2), CAST('10.5' AS INT)", ["nth", 10]]],
};

const over = (call) => `SELECT ${call} FROM t ORDER BY id`;
const column = (...values) => values.map((value) => [value]);

describe("the executor and the oracle", () => {
  it("compute scalar functions", async () => {
    for (const [dialect, cases] of Object.entries(SCALARS)) {
      for (const [list, row] of cases) await expectRows(`SELECT ${list}`, [row], dialect);
    }
  });

  it("aggregate", async () => {
    await expectRows(
      "SELECT COUNT(*), COUNT(x), COUNT(DISTINCT x), SUM(x), AVG(x), MIN(x), MAX(x), BIT_XOR(id), BOOL_OR(x > 20) FROM t",
      [[5, 4, 3, 75, 18.75, 5, 30, 1, true]],
    );
    await expectRows("SELECT COUNT(*), SUM(x), VAR_SAMP(x) FROM t WHERE id > 9", [[0, null, null]]);
    await expectRows("SELECT VAR_POP(x), STDDEV_POP(x), VAR_SAMP(x) FROM t WHERE g = 1", [[100, 10, 200]]);
    await expectRows(
      "SELECT AVG(x), COUNT(DISTINCT g, x), SUM(x) WITHIN DISTINCT (x) FROM t",
      [[18, 3, 45]],
      "calcite",
    );
    await expectRows("SELECT DISTINCTCOUNT(x), PERCENTILE(x, 50) FROM t", [[3, 30]], "pinot");
    await expectRows(
      "SELECT g, GROUPING(g), COUNT(*) FILTER (WHERE x > 5) FROM t GROUP BY ROLLUP (g) ORDER BY 2, 1",
      [
        [1, 0, 2],
        [2, 0, 1],
        [null, 0, 0],
        [null, 1, 3],
      ],
    );
  });

  it("compute windows", async () => {
    await expectRows(over("RANK() OVER (ORDER BY x)"), column(2, 5, 3, 3, 1));
    await expectRows(over("CUME_DIST() OVER (ORDER BY x)"), column(0.4, 1, 0.8, 0.8, 0.2));
    await expectRows(over("PERCENT_RANK() OVER (ORDER BY x)"), column(0.25, 1, 0.5, 0.5, 0));
    await expectRows(over("NTILE(3) OVER (ORDER BY id)"), column(1, 1, 2, 2, 3));
    await expectRows(over("LAG(x, 1, -1) OVER (PARTITION BY g ORDER BY id)"), column(-1, 10, null, -1, -1));
    await expectRows(over("LAST_VALUE(x) IGNORE NULLS OVER (ORDER BY id)"), column(10, 10, 30, 30, 5));
    await expectRows(
      over("SUM(id) OVER (ORDER BY x DESC RANGE BETWEEN 20 PRECEDING AND 1 PRECEDING)"),
      column(7, 2, null, null, 1),
    );
    await expectRows(
      over("SUM(id) OVER (ORDER BY x GROUPS 1 PRECEDING EXCLUDE TIES)"),
      column(6, 9, 4, 5, 5),
    );
  });

  it("count duplicates in set operations", async () => {
    await expectRows("SELECT g FROM t EXCEPT ALL SELECT id FROM t ORDER BY 1", column(1, 1, null));
    await expectRows(
      "SELECT g FROM t INTERSECT ALL SELECT g FROM t WHERE id > 1 ORDER BY 1",
      column(1, 1, 2, null),
    );
  });

  it("treat NULL in subqueries as unknown", async () => {
    await expectRows(over("id IN (SELECT g FROM t)"), column(true, true, null, null, null));
    await expectRows(
      over("(id, x) IN (SELECT g, x FROM t WHERE g > 0)"),
      column(true, null, false, false, false),
    );
  });

  it("join and group inputs that are large enough to be hashed", async () => {
    const rows = Array.from({ length: 200 }, (_, id) => [id, id % 50 === 0 ? null : id % 50, id % 7]);
    await expectRows(
      "SELECT COUNT(*), COUNT(a.id), COUNT(b.id) FROM t a FULL JOIN t b ON a.g = b.g",
      [[792, 788, 788]],
      "standard",
      rows,
    );
    await expectRows(
      "SELECT COUNT(*), MAX(n) FROM (SELECT COUNT(*) AS n FROM t GROUP BY g, id / 100) s",
      [[100, 2]],
      "standard",
      rows,
    );
  });
});

describe("the executor", () => {
  it("aborts a run rather than give a doubtful answer", async () => {
    const causes = {
      "id / (id - 1)": /division by zero/,
      "id + 2147483647": /overflow/,
      "CAST(x AS DECIMAL(2,1))": /overflow/,
      "CAST('x' || id AS INT)": /cannot be cast/,
      "LN(id - 1)": /domain/,
      "(SELECT x FROM t)": /several values/,
      "id * 1e-600 * 1e-600": /beyond the exact range/,
      "CAST(id AS FLOAT8) / 10 + 0.2 = 0.3": /too close/,
    };
    for (const [expr, cause] of Object.entries(causes)) {
      const args = await prepared(`SELECT ${expr} FROM t`);
      assert.throws(
        () => runOnExecutor(...args),
        (error) => error instanceof RunAborted && cause.test(error.message),
        expr,
      );
    }
  });

  it("keeps literals out of the code that it generates", async () => {
    const hostile = '`); throw 1; // \\ ${x} " */';
    await expectRows(`SELECT '${hostile}' AS "${hostile.replaceAll('"', '""')}" FROM t WHERE id = 1`, [
      [hostile],
    ]);
  });
});
