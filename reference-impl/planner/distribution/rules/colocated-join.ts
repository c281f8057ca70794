import { defineRule } from "../../driver/rule.js";
import { equiKeys } from "../../support/join-keys.js";
import {
  dialectAcceptsKeys,
  holdsAll,
  KEYS_INTACT,
  ONE_PLACEMENT,
  orNone,
  type Layouts,
} from "../layout/colocation.js";
import { partitioningsIn } from "../layout/derive.js";
import { withoutExchanges } from "../layout/exchanges.js";
import { equates, isShuffledJoin, type ShuffledJoin } from "./shuffled-join.js";

interface Match extends Layouts {
  readonly join: ShuffledJoin;
}

function joinsOnHashKeys({ join, layouts: [left, right] }: Match): boolean {
  if (left === undefined || right === undefined) return true;
  return (
    left.keys.length === right.keys.length &&
    left.keys.every((key, index) => equates(join, key, right.keys[index]))
  );
}

/**
 * Join(Exchange(x), Exchange(y)) => Join(x, y)
 *
 * If the condition equates the hash arguments of both inputs, one by one, and both place rows by
 * one function of them, then rows that match are already on one worker.
 */
export const colocatedJoin = defineRule<Match>({
  name: "ColocatedJoin",
  match: (join) => {
    if (!isShuffledJoin(join) || equiKeys(join).left.length === 0) return undefined;
    const rights = orNone(partitioningsIn(join.right.input));
    return orNone(partitioningsIn(join.left.input))
      .flatMap((left) => rights.map((right) => ({ join, layouts: [left, right] })))
      .sort((a, b) => Number(joinsOnHashKeys(b)) - Number(joinsOnHashKeys(a)));
  },
  requires: {
    ...ONE_PLACEMENT,
    // Buckets of (a, b) and of (b, a) differ, as do those of a column that is not joined on.
    joinsOnHashKeys,
    keysIntact: (match) => holdsAll(KEYS_INTACT, match),
  },
  when: {
    dialectAcceptsKeys: ({ join, layouts: [left] }, context) =>
      dialectAcceptsKeys(left, join.left.keys.length, context),
  },
  rewrite: ({ join }) => withoutExchanges(join),
});
