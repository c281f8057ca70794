/** Which tables keep equal buckets on one worker. */
import { tableKey, type Table } from "../model/catalog.js";
import { hashText } from "./choices.js";

/** Tables are colocated exactly when these are equal. */
export function layoutOf(table: Table): string {
  const { placement } = table;
  return placement.kind === "hash" && placement.stable && placement.group !== undefined
    ? `group ${placement.group}`
    : `table ${tableKey(table)}`;
}

/** The last arguments of `bucketWorker` for this table. */
export function bucketingOf(table: Table): [buckets: number, salt: number] {
  return [table.placement.kind === "hash" ? table.placement.buckets : 1, hashText(layoutOf(table))];
}
