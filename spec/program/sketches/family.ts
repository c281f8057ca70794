import { mix } from "../choices.js";
import type { Value } from "../../model/values.js";

/** One kind of sketch. A body is canonical: the same values give the same text, however they were merged. */
export interface SketchFamily {
  build(size: number, values: readonly NonNullable<Value>[]): string;
  merge(size: number, bodies: readonly string[]): string;
  estimate(size: number, body: string): number;
}

/** Text that identifies a value, the same for TRUE and 1, and for a bigint and the double that equals it. */
export function token(value: NonNullable<Value>): string {
  if (typeof value === "string") return JSON.stringify(value).replaceAll(",", "\\u002c");
  return typeof value !== "number" || Number.isInteger(value) ? BigInt(value).toString() : String(value);
}

/** Two independent 32-bit hashes. Fractions count to ten digits, since two ways to compute one differ in the last. */
export function hashPair(value: NonNullable<Value>): readonly [number, number] {
  const text = typeof value === "number" && !Number.isInteger(value) ? value.toPrecision(10) : token(value);
  let [high, low] = [1, 2];
  for (let i = 0; i < text.length; i++) {
    high = mix(high, text.charCodeAt(i));
    low = mix(low, text.charCodeAt(i));
  }
  return [high, low];
}

/** The entries of some bodies. Every family separates them by commas. */
export function entriesOf(...bodies: readonly string[]): string[] {
  return bodies.flatMap((body) => (body === "" ? [] : body.split(",")));
}
