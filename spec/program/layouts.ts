/** Which tables keep equal buckets on one worker. */
import { tableKey, type Table } from "../model/catalog.js";
import { bucketWorker, hashText, type Trial } from "./choices.js";

/** Tables are colocated exactly when these are equal. */
export function layoutOf(table: Table): string {
  const { placement } = table;
  return placement.kind === "hash" && placement.stable && placement.group !== undefined
    ? `group ${placement.group}`
    : `table ${tableKey(table)}`;
}

/** The home of what a gather collects, which is worker 0. Any other home is the salt of a one-bucket layout. */
export const GATHERER = 0;

export function homeWorker(trial: Trial, home: number): number {
  return home === GATHERER ? 0 : bucketWorker(trial, [], 1, home);
}

/** The last arguments of `bucketWorker` for this table. */
export function bucketingOf(table: Table): [buckets: number, salt: number] {
  return [table.placement.kind === "hash" ? table.placement.buckets : 1, hashText(layoutOf(table))];
}
