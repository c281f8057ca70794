/** Decides whether one answer of the left side permits the right side's. */
import { compareExact, parseExact, type Exact } from "../../../spec/model/exact.js";
import { isSurelyWhole, nearlyEqual, roughlyEqual } from "../../../spec/program/tolerance.js";
import type { Rows } from "../../../spec/program/rows.js";
import { ascending, compareRows, type CellKey } from "../../../spec/program/sorting.js";
import { outputOf } from "../../../spec/model/plan.js";
import type { Prepared } from "../../../spec/program/prepare/index.js";
import type { Program } from "../../../spec/program/program.js";
import { INTEGER, isNumeric, type SqlType } from "../../../spec/model/types.js";
import { MS_PER_DAY, valueText, type Value } from "../../../spec/model/values.js";
import { flatMap } from "../../../spec/model/lists.js";

type Present = NonNullable<Value>;

/** Compares two values that are not NULL. Absent where `===` does. */
export type Equality = ((left: Present, right: Present) => boolean) | undefined;

const unpadded = (value: Present): string => String(value).replace(/(?<! ) +$/, "");

/** With `rounded`, the right value comes from an engine, whose adapter may send a long decimal as a double. */
function exactEquality(left: SqlType, right: SqlType, rounded = false): Equality {
  const same: Equality = (a, b) =>
    a === b || (typeof a !== "boolean" && isExact(b) && compareExact(a, b) === 0);
  if (!rounded || left.kind !== "decimal") return left.zeros || right.zeros ? same : undefined;
  return (a, b) => {
    const isDouble = typeof b === "number" && (typeof a !== "number" || left.scale === undefined);
    return isDouble ? nearlyEqual(Number(a), b) : same(a, b);
  };
}

const isExact = (value: Present): value is Exact =>
  typeof value === "string" ? parseExact(value) !== undefined : Number.isFinite(Number(value));

/** A whole double has no rounding error to forgive, so it must be the very integer. */
function matchesExact(double: Present, exact: Present): boolean {
  const isInteger = typeof exact === "bigint" || Number.isInteger(exact);
  if (isInteger && isSurelyWhole(Number(double))) return BigInt(double) === BigInt(exact);
  return nearlyEqual(Number(double), Number(exact));
}

const paddedLength = ({ fixed, length = 0 }: SqlType): number => (fixed ? length : 0);

/** A CHAR as a client gets it, where the model holds it without its padding. */
export function padded(text: string, type: SqlType): string {
  return text + " ".repeat(Math.max(paddedLength(type) - [...text].length, 0));
}

export function equalityOf(
  left: SqlType,
  right: SqlType,
  lenient: { text?: boolean; padding?: boolean; rounded?: boolean; blankPadded?: boolean } = {},
): Equality {
  const kinds = [left.kind, right.kind];
  if (isNumeric(left) && isNumeric(right)) {
    if (!kinds.includes("double")) return exactEquality(left, right, lenient.rounded);
    const close = left.coarse || right.coarse ? roughlyEqual : nearlyEqual;
    if (left.kind === right.kind || lenient.text || left.forDecimal || right.forDecimal)
      return (a, b) => close(Number(a), Number(b));
    return (a, b) => (left.kind === "double" ? matchesExact(a, b) : matchesExact(b, a));
  }
  if (
    lenient.blankPadded &&
    !lenient.padding &&
    paddedLength(left) !== paddedLength(right) &&
    left.kind === right.kind
  )
    return (a, b) => padded(String(a), left) === padded(String(b), right);
  if (left.kind === right.kind)
    return left.kind === "text" && lenient.padding ? (a, b) => unpadded(a) === unpadded(b) : undefined;
  if (kinds.includes("timestamp") && kinds.includes("date")) {
    return (a, b) => (left.kind === "date" ? Number(a) * MS_PER_DAY === b : a === Number(b) * MS_PER_DAY);
  }
  // Engines that convert implicitly differ in which side they convert, and hold timestamps as integers.
  if (lenient.text && kinds.includes("text")) return (a, b) => valueText(a, left) === valueText(b, right);
  if (lenient.text && kinds.includes("timestamp") && kinds.includes("integer")) return undefined;
  return () => false;
}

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

/**
 * The sequences in which the right side may return its rows. Two are enough: if its ties can fall in a
 * way that the left order forbids, then sorting them by value one way or the other does.
 */
export class Sequences {
  private readonly order: number[] = [];
  private readonly asGiven: number[] = [];
  private readonly ties: readonly CellKey[];
  private readonly byValue: readonly (readonly CellKey[])[];

  /** Without a program, the rows came from an engine in the order that it chose. */
  constructor(
    private readonly orderMatters: boolean,
    private readonly program?: Program,
  ) {
    this.ties = program ? tieKeys(program) : [];
    const values = program?.output.map((_, at) => ascending(at)) ?? [];
    this.byValue = [values, values.map((key) => ({ ...key, descending: true, nullsFirst: false }))];
  }

  count(rows: Rows): number {
    if (!this.orderMatters || !this.program) return 1;
    for (let row = 1; row < rows.count; row++) if (this.tied(rows, row - 1, row)) return 2;
    return 1;
  }

  private tied(rows: Rows, i: number, j: number): boolean {
    return this.program?.order.length === 0 || compareRows(rows, this.ties, i, j) === 0;
  }

  /** Positions of the rows, valid until the next call. `count` is what `count` returned for them. */
  nth(rows: Rows, index: number, count: number): readonly number[] {
    const { order, asGiven } = this;
    while (asGiven.length < rows.count) asGiven.push(asGiven.length);
    if (count === 1) return asGiven;
    for (let row = 0; row < rows.count; row++) order[row] = row;
    for (let start = 0, end; start < rows.count; start = end) {
      for (end = start + 1; end < rows.count && this.tied(rows, start, end);) end++;
      if (end - start === 1) continue;
      const tie = order.slice(start, end).sort((i, j) => compareRows(rows, this.byValue[index], i, j));
      for (let i = start; i < end; i++) order[i] = tie[i - start];
    }
    return order;
  }
}
