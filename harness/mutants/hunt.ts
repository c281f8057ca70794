/** Looks, among some queries, for one that a mutant plans wrongly and the reference planner does not. */
import { planQuery, type AnyRule } from "../../reference-impl/planner/index.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import { InvalidPlanError, LocatedError } from "../../spec/model/errors.js";
import { parseStatement } from "../../spec/readers/sql/index.js";
import { referenceOptimizer } from "../optimizers/reference.js";
import type { FixtureCase } from "../cases/case.js";
import { catalogOf } from "../cases/catalogs.js";
import type { CheckOptions } from "../verifier/index.js";
import { checkOptimized, type OptimizedCheck } from "../optimizers/index.js";
import type { Mutant } from "./mutant.js";

export interface Catch {
  readonly query: FixtureCase;
  readonly check: OptimizedCheck;
}

export interface Hunt {
  readonly caught?: Catch;
  /** The queries that were planned, and those of them whose plan the mutant changed. */
  readonly tried: number;
  readonly changed: number;
  readonly databases: number;
}

/** Planning is far cheaper than checking, and most queries never meet the broken rule. */
function changesPlan(rule: AnyRule, query: FixtureCase): boolean {
  const dialect = DIALECTS[query.dialect ?? "pinot"];
  try {
    const catalog = catalogOf(query.schema, dialect);
    const statement = parseStatement(query.sql, catalog, dialect);
    const mutated = planQuery(statement, catalog, dialect, { overrides: [rule] });
    return (
      mutated.rulesFired.includes(rule.name) && mutated.text !== planQuery(statement, catalog, dialect).text
    );
  } catch (error) {
    // A query that cannot be read shows nothing, and neither does a mutant that loops.
    return error instanceof InvalidPlanError || !(error instanceof LocatedError);
  }
}

/** Stops at the first catch. Golden text plays no part. The SQL parser must be loaded. */
export async function hunt(
  mutant: Mutant,
  queries: Iterable<FixtureCase>,
  options: CheckOptions,
): Promise<Hunt> {
  const [broken, reference] = [referenceOptimizer([mutant.rule]), referenceOptimizer()];
  const tally = { tried: 0, changed: 0, databases: 0 };
  for (const query of queries) {
    tally.tried++;
    if (!changesPlan(mutant.rule, query)) continue;
    tally.changed++;
    const dialect = DIALECTS[query.dialect ?? "pinot"];
    const input = {
      schema: query.schema.text,
      catalog: catalogOf(query.schema, dialect),
      dialect,
      sql: query.sql,
    };
    const check = await checkOptimized(broken, input, { ...options, blame: false });
    tally.databases += check.databases;
    if (check.verdict !== "refuted" && check.verdict !== "invalid") continue;
    const control = await checkOptimized(reference, input, {
      ...options,
      blame: false,
      replay: check.witness,
    });
    if (control.verdict === "passed") return { ...tally, caught: { query, check } };
  }
  return tally;
}
