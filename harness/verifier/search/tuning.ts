/**
 * Brings a comparison that the rewrite changed to its boundary, while the plans still return rows. It works on
 * whole databases, so it reaches comparisons of aggregates too, which no path of single rows can solve.
 */
import { isOrdering, type PlanTest } from "./aims.js";
import type { Coverage } from "./coverage.js";
import type { Draws } from "./draws.js";
import { allows } from "./mutations.js";
import type { Steering } from "./steering.js";
import { addTwin } from "./stretching.js";
import { setCell, type Field, type Snapshot, type Workspace } from "./workspace.js";

/** Whole ratios, such as 11 to 9, lie among the numbers below these. */
const VALUE_RANGES = [3, 4, 4, 12, 40];
const MOST_ROWS = 200;
const TWIN_TRIES = 6;
const ASSIGNMENTS = 4;
/** In percent. */
const CHANCE = { twin: 45, oneValue: 35, keepField: 25, solve: 50, replaceLarger: 2 };

export class Tuning {
  private readonly targets: { readonly test: PlanTest; readonly fields: readonly Field[]; base?: Snapshot }[];

  constructor(
    tests: readonly PlanTest[],
    private readonly workspace: Workspace,
    private readonly draws: Draws,
    private readonly coverage: Coverage,
    private readonly steering: Steering,
  ) {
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
    const { workspace, coverage, draws } = this;
    const { random } = draws;
    if (this.targets.length === 0) return;
    const { test, fields, base } = random.pick(this.targets);
    if (!base) return;
    workspace.restore(base);
    while (random.percent(CHANCE.twin)) yield* this.twin(test, fields);
    for (let round = 0; round < ASSIGNMENTS; round++) {
      this.assign(fields);
      yield;
      const field = random.pick(fields);
      const { count } = field.data.rows;
      if (count > 0 && coverage.gap(test.probe) && random.percent(CHANCE.solve))
        yield* this.steering.solve({ probe: test.probe, fields }, field, random.below(count), false);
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
      if (fields.length > 1 && random.percent(CHANCE.keepField)) continue;
      for (let row = 0; row < field.data.rows.count; row++) {
        const value = field.space.simple(shared ?? random.below(range));
        if (allows(field, value)) setCell(field, row, value);
      }
    }
  }
}
