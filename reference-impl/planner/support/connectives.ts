/** Simplifies an AND or an OR whose operands are already simplified. */
import {
  allOf,
  anyOf,
  conjuncts,
  disjuncts,
  exprKey,
  FALSE,
  literal,
  predicate,
  TRUE,
  type Call,
  type Expr,
} from "../../../spec/model/expr.js";
import { mayBeNull } from "../../../spec/model/nullability.js";
import type { ColumnId } from "../../../spec/model/plan.js";
import { BOOLEAN } from "../../../spec/model/types.js";
import { isRepeatable } from "./expressions.js";
import { asRangeTest, complement, intersectionOf, rangeTestExpr, unionOf, type RangeTest } from "./ranges.js";

export interface Facts {
  readonly nullable: ReadonlySet<ColumnId>;
  /** The value only decides whether a row is kept, so NULL and FALSE are interchangeable. */
  readonly asCondition: boolean;
}

function isNegation(expr: Expr): expr is Call {
  return expr.kind === "call" && expr.fn === "not";
}

function withoutRepeats(terms: readonly Expr[]): Expr[] {
  const seen = new Set<string>();
  return terms.filter((term) => {
    if (!isRepeatable(term)) return true;
    const key = exprKey(term);
    return !seen.has(key) && seen.add(key);
  });
}

/** A test that holds of every value, or of none, is still NULL for NULL. */
function testExpr(test: RangeTest, { nullable, asCondition }: Facts): Expr {
  const always = complement(test.ranges).length === 0;
  if (!always && test.ranges.length > 0) return rangeTestExpr(test);
  if (!mayBeNull(test.operand, nullable)) return always ? TRUE : FALSE;
  if (asCondition) return always ? predicate("is_not_null", test.operand) : FALSE;
  const unknown = literal(null, BOOLEAN);
  return always
    ? anyOf([predicate("is_not_null", test.operand), unknown])
    : allOf([predicate("is_null", test.operand), unknown]);
}

/** Joins the comparisons of one operand with constants into one test, in the place of the first. */
function withRangesMerged(terms: readonly Expr[], isAnd: boolean, facts: Facts): Expr[] {
  const groups = new Map<string, { first: number; tests: RangeTest[] }>();
  const groupOf = terms.map((term, index) => {
    const test = asRangeTest(term);
    if (!test || !isRepeatable(test.operand)) return undefined;
    const key = exprKey(test.operand);
    const group = groups.get(key) ?? { first: index, tests: [] };
    groups.set(key, group);
    group.tests.push(test);
    return group;
  });
  return terms.flatMap((term, index) => {
    const group = groupOf[index];
    if (!group || group.tests.length === 1) return [term];
    if (group.first !== index) return [];
    const ranges = (isAnd ? intersectionOf : unionOf)(group.tests.map((test) => test.ranges));
    return [testExpr({ operand: group.tests[0].operand, ranges }, facts)];
  });
}

/** Whether the terms hold some p and NOT p whose NULL case does not matter. */
function hasOpposites(terms: readonly Expr[], isAnd: boolean, facts: Facts): boolean {
  const negated = terms.filter(isNegation).map((term) => term.args[0]);
  if (negated.length === 0) return false;
  const keys = new Set(terms.filter(isRepeatable).map(exprKey));
  return negated.some(
    (p) => keys.has(exprKey(p)) && ((isAnd && facts.asCondition) || !mayBeNull(p, facts.nullable)),
  );
}

/** Returns the call itself when there is nothing to do. */
export function simplifyConnective(call: Call, facts: Facts): Expr {
  const isAnd = call.fn === "and";
  const flat = withoutRepeats(isAnd ? conjuncts(call) : disjuncts(call));
  const decided = flat.some((term) => term.kind === "literal" && term.value === !isAnd);
  if (decided || hasOpposites(flat, isAnd, facts)) return isAnd ? FALSE : TRUE;
  const merged = withRangesMerged(flat, isAnd, facts);
  // Calcite's normal form, which golden files show, has an AND's negations last.
  const terms = isAnd
    ? [...merged.filter((term) => !isNegation(term)), ...merged.filter(isNegation)]
    : merged;
  const unchanged =
    terms.length > 1 &&
    terms.length === call.args.length &&
    terms.every((term, index) => term === call.args[index]);
  return unchanged ? call : isAnd ? allOf(terms) : anyOf(terms);
}
