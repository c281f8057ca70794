/** An optimizer whose rules edit the query's text, so that a test decides what each gets wrong. */
import { OptimizerError, type Optimizer, type Step } from "../../harness/optimizers/index.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import { parseStatement } from "../../spec/readers/sql/index.js";

/** Gives undefined where it does not fire. */
export type TextRule = (sql: string) => string | undefined;

export const replacing =
  (from: string, to: string): TextRule =>
  (sql) =>
    sql.includes(from) ? sql.replace(from, to) : undefined;

export function textOptimizer(rules: Record<string, TextRule>, screen?: (sql: string) => void): Optimizer {
  return {
    name: "text optimizer",
    dialect: DIALECTS.standard,
    fixedDialect: true,
    rules: Object.keys(rules),
    close: async () => {},
    optimize: async (request) => {
      screen?.(request.sql);
      const stage = (sql: string) => ({
        text: () => sql,
        query: () => parseStatement(sql, request.catalog, request.dialect),
      });
      const steps: Step[] = [];
      let sql = request.sql;
      for (const rule of request.rules ?? []) {
        try {
          const rewritten = rules[rule](sql);
          if (rewritten !== undefined) steps.push({ rule, ...stage((sql = rewritten)) });
        } catch (error) {
          throw new OptimizerError(`rule ${rule} failed: ${String(error)}`, rule);
        }
      }
      const rulesFired = steps.map((step) => step.rule);
      return { kind: "rewrite", ...stage(sql), initial: stage(request.sql), steps, rulesFired };
    },
  };
}
