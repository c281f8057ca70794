/** That two answers differ. */
import { outputOf, type Column } from "../../spec/model/plan.js";
import type { Prepared } from "../../spec/program/prepare/index.js";
import type { Program } from "../../spec/program/program.js";
import type { Formula, Term } from "../smt/formula.js";
import { allSame, requireComparable, sortOf, type Cell } from "../values/cells.js";
import { sortsBefore, totalOrder } from "./ordering.js";
import {
  cellsAt,
  countRows,
  loneRow,
  together,
  type SymbolicRelation,
  type SymbolicRow,
} from "./relation.js";

export interface Answer<P extends Program = Program> {
  readonly program: P;
  readonly rows: SymbolicRelation;
}

export function outputCells({ output }: Program, row: SymbolicRow): Cell[] {
  return cellsAt(
    row,
    output.map(({ id }) => id),
  );
}

/** A row of unknown values that both outputs can be compared with. */
export function freeRow(f: Formula, left: readonly Column[], right: readonly Column[]): Cell[] {
  return left.map(({ type }, at) => {
    requireComparable(type, right[at].type);
    const sorts = [type, right[at].type].filter(({ kind }) => kind !== "null").map(sortOf);
    const sort = sorts.includes("Real") ? "Real" : (sorts[0] ?? "Bool");
    return { isNull: f.unknown(`free null ${at}`, "Bool"), value: f.unknown(`free value ${at}`, sort) };
  });
}

/** Some row is in one bag more often than in the other. Rows that are the same terms on both sides cancel. */
export function bagsDiffer(f: Formula, left: Answer, right: Answer): Term {
  const free = freeRow(f, left.program.output, right.program.output);
  const surplus = new Map<Term, number>();
  for (const [{ program, rows }, sign] of [
    [left, 1],
    [right, -1],
  ] as const) {
    for (const row of rows) {
      const isFree = f.and(row.present, allSame(f, outputCells(program, row), free));
      surplus.set(isFree, (surplus.get(isFree) ?? 0) + sign);
    }
  }
  const [more, fewer] = [1, -1].map((sign) =>
    [...surplus].flatMap(([term, count]) => Array.from({ length: Math.max(sign * count, 0) }, () => term)),
  );
  if (more.length <= 1 && fewer.length <= 1) return f.not(f.equal(f.some(more), f.some(fewer)));
  return f.not(f.equal(f.count(more), f.count(fewer)));
}

/**
 * The right rows, in some sequence that their own order allows, are not what the left rows give under any order
 * of their ties, once sliced. So they are too many or too few, or the positions that one run of tied left rows
 * covers hold some row more often than that run does.
 */
export function forbids(f: Formula, left: Answer<Prepared>, right: Answer): Term {
  const { order, slice } = left.program;
  if (order.length === 0 && !slice) return bagsDiffer(f, left, right);
  const free = freeRow(f, left.program.output, right.program.output);
  const isFree = ({ program }: Answer, row: SymbolicRow): Term => allSame(f, outputCells(program, row), free);

  const size = countRows(f, left.rows);
  const [offset, fetch] = [slice?.offset ?? 0, slice?.fetch ?? Infinity];
  const cappedAt = (bound: number): Term =>
    bound >= left.rows.length ? size : f.ite(f.less(size, f.number(bound)), size, f.number(bound));
  const wanted = offset === 0 ? cappedAt(fetch) : f.subtract(cappedAt(offset + fetch), cappedAt(offset));
  const miscounted = f.not(f.equal(countRows(f, right.rows), wanted));
  if (order.length === 0) {
    const [allowed, returned] = [left, right].map((side) =>
      countRows(f, side.rows, (row) => isFree(side, row)),
    );
    return f.or(miscounted, f.less(allowed, returned));
  }

  const ranks = right.rows.map((_, index) => f.unknown(`answer rank ${index}`, "Int"));
  const before = totalOrder(f, right.rows, right.program.order, ranks);
  const positions = right.rows.map(({ worker }, j) =>
    countRows(f, right.rows, (other, i) =>
      f.or(f.less(other.worker, worker), f.and(f.equal(other.worker, worker), before(i, j))),
    ),
  );
  // The run is that of the left rows that tie with these keys.
  const keyTypes = order.map(
    ({ column }) => outputOf(left.program.plan).find(({ id }) => id === column) as Column,
  );
  const keys = keyTypes.map(({ id, type }, at): [number, Cell] => [
    id,
    { isNull: f.unknown(`run null ${at}`, "Bool"), value: f.unknown(`run value ${at}`, sortOf(type)) },
  ]);
  const run = { ...loneRow(f), cells: new Map(keys) };
  const start = countRows(f, left.rows, (row) => sortsBefore(f, row, run, order));
  const end = countRows(f, left.rows, (row) => f.not(sortsBefore(f, run, row, order)));
  const allowed = countRows(f, left.rows, (row) =>
    f.and(together(f, row, run, [...run.cells.keys()]), isFree(left, row)),
  );
  const returned = countRows(f, right.rows, (row, j) =>
    f.and(f.within(f.sum([positions[j], f.number(offset)]), start, end), isFree(right, row)),
  );
  return f.or(miscounted, f.less(allowed, returned));
}
