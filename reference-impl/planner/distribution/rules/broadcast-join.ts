import type { Join } from "../../../../spec/model/plan.js";
import { defineRule } from "../../driver/rule.js";
import { distributionOf } from "../layout/derive.js";
import { exchanged } from "../../support/exchanges.js";
import { isShuffledJoin, preservesRight } from "./shuffled-join.js";

function asksForBroadcast({ hints }: Join): boolean {
  return hints?.joinoptions?.right_distribution_type?.toLowerCase() === "broadcast";
}

/**
 * Join(Exchange(x), Exchange(y)) => Join(x, Broadcast(y))
 *
 * Each left row is on one worker and meets every right row there. It serves joins that have no
 * keys to hash, which would otherwise run on one worker.
 */
export const broadcastJoin = defineRule({
  name: "BroadcastJoin",
  match: (join) =>
    isShuffledJoin(join) && (join.left.strategy === "gather" || asksForBroadcast(join)) ? join : undefined,
  requires: {
    // Each worker would report the right rows that match none of its own left rows.
    rightNotPreserved: (join) => !preservesRight(join),
  },
  when: { leftIsSpread: (join) => distributionOf(join.left.input).kind !== "singleton" },
  rewrite: (join) => ({ ...join, left: join.left.input, right: exchanged(join.right.input, "broadcast") }),
});
