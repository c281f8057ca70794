import { mapInputs } from "../../../../spec/model/traverse.js";
import { defineRule } from "../../driver/rule.js";
import { distributionOf } from "../layout/derive.js";
import { inPlace, sourcesOf } from "../layout/exchanges.js";
import { isLeafStage } from "../layout/stages.js";

/**
 * UnionAll(Exchange(x), Exchange(y)) => UnionAll(Exchange(x), y)
 *
 * UNION ALL is right wherever its rows are, so it can run on the workers of one branch that has
 * left its leaf stage. The other branches are sent there, and the result has no partitioning.
 */
export const unionBranchInPlace = defineRule({
  name: "UnionBranchInPlace",
  match: (setOp) => {
    const host = (sourcesOf(setOp) ?? []).findLastIndex(
      (source) => !isLeafStage(source) && distributionOf(source).kind !== "singleton",
    );
    return setOp.kind === "setOp" && setOp.op === "union" && setOp.all && host >= 0
      ? { setOp, host }
      : undefined;
  },
  rewrite: ({ setOp, host }) => mapInputs(setOp, (input, index) => (index === host ? inPlace(input) : input)),
});
