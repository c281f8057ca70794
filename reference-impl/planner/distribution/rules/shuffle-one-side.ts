import type { Exchange } from "../../../../spec/model/plan.js";
import { defineRule } from "../../driver/rule.js";
import { dialectAcceptsKeys } from "../layout/colocation.js";
import { partitioningsIn } from "../layout/derive.js";
import { isIntact, type Partitioning } from "../layout/distribution.js";
import { hashed } from "../../support/exchanges.js";
import { isShuffledJoin, type ShuffledJoin } from "./shuffled-join.js";

interface Match {
  readonly join: ShuffledJoin;
  readonly stays: Exchange;
  readonly moves: Exchange;
  /** How the rows beneath `stays` lie. */
  readonly layout: Partitioning;
}

/**
 * Join(Exchange(x), Exchange(y)) => Join(x, Exchange(y)), or the mirror image
 *
 * If x is already hashed on join keys, y can be sent after it: hashed by the same function on the
 * columns that those keys equal, in the same order.
 */
export const shuffleOneSide = defineRule<Match>({
  name: "ShuffleOneSide",
  match: (join) => {
    if (!isShuffledJoin(join)) return undefined;
    const candidates = (stays: Exchange, moves: Exchange): Match[] =>
      partitioningsIn(stays.input)
        .filter(({ keys }) => keys.every((key) => stays.keys.includes(key)))
        .map((layout) => ({ join, stays, moves, layout }));
    return [...candidates(join.left, join.right), ...candidates(join.right, join.left)];
  },
  requires: {
    // Only Pinot can shuffle by the function that a table is stored by.
    shuffleHasSameHash: ({ layout }, { dialect }) => layout.storage === undefined || dialect.sharedHash,
    keysIntact: ({ layout }) => isIntact(layout),
  },
  when: {
    dialectAcceptsKeys: ({ layout, stays }, context) =>
      dialectAcceptsKeys(layout, stays.keys.length, context),
  },
  rewrite: ({ join, stays, moves, layout }) => {
    const partners = layout.keys.map((key) => moves.keys[stays.keys.indexOf(key)]);
    const [stayed, moved] = [stays.input, hashed(moves.input, partners)];
    return stays === join.left
      ? { ...join, left: stayed, right: moved }
      : { ...join, left: moved, right: stayed };
  },
});
