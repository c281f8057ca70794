/** Remembers what the databases so far have reached. */
import { isComparison } from "../../../spec/model/scalar-functions.js";
import { SAW_EQUAL, SAW_FALSE, SAW_TRUE, type Probes } from "../../../spec/program/probes.js";

export const BOTH_OUTCOMES = SAW_TRUE | SAW_FALSE;
const EVERY_SIDE = BOTH_OUTCOMES | SAW_EQUAL;

export class Coverage {
  /** By probe: its readings ORed together, over the databases that were compared. */
  readonly ever: Int32Array;
  /** By probe, and by whether the plans returned rows: a bit for each class of reading that occurred. */
  private readonly seen: Int32Array;
  private readonly countsRows: Uint8Array;
  /** A quotient is often too long for a number, and still tells which way to steer. */
  private readonly comparesDecimals: readonly boolean[];

  constructor(private readonly probes: Probes) {
    this.ever = new Int32Array(probes.list.length);
    this.seen = new Int32Array(2 * probes.list.length);
    this.countsRows = Uint8Array.from(probes.list, (probe) => Number(probe.kind === "rows"));
    this.comparesDecimals = probes.list.map(
      (probe) =>
        probe.kind === "predicate" &&
        probe.expr.kind === "call" &&
        isComparison(probe.expr.fn) &&
        probe.expr.args.some(({ type }) => type.kind === "decimal"),
    );
  }

  clearReadings(): void {
    const { readings } = this.probes;
    for (let i = 0; i < readings.length; i++) readings[i] = 0;
  }

  /** Grows whenever an operator first yields a row, or a test first has some outcome. */
  get progress(): number {
    return this.ever.reduce(
      (sum, reading, i) => sum + (this.countsRows[i] ? Math.sign(reading) : reading),
      0,
    );
  }

  /** Whether some operator has yielded no row, or some test has never been TRUE. */
  get hasGaps(): boolean {
    return this.probes.list.some(({ kind }, i) =>
      kind === "rows" ? this.ever[i] === 0 : kind === "predicate" && (this.ever[i] & SAW_TRUE) === 0,
    );
  }

  /** Whether a comparison has been TRUE, FALSE and on its boundary. */
  isSettled(probe: number): boolean {
    return (this.ever[probe] & EVERY_SIDE) === EVERY_SIDE;
  }

  /** How far a comparison of numbers last was from its boundary, in the latest run. Otherwise NaN. */
  gap(probe: number): number {
    const { operands, readings } = this.probes;
    const a = operands[2 * probe];
    const b = operands[2 * probe + 1];
    if ((readings[probe] & BOTH_OUTCOMES) === 0) return NaN;
    if (typeof a === "number" && typeof b === "number") return a - b;
    return this.comparesDecimals[probe] ? Number(a) - Number(b) : NaN;
  }

  /** Returns whether the latest run reached anything new. */
  record(productive: boolean): boolean {
    const { seen, ever, countsRows } = this;
    const { readings } = this.probes;
    const base = productive ? readings.length : 0;
    let fresh = 0;
    for (let i = 0; i < readings.length; i++) {
      const reading = readings[i];
      // Row counts are classed as 0, 1, 2, 3, and then by powers of two.
      const bit = 1 << (countsRows[i] === 0 || reading < 4 ? reading : Math.min(33 - Math.clz32(reading), 9));
      fresh |= bit & ~seen[base + i];
      seen[base + i] |= bit;
      ever[i] |= reading;
    }
    return fresh !== 0;
  }
}
