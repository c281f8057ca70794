import type { Plan } from "../../../../spec/model/plan.js";
import { defineRule } from "../../driver/rule.js";
import { holdsAll, ONE_PLACEMENT } from "../layout/colocation.js";
import { distributionOf } from "../layout/derive.js";
import type { Distribution } from "../layout/distribution.js";
import { sourcesOf, withoutExchanges } from "../layout/exchanges.js";

interface Match {
  readonly plan: Plan;
  readonly inputs: readonly Distribution[];
}

/**
 * Operator(Exchange(x), …) => Operator(x, …)
 *
 * When one worker already has all the input, any operator can run there.
 */
export const singleWorker = defineRule<Match>({
  name: "SingleWorker",
  match: (plan) => {
    const inputs = sourcesOf(plan)?.map(distributionOf);
    return inputs?.some(({ kind }) => kind === "singleton") ? { plan, inputs } : undefined;
  },
  requires: {
    // The rows that another input has on other workers would meet nothing.
    allInputsSingle: ({ inputs }) => inputs.every(({ kind }) => kind === "singleton"),
    // One-bucket tables of different groups may be on different workers.
    sameWorker: ({ inputs }) =>
      holdsAll(ONE_PLACEMENT, {
        layouts: inputs.flatMap((input) =>
          input.kind === "singleton" ? [{ storage: input.storage, keys: [], keyTypes: [] }] : [],
        ),
      }),
  },
  rewrite: ({ plan }) => withoutExchanges(plan),
});
