/** Gives a path's variables values that pass its tests, or as many of them as it can. */
import type { Value } from "../../../spec/model/values.js";
import type { Draws } from "./draws.js";
import { solveLinear, solveWhole } from "./equations.js";
import { allows } from "./mutations.js";
import type { PathSystem, PathTest, Variable } from "./path-system.js";

const SWEEPS = 3;
const MOVES_PER_TEST = 10;
const MOST_BOUNDARIES = 4;
/** Equations that are not linear are solved only from some starting points. */
const DRAWS_PER_SYSTEM = 12;
/** Where a move's value comes from, in percent. Otherwise it is drawn as any cell is. */
const CHANCE = { constant: 35, boundary: 60, neighbour: 25, absent: 10, stride: 80 };
const LONGEST_STRIDE = 40;

export class PathSolver {
  private serial = 0;

  constructor(
    readonly system: PathSystem,
    private readonly draws: Draws,
  ) {}

  solve(): void {
    const { variables, tests } = this.system;
    this.serial = 0;
    for (const variable of variables)
      if (!this.redraw(variable)) this.system.set(variable, variable.fields[0].space.simple(0));
    this.solveEquations(tests.filter(({ isEquation }) => isEquation));
    for (let sweep = 0; sweep < SWEEPS; sweep++) for (const test of tests) this.mend(test);
    if (tests.some((test) => test.isMeasured && !test.holds())) this.solveAtBoundaries();
  }

  /** Bounds that leave little room act as equations. So each one that fails is in turn solved as one, with those before it. */
  private solveAtBoundaries(): void {
    const { system, draws } = this;
    const { tests, variables } = system;
    const failing = (): PathTest[] => tests.filter((test) => !test.holds());
    const [before, failed] = [variables.map((variable) => system.get(variable)), failing().length];
    const equations = tests.filter(({ isEquation }) => isEquation);
    const bounds = tests.filter(({ isMeasured, isEquation }) => isMeasured && !isEquation);
    for (let round = 0; round < MOST_BOUNDARIES; round++) {
      const open = bounds.filter((test) => !test.holds());
      if (open.length === 0) break;
      const bound = draws.random.pick(open);
      const margin = draws.random.pick([0, 0, -1, 1]) * bound.variables[0].fields[0].space.step;
      const gap = (): number => bound.gap() - margin;
      equations.unshift({ ...bound, gap, holds: () => gap() === 0 });
      this.solveEquations(equations, 1);
    }
    if (failing().length >= failed) variables.forEach((variable, at) => system.set(variable, before[at]));
  }

  /** Another value, under which no more tests fail. A key that no test reads gets one that no row has yet. `isFresh` asks for that of any. */
  vary(variable: Variable, isFresh = false): void {
    const { random } = this.draws;
    const before = this.system.get(variable);
    for (let move = 0; move < MOVES_PER_TEST && this.system.get(variable) === before; move++) {
      if (variable.tests.length === 0) this.redraw(variable, isFresh);
      else if (isFresh && random.percent(CHANCE.stride))
        this.moveUnlessWorse(variable, this.nearby(variable));
      else this.moveUnlessWorse(variable, this.candidate(variable, random.pick(variable.tests)));
    }
  }

  /** The values that tests suggest are too few to tell many twins apart. */
  private nearby(variable: Variable): Value {
    const distance = this.draws.random.below(2 * LONGEST_STRIDE + 1) - LONGEST_STRIDE;
    return variable.fields[0].space.after(this.system.get(variable), distance);
  }

  private redraw(variable: Variable, isFresh = false): boolean {
    const [field] = variable.fields;
    const isCounted = (isFresh || variable.isKey) && variable.tests.length === 0;
    return this.move(variable, isCounted ? field.space.simple(this.serial++) : this.draws.anyValue(field));
  }

  private move(variable: Variable, value: Value): boolean {
    // NULL equals nothing, so it would part the cells of one variable.
    if (value === null && variable.fields.length > 1) return false;
    if (!variable.fields.every((field) => allows(field, value))) return false;
    this.system.set(variable, value);
    return true;
  }

  private moveUnlessWorse(variable: Variable, value: Value): void {
    const failing = (): number => variable.tests.reduce((count, test) => count + Number(!test.holds()), 0);
    const [before, failed] = [this.system.get(variable), failing()];
    if (this.move(variable, value) && failing() > failed) this.system.set(variable, before);
  }

  private mend(test: PathTest): void {
    for (let move = 0; move < MOVES_PER_TEST && !test.holds(); move++) {
      const variable = this.draws.random.pick(test.variables);
      this.moveUnlessWorse(variable, this.candidate(variable, test));
    }
  }

  private candidate(variable: Variable, test: PathTest): Value {
    const { random } = this.draws;
    const [field] = variable.fields;
    if (test.constants.length > 0 && random.percent(CHANCE.constant)) return random.pick(test.constants);
    const slope = random.percent(CHANCE.boundary) ? this.slopes(variable, [test])[0] : 0;
    if (slope !== 0) {
      const boundary = Number(this.system.get(variable)) - test.gap() / slope;
      return field.space.snap(boundary + random.pick([0, 0, -1, 1]) * field.space.step);
    }
    if (test.variables.length > 1 && random.percent(CHANCE.neighbour))
      return this.system.get(random.pick(test.variables));
    return random.percent(CHANCE.absent) ? null : this.draws.anyValue(field);
  }

  /** How fast each test's gap grows with the variable. 0 where that cannot be told. */
  private slopes(variable: Variable, tests: readonly PathTest[]): number[] {
    const value = this.system.get(variable);
    const step = Math.max(variable.fields[0].space.step, 1);
    const gaps = tests.map((test) => test.gap());
    if (typeof value !== "number" || !this.move(variable, value + step)) return tests.map(() => 0);
    const slopes = tests.map((test, at) => (test.gap() - gaps[at]) / step);
    this.system.set(variable, value);
    return slopes.map((slope) => (Number.isFinite(slope) ? slope : 0));
  }

  /** One step of Newton's method, which is exact for linear equations. */
  private solveEquations(equations: readonly PathTest[], starts = DRAWS_PER_SYSTEM): void {
    const { system, draws } = this;
    const unknowns = [...new Set(equations.flatMap(({ variables }) => variables))];
    if (equations.every(({ variables }) => variables.length === 1)) return;
    for (let draw = 0; draw < starts && !equations.every((test) => test.holds()); draw++) {
      if (draw > 0) unknowns.forEach((variable) => this.redraw(variable));
      unknowns.push(...unknowns.splice(0, draws.random.below(unknowns.length)));
      const slopes = unknowns.map((variable) => this.slopes(variable, equations));
      const rows = equations.map((test, at) => [...slopes.map((each) => each[at]), -test.gap() || 0]);
      const steps = [...unknowns.map(({ fields }) => fields[0].space.step), 1];
      const inSteps = rows.map((row) => row.map((value, at) => value * steps[at]));
      const whole = solveWhole(inSteps, unknowns.length)?.map((count, at) => count * steps[at]);
      (whole ?? solveLinear(rows, unknowns.length)).forEach((change, at) => {
        const variable = unknowns[at];
        if (change !== 0)
          this.move(variable, variable.fields[0].space.snap(Number(system.get(variable)) + change));
      });
    }
  }
}
