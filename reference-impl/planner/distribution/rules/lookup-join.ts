import { isReplicated } from "../../../../spec/model/placement.js";
import { defineRule } from "../../driver/rule.js";
import { exchanged } from "../../support/exchanges.js";
import { plainScanOf } from "../layout/stages.js";
import { isShuffledJoin, preservesRight } from "./shuffled-join.js";

/**
 * Join(Exchange(x), Exchange(table)) => Join(x, Lookup(table)), in a stage of its own
 *
 * A hint says that every worker holds the whole table, so this is a broadcast that moves nothing.
 */
export const lookupJoin = defineRule({
  name: "LookupJoin",
  match: (join) => {
    const scan = isShuffledJoin(join) ? plainScanOf(join.right.input) : undefined;
    if (!isShuffledJoin(join) || scan === undefined) return undefined;
    return join.hints?.joinoptions?.join_strategy?.toLowerCase() === "lookup" || isReplicated(scan)
      ? join
      : undefined;
  },
  requires: {
    // Each worker would report the right rows that match none of its own left rows.
    rightNotPreserved: (join) => !preservesRight(join),
  },
  rewrite: (join) => {
    const probe = join.left.input;
    const left = probe.kind === "exchange" ? probe : exchanged(probe, "identity");
    return exchanged({ ...join, left, right: exchanged(join.right.input, "lookup") }, "identity");
  },
});
