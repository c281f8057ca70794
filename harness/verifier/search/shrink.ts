/** Shrinks a failing database until no row can go and no value can be simpler. */
import { parseExact } from "../../../spec/model/exact.js";
import { isJson } from "../../../spec/model/json-values.js";
import { MS_PER_DAY, type Value } from "../../../spec/model/values.js";
import { isOrphan } from "./constraints.js";
import type { Explorer } from "./explorer.js";
import { simplerJson } from "./json-space.js";
import { allows, mutate, rename } from "./mutations.js";
import { simplerNested } from "./nested-space.js";
import { cellOf, setCell, type Field, type Snapshot, type TableData } from "./workspace.js";

/** Yields with a candidate in the workspace, and is told whether it still fails. So one shrinker serves engines that answer asynchronously too. */
export type Shrinking<T = void> = Generator<void, T, boolean>;

export interface Effort {
  /** How many draws of the arbitrary choices a candidate gets before it counts as passing. */
  readonly trials: number;
  /** Random attempts at a smaller database, for when no single row can be removed. */
  readonly leaps: number;
  /** The most candidates to try on values. Removing rows is never cut short. */
  readonly valueAttempts: number;
}

const SIMPLE_VALUES = 4;
/** Beyond this many rows, a run costs so much that fewer are spent on values, and none on other arbitrary choices. */
const MANY_ROWS = 50;

export class Shrinker {
  private best: Snapshot;
  private attempts = 0;

  constructor(
    private readonly explorer: Explorer,
    private readonly effort: Effort,
  ) {
    this.best = explorer.workspace.snapshot();
  }

  /** Leaves the smallest failing database in the workspace. */
  *shrink(): Shrinking {
    yield* this.removeRows();
    yield* this.leap();
    yield* this.useFewerWorkers();
    yield* this.levelColumns();
    this.attempts = 0;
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
        if (trial > 0) this.explorer.redrawTrial();
        workspace.trial = {
          ...workspace.trial,
          workers: Math.min(workspace.trial.workers, this.best.trial.workers),
        };
        this.explorer.place();
        this.attempts++;
        if (!(yield)) continue;
        this.best = workspace.snapshot();
        return true;
      }
    }
    workspace.restore(this.best);
    return false;
  }

  private *removeRows(): Shrinking {
    for (let before = Infinity; this.best.rowCount < before;) {
      before = this.best.rowCount;
      for (const data of this.explorer.workspace.tables) {
        for (let chunk = data.rows.count; chunk >= 1; chunk = chunk === 1 ? 0 : Math.ceil(chunk / 2)) {
          for (let end = data.rows.count; end > 0; end = Math.min(end - chunk, data.rows.count)) {
            yield* this.removeRange(data, Math.max(end - chunk, 0), end);
          }
        }
      }
    }
  }

  /** Children of the removed rows go with them or, failing that, lose their reference. */
  private *removeRange(data: TableData, from: number, to: number): Shrinking {
    const { constraints, workspace } = this.explorer;
    const references = workspace.tables
      .flatMap((child) => child.references)
      .filter(({ parent }) => parent === data);
    for (const detach of references.length > 0 ? [false, true] : [false]) {
      const removed = yield* this.attempt(() => {
        for (let row = to - 1; row >= from; row--) data.removeRow(row);
        for (const reference of detach ? references : []) {
          const field = reference.fields.find(({ nullable }) => nullable);
          for (let row = 0; field && row < field.data.rows.count; row++)
            if (isOrphan(reference, row)) setCell(field, row, null);
        }
        constraints.dropOrphans();
      });
      if (removed) return;
    }
  }

  private *leap(): Shrinking {
    const { workspace, draws, constraints } = this.explorer;
    const leaps = Math.ceil(this.effort.leaps / Math.max(1, this.best.rowCount / 8));
    for (let leap = 0; leap < leaps && this.best.rowCount > 0; leap++) {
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
    for (let workers = 1; workers < this.best.trial.workers; workers++) {
      for (let trial = 0; trial < this.effort.trials; trial++) {
        const fewer = (): void => {
          this.explorer.redrawTrial();
          workspace.trial = { ...workspace.trial, workers };
        };
        if (yield* this.attempt(fewer, 1)) return;
      }
    }
  }

  /** In a large table, makes a whole column one value, or ascending. Cell by cell, that would take too many runs. */
  private *levelColumns(): Shrinking {
    for (const field of this.explorer.workspace.fields) {
      if (field.data.rows.count <= MANY_ROWS) continue;
      for (const step of [0, 1]) {
        const values = columnOf(field).map((_, row) => field.space.simple(step * row));
        const level = (): void => values.forEach((value, row) => setCell(field, row, value));
        if (values.every((value) => allows(field, value)) && (yield* this.attempt(level))) break;
      }
    }
  }

  /** Returns whether any value changed. */
  private *simplifyValues(): Shrinking<boolean> {
    const { workspace, draws } = this.explorer;
    const before = this.best;
    const mostAttempts = this.effort.valueAttempts * Math.min(1, MANY_ROWS / before.rowCount);
    for (const field of workspace.fields) {
      const { fields } = draws.classOf(field);
      for (let row = 0; row < field.data.rows.count && this.attempts < mostAttempts; row++) {
        const value = cellOf(field, row);
        const shared = fields.some((other) =>
          columnOf(other).some((cell, at) => cell === value && (other !== field || at !== row)),
        );
        for (const simpler of simplerValues(field, value)) {
          // Renaming keeps equal values equal, which changing one cell cannot.
          const renames = shared && value !== null && fields.every((other) => allows(other, simpler));
          if (renames && (yield* this.attempt(() => rename(fields, value, simpler)))) break;
          if (yield* this.attempt(() => setCell(field, row, simpler))) break;
        }
      }
    }
    return this.best !== before;
  }

  /** Whether changing this field in some row makes the difference vanish. */
  *matters(field: Field): Shrinking<boolean> {
    const { workspace, draws, constraints } = this.explorer;
    let matters = new Set(columnOf(field)).size > 1;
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

function columnOf(field: Field): Value[] {
  return Array.from({ length: field.data.rows.count }, (_, row) => cellOf(field, row));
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
