/** A theta sketch: the `size` smallest hashes, and the next, which is the threshold theta. Exact until it is full. */
import { entriesOf, hashPair, type SketchFamily } from "./family.js";

const HASH_RANGE = 2 ** 52;

function smallest(size: number, hashes: readonly number[]): string {
  return Float64Array.from(new Set(hashes))
    .sort()
    .subarray(0, size + 1)
    .join();
}

export const theta: SketchFamily = {
  build: (size, values) =>
    smallest(
      size,
      values.map(hashPair).map(([high, low]) => high * 2 ** 20 + (low >>> 12)),
    ),
  merge: (size, bodies) => smallest(size, entriesOf(...bodies).map(Number)),
  estimate(size, body) {
    const hashes = entriesOf(body);
    return hashes.length <= size ? hashes.length : Math.round((size * HASH_RANGE) / Number(hashes[size]));
  },
};
