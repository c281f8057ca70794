import { groupingSetsOf } from "../../../spec/model/plan.js";
import { columnsOf } from "../../../spec/model/traverse.js";
import { defineRule } from "../driver/rule.js";
import { filtered } from "../support/build.js";
import { isDeterministic, movableConjuncts } from "../support/expressions.js";
import { hasEmptyGroupingSet } from "../support/grouping.js";

/**
 * Filter[p(keys)](Aggregate(x)) => Aggregate(Filter[p](x))
 *
 * A predicate over group keys is constant within a group, so it keeps or drops whole groups, and
 * the surviving groups aggregate the same rows.
 */
export const filterAggregateTranspose = defineRule({
  name: "FilterAggregateTranspose",
  match: (plan) => {
    if (plan.kind !== "filter" || plan.input.kind !== "aggregate") return undefined;
    const aggregate = plan.input;
    return movableConjuncts(plan.predicate).map((part) => ({
      ...part,
      aggregate,
      read: columnsOf(part.conjunct),
    }));
  },
  requires: {
    // Aggregate results do not exist below the aggregate.
    readsOnlyKeys: ({ aggregate, read }) => read.every((id) => aggregate.keys.includes(id)),
    // A set shows NULL for the keys that it lacks, and an empty set yields a row even without input.
    keysAreInEverySet: ({ aggregate, read }) =>
      !hasEmptyGroupingSet(aggregate) &&
      groupingSetsOf(aggregate).every((set) =>
        read.every((id) => set.includes(id) || !aggregate.keys.includes(id)),
      ),
    // It would drop some rows of a group.
    isDeterministic: ({ conjunct }) => isDeterministic(conjunct),
  },
  rewrite: ({ aggregate, conjunct, rest }) =>
    filtered({ ...aggregate, input: filtered(aggregate.input, [conjunct]) }, rest),
});
