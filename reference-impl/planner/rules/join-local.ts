import type { Plan } from "../../../spec/model/plan.js";
import { exchanged } from "../support/exchanges.js";
import { defineRule } from "../driver/rule.js";
import { isLookupJoin, isPreserved, joinHint } from "../support/joins.js";

/**
 * Join(a, table) => Join(Exchange[identity](a), table), where a hint says that every worker has the whole table
 *
 * Each left row meets all its partners where it is.
 */
export const joinLocal = defineRule({
  name: "JoinLocal",
  match: (join) => {
    if (join.kind !== "join" || join.lateral || isPreserved(join, "right")) return undefined;
    const scan = scanUnder(join.right);
    const replicated =
      scan?.hints?.tableoptions?.is_replicated?.toLowerCase() === "true" &&
      joinHint(join, "right_distribution_type") === "local";
    return scan && (isLookupJoin(join) || replicated) ? join : undefined;
  },
  rewrite: (join): Plan => ({
    ...join,
    left: exchanged(join.left, "identity"),
    right: isLookupJoin(join) ? join.right : exchanged(join.right, "identity"),
  }),
});

function scanUnder(plan: Plan): (Plan & { readonly kind: "scan" }) | undefined {
  if (plan.kind === "project" || plan.kind === "filter") return scanUnder(plan.input);
  return plan.kind === "scan" ? plan : undefined;
}
