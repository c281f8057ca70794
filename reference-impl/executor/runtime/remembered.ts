/** A search draws from few values, so a function is asked the same things again and again. */
import type { Value } from "../../../spec/model/values.js";
import { doubtCount } from "./doubts.js";

const MOST_RESULTS = 4000;
const LONGEST_TEXT = 200;

type OfTwo = (a: Value, b: Value) => Value;

/** A Map takes -0 for 0. */
const isKey = (value: Value): boolean => value !== 0 || Object.is(value, 0);
const isShort = (value: Value): boolean => typeof value !== "string" || value.length <= LONGEST_TEXT;

/** For a pure function of one value, with null for the second, or of two. What raised an error or a doubt is computed anew. */
export function remembered(compute: OfTwo): OfTwo {
  const byOne = new Map<Value, Value>();
  const byTwo = new Map<Value, Map<Value, Value>>();
  let room = MOST_RESULTS;
  const learn = (a: Value, b: Value): Value => {
    const doubts = doubtCount();
    const result = compute(a, b);
    if (room === 0 || doubts !== doubtCount() || !isShort(a) || !isShort(b) || !isShort(result))
      return result;
    room--;
    if (b === null) byOne.set(a, result);
    else byTwo.set(b, (byTwo.get(b) ?? new Map<Value, Value>()).set(a, result));
    return result;
  };
  return (a, b) => {
    if (!isKey(a) || !isKey(b)) return compute(a, b);
    const known = (b === null ? byOne : byTwo.get(b))?.get(a);
    return known === undefined ? learn(a, b) : known;
  };
}
