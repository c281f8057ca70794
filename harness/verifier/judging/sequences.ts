/** The orders in which the right side may return its rows. */
import type { Rows } from "../../../spec/program/rows.js";
import { ascending, compareRows, type CellKey } from "../../../spec/program/sorting.js";
import type { Program } from "../../../spec/program/program.js";
import { tieKeys } from "./matcher.js";

/**
 * Two are enough: if its ties can fall in a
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
