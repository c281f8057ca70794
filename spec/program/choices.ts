/**
 * Every arbitrary choice, as a pure function of the trial, the operator and the row.
 * The executor and the oracle share this file, so that each can repeat what the other chose.
 */
import type { Call } from "../model/expr.js";
import type { Value } from "../model/values.js";

/** The arbitrary part of one run. */
export interface Trial {
  readonly seed: number;
  /** 1 to 4. A program that is not distributed ignores it. */
  readonly workers: number;
  /** Dictates some ranks, by `rankKey`, to reach one particular answer among several. */
  readonly ranks?: ReadonlyMap<string, number>;
  /** Sees each evaluation of an unknown function, and gives the position of its result. Only the executor asks. */
  readonly interpret?: (call: Call, args: readonly Value[], drawn: number) => number;
}

/** Combines two 32-bit numbers into an unsigned one. */
export function mix(a: number, b: number): number {
  let h = Math.imul(a ^ (a >>> 15), 0x2c1b3c6d) + Math.imul(b, 0x9e3779b1) + 0x7f4a7c15;
  h = Math.imul(h ^ (h >>> 16), 0x85ebca6b);
  h = Math.imul(h ^ (h >>> 13), 0xc2b2ae35);
  return (h ^ (h >>> 16)) >>> 0;
}

export function hashText(text: string): number {
  let h = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) h = Math.imul(h ^ text.charCodeAt(i), 0x01000193);
  return h >>> 0;
}

/** The text of a number that no double holds (exact.ts), or that ends in zeros. */
const WIDE_NUMBER = /^-?(?=[\d.]{17}|.*0$)\d+\.\d+$/;

/** Equal for equal values, and for what SQLite hands over in their place: 0 and 1 for booleans, doubles for all numbers. */
export function hashValue(value: Value): number {
  if (value === null) return 0x5bd1e995;
  if (typeof value === "string" && !WIDE_NUMBER.test(value)) return hashText(value);
  const number = Number(value);
  if (Number.isInteger(number)) return mix((number / 0x100000000) | 0, number | 0);
  // Fewer digits than a double has, since two ways to compute one differ in the last.
  return hashText(number.toPrecision(10));
}

/** A row's hash is `extendHash` over its values in order, starting from 0. */
export function extendHash(hash: number, value: Value): number {
  return mix(hash, hashValue(value));
}

export function rankKey(salt: number, rowHash: number, occurrence: number): string {
  return `${salt}:${rowHash}:${occurrence}`;
}

/**
 * Where a row falls among those that it ties with: lowest first. `occurrence` numbers, from 1, the
 * rows that share a hash, so that duplicates can fall apart.
 */
export function tieRank(trial: Trial, salt: number, rowHash: number, occurrence: number): number {
  const dictated = trial.ranks?.get(rankKey(salt, rowHash, occurrence));
  return dictated ?? mix(mix(mix(trial.seed, salt), rowHash), occurrence);
}

/**
 * The worker that a hash exchange sends these keys to. With `shared` (the dialect's `sharedHash`),
 * key order does not matter.
 */
export function shuffleWorker(trial: Trial, keys: readonly Value[], shared: boolean): number {
  let hash = trial.seed;
  for (let i = 0; i < keys.length; i++) {
    hash = shared ? (hash + mix(trial.seed, hashValue(keys[i]))) >>> 0 : extendHash(hash, keys[i]);
  }
  return mix(hash, 1) % trial.workers;
}

export function bucketOf(trial: Trial, keys: readonly Value[], buckets: number): number {
  let hash = mix(trial.seed, 2);
  for (let i = 0; i < keys.length; i++) hash = extendHash(hash, keys[i]);
  return hash % buckets;
}

/** The worker that stores these keys' bucket. Layouts with different salts are unrelated. */
export function bucketWorker(trial: Trial, keys: readonly Value[], buckets: number, salt: number): number {
  return mix(mix(trial.seed, salt), bucketOf(trial, keys, buckets)) % trial.workers;
}

/** Decides choices one option at a time, and notes the ranks under which the oracle decides alike. */
export interface Chooser {
  pick(options: number): number;
  readonly ranks: Map<string, number>;
  /** One choice came up twice. Ranks cannot make the two differ, so some answers are out of reach. */
  repeated: boolean;
}
