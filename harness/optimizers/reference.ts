/** The reference planner behind the `Optimizer` interface. */
import { planQuery, RULE_NAMES, type AnyRule } from "../../reference-impl/planner/index.js";
import { parsePlan, printPlan } from "../../spec/readers/explain/index.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import type { Statement } from "../../spec/model/query.js";
import { readingDeadline } from "../verifier/deadline.js";
import type { OptimizeRequest, Optimizer, Rewrite } from "./types.js";

/** Not recursion: it reaches the planner as a long chain of unions, which costs as much as twenty other queries. */
const FEATURES = `views bracketedTable groupByAll starExcept aliasInOrder pivot unknownFunctions parameters
  volatile sequences`.split(/\s+/);

/** The statement, with the request's choice of rules added to its own `SET` options. */
function withRuleChoice({ statement, rules = [], skipRules = [] }: OptimizeRequest): Statement {
  const options = { ...statement.options };
  const extend = (option: string, names: readonly string[]): void => {
    if (names.length > 0) options[option] = [options[option], ...names].filter(Boolean).join(",");
  };
  extend("useplannerrules", rules);
  extend("skipplannerrules", skipRules);
  return { ...statement, options };
}

function rewrite(request: OptimizeRequest, overrides: readonly AnyRule[]): Rewrite {
  const { catalog, dialect } = request;
  const planned = planQuery(withRuleChoice(request), catalog, dialect, { overrides });
  return {
    kind: "rewrite",
    text: () => planned.text,
    query: () => planned.query,
    printed: () => parsePlan(planned.text, catalog, dialect, { other: planned.query.plan }),
    rulesFired: planned.rulesFired,
    steps: planned.steps.map(({ rule, plan, distributed }) => ({
      rule,
      text: () => printPlan(plan, planned.style),
      query: () => ({
        ...planned.query,
        plan,
        distributed,
      }),
    })),
  };
}

/** Each of `overrides` replaces the rule of its name, or else is added. */
export function referenceOptimizer(overrides: readonly AnyRule[] = []): Optimizer {
  const changed = overrides.map((rule) => rule.name);
  return {
    name: changed.length === 0 ? "reference planner" : `reference planner with ${changed.join(", ")}`,
    dialect: DIALECTS.pinot,
    fixedDialect: false,
    rules: [...new Set([...RULE_NAMES, ...changed])],
    golden: "pinot",
    features: FEATURES,
    optimize: async (request) =>
      readingDeadline(request.timeoutSeconds).run(() => rewrite(request, overrides)),
    close: async () => {},
  };
}
