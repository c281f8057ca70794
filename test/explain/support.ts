import { parsePlan, printPlan, type PlanStyle } from "../../spec/readers/explain/index.js";
import type { Catalog } from "../../spec/model/catalog.js";
import { DIALECTS, type DialectName } from "../../spec/model/dialect.js";
import { LocatedError } from "../../spec/model/errors.js";
import { loadSqlParser, parseCatalog } from "../../spec/readers/sql/index.js";

export const SCHEMA = `
  CREATE TABLE emp (id INT NOT NULL PRIMARY KEY, name VARCHAR(10) NOT NULL, dept INT, pay DECIMAL(7, 2), hired DATE);
  CREATE TABLE dept (id INT NOT NULL PRIMARY KEY, name VARCHAR(10));
  CREATE TABLE log (at TIMESTAMP NOT NULL, ok BOOLEAN NOT NULL, size BIGINT NOT NULL, ratio DOUBLE PRECISION NOT NULL);`;

export let catalog: Catalog;
before(async () => {
  await loadSqlParser();
  catalog = parseCatalog(SCHEMA, DIALECTS.calcite);
});

export const EMP = "LogicalTableScan(table=[[emp]])";
export const DEPT = "LogicalTableScan(table=[[dept]])";
export const LOG = "LogicalTableScan(table=[[log]])";
export const EMPTY = "LogicalValues(tuples=[[]])";

/** An operator above its inputs. Subqueries' lines are indented too, which a reader must accept. */
export function over(operator: string, ...inputs: string[]): string {
  return [operator, ...inputs.map((input) => input.replace(/^/gm, "  "))].join("\n");
}

export const read = (text: string, dialect: DialectName = "calcite") =>
  parsePlan(text, catalog, DIALECTS[dialect]);

export function reprinted(text: string, style: PlanStyle = "calcite"): string {
  return printPlan(read(text, style === "calcite" ? "calcite" : "pinot").plan, style).trimEnd();
}

/** The error's class, place and message. */
export function failure(text: string, dialect: DialectName = "calcite"): string {
  try {
    read(text, dialect);
  } catch (error) {
    if (error instanceof LocatedError) return `${error.name} ${error.describe()}`;
    throw error;
  }
  return "no failure";
}
