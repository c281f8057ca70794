/** Builds databases backwards from what a path through a plan asks, for plans whose top drawn rows seldom reach. */
import type { Plan } from "../../../spec/model/plan.js";
import { tupleKey } from "../../../spec/program/rows.js";
import type { Aim } from "./aims.js";
import type { Draws } from "./draws.js";
import { PathSolver } from "./path-solver.js";
import { PathSystem, type PathRow, type Variable } from "./path-system.js";
import { drawPath } from "./paths.js";
import { setCell, type Workspace } from "./workspace.js";

/** Each costs a compilation of its conditions. */
const MOST_PATHS = 24;
const MOST_TWINS = 6;
/** In percent. */
const REPEAT_CHANCE = 40;
/** Twins differ in one value, and in each other one with one of these chances, in percent. */
const SPREADS = [0, 0, 0, 30, 60, 100];

export class Builder {
  /** By whether their aim, if any, is a changed test, so that no kind of path crowds out another. */
  private readonly solvers = new Map<boolean | undefined, Map<string, PathSolver>>();

  constructor(
    private readonly workspace: Workspace,
    private readonly draws: Draws,
    private readonly plans: readonly Plan[],
  ) {}

  /**
   * Each `yield` has the workspace's database run. The first holds one path's rows. Each later one adds twins
   * of the path that differ in some values, since groups and windows need more than one row. The first twins may
   * be as many as one of `sizes`.
   */
  *build(sizes: readonly number[], aim?: Aim): Generator<void> {
    const { random } = this.draws;
    const solver = this.pickSolver(aim);
    const { system } = solver;
    const { variables } = system;
    const written = new Set<string>();
    for (const { rows } of this.workspace.tables) rows.count = 0;
    solver.solve();
    this.write(system, written);
    yield;
    if (variables.length === 0) return;
    const original = variables.map((variable) => system.get(variable));
    const loose = variables.filter(({ fields, tests }) => fields.length === 1 && tests.length === 0);
    const spread = random.pick(SPREADS);
    const toVary = (among: readonly Variable[]): Set<Variable> =>
      this.withKeys(system, [random.pick(among), ...variables.filter(() => random.percent(spread))]);
    if (sizes.length > 0 && random.percent(REPEAT_CHANCE)) {
      const varied = toVary(loose.length > 0 ? loose : variables);
      // Values that all count upward would sort the twins alike by every column.
      const fresh = new Set(
        [...varied].filter(({ tests }) => spread === 0 || tests.length > 0 || random.percent(50)),
      );
      for (let copies = random.pick(sizes) - random.below(2); copies > 0; copies--) {
        for (const variable of varied) solver.vary(variable, fresh.has(variable));
        this.write(system, written);
      }
      yield;
    }
    for (let twins = random.below(MOST_TWINS + 1); twins > 0; twins--) {
      if (random.percent(50)) variables.forEach((variable, at) => system.set(variable, original[at]));
      for (const variable of toVary(variables)) solver.vary(variable);
      this.write(system, written);
      yield;
    }
  }

  private pickSolver(aim?: Aim): PathSolver {
    const { workspace, draws } = this;
    const purpose = aim?.test.isChanged;
    const solvers = this.solvers.get(purpose) ?? new Map<string, PathSolver>();
    this.solvers.set(purpose, solvers);
    if (solvers.size >= MOST_PATHS) return draws.random.pick([...solvers.values()]);
    const side = aim?.test.side ?? draws.random.below(this.plans.length);
    const path = drawPath(this.plans[side], workspace, draws.random, aim);
    const key = `${side}:${path.turns}`;
    const solver = solvers.get(key) ?? new PathSolver(new PathSystem(path, workspace), draws);
    solvers.set(key, solver);
    return solver;
  }

  /** A row that changes needs a key of its own, and the rows that join on that key change with it. */
  private withKeys({ rows }: PathSystem, chosen: readonly Variable[]): Set<Variable> {
    const varied = new Set(chosen);
    for (const changed of varied) {
      for (const key of rows.flatMap(({ variables, keys }) => (variables.includes(changed) ? keys : [])))
        if (!key.some((part) => varied.has(part))) varied.add(this.draws.random.pick(key));
    }
    return varied;
  }

  private write(system: PathSystem, written: Set<string>): void {
    const isNew = ({ data, variables }: PathRow): boolean => {
      const key = tupleKey(this.workspace.tables.indexOf(data), ...variables.map((each) => system.get(each)));
      return written.size < written.add(key).size;
    };
    for (const { data, variables } of system.rows.filter(isNew)) {
      const row = this.draws.addRow(data);
      data.fields.forEach((field, at) => setCell(field, row, system.get(variables[at])));
    }
  }
}
