/** Wrong results of Pinot's, each with rows that show it. docs/findings/pinot.md describes them. */
import type { WitnessData } from "../../spec/model/verdict.js";

/** Declared out of Pinot's order, which is by name. */
export const SCHEMA = `
  CREATE TABLE t1 (id INT NOT NULL, a INT, b INT NOT NULL, flag BOOLEAN) DISTRIBUTED BY HASH(id) BUCKETS 4;
  CREATE TABLE t3 (id INT, a INT NOT NULL, b INT)`;

type Row = (number | boolean | null)[];

export interface Fault {
  readonly name: string;
  readonly sql: string;
  /** The step that `--adapter pinot` blames. Absent where the plan is right, and only its execution wrong. */
  readonly rule?: string;
  readonly t1: Row[];
  readonly t3: Row[];
}

/** All are in commit 210c2951e7. */
export const FAULTS: readonly Fault[] = [
  {
    name: "a FILTER over UNION ALL",
    sql: "SELECT SUM(id) FILTER (WHERE id <= 2) FROM (SELECT id FROM t3 UNION ALL SELECT id FROM t1) s",
    rule: "AggregateUnionTranspose",
    t1: [[3, null, 0, null]],
    t3: [],
  },
  {
    name: "SUM(DISTINCT)",
    sql: "SELECT SUM(DISTINCT id) FROM t1",
    rule: "PinotAggregateExchangeNodeInsertRule.WithoutSort",
    t1: [
      [1, null, 0, null],
      [1, null, 0, null],
    ],
    t3: [],
  },
  {
    name: "NULL NOT IN a subquery",
    sql: "SELECT id FROM t3 WHERE id NOT IN (SELECT id FROM t1)",
    rule: "(translation from SQL)",
    t1: [[0, null, 0, null]],
    t3: [[null, 0, null]],
  },
  {
    name: "a LATERAL aggregate",
    sql: "SELECT t3.a, s.x FROM t3 JOIN LATERAL (SELECT SUM(b) AS x FROM t1 WHERE t1.id = t3.a) AS s ON TRUE",
    rule: "RelDecorrelator",
    t1: [[1, null, 0, null]],
    t3: [[null, 0, null]],
  },
  {
    name: "a group key from a FULL JOIN",
    sql: "SET usePhysicalOptimizer=true; SELECT t1.a FROM t1 FULL JOIN t3 ON t3.a = t1.a GROUP BY t1.a",
    rule: "WorkerExchangeAssignmentRule",
    t1: [],
    t3: [
      [null, 0, null],
      [null, 1, null],
    ],
  },
  {
    name: "a NULL compared with FALSE",
    sql: "SELECT id FROM t1 WHERE flag = FALSE",
    t1: [[0, null, 0, null]],
    t3: [],
  },
];

/** Each once raised a false alarm or could not be read. */
export const SOUND: Readonly<Record<string, string>> = {
  "a star, in the order of the names": "SELECT * FROM t1 WHERE flag",
  "tables of two colocate groups":
    "SET usePhysicalOptimizer=true; SELECT t1.b, t4.b FROM t1 JOIN t4 ON t1.id = t4.id JOIN t5 ON t5.id = t1.id",
  "grouping sets": "SELECT a, b, COUNT(*), GROUPING(a, b) FROM t1 GROUP BY GROUPING SETS ((a, b), (b), (a))",
  "a constant sort key": "SELECT a FROM t1 WHERE b = 1 ORDER BY b",
  "an empty branch": "SELECT s.a, t3.a FROM (SELECT a, b FROM t1 WHERE 1 = 0) s FULL JOIN t3 ON s.b = t3.a",
};

/** Where t1 is empty, and t3 has a row whose `a` is 0. In each `inconclusive` one the engine takes a number for NULL. */
export const WITHOUT_NULL_HANDLING: readonly (readonly [sql: string, verdict: string])[] = [
  ["SELECT COUNT(b), MIN(b), SUM(b) FROM t3", "passed"],
  ["SELECT t3.id, t1.b FROM t3 LEFT JOIN t1 ON t1.id = t3.id", "passed"],
  ["SELECT MIN(b) FROM t1", "inconclusive"],
  ["SELECT NULLIF(a, 0) FROM t3", "inconclusive"],
  ["SELECT id FROM t3 WHERE NULLIF(a, 0) + 1 = 1", "inconclusive"],
  ["SELECT COUNT(NULLIF(a, 0) + 1) FROM t3", "inconclusive"],
  ["SELECT id FROM t3 WHERE EXISTS (SELECT b FROM t1)", "refuted"],
];

export const SOUND_SCHEMA = `${SCHEMA};
  CREATE TABLE t4 (id INT NOT NULL, b INT) DISTRIBUTED BY HASH(id) BUCKETS 4 PROPERTIES("colocate_with"="g");
  CREATE TABLE t5 (id INT NOT NULL, b INT) DISTRIBUTED BY HASH(id) BUCKETS 4 PROPERTIES("colocate_with"="h")`;

export function witnessOf({ t1, t3 }: Fault): WitnessData {
  const tables = [
    { name: "t1", columns: ["id", "a", "b", "flag"], rows: t1, relevant: [0] },
    { name: "t3", columns: ["id", "a", "b"], rows: t3, relevant: [0] },
  ];
  return { tables, trial: { seed: 1, workers: 1 } };
}
