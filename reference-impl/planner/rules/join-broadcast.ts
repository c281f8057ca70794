import { conjuncts } from "../../../spec/model/expr.js";
import type { Join, Plan } from "../../../spec/model/plan.js";
import { exchanged, isUnmoved } from "../support/exchanges.js";
import { equiKeys } from "../support/join-keys.js";
import { defineRule } from "../driver/rule.js";
import { isPreserved, joinHint } from "../support/joins.js";

/**
 * Join(a, b) => Join(a, Exchange[broadcast](b))
 *
 * Each left row is on one worker, and meets every right row there.
 */
export const joinBroadcast = defineRule({
  name: "JoinBroadcast",
  match: (plan) => (plan.kind === "join" && !plan.lateral ? plan : undefined),
  requires: {
    // Each worker would output the right rows that have no partner among its own left rows.
    rightIsNotPreserved: (join) => !isPreserved(join, "right"),
  },
  when: {
    beatsHashing: (join) => equiKeys(join).left.length === 0 || filtersAScan(join) || isHinted(join),
  },
  rewrite: (join): Plan => {
    const right = exchanged(join.right, "broadcast");
    if (filtersAScan(join)) return { ...join, right: { ...right, pipelineBreaker: true } };
    const local = joinHint(join, "left_distribution_type") === "local";
    return { ...join, left: exchanged(join.left, local ? "identity" : "random"), right };
  },
});

function isHinted(join: Join): boolean {
  return joinHint(join, "right_distribution_type") === "broadcast";
}

/** A semi join whose right input can be finished first and applied to the left scan as an IN list. */
function filtersAScan(join: Join): boolean {
  return (
    join.joinType === "semi" &&
    joinHint(join, "join_strategy") !== "hash" &&
    equiKeys(join).left.length === 1 &&
    conjuncts(join.condition).length === 1 &&
    isUnmoved(join.left, [])
  );
}
