import { outputOf } from "../../../spec/model/plan.js";
import { defineRule } from "../driver/rule.js";
import { narrowed } from "../support/build.js";
import { isSimpleGrouping } from "../support/grouping.js";
import { isUniqueOn } from "../support/uniqueness.js";

/**
 * Distinct(x) => Project(x), where x is unique on the keys
 *
 * Each group is one row.
 */
export const aggregateRemove = defineRule({
  name: "AggregateRemove",
  match: (plan) =>
    plan.kind === "aggregate" && plan.calls.length === 0 && plan.keys.length > 0 ? plan : undefined,
  requires: {
    inputIsUnique: (aggregate) => isUniqueOn(aggregate.input, aggregate.keys),
    // ROLLUP adds rows that its input lacks.
    groupsSimply: isSimpleGrouping,
  },
  rewrite: (aggregate) => narrowed(aggregate.input, outputOf(aggregate)),
});
