/** An aggregate over a frame that moves forward, which keeps what it can from one row's frame for the next. */
import type { Value } from "../../../spec/model/values.js";
import type { Accumulator, State } from "./accumulators.js";

/** A narrower frame is folded anew whenever its start moves. */
const WIDE_FRAME = 50;

export class FrameFold {
  /** Of the rows from `split` up to `to`. */
  private state: State = null;
  /** By distance from `split`: the state of the rows from there up to it. */
  private readonly suffixStates: State[] = [];
  private from = -1;
  private split = -1;
  private to = -1;
  private result: Value = null;

  /** `valueAt` gives NULL for a row that does not count. */
  constructor(
    private readonly accumulator: Accumulator,
    private readonly valueAt: (position: number) => Value,
  ) {}

  /** Call when the rows have changed. */
  forget(): void {
    this.from = this.split = this.to = -1;
  }

  over(from: number, to: number): Value {
    if (from === this.from && to === this.to) return this.result;
    const { accumulator, suffixStates } = this;
    if (from < this.from || from > this.split || to < this.to) this.restart(from, to);
    for (this.from = from; this.to < to; this.to++) this.state = this.withRow(this.state, this.to);
    const { merge } = accumulator;
    const state =
      merge && from < this.split ? merge(suffixStates[this.split - from], this.state) : this.state;
    return (this.result = accumulator.finish(state));
  }

  private restart(from: number, to: number): void {
    const { accumulator, suffixStates } = this;
    const { merge, initial } = accumulator;
    this.to = this.split = merge && to - from > WIDE_FRAME ? to : from;
    this.state = suffixStates[0] = initial;
    for (let back = 1; merge && back <= this.split - from; back++)
      suffixStates[back] = merge(suffixStates[back - 1], this.withRow(initial, this.split - back));
  }

  private withRow(state: State, position: number): State {
    const value = this.valueAt(position);
    return value === null ? state : this.accumulator.step(state, value);
  }
}
