/**
 * Copies a whole database that gets far into the plans, with new values in a few classes of columns. Each copy joins
 * as the original does, so it adds a row to a group or to the answer, however hard the first row was to come by.
 */
import type { Plan } from "../../../spec/model/plan.js";
import type { Probes } from "../../../spec/program/probes.js";
import type { Prepared } from "../../../spec/program/prepare/index.js";
import { comparesWith } from "./aims.js";
import type { Clues } from "./clues.js";
import type { Coverage } from "./coverage.js";
import type { Draws, ValueClass } from "./draws.js";
import { LARGEST_SIZE } from "./growth.js";
import { columnOf } from "./spans.js";
import { cellOf, setCell, type Field, type Snapshot, type Workspace } from "./workspace.js";

const MOST_ORIGINAL_ROWS = 100;
/** What each goal may spend on many copies. In a large plan, most ways to copy multiply rows until the run is abandoned. */
const ALLOWANCE = { usual: { rowsLeft: 6000, runsLeft: 6 }, largePlan: { rowsLeft: 12_000, runsLeft: 30 } };
/** Copies that fell short of a goal are tried again with up to this many times as many. */
const MOST_MAKE_UP = 2;
/** One class gets new values, and each other that meets no constant with one of these chances, in percent. */
const SPREADS = [0, 0, 0, 25, 100];
/** The other odds, in percent. */
const CHANCE = { constrainedClass: 25, wideStride: 60, replaceLarger: 2 };
const WIDE_STRIDE = 100;

/** A number of rows that some part of the plans waits for. */
interface Goal {
  /** How far the latest run was from it, with a sign. NaN if it did not get there. */
  gap(): number;
  isMet(): boolean;
  rowsLeft: number;
  runsLeft: number;
}

function goalsOf(
  probes: Probes,
  coverage: Coverage,
  programs: readonly Prepared[],
  sizes: readonly number[],
  isLargePlan: boolean,
): Goal[] {
  const allowance = isLargePlan ? ALLOWANCE.largePlan : ALLOWANCE.usual;
  const passing = (input: Plan, end: number): Goal[] => {
    const at = probes.rowsOf(input);
    if (at < 0) return [];
    const gap = (): number => probes.readings[at] - end - 1;
    return end <= LARGEST_SIZE ? [{ gap, isMet: () => false, ...allowance }] : [];
  };
  const tests = probes.list.flatMap((probe, at): Goal[] => {
    const { node } = probe;
    if (probe.kind === "limit" && node.kind === "sort")
      return passing(node.input, (node.offset ?? 0) + (node.fetch ?? 0));
    if (probe.kind !== "predicate" || !sizes.some((size) => comparesWith(probe.expr, size))) return [];
    return [{ gap: () => coverage.gap(at), isMet: () => coverage.isSettled(at), ...allowance }];
  });
  const openLimits = programs.flatMap(({ plan, slice }) =>
    slice ? passing(plan, slice.offset + (Number.isFinite(slice.fetch) ? slice.fetch : 0)) : [],
  );
  return [...tests, ...openLimits];
}

export class Cloning {
  private readonly goals: readonly Goal[];
  private readonly read: readonly ValueClass[];
  private readonly free: readonly ValueClass[];
  /** The probe of the rows that an outermost offset skips from, or -1. */
  private readonly beforeOffset: number;

  constructor(
    private readonly workspace: Workspace,
    private readonly draws: Draws,
    clues: Clues,
    private readonly probes: Probes,
    coverage: Coverage,
    programs: readonly Prepared[],
    sizes: readonly number[],
    isLargePlan: boolean,
    /** A small database on which the plans return rows. */
    private productive?: Snapshot,
  ) {
    this.goals = goalsOf(probes, coverage, programs, sizes, isLargePlan);
    this.beforeOffset = programs[0].slice?.offset ? probes.rowsOf(programs[0].plan) : -1;
    this.read = draws.classes.filter(({ fields }) => fields.some(({ read }) => read));
    this.free = this.read.filter(({ fields }) => {
      const { constants, patterns } = clues.usageOf(fields);
      return constants.size + patterns.size === 0;
    });
  }

  /** Call after a run that returned no rows. Copies of rows that only an offset holds back would pass it. */
  considerUnproductive(): void {
    if (this.beforeOffset >= 0 && this.probes.readings[this.beforeOffset] > 0) this.consider();
  }

  /** Call after a run that returned rows. */
  consider(): void {
    const { rowCount } = this.workspace;
    if (rowCount > MOST_ORIGINAL_ROWS) return;
    if (rowCount < (this.productive?.rowCount ?? Infinity) || this.draws.random.percent(CHANCE.replaceLarger))
      this.productive = this.workspace.snapshot();
  }

  /**
   * Each `yield` has the database run. One copy shows how fast each goal comes closer, and so how many it takes.
   * `near` is a database that came close to flipping a comparison.
   */
  *clone(near?: Snapshot): Generator<void> {
    const { workspace, draws } = this;
    const { random } = draws;
    const originals = [this.productive, near].filter((each) => each && each.rowCount <= MOST_ORIGINAL_ROWS);
    const original = originals.length > 0 ? random.pick(originals) : undefined;
    if (!original || this.read.length === 0) return;
    const goals = this.goals.filter((goal) => goal.runsLeft > 0 && !goal.isMet());
    workspace.restore(original);
    const strides = this.pickStrides();
    if (goals.length > 0) yield;
    const gaps = goals.map((goal) => goal.gap());
    this.addCopies(original, strides, 1);
    const rowsPerCopy = workspace.rowCount - original.rowCount;
    yield;
    const reachable = goals
      .map((goal, at) => ({ goal, gap: gaps[at], copies: Math.ceil(gaps[at] / (gaps[at] - goal.gap())) }))
      .filter(({ goal, copies }) => copies > 1 && copies * rowsPerCopy <= goal.rowsLeft);
    if (reachable.length === 0 || rowsPerCopy <= 0) return;
    const { goal, gap, copies } = random.pick(reachable);
    goal.runsLeft--;
    goal.rowsLeft -= copies * rowsPerCopy;
    this.addCopies(original, strides, copies + random.below(2));
    yield;
    // Some copies may have fallen into one group.
    const enough = Math.ceil((copies * gap) / (gap - goal.gap())) + 1;
    if (!(goal.gap() * gap > 0 && enough > copies && enough <= MOST_MAKE_UP * copies)) return;
    this.addCopies(original, strides, enough);
    yield;
  }

  /** A row that changes needs a key of its own, and the rows that join on that key change with it. */
  private pickClasses(): Set<ValueClass> {
    const { draws, free } = this;
    const { random } = draws;
    const spread = random.pick(SPREADS);
    const first = random.pick(
      free.length === 0 || random.percent(CHANCE.constrainedClass) ? this.read : free,
    );
    const renewed = new Set([first, ...free.filter(() => random.percent(spread))]);
    for (const { fields } of renewed) {
      for (const key of fields.flatMap(({ data }) => data.keys).filter(({ length }) => length > 0)) {
        const parts = key.map((field) => draws.classOf(field));
        if (!parts.some((part) => renewed.has(part))) renewed.add(random.pick(parts));
      }
    }
    return renewed;
  }

  /** How far each copy's values lie from the last one's. A constant may divide them into wide bands. */
  private pickStrides(): Map<Field, number> {
    const { random } = this.draws;
    return new Map(
      [...this.pickClasses()].flatMap((valueClass) => {
        const { fields } = valueClass;
        const isWide =
          fields[0].space.isNumber && !this.free.includes(valueClass) && random.percent(CHANCE.wideStride);
        const stride = strideOf(fields) + (isWide ? WIDE_STRIDE : 0);
        return fields.map((field) => [field, stride]);
      }),
    );
  }

  private addCopies(original: Snapshot, strides: ReadonlyMap<Field, number>, copies: number): void {
    const { workspace, draws } = this;
    workspace.restore(original);
    for (const data of workspace.tables) {
      const changes = [...strides].filter(([field]) => field.data === data);
      for (let row = 0, { count } = data.rows; row < count; row++) {
        // A NULL that became a value would join where it did not.
        const present = changes.filter(
          ([field]) => cellOf(field, row) !== null || draws.classOf(field).fields.length === 1,
        );
        for (let copy = 1; copy <= copies && present.length > 0; copy++) {
          const added = data.copyRow(row);
          for (const [field, stride] of present)
            setCell(field, added, field.space.after(cellOf(field, row), copy * stride));
        }
      }
    }
  }
}

/** A distance that takes each of the columns' numbers past all the others. */
function strideOf(fields: readonly Field[]): number {
  const numbers = fields.flatMap((field) => columnOf(field)).filter((value) => typeof value === "number");
  const span = Math.max(...numbers) - Math.min(...numbers);
  return Number.isFinite(span) ? Math.floor(span) + 1 : 1;
}
