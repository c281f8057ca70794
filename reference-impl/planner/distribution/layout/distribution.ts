/** How the rows of a relation lie over the workers. */
import type { ColumnId } from "../../../../spec/model/plan.js";
import type { SqlType } from "../../../../spec/model/types.js";

/** The buckets that a table is stored in. Doris calls rows that are still in them NATURAL. */
export interface Storage {
  /** Its `tableKey`. */
  readonly table: string;
  readonly group?: string;
  readonly stable: boolean;
  readonly buckets: number;
}

/**
 * A row's worker was chosen by hashing `keys`, in this order. A partitioning is kept even after its
 * keys are spoiled, so that a rule can say why it is of no use.
 */
export interface Partitioning {
  /** Absent when a shuffle placed the rows. The two hash functions are unrelated. */
  readonly storage?: Storage;
  readonly keys: readonly ColumnId[];
  /** The types of the values that were hashed. */
  readonly keyTypes: readonly SqlType[];
  /** A key now holds a function of the value that was hashed. */
  readonly computed?: boolean;
  /** An outer join may have put NULL in a key, on whichever worker the row was. */
  readonly nullExtended?: boolean;
}

export type Distribution =
  /** On one worker: the one that stores a one-bucket table, or else the one that gathers. */
  | { readonly kind: "singleton"; readonly storage?: Storage }
  | { readonly kind: "broadcast" }
  | { readonly kind: "random" }
  /** Every one of the partitionings describes it. */
  | { readonly kind: "hash"; readonly partitionings: readonly Partitioning[] };

export const RANDOM: Distribution = { kind: "random" };

/** Copies of keys multiply the partitionings. Forgetting one costs a shuffle at worst. */
const MOST_PARTITIONINGS = 16;

export function isIntact(partitioning: Partitioning): boolean {
  return !partitioning.computed && !partitioning.nullExtended;
}

export function hashedBy(partitionings: readonly Partitioning[]): Distribution {
  if (partitionings.length === 0) return RANDOM;
  const intactFirst = [...partitionings.filter(isIntact), ...partitionings.filter((one) => !isIntact(one))];
  return { kind: "hash", partitionings: intactFirst.slice(0, MOST_PARTITIONINGS) };
}

export function partitioningsOf(distribution: Distribution): readonly Partitioning[] {
  return distribution.kind === "hash" ? distribution.partitionings : [];
}

/** The first few ways to pick one item from each list. */
export function combinations<T>(lists: readonly (readonly T[])[]): T[][] {
  return lists.reduce<T[][]>(
    (picks, list) =>
      picks.flatMap((pick) => list.map((item) => [...pick, item])).slice(0, MOST_PARTITIONINGS),
    [[]],
  );
}
