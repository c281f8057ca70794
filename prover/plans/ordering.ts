/** Positions in a sorted relation, and limits. These need every row listed. */
import { hasLimit, type Sort, type SortKey } from "../../spec/model/plan.js";
import type { Formula, Term } from "../smt/formula.js";
import { cellOf, compare, isTrue, same } from "../values/cells.js";
import {
  countRows,
  where,
  type Place,
  type SymbolicRelation,
  type Side,
  type SymbolicRow,
} from "./relation.js";

/** That `a` comes first by the keys or, if they tie, that `otherwise` holds. */
export function sortsBefore(
  f: Formula,
  a: SymbolicRow,
  b: SymbolicRow,
  keys: readonly SortKey[],
  otherwise = f.false,
): Term {
  return keys.reduceRight((rest, { column, descending, nullsFirst }) => {
    const [x, y] = [cellOf(a.cells, column), cellOf(b.cells, column)];
    const byNull = nullsFirst ? f.and(x.isNull, f.not(y.isNull)) : f.and(f.not(x.isNull), y.isNull);
    return f.or(byNull, isTrue(f, compare(f, descending ? "gt" : "lt", x, y)), f.and(same(f, x, y), rest));
  }, otherwise);
}

/** Whether the row at `i` comes before the row at `j`, in an order of which `ranks` settles the ties. */
export function totalOrder(
  f: Formula,
  rows: SymbolicRelation,
  keys: readonly SortKey[],
  ranks: readonly Term[],
): (i: number, j: number) => Term {
  const forward = (i: number, j: number): Term =>
    sortsBefore(f, rows[i], rows[j], keys, f.atMost(ranks[i], ranks[j]));
  return (i, j) => (i === j ? f.false : i < j ? forward(i, j) : f.not(forward(j, i)));
}

export function sortRows(side: Side, node: Sort, place: Place): SymbolicRelation {
  const { f } = side;
  const rows = side.rowsOf(node.input, place);
  const { offset = 0, fetch = Infinity } = node;
  if (!hasLimit(node)) return rows;
  if (fetch === 0 || offset >= rows.length) return [];
  const before = totalOrder(f, rows, node.keys, side.choice(rows));
  if (offset === 0 && fetch >= rows.length) return rows;
  const [from, to] = [offset, Math.min(offset + fetch, rows.length)].map((bound) => f.number(bound));
  return where(f, rows, (row, j) =>
    f.within(
      countRows(f, rows, (other, i) => f.and(f.equal(other.worker, row.worker), before(i, j))),
      from,
      to,
    ),
  );
}
