/** Queries over multi-value columns, with the rows that Pinot at commit 210c2951e7 gives for them. */
export const COLUMNS = [
  { name: "id", type: "INTEGER", nullable: false },
  { name: "xs", type: "INTEGER ARRAY", nullable: true },
  { name: "tags", type: "VARCHAR ARRAY", nullable: false },
];

export const SCHEMA = "CREATE TABLE t (id INTEGER NOT NULL, xs INTEGER ARRAY, tags VARCHAR ARRAY NOT NULL)";

export const DATA = [
  [0, "{1,5}", "{a,b}"],
  [1, "{3}", "{a}"],
  [2, null, "{c}"],
  [3, "{3,3}", "{b,b}"],
];

const kept = (test: string, ...ids: number[]) =>
  [`SELECT id FROM t WHERE ${test}`, ids.map((id) => [id])] as const;

export const ANSWERS: readonly (readonly [string, readonly (readonly unknown[])[]])[] = [
  kept("ARRAY_TO_MV(xs) = 5", 0),
  kept("ARRAY_TO_MV(xs) <> 5", 1, 3),
  kept("NOT (ARRAY_TO_MV(xs) = 5)", 1, 3),
  kept("ARRAY_TO_MV(xs) < 2", 0),
  kept("ARRAY_TO_MV(xs) <= 3", 0, 1, 3),
  kept("4 < ARRAY_TO_MV(xs)", 0),
  kept("ARRAY_TO_MV(xs) IN (5, 7)", 0),
  kept("ARRAY_TO_MV(xs) NOT IN (5, 7)", 1, 3),
  kept("ARRAY_TO_MV(xs) > 2 AND ARRAY_TO_MV(xs) < 4", 0, 1, 3),
  kept("ARRAY_TO_MV(xs) = 1 AND ARRAY_TO_MV(xs) = 5", 0),
  kept("arrayToMv(tags) = 'b' OR id = 2", 0, 2, 3),
  kept("ARRAY_TO_MV(tags) >= 'b'", 0, 2, 3),
  kept("ARRAYLENGTH(xs) = 2 AND CARDINALITY(tags) = 2", 0, 3),
  [
    "SELECT ARRAY_TO_MV(tags), COUNT(*), SUM(id) FROM t GROUP BY ARRAY_TO_MV(tags)",
    [
      ["a", 2, 1],
      ["b", 3, 6],
      ["c", 1, 2],
    ],
  ],
  [
    "SELECT ARRAY_TO_MV(tags), COUNT(*) FROM t WHERE ARRAY_TO_MV(tags) = 'a' GROUP BY ARRAY_TO_MV(tags)",
    [
      ["a", 2],
      ["b", 1],
    ],
  ],
  ["SELECT SUM(xs), MIN(xs), MAX(xs), COUNT(xs) FROM t", [[15, 1, 5, 3]]],
  [
    "SELECT id, SUM(xs), MAX(xs) FROM t WHERE id < 3 GROUP BY id",
    [
      [0, 6, 5],
      [1, 3, 3],
      [2, null, null],
    ],
  ],
  ["SELECT SUM(xs), MIN(xs) FROM t WHERE id > 7", [[null, null]]],
];

export const inOrder = (rows: readonly unknown[]): string[] => rows.map((row) => JSON.stringify(row)).sort();
