import { conjuncts, literal } from "../../../spec/model/expr.js";
import { outputOf } from "../../../spec/model/plan.js";
import { defineRule } from "../driver/rule.js";
import { behavesAlike } from "../support/branches.js";
import { restored } from "../support/build.js";

/**
 * Aggregate[k, c](Filter[c = 5](x)) => Project[k, 5](Aggregate[k](Filter[c = 5](x)))
 *
 * A key that has one value separates no rows.
 */
export const aggregateConstantKey = defineRule({
  name: "AggregateConstantKey",
  match: (plan) => {
    if (plan.kind !== "aggregate" || plan.input.kind !== "filter" || plan.groupingSets) return undefined;
    if (plan.calls.some(({ fn }) => fn === "grouping")) return undefined;
    return conjuncts(plan.input.predicate).flatMap((conjunct) => {
      if (conjunct.kind !== "call" || conjunct.fn !== "eq") return [];
      const [key, constant] = conjunct.args;
      return key.kind === "column" &&
        plan.keys.includes(key.id) &&
        constant.kind === "literal" &&
        behavesAlike(key.type, constant.type)
        ? [{ aggregate: plan, key, constant }]
        : [];
    });
  },
  requires: {
    // Without a key it would be a grand total, which yields a row even when no row passes the filter.
    keepsAKey: ({ aggregate }) => aggregate.keys.length > 1,
  },
  when: {
    // An aggregate must output something.
    keepsAColumn: ({ aggregate }) => outputOf(aggregate).length > 1,
  },
  rewrite: ({ aggregate, key, constant }) =>
    restored(
      aggregate,
      { ...aggregate, keys: aggregate.keys.filter((id) => id !== key.id) },
      new Map([[key.id, literal(constant.value, key.type)]]),
    ),
});
