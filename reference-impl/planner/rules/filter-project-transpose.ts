import { subexpressions } from "../../../spec/model/expr.js";
import { substitute } from "../../../spec/model/traverse.js";
import { defineRule } from "../driver/rule.js";
import { filtered } from "../support/build.js";
import { definitionsOf, isRepeatable, movableConjuncts } from "../support/expressions.js";

const MOST_TERMS = 10_000;

/**
 * Filter[p](Project(x)) => Project(Filter[p, with the projection's definitions](x))
 *
 * The predicate computes for itself what it read from the projection.
 */
export const filterProjectTranspose = defineRule({
  name: "FilterProjectTranspose",
  match: (plan) => {
    if (plan.kind !== "filter" || plan.input.kind !== "project") return undefined;
    const project = plan.input;
    const definitions = definitionsOf(project);
    return movableConjuncts(plan.predicate).map(({ conjunct, rest }) => ({
      project,
      pushed: substitute(conjunct, definitions),
      rest,
    }));
  },
  requires: {
    // The filter would test one random number and the projection would show another.
    isRepeatable: ({ pushed }) => isRepeatable(pushed),
  },
  when: {
    // Inlining a definition at each use can grow an expression exponentially.
    staysSmall: ({ pushed }) => subexpressions(pushed).length <= MOST_TERMS,
  },
  rewrite: ({ project, pushed, rest }) =>
    filtered({ ...project, input: filtered(project.input, [pushed]) }, rest),
});
