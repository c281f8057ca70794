import type { Aggregate } from "../../../../spec/model/plan.js";
import { defineRule } from "../../driver/rule.js";
import {
  dialectAcceptsKeys,
  KEYS_INTACT,
  ONE_PLACEMENT,
  orNone,
  type Layouts,
} from "../layout/colocation.js";
import { groupsBy, partitioningsIn } from "../layout/derive.js";
import { withoutExchanges } from "../layout/exchanges.js";

interface Match extends Layouts {
  readonly aggregate: Aggregate;
}

/**
 * Aggregate(Exchange(x)) => Aggregate(x)
 *
 * The rows of a group agree on all its keys. If those include everything that placed the rows, each
 * group is whole on one worker.
 */
export const colocatedAggregate = defineRule<Match>({
  name: "ColocatedAggregate",
  match: (aggregate) =>
    aggregate.kind === "aggregate" && aggregate.input.kind === "exchange"
      ? orNone(partitioningsIn(aggregate.input.input)).map((layout) => ({ aggregate, layouts: [layout] }))
      : undefined,
  requires: {
    inputHashed: ONE_PLACEMENT.allHashed,
    // Buckets of (a, b) spread one value of a over all workers.
    groupsByEveryHashKey: ({ aggregate, layouts: [layout] }) =>
      (layout?.keys ?? []).every((key) => aggregate.keys.includes(key)),
    // ROLLUP(id) would give a grand total on each worker.
    keysInEveryGroupingSet: ({ aggregate, layouts: [layout] }) =>
      groupsBy(aggregate, layout?.keys.filter((key) => aggregate.keys.includes(key)) ?? []),
    ...KEYS_INTACT,
  },
  when: {
    dialectAcceptsKeys: ({ aggregate, layouts: [layout] }, context) =>
      dialectAcceptsKeys(layout, aggregate.keys.length, context),
  },
  rewrite: ({ aggregate }) => withoutExchanges(aggregate),
});
