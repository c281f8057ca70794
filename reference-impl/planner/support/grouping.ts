import { groupingSetsOf, outputOf, type Aggregate, type Column } from "../../../spec/model/plan.js";
import { columnsOf, exprsOf } from "../../../spec/model/traverse.js";

/** One grouping set, of all the keys. */
export function isSimpleGrouping(aggregate: Aggregate): boolean {
  const sets = groupingSetsOf(aggregate);
  return sets.length === 1 && aggregate.keys.every((key) => sets[0].includes(key));
}

/** An empty grouping set yields a row even without input. */
export function hasEmptyGroupingSet(aggregate: Aggregate): boolean {
  return groupingSetsOf(aggregate).some((set) => set.length === 0);
}

/** The value of a key of the `aggOptions` hint. */
export function aggregateHint(aggregate: Aggregate, key: string): string | undefined {
  return aggregate.hints?.aggoptions?.[key]?.toLowerCase();
}

/** The input columns that it needs: the keys, then what the calls read. */
export function columnsRead(aggregate: Aggregate): Column[] {
  const ids = new Set([...aggregate.keys, ...exprsOf(aggregate).flatMap(columnsOf)]);
  return [...ids].flatMap((id) => outputOf(aggregate.input).filter((column) => column.id === id));
}
