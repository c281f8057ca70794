import type { Plan, SetOp } from "../../../../spec/model/plan.js";
import { defineRule } from "../../driver/rule.js";
import {
  KEYS_INTACT,
  ONE_PLACEMENT,
  positionsAlign,
  setOpLayouts,
  type Layouts,
} from "../layout/colocation.js";
import { partitioningsIn } from "../layout/derive.js";
import { sourcesOf, withoutExchanges } from "../layout/exchanges.js";

interface Match extends Layouts {
  readonly setOp: SetOp;
  readonly sources: readonly Plan[];
}

/**
 * SetOp(Exchange(x), Exchange(y), …) => SetOp(x, y, …)
 *
 * Equal rows have equal keys. If every input places a row by one function of the same output
 * positions, equal rows are already on one worker, and the result is partitioned in that way too.
 */
export const colocatedSetOp = defineRule<Match>({
  name: "ColocatedSetOp",
  match: (setOp) => {
    const sources = sourcesOf(setOp);
    if (setOp.kind !== "setOp" || sources === undefined) return undefined;
    return setOpLayouts(sources, sources.map(partitioningsIn)).map(({ layouts }) => ({
      setOp,
      sources,
      layouts,
    }));
  },
  requires: {
    ...ONE_PLACEMENT,
    // Hashing the first column of one input and the second of another parts the equal rows (1, 2).
    alignedPositions: (match) => positionsAlign(match.sources, match),
    ...KEYS_INTACT,
  },
  rewrite: ({ setOp }) => withoutExchanges(setOp),
});
