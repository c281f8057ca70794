/** Which DECIMAL columns of no declared scale get values with trailing zeros, as 1.50 beside 1.5. */
import { tableKey, type Table } from "../../../spec/model/catalog.js";
import { nodesOf } from "../../../spec/model/traverse.js";
import type { Program } from "../../../spec/program/program.js";
import { flatMap } from "../../../spec/model/lists.js";

/** Constraints compare the cells as they are held, and would take 1.50 and 1.5 for two values. */
function isUnconstrained(table: Table, position: number): boolean {
  const { keys, foreignKeys, checks, uniqueIndexes = [], gaps = [], partitions, sortedBy, columns } = table;
  const isKey = [...keys, ...foreignKeys.map((key) => key.columns)].some((key) => key.includes(position));
  const hasRules = checks.length + uniqueIndexes.length + gaps.length > 0 || partitions || sortedBy;
  return !isKey && !hasRules && !columns.some(({ generated }) => generated);
}

export interface StoredZeros {
  isDrawn(table: Table, position: number): boolean;
  /** Some column's zeros could show, and are not drawn. */
  readonly areMissed: boolean;
}

/** Only where they could show, and no operator on the way drops them (prepare/scales.ts). */
export function storedZerosOf(programs: readonly Program[]): StoredZeros {
  const observed = flatMap(
    flatMap(programs, ({ plan }) => nodesOf(plan)),
    (node) =>
      node.kind === "scan"
        ? flatMap(node.columns, ({ type: { zeros } }, position) =>
            zeros ? [{ table: node.table, position, zeros }] : [],
          )
        : [],
  );
  const drawn = observed.some(({ zeros }) => zeros === "lost")
    ? []
    : observed.filter(({ table, position }) => isUnconstrained(table, position));
  return {
    isDrawn: (table, position) =>
      drawn.some((each) => tableKey(each.table) === tableKey(table) && each.position === position),
    areMissed: drawn.length < observed.length,
  };
}
