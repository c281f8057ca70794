/**
 * Proves two plans that are spelled alike but for the tests of their filters and joins. If each test keeps just the
 * rows that its counterpart keeps, the plans have the same answers, operator by operator from the bottom up. That
 * is a question about one row, so the operators may be of any size and need no encoding.
 */
import { conjuncts, mapArgs, predicate, subexpressions, type Expr } from "../spec/model/expr.js";
import { hasLimit, outputIds, type ColumnId, type Plan } from "../spec/model/plan.js";
import { exprsOf, mapExprs, nodesOf, transformUp } from "../spec/model/traverse.js";
import { answerIds, liveColumns, livenessOf } from "../spec/program/prepare/liveness.js";
import type { Program } from "../spec/program/program.js";
import type { Conjecture } from "../spec/program/prover.js";
import { structureOf } from "./databases/structure.js";
import { ASSUMED, sharedOf } from "./encoding.js";
import { admitCollations, doubtedIn } from "./plans/admission.js";
import { AnyRow, type RowTest } from "./plans/any-row.js";
import { NoProof } from "./smt/formula.js";
import { solve } from "./smt/solve.js";
import type { Z3 } from "./smt/z3.js";
import { isFalse, isTrue, type Cell } from "./values/cells.js";
import { keyOf, type Shared } from "./values/context.js";
import { Hazards, newError } from "./values/hazards.js";

/** In the solver's steps, for each pair of tests. */
const EFFORT = 150_000;

/** A mark join shows whether its test was FALSE or NULL. */
const hasTest = (node: Plan): boolean =>
  node.kind === "filter" || (node.kind === "join" && node.joinType !== "mark");

/** Takes the outermost subqueries out of a test. Each leaves a column that its position names. */
function split(test: Expr, idOf: (id: ColumnId) => ColumnId = (id) => id): RowTest {
  const subqueries: Expr[] = [];
  const visit = (expr: Expr): Expr => {
    if (expr.kind === "subquery") return { kind: "column", id: -subqueries.push(expr), type: expr.type };
    return expr.kind === "column" ? { ...expr, id: idOf(expr.id) } : mapArgs(expr, visit);
  };
  return { expr: visit(test), subqueries };
}

/** Only the left side keeps the sort of a limit that was left open. One further down may order what an aggregate gets. */
function withoutLastSort(plan: Plan): Plan {
  if (plan.kind === "project") return { ...plan, input: withoutLastSort(plan.input) };
  return plan.kind === "sort" && !hasLimit(plan) ? withoutLastSort(plan.input) : plan;
}

/** For each node, what it computes for the answer. Columns that it only passes on can raise no error. */
function computedBy(plan: Plan, program: Program): number[][] {
  const liveness = liveColumns(plan, answerIds(program));
  return nodesOf(plan).map((node) => {
    const items = node.kind === "project" ? node.items.filter(({ expr }) => expr.kind !== "column") : [];
    const computed = node.kind === "aggregate" || node.kind === "window" ? node.calls : items;
    return computed.flatMap(({ column }, at) => (liveness.get(node)?.has(column.id) ? [at] : []));
  });
}

/** All that the two sides must share. Of a test, that is its subqueries. */
function outlineOf(plan: Plan, { output }: Program): string {
  const blank = (test: Expr): Expr => predicate("and", ...split(test).subqueries);
  const outline = transformUp(plan, (node) => (hasTest(node) ? mapExprs(node, blank) : node));
  return keyOf([structureOf(outline), output.map(({ id }) => outputIds(plan).indexOf(id))]);
}

/** Whether the tests keep the same rows, and the right one raises no error of a new kind. */
function agree(z3: Z3, shared: Shared, tests: readonly RowTest[], isFilter: boolean): boolean {
  const { f } = shared;
  const [left, right] = tests.map(({ expr }) => {
    const hazards = new Hazards(f);
    const row = new AnyRow({ ...shared, hazards });
    const cells: Cell[] = [];
    // A filter stops at its first conjunct that is FALSE. A join may test them in any order.
    for (const part of isFilter ? conjuncts(expr) : [expr])
      cells.push(hazards.onRow(f.not(f.some(cells.map((cell) => isFalse(f, cell)))), () => row.value(part)));
    return { hazards, keeps: f.all(cells.map((cell) => isTrue(f, cell))) };
  });
  const goal = f.or(f.not(f.equal(left.keeps, right.keeps)), newError(f, left.hazards, right.hazards, false));
  return !solve(z3, f, { goal, effort: EFFORT });
}

function argue(z3: Z3, bags: Conjecture): string[] | undefined {
  const programs = [bags.left, bags.right];
  const plans = programs.map(({ plan }) => withoutLastSort(plan));
  if (outlineOf(plans[0], bags.left) !== outlineOf(plans[1], bags.right)) return undefined;
  const [onLeft, onRight] = plans.map((plan, side) => computedBy(plan, programs[side]));
  if (onRight.some((computed, at) => computed.some((each) => !onLeft[at].includes(each)))) return undefined;
  const [lefts, rights] = plans.map((plan) => nodesOf(plan));
  const parts = [...lefts, ...rights].flatMap(exprsOf).flatMap((expr) => subexpressions(expr));
  if (parts.some((part) => part.kind === "call" && part.fn === "volatile")) return undefined;
  programs.map(livenessOf).forEach(admitCollations);

  const counterparts = new Map(
    rights.flatMap((node, at) => outputIds(node).map((id, index) => [id, outputIds(lefts[at])[index]])),
  );
  const assumptions = [...Object.values(ASSUMED), ...programs.map(livenessOf).flatMap(doubtedIn)];
  for (const [at, node] of lefts.entries()) {
    if (!hasTest(node)) continue;
    const tests = [
      split(exprsOf(node)[0]),
      split(exprsOf(rights[at])[0], (id) => counterparts.get(id) as ColumnId),
    ];
    if (keyOf(tests[0].expr) === keyOf(tests[1].expr)) continue;
    const shared = sharedOf(bags);
    if (!agree(z3, shared, tests, node.kind === "filter")) return undefined;
    assumptions.push(...shared.assumptions);
  }
  return [...new Set(assumptions)];
}

/** The assumptions of the proof, if there is one. */
export function bySameOperators(z3: Z3, bags: Conjecture): string[] | undefined {
  // What the operators may raise is not looked at.
  if (bags.strict) return undefined;
  try {
    return argue(z3, bags);
  } catch (error) {
    if (error instanceof NoProof) return undefined;
    throw error;
  }
}
