/** Decides whether one answer of the left side permits the right side's. */
import type { Rows } from "../../../spec/program/rows.js";
import { ascending, compareRows, type CellKey } from "../../../spec/program/sorting.js";
import { outputOf } from "../../../spec/model/plan.js";
import type { Prepared } from "../../../spec/program/prepare/index.js";
import type { Program } from "../../../spec/program/program.js";
import { INTEGER, type SqlType } from "../../../spec/model/types.js";
import { flatMap } from "../../../spec/model/lists.js";
import { equalityOf, type Equality } from "./equality.js";

/** The types of an answer's cells: its output, its order and its worker. */
export function answerTypes({ plan, output, order, distributed }: Program): SqlType[] {
  const keys = flatMap(order, (key) => outputOf(plan).filter(({ id }) => id === key.column));
  return [...output, ...keys].map(({ type }) => type).concat(distributed ? [INTEGER] : []);
}

/** Keys that are equal within a run of an answer's rows whose order is arbitrary. */
export function tieKeys(program: Program): CellKey[] {
  return answerTypes(program)
    .map((_, at) => ascending(at))
    .slice(program.output.length);
}

/** Beyond this many rows, sorting first is quicker than searching for each. */
const SORT_FIRST_ROWS = 48;

/**
 * With a tolerance, a row may have taken another's only match. Rows before `taken` hold the candidates at
 * their positions. This finds one for row `taken` by moving others along a chain that ends at a free one.
 */
function rematch(
  candidates: number[],
  count: number,
  taken: number,
  matches: (candidate: number, row: number) => boolean,
): boolean {
  const wantedBy = new Map<number, number>();
  const rows = [taken];
  for (const row of rows) {
    for (let at = 0; at < count; at++) {
      if (wantedBy.has(at) || !matches(candidates[at], row)) continue;
      wantedBy.set(at, row);
      if (at < taken) {
        rows.push(at);
        continue;
      }
      let moved = candidates[at];
      candidates[at] = candidates[taken];
      for (let next = row; next !== taken; next = wantedBy.get(next) as number)
        [moved, candidates[next]] = [candidates[next], moved];
      candidates[taken] = moved;
      return true;
    }
  }
  return false;
}

export class BagMatcher {
  readonly exact: boolean;
  private readonly byValue: readonly CellKey[];
  private readonly unmatched: number[] = [];

  constructor(private readonly equalities: readonly Equality[]) {
    this.exact = equalities.every((equality) => equality === undefined);
    this.byValue = equalities.map((_, at) => ascending(at));
  }

  sameRow(left: Rows, i: number, right: Rows, j: number, firstColumn = 0): boolean {
    const { equalities } = this;
    for (let column = firstColumn; column < equalities.length; column++) {
      const a = left.cells[i * left.width + column];
      const b = right.cells[j * right.width + column];
      const equality = equalities[column];
      if (equality === undefined || a === null || b === null ? a !== b : !equality(a, b)) return false;
    }
    return true;
  }

  /** Whether left rows `from` to `to` include the right rows that `order` lists from `start` to `end`, duplicates counted. */
  includes(
    left: Rows,
    from: number,
    to: number,
    right: Rows,
    order: readonly number[],
    start: number,
    end: number,
  ): boolean {
    // Two plans mostly give their rows in one order. With a tolerance, a row so matched may be another's only match.
    let alike = 0;
    while (
      start + alike < end &&
      from + alike < to &&
      this.sameRow(left, from + alike, right, order[start + alike])
    )
      alike++;
    if (start + alike === end) return true;
    if (this.exact) {
      from += alike;
      start += alike;
    }
    const { unmatched } = this;
    for (let row = from; row < to; row++) unmatched[row - from] = row;
    if (to - from <= SORT_FIRST_ROWS)
      return this.matchEach(left, unmatched, to - from, right, order, start, end);
    const sorted = (rows: Rows, positions: number[]): number[] =>
      positions.sort((i, j) => compareRows(rows, this.byValue, i, j));
    return this.matchEach(
      left,
      sorted(left, unmatched.slice(0, to - from)),
      to - from,
      right,
      sorted(right, order.slice(start, end)),
      0,
      end - start,
    );
  }

  private matchEach(
    left: Rows,
    candidates: number[],
    count: number,
    right: Rows,
    order: readonly number[],
    start: number,
    end: number,
  ): boolean {
    for (let taken = 0; taken < end - start; taken++) {
      let at = taken;
      while (at < count && !this.sameRow(left, candidates[at], right, order[start + taken])) at++;
      if (at === count) {
        if (this.exact) return false;
        const matches = (candidate: number, row: number): boolean =>
          this.sameRow(left, candidate, right, order[start + row]);
        if (rematch(candidates, count, taken, matches)) continue;
        return false;
      }
      const match = candidates[at];
      candidates[at] = candidates[taken];
      candidates[taken] = match;
    }
    return true;
  }
}

export class AnswerMatcher {
  private readonly bags: BagMatcher;
  private readonly leftTies: readonly CellKey[];
  private readonly from: number;
  private readonly to: number;
  /** Neither order nor limit plays a part, and equal values are identical. */
  private readonly isPlain: boolean;

  /** Without types, the right rows come from an engine. */
  constructor(left: Prepared, rightTypes: readonly SqlType[] | undefined, padding = false) {
    const lenient = {
      text: left.dialect.implicitTextCasts,
      padding,
      rounded: !rightTypes,
      blankPadded: left.dialect.values.blankPadded,
    };
    this.bags = new BagMatcher(
      left.output.map(({ type }, i) => equalityOf(type, rightTypes?.[i] ?? type, lenient)),
    );
    this.leftTies = tieKeys(left);
    this.from = left.slice?.offset ?? 0;
    this.to = this.from + (left.slice?.fetch ?? Infinity);
    this.isPlain = this.bags.exact && left.order.length === 0 && !left.slice;
  }

  /** A quick way to know that `permits` holds. Two plans mostly give the same cells in the same order. */
  isCopy(left: Rows, right: Rows): boolean {
    const { cells, count, width } = left;
    if (count !== right.count || !this.isPlain) return false;
    if (width !== right.width) return count === 0;
    const others = right.cells;
    for (let at = count * width - 1; at >= 0; at--) if (cells[at] !== others[at]) return false;
    return true;
  }

  /** Whether the right rows, in this order, are what the left rows give under some order of their ties, once sliced. */
  permits(left: Rows, right: Rows, order: readonly number[]): boolean {
    const from = Math.min(this.from, left.count);
    const to = Math.min(this.to, left.count);
    if (right.count !== to - from) return false;
    for (let start = 0, end; start < to; start = end) {
      end = this.leftTies.length === 0 ? left.count : start + 1;
      while (end < left.count && compareRows(left, this.leftTies, start, end) === 0) end++;
      if (
        end > from &&
        !this.bags.includes(
          left,
          start,
          end,
          right,
          order,
          Math.max(start, from) - from,
          Math.min(end, to) - from,
        )
      )
        return false;
    }
    return true;
  }

  /** Whether only their order is at fault. */
  permitsAsBag(left: Rows, right: Rows, order: readonly number[]): boolean {
    const [from, to] = [Math.min(this.from, left.count), Math.min(this.to, left.count)];
    return right.count === to - from && this.bags.includes(left, from, to, right, order, 0, right.count);
  }
}
