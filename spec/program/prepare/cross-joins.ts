/** `FROM a, b, c, … WHERE` is a product that grows too large to run. Each plain equality moves to its join. */
import { allOf, conjuncts, subexpressions, type Expr } from "../../model/expr.js";
import { neverFailsItself } from "../../model/failures.js";
import { outputIds, type Join, type Plan } from "../../model/plan.js";
import { columnsOf } from "../../model/traverse.js";

/** A smaller product is cheap, and is left as it was written. */
const FEWEST_INPUTS = 3;
/** In a smaller product, an equality does not pass a test that may fail, since that would hide the test's errors. */
const FEWEST_INPUTS_TO_REORDER = 5;

const isInnerJoin = (plan: Plan): plan is Join =>
  plan.kind === "join" && plan.joinType === "inner" && !plan.lateral;

const inputCount = (plan: Plan): number =>
  isInnerJoin(plan) ? inputCount(plan.left) + inputCount(plan.right) : 1;

/** A sum of two such integers fits the narrowest type that it can have. */
const SMALL_INTEGER = 16_000;

/** As in `year = 2001 + 1`. */
function isSmallSum(expr: Expr): boolean {
  if (
    expr.kind !== "call" ||
    !["add", "subtract"].includes(expr.fn) ||
    expr.type.unsigned ||
    (expr.type.bits ?? 32) < 16
  )
    return false;
  return expr.args.every(
    (arg) =>
      arg.kind === "literal" && arg.type.kind === "integer" && Math.abs(Number(arg.value)) <= SMALL_INTEGER,
  );
}

/** It converts nothing, so it raises no error wherever it is tested. */
function isPlainEquality(expr: Expr): boolean {
  if (expr.kind !== "call" || expr.fn !== "eq") return false;
  const [a, b] = expr.args;
  return (
    a.kind === "column" &&
    (["column", "literal"].includes(b.kind) || isSmallSum(b)) &&
    a.type.kind === b.type.kind
  );
}

const mayFailOnSomeRows = (test: Expr): boolean =>
  subexpressions(test).some(
    (part) => part.kind === "subquery" || (!neverFailsItself(part) && columnsOf(part).length > 0),
  );

/** The lowest join that has its columns takes it. Undefined if it reads a column from outside. */
function joinedOn(plan: Plan, equality: Expr): Plan | undefined {
  const supplies = (input: Plan): boolean => columnsOf(equality).every((id) => outputIds(input).includes(id));
  if (!isInnerJoin(plan) || !supplies(plan)) return undefined;
  const side = supplies(plan.left) ? "left" : "right";
  const input = joinedOn(plan[side], equality);
  return input ? { ...plan, [side]: input } : { ...plan, condition: allOf([plan.condition, equality]) };
}

export function withJoinConditions(node: Plan): Plan {
  if (node.kind !== "filter" || inputCount(node.input) < FEWEST_INPUTS) return node;
  let { input } = node;
  const tests = conjuncts(node.predicate);
  const barrier = inputCount(input) < FEWEST_INPUTS_TO_REORDER ? tests.findIndex(mayFailOnSomeRows) : -1;
  const kept = tests.filter((conjunct, at) => {
    const joined = (barrier < 0 || at < barrier) && isPlainEquality(conjunct) && joinedOn(input, conjunct);
    if (joined) input = joined;
    return !joined;
  });
  return { ...node, input, predicate: allOf(kept) };
}
