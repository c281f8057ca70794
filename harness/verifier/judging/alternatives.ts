/** Walks through every combination of a program's arbitrary choices, depth first. */
import type { Chooser } from "../../../spec/program/choices.js";

export class Alternatives implements Chooser {
  ranks = new Map<string, number>();
  repeated = false;
  private readonly taken: number[] = [];
  private readonly options: number[] = [];
  private depth = 0;

  pick(options: number): number {
    if (options === 1) return 0;
    this.options[this.depth] = options;
    return (this.taken[this.depth++] ??= 0);
  }

  /** How many combinations there would be if all were like the latest. */
  get estimate(): number {
    return this.options.slice(0, this.depth).reduce((product, options) => product * options, 1);
  }

  /** Prepares the next combination. Returns false after the last. */
  advance(): boolean {
    let depth = this.depth - 1;
    while (depth >= 0 && this.taken[depth] + 1 >= this.options[depth]) depth--;
    if (depth < 0) return false;
    this.taken[depth]++;
    this.taken.length = depth + 1;
    this.depth = 0;
    this.ranks = new Map();
    return true;
  }
}
