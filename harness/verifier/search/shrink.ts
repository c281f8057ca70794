/** Shrinks a failing database until no row can go and no value can be simpler. */
import { parseExact } from "../../../spec/model/exact.js";
import { isJson } from "../../../spec/model/json-values.js";
import type { RowRun } from "../../../spec/model/row-runs.js";
import { MS_PER_DAY, type Value } from "../../../spec/model/values.js";
import { orphanTest } from "./constraints.js";
import type { Explorer } from "./explorer.js";
import { simplerJson } from "./json-space.js";
import { allows, mutate, rename } from "./mutations.js";
import { simplerNested } from "./nested-space.js";
import { columnOf, evenSpans, gatherRows, MANY_ROWS, removeRows, spansOf } from "./spans.js";
import { cellOf, setCell, type Field, type Snapshot, type TableData } from "./workspace.js";

/** Yields with a candidate in the workspace, and is told whether it still fails. So one shrinker serves engines that answer asynchronously too. */
export type Shrinking<T = void> = Generator<void, T, boolean>;

export interface Effort {
  /** How many draws of the arbitrary choices a candidate gets before it counts as passing. */
  readonly trials: number;
  /** Random attempts at a smaller database, for when no single row can be removed. */
  readonly leaps: number;
  /** The most candidates to try on values. */
  readonly valueAttempts: number;
  /** Where it is known: the row steps of the latest run, and whether it made an arbitrary choice. */
  readonly latestRun?: () => { readonly work: number; readonly wasArbitrary: boolean };
}

const SIMPLE_VALUES = 4;
/** Beyond this many rows, no row is tried on its own, and no run is spent on chance. */
const VERY_MANY_ROWS = 400;
const MOST_SPANS = 24;
/** Over very many rows. Each later pass would find only a few more to remove. */
const MOST_PASSES = 4;
/** However large the database, its values get this many candidates. */
const FEWEST_VALUE_ATTEMPTS = 12;
/** In row steps, for leaps and again for values. A small database's runs never add up to it. */
const MOST_POLISHING_WORK = 8_000_000;

export class Shrinker {
  private best: Snapshot;
  /** Both are counted from the start of each stage. */
  private attempts = 0;
  private work = 0;

  constructor(
    private readonly explorer: Explorer,
    private readonly effort: Effort,
  ) {
    this.best = explorer.workspace.snapshot();
  }

  /** Leaves the smallest failing database in the workspace. */
  *shrink(): Shrinking {
    // Levelled columns can make joins explode, so halves that are not needed go first.
    for (const data of this.explorer.workspace.tables)
      while (
        data.rows.count > MANY_ROWS &&
        (yield* this.removeRange(data, data.rows.count >> 1, data.rows.count))
      );
    yield* this.formRuns();
    yield* this.removeRows();
    if (this.best.rowCount <= VERY_MANY_ROWS) yield* this.leap();
    yield* this.useFewerWorkers();
    this.attempts = this.work = 0;
    while (yield* this.simplifyValues()) yield* this.removeRows();
    this.explorer.workspace.restore(this.best);
  }

  private *attempt(
    change: () => void,
    trials = this.best.rowCount > MANY_ROWS ? 1 : this.effort.trials,
  ): Shrinking<boolean> {
    const { workspace, constraints } = this.explorer;
    workspace.restore(this.best);
    change();
    if (constraints.violation() === undefined) {
      for (let trial = 0; trial < trials; trial++) {
        if (trial > 0 && this.effort.latestRun?.().wasArbitrary === false) break;
        if (trial > 0) this.explorer.redrawTrial();
        workspace.trial = {
          ...workspace.trial,
          workers: Math.min(workspace.trial.workers, this.best.trial.workers),
        };
        this.explorer.place();
        this.attempts++;
        const fails = yield;
        this.work += this.effort.latestRun?.().work ?? 0;
        if (!fails) continue;
        this.best = workspace.snapshot();
        return true;
      }
    }
    workspace.restore(this.best);
    return false;
  }

  private *removeRows(): Shrinking {
    for (let before = Infinity, pass = 0; this.best.rowCount < before; pass++) {
      if (pass >= MOST_PASSES && this.best.rowCount > VERY_MANY_ROWS) return;
      before = this.best.rowCount;
      for (const data of this.explorer.workspace.tables) {
        const { count } = data.rows;
        const spans = count > MANY_ROWS ? spansOf(data) : undefined;
        if (spans && (spans.length <= MOST_SPANS || this.best.rowCount > VERY_MANY_ROWS)) {
          for (const span of (spans.length <= MOST_SPANS ? spans : evenSpans(count, MOST_SPANS)).toReversed())
            yield* this.shorten(data, span);
          continue;
        }
        for (let chunk = data.rows.count; chunk >= 1; chunk = chunk === 1 ? 0 : Math.ceil(chunk / 2)) {
          for (let end = data.rows.count; end > 0; end = Math.min(end - chunk, data.rows.count)) {
            yield* this.removeRange(data, Math.max(end - chunk, 0), end);
          }
        }
      }
    }
  }

  /** Finds by bisection how many of the span's rows must stay. */
  private *shorten(data: TableData, { from, count }: RowRun): Shrinking {
    // A table that refers to itself may have lost rows along with their parents.
    const keep = (kept: number, of: number): Shrinking<boolean> =>
      this.removeRange(data, Math.min(from + kept, data.rows.count), Math.min(from + of, data.rows.count));
    if ((yield* keep(0, count)) || count === 1 || !(yield* keep(count - 1, count))) return;
    for (let [tooFew, enough] = [0, count - 1], reach = 1; enough - tooFew > 1; reach *= 8) {
      // Most often only a few rows are spare.
      const kept = Math.max(enough - reach, (tooFew + enough) >> 1);
      if (yield* keep(kept, enough)) enough = kept;
      else tooFew = kept;
    }
  }

  /** Children of the removed rows go with them or, failing that, lose their reference. */
  private *removeRange(data: TableData, from: number, to: number): Shrinking<boolean> {
    const { constraints, workspace } = this.explorer;
    const references = workspace.tables
      .flatMap((child) => child.references)
      .filter(({ parent }) => parent === data);
    for (const detach of references.length > 0 ? [false, true] : [false]) {
      const removed = yield* this.attempt(() => {
        removeRows(data, from, to);
        for (const reference of detach ? references : []) {
          const field = reference.fields.find(({ nullable }) => nullable);
          const isOrphan = orphanTest(reference);
          for (let row = 0; field && row < field.data.rows.count; row++)
            if (isOrphan(row)) setCell(field, row, null);
        }
        constraints.dropOrphans();
      });
      if (removed) return true;
    }
    return false;
  }

  private *leap(): Shrinking {
    const { workspace, draws, constraints } = this.explorer;
    const leaps = Math.ceil(this.effort.leaps / Math.max(1, this.best.rowCount / 8));
    this.work = 0;
    for (let leap = 0; leap < leaps && this.best.rowCount > 1 && this.work < MOST_POLISHING_WORK; leap++) {
      if (leap % 3 === 0) this.explorer.drawFresh(2);
      else {
        workspace.restore(this.best);
        for (let changes = leap % 3; changes > 0; changes--) mutate(workspace, draws);
      }
      while (workspace.rowCount >= this.best.rowCount) {
        const data = draws.random.pick(workspace.tables);
        if (data.rows.count > 0) data.removeRow(draws.random.below(data.rows.count));
      }
      constraints.repair(draws);
      const candidate = workspace.snapshot();
      if (candidate.rowCount >= this.best.rowCount) continue;
      if (yield* this.attempt(() => workspace.restore(candidate), 1)) yield* this.removeRows();
    }
    workspace.restore(this.best);
  }

  private *useFewerWorkers(): Shrinking {
    const { workspace } = this.explorer;
    const trials = this.best.rowCount > VERY_MANY_ROWS ? 1 : this.effort.trials;
    for (let workers = 1; workers < this.best.trial.workers; workers++) {
      for (let trial = 0; trial < trials; trial++) {
        const fewer = (): void => {
          this.explorer.redrawTrial();
          workspace.trial = { ...workspace.trial, workers };
        };
        if (yield* this.attempt(fewer, 1)) return;
      }
    }
  }

  /** In a large table, makes each column one value, or ascending, where it can. Then it brings like rows together. */
  private *formRuns(): Shrinking {
    for (const data of this.explorer.workspace.tables) {
      if (data.rows.count <= MANY_ROWS) continue;
      for (const field of data.fields) {
        const column = columnOf(field);
        for (const step of column.every((value) => value === column[0]) ? [] : [0, 1]) {
          const values = column.map((_, row) => field.space.simple(step * row));
          const level = (): void => values.forEach((value, row) => setCell(field, row, value));
          if (values.every((value) => allows(field, value)) && (yield* this.attempt(level))) break;
        }
      }
      if (spansOf(data).length > 1) yield* this.attempt(() => gatherRows(data));
    }
  }

  /** Returns whether any value changed. */
  private *simplifyValues(): Shrinking<boolean> {
    const { workspace, draws } = this.explorer;
    const before = this.best;
    const share = Math.min(1, MANY_ROWS / before.rowCount);
    const mayTry = (): boolean =>
      this.attempts < FEWEST_VALUE_ATTEMPTS ||
      (this.attempts < this.effort.valueAttempts * share && this.work < MOST_POLISHING_WORK);
    for (const field of workspace.fields) {
      const { fields } = draws.classOf(field);
      for (const { from, count } of mayTry() ? spansOf(field.data) : []) {
        const value = cellOf(field, from);
        const candidates = cellOf(field, from + count - 1) === value ? simplerValues(field, value) : [];
        if (candidates.length === 0 || !mayTry()) continue;
        const isOutside = (other: Field, at: number): boolean =>
          other !== field || at < from || at >= from + count;
        const shared = fields.some((other) =>
          columnOf(other).some((cell, at) => cell === value && isOutside(other, at)),
        );
        for (const simpler of before.rowCount > VERY_MANY_ROWS
          ? candidates.slice(0, SIMPLE_VALUES)
          : candidates) {
          // Renaming keeps equal values equal, which changing one cell cannot.
          const renames = shared && value !== null && fields.every((other) => allows(other, simpler));
          if (renames && (yield* this.attempt(() => rename(fields, value, simpler)))) break;
          const change = (): void => {
            for (let row = from; row < from + count; row++) setCell(field, row, simpler);
          };
          if (yield* this.attempt(change)) break;
        }
      }
    }
    return this.best !== before;
  }

  /** Whether changing this field in some row makes the difference vanish. */
  *matters(field: Field): Shrinking<boolean> {
    const { workspace, draws, constraints } = this.explorer;
    let matters = this.best.rowCount > VERY_MANY_ROWS || new Set(columnOf(field)).size > 1;
    for (
      let probe = 0;
      probe < 4 * this.effort.trials + 8 && !matters && field.data.rows.count > 0;
      probe++
    ) {
      draws.redraw(field, probe % field.data.rows.count);
      this.explorer.place();
      matters = constraints.violation() !== undefined || !(yield);
      workspace.restore(this.best);
    }
    return matters;
  }
}

/** A wide number without its fraction or its sign, with less of its whole part, or with fewer digits that are not 0. */
function shorterNumbers(text: string): Value[] {
  const shorter = [
    text.replace(/\..*/, ""),
    text.replace("-", ""),
    text.replace(/\d+/, "0"),
    text.replace(/\d(?=\d)/, ""),
    text.slice(0, -1),
  ];
  return shorter.flatMap((digits) => parseExact(digits) ?? []);
}

/** Values strictly simpler than this one, simplest first. NULL comes after the few simplest, so that a NULL in a witness means something. */
function simplerValues(field: Field, value: Value): Value[] {
  const { space } = field;
  const ladder: Value[] = [...Array.from({ length: SIMPLE_VALUES }, (_, index) => space.simple(index)), null];
  const rung = ladder.indexOf(value);
  let further: Value[] = [];
  if (rung < 0 && typeof value === "number" && Number.isFinite(value)) {
    const origin = Number(space.simple(0));
    const unit = space.type.kind === "timestamp" ? MS_PER_DAY : 1;
    const distance = value - origin;
    const fractions = Array.from(
      { length: 40 },
      (_, halvings) => Math.trunc(distance / unit - distance / unit / 2 ** (halvings + 1)) * unit,
    );
    const shorter = [
      ...fractions,
      Math.trunc(distance / unit) * unit,
      distance - Math.sign(distance) * unit,
    ].filter((step) => Math.abs(step) < Math.abs(distance));
    further = [...(distance < 0 ? [-distance, ...(distance < -unit ? [-unit] : [])] : []), ...shorter].map(
      (step) => space.snap(origin + step),
    );
    further = further.filter(
      (other) =>
        Math.abs(Number(other) - origin) < Math.abs(distance) ||
        (distance < 0 && other === origin - distance),
    );
  } else if (rung < 0 && value !== null && space.isNumber) {
    further = shorterNumbers(String(value));
  } else if (rung < 0 && typeof value === "string" && space.type.members) {
    further = simplerNested(space, value);
  } else if (rung < 0 && typeof value === "string" && isJson(space.type)) {
    further = simplerJson(value);
  } else if (rung < 0 && typeof value === "string" && space.type.kind === "text") {
    further = [
      value.slice(0, value.length >> 1),
      ...[...value.slice(0, 40)].map((_, at) => value.slice(0, at) + value.slice(at + 1)),
    ];
  }
  return [...new Set([...(rung < 0 ? ladder : ladder.slice(0, rung)), ...further])].filter(
    (other) => other !== value && allows(field, other),
  );
}
