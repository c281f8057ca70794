/** When the inputs of one operator already keep equal keys on one worker. */
import { outputIds, type Plan } from "../../../../spec/model/plan.js";
import type { RuleContext } from "../../driver/rule.js";
import { hashAlike } from "../../support/join-keys.js";
import type { Partitioning, Storage } from "./distribution.js";

/** A partitioning of each input, or nothing for an input that has none. */
export interface Layouts {
  readonly layouts: readonly (Partitioning | undefined)[];
}

function present({ layouts }: Layouts): Partitioning[] {
  return layouts.filter((layout) => layout !== undefined);
}

/** The storage of each stored input, unless they are all one table, which always matches itself. */
function differentTables(match: Layouts): Storage[] {
  const stored = present(match).flatMap(({ storage }) => storage ?? []);
  return stored.every(({ table }) => table === stored[0].table) ? [] : stored;
}

/** A difference in the number of keys is left to the guards that pair the keys up. */
function equalLayout(a: Partitioning, b: Partitioning): boolean {
  const bothStored = a.storage !== undefined && b.storage !== undefined;
  return (
    (!bothStored || a.storage?.buckets === b.storage?.buckets) &&
    a.keyTypes.every((type, index) => hashAlike(type, b.keyTypes.at(index) ?? type))
  );
}

/** Together: equal hash arguments mean the same worker, in every input. */
export const ONE_PLACEMENT = {
  // Constants, unbucketed tables and inputs that lost a bucket column have no placement.
  allHashed: ({ layouts }: Layouts): boolean => layouts.every((layout) => layout !== undefined),
  // Storage and a shuffle send one key to different workers.
  oneHashFunction: (match: Layouts): boolean =>
    new Set(present(match).map(({ storage }) => storage === undefined)).size <= 1,
  // Bucket 0 of another group may live on another worker.
  oneColocateGroup: (match: Layouts): boolean =>
    differentTables(match).every(({ group }, _, [first]) => group !== undefined && group === first.group),
  // While a group is rebalanced, some of its tables have moved a bucket and some have not.
  stableGroup: (match: Layouts): boolean => differentTables(match).every(({ stable }) => stable),
  // An engine hashes an INT and a BIGINT differently, though they are equal.
  equalLayout: (match: Layouts): boolean =>
    present(match).every((layout, _, [first]) => equalLayout(layout, first)),
};

/** Together: the keys still hold the values that were hashed. */
export const KEYS_INTACT = {
  // id / 2 is equal for ids that lie in different buckets.
  keysUnchanged: (match: Layouts): boolean => present(match).every(({ computed }) => !computed),
  // Every worker has unmatched rows of its own, so the NULL key is everywhere.
  keysNotNullExtended: (match: Layouts): boolean => present(match).every(({ nullExtended }) => !nullExtended),
};

export function holdsAll<Match>(guards: Record<string, (match: Match) => boolean>, match: Match): boolean {
  return Object.values(guards).every((holds) => holds(match));
}

export function keyPositions(input: Plan, layout: Partitioning): number[] {
  const ids = outputIds(input);
  return layout.keys.map((key) => ids.indexOf(key));
}

/** Whether hash argument j is at one output position in all the inputs of a set operation. */
export function positionsAlign(inputs: readonly Plan[], { layouts }: Layouts): boolean {
  const positions = layouts.flatMap((layout, index) =>
    layout ? [keyPositions(inputs[index], layout).join()] : [],
  );
  return new Set(positions).size <= 1;
}

/**
 * For each partitioning of the first input, those of the others that come closest to matching it.
 * Trying all combinations would take time exponential in the number of branches.
 */
export function setOpLayouts(
  inputs: readonly Plan[],
  partitionings: readonly (readonly Partitioning[])[],
): Layouts[] {
  const closest = (first: Partitioning | undefined, index: number): Partitioning | undefined => {
    const fit = (other: Partitioning): number => {
      const pair = { layouts: [first, other] };
      return (
        2 * Number(positionsAlign([inputs[0], inputs[index]], pair)) + Number(holdsAll(ONE_PLACEMENT, pair))
      );
    };
    return partitionings[index].toSorted((a, b) => fit(b) - fit(a)).at(0);
  };
  return orNone(partitionings[0]).map((first) => ({
    layouts: inputs.map((_, index) => (index === 0 ? first : closest(first, index))),
  }));
}

/** An input with no partitioning still makes a candidate, so that a guard can refuse it by name. */
export function orNone(partitionings: readonly Partitioning[]): readonly (Partitioning | undefined)[] {
  return partitionings.length > 0 ? partitionings : [undefined];
}

/**
 * Rows hashed on some of an operator's keys are together on all of them. A dialect without
 * `colocatesOnKeySubset` shuffles them all the same, outside a colocate group of several tables.
 */
export function dialectAcceptsKeys(
  layout: Partitioning | undefined,
  keyCount: number,
  { dialect, catalog }: RuleContext,
): boolean {
  if (dialect.colocatesOnKeySubset || layout === undefined || layout.keys.length >= keyCount) return true;
  const group = layout.storage?.group;
  const members = catalog.tables.filter(
    ({ placement }) => placement.kind === "hash" && placement.group === group,
  );
  return group !== undefined && members.length > 1;
}
