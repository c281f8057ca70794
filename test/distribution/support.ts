import { readFileSync } from "node:fs";
import { planQuery } from "../../reference-impl/planner/index.js";
import { DIALECTS, type DialectName } from "../../spec/model/dialect.js";
import { parseCatalog, parseStatement } from "../../spec/readers/sql/index.js";

export const SCHEMA = readFileSync(new URL("../../spec/fixtures/physical.sql", import.meta.url), "utf8");

export function planPhysical(sql: string, dialectName: DialectName = "doris", ddl = SCHEMA) {
  const dialect = DIALECTS[dialectName];
  const catalog = parseCatalog(ddl, dialect);
  const left = parseStatement(`SET usePhysicalOptimizer=true; ${sql}`, catalog, dialect);
  const planned = planQuery(left, catalog, dialect, { trace: true });
  return { ...planned, pair: { catalog, dialect, left, right: planned.query } };
}

export const BOTH_BY_ID =
  "SELECT SUM(val) AS sum_val, id FROM t2 GROUP BY id UNION ALL SELECT SUM(val) AS sum_val, id FROM t3 GROUP BY id";
export const ONE_BY_VAL =
  "SELECT SUM(val) AS sum_val, id FROM t2 GROUP BY id UNION ALL SELECT MAX(id) AS sum_val, val AS id FROM t3 GROUP BY val";
export const sumOver = (union: string) =>
  `SELECT SUM(sum_val) AS sum_val, id FROM (${union}) AS l GROUP BY id`;
