/** Window functions over a buffer, whose rows have a cell reserved for each result. */
import type { RankingFunction, WindowFunction } from "../../../spec/model/aggregate-functions.js";
import type { Frame } from "../../../spec/model/plan.js";
import type { Value } from "../../../spec/model/values.js";
import type { Accumulator } from "./accumulators.js";
import { FrameFold } from "./frame-fold.js";
import type { Arithmetic, Numeric } from "./numbers.js";
import type { Rows } from "../../../spec/program/rows.js";
import { sortRows, tieEnd, type CellKey } from "../../../spec/program/sorting.js";
import { breakTie, type ChoicePoint, type Run } from "./ties.js";

export interface WindowFunctionSpec {
  readonly fn: WindowFunction;
  /** Absent for a ranking function. */
  readonly accumulator?: Accumulator;
  /** The cells of the argument (NULL where FILTER rejects the row), LAG's default and the result. */
  readonly valueAt: number;
  readonly defaultAt: number;
  readonly resultAt: number;
  /** NTILE's buckets, LAG's offset or NTH_VALUE's position. */
  readonly amount: number;
  readonly ignoreNulls: boolean;
}

export interface WindowSpec {
  readonly partitionKeys: readonly CellKey[];
  /** The partition keys, then the order keys. */
  readonly allKeys: readonly CellKey[];
  readonly frame: Frame;
  /** Adds a RANGE offset to the order key. */
  readonly arithmetic: Arithmetic;
  readonly functions: readonly WindowFunctionSpec[];
  readonly choice?: ChoicePoint;
  /** The cell of a number that orders tied rows, in place of a choice. */
  readonly tiesAt?: number;
}

export class WindowOperator {
  private readonly order: number[] = [];
  /** For the current partition: where each group of peers starts, and then where the last ends. */
  private readonly groupStarts: number[] = [];
  private groups = 0;
  private group = 0;
  private start = 0;
  private end = 0;
  private current = 0;
  private readonly sortKeys: readonly CellKey[];
  /** By function. A ranking function has none. */
  private readonly folds: readonly (FrameFold | undefined)[];

  constructor(
    private readonly spec: WindowSpec,
    private readonly rows: Rows,
  ) {
    const { allKeys, tiesAt } = spec;
    this.sortKeys =
      tiesAt === undefined
        ? allKeys
        : [...allKeys, { at: tiesAt, descending: false, nullsFirst: false, approximate: false }];
    this.folds = spec.functions.map(
      ({ accumulator, valueAt }) =>
        accumulator &&
        new FrameFold(accumulator, (at) => (this.excludes(this.current, at) ? null : this.cell(at, valueAt))),
    );
  }

  apply(run: Run, worker: number): void {
    const { spec, rows, order, groupStarts } = this;
    sortRows(rows, this.sortKeys, order);
    for (this.start = 0; this.start < rows.count; this.start = this.end) {
      this.end = tieEnd(rows, spec.partitionKeys, order, this.start);
      this.groups = 0;
      for (let from = this.start, to; from < this.end; from = to) {
        to = tieEnd(rows, spec.allKeys, order, from, this.end);
        groupStarts[this.groups++] = from;
        if (spec.choice) breakTie(run, spec.choice, worker, rows, order, from, to);
      }
      groupStarts[this.groups] = this.end;
      for (let at = 0; at < spec.functions.length; at++)
        this.fillPartition(spec.functions[at], this.folds[at]);
    }
  }

  private cell(position: number, at: number): Value {
    return this.rows.cells[this.order[position] * this.rows.width + at];
  }

  private fillPartition(call: WindowFunctionSpec, fold?: FrameFold): void {
    const excludes = this.spec.frame.exclude !== undefined;
    this.group = 0;
    for (let position = this.start; position < this.end; position++) {
      if (position === this.groupStarts[this.group + 1]) this.group++;
      this.current = position;
      if (excludes || position === this.start) fold?.forget();
      this.rows.cells[this.order[position] * this.rows.width + call.resultAt] = fold
        ? fold.over(this.bound(position, false), this.bound(position, true))
        : this.ranking(call, position);
    }
  }

  private ranking(call: WindowFunctionSpec, position: number): Value {
    const { start, end, groupStarts, group } = this;
    const size = end - start;
    switch (call.fn as RankingFunction) {
      case "row_number":
        return position - start + 1;
      case "rank":
        return groupStarts[group] - start + 1;
      case "dense_rank":
        return group + 1;
      case "percent_rank":
        return size === 1 ? 0 : (groupStarts[group] - start) / (size - 1);
      case "cume_dist":
        return (groupStarts[group + 1] - start) / size;
      case "ntile":
        return bucketOf(position - start, size, call.amount);
      case "lag":
      case "lead":
        return this.neighbour(call, position, call.fn === "lag" ? -call.amount : call.amount);
      case "first_value":
      case "nth_value":
      case "last_value":
        return this.inFrame(call, position);
    }
  }

  private neighbour(call: WindowFunctionSpec, position: number, offset: number): Value {
    let at = position;
    for (let left = Math.abs(offset); left > 0;) {
      at += Math.sign(offset);
      if (at < this.start || at >= this.end) return this.cell(position, call.defaultAt);
      if (!call.ignoreNulls || this.cell(at, call.valueAt) !== null) left--;
    }
    return this.cell(at, call.valueAt);
  }

  private inFrame(call: WindowFunctionSpec, position: number): Value {
    const from = this.bound(position, false);
    const to = this.bound(position, true);
    const step = call.fn === "last_value" ? -1 : 1;
    for (let at = step > 0 ? from : to - 1, left = call.amount; at >= from && at < to; at += step) {
      const value = this.cell(at, call.valueAt);
      if (!this.excludes(position, at) && (!call.ignoreNulls || value !== null) && --left === 0) return value;
    }
    return null;
  }

  private excludes(position: number, other: number): boolean {
    const { exclude } = this.spec.frame;
    if (exclude === undefined) return false;
    if (other === position) return exclude !== "ties";
    return (
      exclude !== "currentRow" &&
      other >= this.groupStarts[this.group] &&
      other < this.groupStarts[this.group + 1]
    );
  }

  /** The first position of the frame or, with `isEnd`, the first one past it. */
  private bound(position: number, isEnd: boolean): number {
    const { frame, allKeys, arithmetic } = this.spec;
    const offset = isEnd ? frame.end : frame.start;
    const past = isEnd ? 1 : 0;
    if (!Number.isFinite(offset)) return offset < 0 ? this.start : this.end;
    if (frame.unit === "rows") return Math.min(Math.max(position + offset + past, this.start), this.end);
    if (frame.unit === "groups")
      return this.groupStarts[Math.min(Math.max(this.group + offset + past, 0), this.groups)];

    const key = allKeys[allKeys.length - 1];
    const current = offset === 0 ? null : this.cell(position, key.at);
    if (current === null) return this.groupStarts[this.group + past];
    const edge = arithmetic.add(current as Numeric, key.descending ? -offset : offset);
    const isBelow = (value: Numeric): boolean => (key.order ? key.order(value, edge) < 0 : value < edge);
    let at = this.start;
    for (; at < this.end; at++) {
      const value = this.cell(at, key.at);
      const precedes =
        value === null
          ? key.nullsFirst
          : value === edge
            ? isEnd
            : isBelow(value as Numeric) !== key.descending;
      if (!precedes) break;
    }
    return at;
  }
}

/** The first `size % buckets` buckets hold one row more than the others. */
function bucketOf(index: number, size: number, buckets: number): number {
  const small = Math.floor(size / buckets);
  const inLarge = (size % buckets) * (small + 1);
  return (
    1 +
    (index < inLarge
      ? Math.floor(index / (small + 1))
      : (size % buckets) + Math.floor((index - inLarge) / small))
  );
}
