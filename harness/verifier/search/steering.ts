/** Moves a database to the point where a comparison flips, from the operands that the comparison last saw. */
import { SAW_FALSE, type Probes } from "../../../spec/program/probes.js";
import type { Value } from "../../../spec/model/values.js";
import type { Clues } from "./clues.js";
import { BOTH_OUTCOMES, type Coverage } from "./coverage.js";
import type { Draws } from "./draws.js";
import { allows, rename } from "./mutations.js";
import { cellOf, setCell, type Field } from "./workspace.js";

export interface Target {
  readonly probe: number;
  readonly fields: readonly Field[];
}

/** A step too small to show through a division or a date's year is tried again, larger. */
const STEP_FACTORS = [1, 32, 1024, 2 ** 20, 2 ** 35];
const SECANT_ROUNDS = 4;
const LONGEST_CHAIN = 4;
const MOST_STRIDES = 100;

/** Each `yield` has the database run, which refreshes the probes. */
export class Steering {
  private readonly targets: readonly Target[];

  constructor(
    private readonly probes: Probes,
    private readonly coverage: Coverage,
    clues: Clues,
    private readonly draws: Draws,
  ) {
    this.targets = probes.list.flatMap((probe, index) => {
      const fields = probe.kind === "predicate" ? clues.comparisons.get(probe.expr) : undefined;
      return fields?.length ? [{ probe: index, fields }] : [];
    });
  }

  get hasTargets(): boolean {
    return this.targets.length > 0;
  }

  /**
   * Flips one comparison, and then mends others with cells that it has not yet used. `thorough` adds
   * methods that take many runs, for comparisons that the quick ones have left unflipped.
   */
  *steer(thorough: boolean): Generator<void> {
    const { random } = this.draws;
    const used: Field[] = [];
    for (
      let target = this.pickTarget();
      target && used.length < LONGEST_CHAIN;
      target = this.brokenBy(used)
    ) {
      const unused = target.fields.filter((field) => !used.includes(field));
      const field = random.pick(unused.length > 0 ? unused : target.fields);
      const { count } = field.data.rows;
      if (count === 0) return;
      // The operands are those of the last row that got this far.
      const row = random.percent(60) ? count - 1 : random.below(count);
      used.push(field);
      const stubborn = thorough && !this.coverage.isSettled(target.probe);
      if (stubborn && random.percent(25)) yield* this.stride(target, field, row);
      else if (this.substitute(target, field, row)) yield;
      else yield* this.solve(target, field, row, stubborn);
      const value = cellOf(field, row);
      if (used.length === 1 && typeof value === "number" && random.percent(40)) {
        const beside = field.space.snap(value + random.pick([-1, 1]) * field.space.step);
        if (this.move(field, row, beside)) yield;
      }
    }
  }

  /** A comparison that now fails, reads a cell that was just changed, and has another to mend it with. */
  private brokenBy(used: readonly Field[]): Target | undefined {
    return this.targets.find(
      ({ probe, fields }) =>
        (this.probes.readings[probe] & BOTH_OUTCOMES) === SAW_FALSE &&
        fields.some((field) => used.includes(field)) &&
        fields.some((field) => !used.includes(field)),
    );
  }

  /** A comparison that the last run reached, preferably one that has not yet been seen from every side. */
  private pickTarget(): Target | undefined {
    let reached: Target | undefined;
    for (let tries = 0; tries < 4; tries++) {
      const target = this.draws.random.pick(this.targets);
      if ((this.probes.readings[target.probe] & BOTH_OUTCOMES) === 0) continue;
      if (!this.coverage.isSettled(target.probe)) return target;
      reached = target;
    }
    return reached;
  }

  private move(field: Field, row: number, value: Value): boolean {
    if (row >= field.data.rows.count || value === cellOf(field, row) || !allows(field, value)) return false;
    setCell(field, row, value);
    return true;
  }

  /** If the cell is one operand, it becomes the other. */
  private substitute({ probe }: Target, field: Field, row: number): boolean {
    const a = this.probes.operands[2 * probe];
    const b = this.probes.operands[2 * probe + 1];
    const value = cellOf(field, row);
    if (a === b || (value !== a && value !== b)) return false;
    if (this.draws.random.percent(60)) return this.move(field, row, value === a ? b : a);
    rename(this.draws.classOf(field).fields, value, value === a ? b : a);
    return true;
  }

  /** Steps by one of the plan's constants for as long as the comparison is reached, which keeps an earlier `%` true. */
  private *stride({ probe }: Target, field: Field, row: number): Generator<void> {
    const step = this.draws.anyValue(field);
    for (let count = 0; count < MOST_STRIDES && typeof step === "number" && Math.abs(step) > 1; count++) {
      const value = cellOf(field, row);
      if (typeof value !== "number" || !this.coverage.gap(probe)) return;
      if (!this.move(field, row, field.space.snap(value + step))) return;
      yield;
    }
  }

  /** Runs the database. If an earlier comparison now hides the target, `mends` solves that one with another cell. */
  private *rerun(target: Target, field: Field, mends: boolean): Generator<void> {
    yield;
    const broken = mends && Number.isNaN(this.coverage.gap(target.probe)) && this.brokenBy([field]);
    if (!broken) return;
    const other = this.draws.random.pick(broken.fields.filter((candidate) => candidate !== field));
    const { count } = other.data.rows;
    if (count > 0) yield* this.solve(broken, other, count - 1, false);
  }

  /** The secant method, on the gap between the operands as a function of one cell. */
  *solve(target: Target, field: Field, row: number, mends: boolean): Generator<void> {
    let from = cellOf(field, row);
    let gapFrom = this.coverage.gap(target.probe);
    if (typeof from !== "number" || !gapFrom) return;
    let to = from;
    for (const factor of STEP_FACTORS) {
      to = field.space.snap(from + factor * field.space.step);
      if (!this.move(field, row, to)) return;
      yield* this.rerun(target, field, mends);
      if (this.coverage.gap(target.probe) !== gapFrom) break;
    }
    for (let round = 0; round < SECANT_ROUNDS; round++) {
      const gapTo = this.coverage.gap(target.probe);
      if (!gapTo || gapTo === gapFrom) return;
      const root: number = field.space.snap(to - (gapTo * (to - from)) / (gapTo - gapFrom));
      if (!this.move(field, row, root)) return;
      [from, gapFrom, to] = [to, gapTo, root];
      yield* this.rerun(target, field, mends);
    }
  }
}
