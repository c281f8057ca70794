import { readFileSync } from "node:fs";
import { catalogOf } from "../../harness/cases/catalogs.js";
import { planQuery, type PlanOptions } from "../../reference-impl/planner/index.js";
import { DIALECTS, type DialectName } from "../../spec/model/dialect.js";
import { parseStatement } from "../../spec/readers/sql/index.js";

export const fixtureText = (name: string) =>
  readFileSync(new URL(`../../spec/fixtures/${name}`, import.meta.url), "utf8");

/** The query and its reference plan, as a pair to check. The SQL parser must be loaded. */
export function planned(
  schema: string,
  sql: string,
  options: PlanOptions = {},
  dialectName: DialectName = "pinot",
) {
  const dialect = DIALECTS[dialectName];
  const catalog = catalogOf({ text: schema }, dialect);
  const left = parseStatement(sql, catalog, dialect);
  const plan = planQuery(left, catalog, dialect, options);
  return { ...plan, pair: { catalog, dialect, left, right: plan.query } };
}
