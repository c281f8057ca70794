import type { Window } from "../../../../spec/model/plan.js";
import { defineRule } from "../../driver/rule.js";
import { dialectAcceptsKeys, holdsAll, KEYS_INTACT, orNone, type Layouts } from "../layout/colocation.js";
import { partitioningsIn } from "../layout/derive.js";
import { withoutExchanges } from "../layout/exchanges.js";

interface Match extends Layouts {
  readonly window: Window;
}

/**
 * Window(Exchange(x)) => Window(x), with x sorted on each worker
 *
 * A window reads one partition at a time, so it needs what an aggregate on those keys needs.
 */
export const colocatedWindow = defineRule<Match>({
  name: "ColocatedWindow",
  match: (window) =>
    window.kind === "window" && window.input.kind === "exchange"
      ? orNone(partitioningsIn(window.input.input)).map((layout) => ({ window, layouts: [layout] }))
      : undefined,
  requires: {
    // Otherwise a rank or a running sum starts again on each worker.
    partitionsByEveryHashKey: ({ window, layouts: [layout] }) =>
      layout !== undefined && layout.keys.every((key) => window.partitionBy.includes(key)),
    keysIntact: (match) => holdsAll(KEYS_INTACT, match),
  },
  when: {
    dialectAcceptsKeys: ({ window, layouts: [layout] }, context) =>
      dialectAcceptsKeys(layout, window.partitionBy.length, context),
  },
  rewrite: ({ window }) => withoutExchanges(window),
});
