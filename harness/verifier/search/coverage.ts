/** Remembers what the databases so far have reached. */
import { isComparison } from "../../../spec/model/scalar-functions.js";
import { SAW_EQUAL, SAW_FALSE, SAW_TRUE, type Probes } from "../../../spec/program/probes.js";

export const BOTH_OUTCOMES = SAW_TRUE | SAW_FALSE;
const EVERY_SIDE = BOTH_OUTCOMES | SAW_EQUAL;

/** Row counts are classed as 0, 1, 2, 3, and then by powers of two, up to this one. */
const LARGEST_CLASS = 128;
/** Each set of SAW_ bits is a class of its own. */
const SAW_CLASSES = 16;
/** The bit of each reading's class: first for the SAW_ bits, and then for row counts. */
const CLASS_BITS = [
  ...Array.from({ length: SAW_CLASSES }, (_, bits) => 1 << bits),
  ...Array.from({ length: LARGEST_CLASS + 1 }, (_, rows) => 1 << (rows < 4 ? rows : 33 - Math.clz32(rows))),
];

export class Coverage {
  /** By probe: the SAW_ bits of the databases that were compared, or a number of rows that is 0 if none had any. */
  readonly ever: Int32Array;
  /** By probe, and by whether the plans returned rows: a bit for each class of reading that occurred. */
  private readonly seen: Int32Array;
  /** By probe: where its part of CLASS_BITS starts. */
  private readonly classesOf: readonly number[];
  /** A quotient is often too long for a number, and still tells which way to steer. */
  private readonly comparesDecimals: readonly boolean[];

  constructor(private readonly probes: Probes) {
    this.ever = new Int32Array(probes.list.length);
    this.seen = new Int32Array(2 * probes.list.length);
    this.classesOf = probes.list.map(({ kind }) => (kind === "rows" ? SAW_CLASSES : 0));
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
      (sum, reading, i) => sum + (this.classesOf[i] > 0 ? Math.sign(reading) : reading),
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
    const { seen, ever, classesOf } = this;
    const { readings } = this.probes;
    const { length } = readings;
    const base = productive ? length : 0;
    let isNovel = false;
    for (let i = 0; i < length; i++) {
      const reading = readings[i];
      const bit = CLASS_BITS[classesOf[i] + (reading < LARGEST_CLASS ? reading : LARGEST_CLASS)];
      if ((seen[base + i] & bit) !== 0) continue;
      isNovel = true;
      seen[base + i] |= bit;
      ever[i] |= reading;
    }
    return isNovel;
  }
}
