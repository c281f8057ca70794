/**
 * Brings a comparison that the rewrite changed to its boundary, while the plans still return rows. It works on
 * whole databases, so it reaches comparisons of aggregates too, which no path of single rows can solve.
 */
import { isOrdering, type PlanTest } from "./aims.js";
import type { Coverage } from "./coverage.js";
import type { Draws } from "./draws.js";
import { allows, fill } from "./mutations.js";
import type { Steering, Target } from "./steering.js";
import { addTwin } from "./stretching.js";
import { cellOf, setCell, type Field, type Snapshot, type Workspace } from "./workspace.js";

/** Cells are drawn below one of these, so that they often meet. */
const VALUE_RANGES = [3, 4, 4, 12, 40];
/** Beside cells of this value, one that is rounded still tells their ratio. */
const LARGE_VALUE = 900;
const LARGEST_DENOMINATOR = 100;
const MOST_ROWS = 200;
const TWIN_TRIES = 6;
const ASSIGNMENTS = 4;
/** In percent. */
const CHANCE = {
  twin: 50,
  balance: 30,
  relabel: 50,
  oneValue: 35,
  keepField: 25,
  solve: 50,
  replaceLarger: 2,
};

export class Tuning {
  private readonly targets: { readonly test: PlanTest; readonly fields: readonly Field[]; base?: Snapshot }[];
  /** No test reads them, and they meet no other column. */
  private readonly labels: readonly Field[];

  constructor(
    tests: readonly PlanTest[],
    private readonly workspace: Workspace,
    private readonly draws: Draws,
    private readonly coverage: Coverage,
    private readonly steering: Steering,
  ) {
    const tested = new Set(tests.flatMap(({ fields }) => fields));
    this.labels = workspace.fields.filter(
      (field) => !tested.has(field) && draws.classOf(field).fields.length === 1,
    );
    this.targets = tests
      .filter(({ isChanged, expr }) => isChanged && isOrdering(expr))
      .map((test) => ({ test, fields: test.fields.filter(({ space }) => space.isNumber) }))
      .filter(({ fields }) => fields.length > 0);
  }

  /** Call after a run that returned rows. Each comparison keeps a small database that reaches it. */
  consider(): void {
    const { targets, workspace, coverage } = this;
    let snapshot: Snapshot | undefined;
    for (let i = 0; i < targets.length; i++) {
      const { test, base } = targets[i];
      if (Number.isNaN(coverage.gap(test.probe))) continue;
      if (
        workspace.rowCount < (base?.rowCount ?? MOST_ROWS) ||
        (workspace.rowCount < MOST_ROWS && this.draws.random.percent(CHANCE.replaceLarger))
      )
        targets[i].base = snapshot ??= workspace.snapshot();
    }
  }

  /** Each `yield` has the database run. */
  *tune(): Generator<void> {
    const { workspace, draws } = this;
    const { random } = draws;
    if (this.targets.length === 0) return;
    const { test, fields, base } = random.pick(this.targets);
    if (!base) return;
    workspace.restore(base);
    while (random.percent(CHANCE.twin)) yield* this.twin(test, fields);
    // A wrong row shows only if it reads differently from the right one.
    if (random.percent(CHANCE.relabel)) for (const field of this.labels) fill(field, (row) => row);
    for (let round = 0; round < ASSIGNMENTS; round++) {
      const field = random.pick(fields);
      if (field.data.rows.count === 0) continue;
      const [target, row] = [{ probe: test.probe, fields }, random.below(field.data.rows.count)];
      if (random.percent(CHANCE.balance)) {
        yield* this.balance(target, field, row);
        continue;
      }
      this.assign(fields);
      yield;
      if (row < field.data.rows.count && random.percent(CHANCE.solve))
        yield* this.steering.solve(target, field, row, false);
    }
  }

  /** Finds the ratio of one cell to all the others that lies on the boundary, and writes it in whole numbers. */
  private *balance(target: Target, field: Field, row: number): Generator<void> {
    const fillAll = (index: number): void => target.fields.forEach((each) => fill(each, () => index));
    fillAll(LARGE_VALUE);
    yield;
    if (row < field.data.rows.count) yield* this.steering.solve(target, field, row, false);
    const ratio = Number(cellOf(field, row)) / LARGE_VALUE;
    for (let others = 1; others <= LARGEST_DENOMINATOR && row < field.data.rows.count; others++) {
      const own = Math.round(ratio * others) + 0;
      if (!(Math.abs(own / others - ratio) * LARGE_VALUE <= field.space.step / 2) || !allows(field, own))
        continue;
      fillAll(others);
      setCell(field, row, own);
      return yield;
    }
  }

  /** Adds a row, preferably one that counts toward what is compared. */
  private *twin({ probe }: PlanTest, fields: readonly Field[]): Generator<void> {
    const { workspace, coverage, draws } = this;
    yield;
    const [before, gap] = [workspace.snapshot(), coverage.gap(probe)];
    for (let tries = 0; tries < TWIN_TRIES; tries++) {
      const field = draws.random.pick(fields);
      if (field.data.rows.count === 0) return;
      workspace.restore(before);
      addTwin(workspace, draws, field, draws.random.below(field.data.rows.count));
      yield;
      if (Math.abs(coverage.gap(probe) - gap) > 0) return;
    }
  }

  private assign(fields: readonly Field[]): void {
    const { random } = this.draws;
    const range = random.pick(VALUE_RANGES);
    const shared = random.percent(CHANCE.oneValue) ? 1 + random.below(range) : undefined;
    for (const field of fields) {
      if (fields.length === 1 || !random.percent(CHANCE.keepField))
        fill(field, () => shared ?? random.below(range));
    }
  }
}
