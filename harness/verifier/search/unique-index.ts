/** Tells which rows clash under a unique index. */
import type { Table, UniqueIndex } from "../../../spec/model/catalog.js";
import type { Dialect } from "../../../spec/model/dialect.js";
import type { Value } from "../../../spec/model/values.js";
import { RunAborted } from "../../../spec/program/aborts.js";
import type { Executor } from "../../../spec/program/backend.js";
import { tupleKey } from "../../../spec/program/rows.js";

/** The index raises an error on the row, so no engine would store it. */
export const UNINDEXABLE = Symbol("unindexable");

/** Equal for rows that clash, and undefined for a row that can clash with none. */
export type IndexEntry = (cells: readonly Value[], at: number) => string | undefined | typeof UNINDEXABLE;

export function compileIndex(
  index: UniqueIndex,
  table: Table,
  dialect: Dialect,
  executor: Executor,
): IndexEntry {
  const [where, ...parts] = [index.where, ...index.parts].map((expr) =>
    executor.compileRowValue(table, expr, dialect),
  );
  return (cells, at) => {
    try {
      if (where(cells, at) !== true) return undefined;
      const values = parts.map((part) => part(cells, at));
      return index.nullsCollide || !values.includes(null) ? tupleKey(...values) : undefined;
    } catch (error) {
      if (error instanceof RunAborted) return UNINDEXABLE;
      throw error;
    }
  };
}
