/** Shows that a plan has no rows on any database, by following the values that each column can take. */
import { ref, type Expr, type Range, type Subquery } from "../../../spec/model/expr.js";
import {
  groupingSetsOf,
  outputOf,
  type Column,
  type ColumnId,
  type Join,
  type Plan,
  type SetOp,
} from "../../../spec/model/plan.js";
import { isComparison } from "../../../spec/model/scalar-functions.js";
import { inputsOf } from "../../../spec/model/traverse.js";
import { outside, overlap, valuesPassing } from "./intervals.js";
import { mostRows } from "./row-bounds.js";
import { breaksCheck, lookupOf, referringColumns, storedRanges } from "./schema-facts.js";

/** At least the values that a column or expression can take. */
interface Domain {
  readonly ranges: readonly Range[];
  readonly nullable: boolean;
}

/** What holds in every row. A column that is absent may be anything. Undefined where there can be no row. */
type Facts = ReadonlyMap<ColumnId, Domain> | undefined;

const ANYTHING: Domain = { ranges: [{}], nullable: true };
const NOT_NULL: Domain = { ranges: [{}], nullable: false };
const ONLY_NULL: Domain = { ranges: [], nullable: true };

function both(a: Domain, b: Domain): Domain | undefined {
  const domain = { ranges: overlap(a.ranges, b.ranges), nullable: a.nullable && b.nullable };
  return domain.nullable || domain.ranges.length > 0 ? domain : undefined;
}

function domainOf(expr: Expr, facts: NonNullable<Facts>): Domain {
  if (expr.kind === "column") return facts.get(expr.id) ?? ANYTHING;
  if (expr.kind === "literal") return expr.value === null ? ONLY_NULL : NOT_NULL;
  return expr.kind === "cast" && domainOf(expr.operand, facts).ranges.length === 0 ? ONLY_NULL : ANYTHING;
}

function restrict(facts: Facts, expr: Expr, to: Domain): Facts {
  const domain = facts && both(domainOf(expr, facts), to);
  if (facts === undefined || domain === undefined) return undefined;
  return expr.kind === "column" ? new Map(facts).set(expr.id, domain) : facts;
}

function alwaysHasRows(plan: Plan): boolean {
  if (plan.kind === "project") return alwaysHasRows(plan.input);
  return plan.kind === "aggregate" && groupingSetsOf(plan).some((set) => set.length === 0);
}

function subqueryCanBe({ form, plan }: Subquery, outcome: boolean): boolean {
  const facts = factsOf(plan);
  if (form === "exists") return outcome ? facts !== undefined : !alwaysHasRows(plan);
  if (form === "unique") return outcome || facts !== undefined;
  if (form === "scalar" || !outcome) return true;
  return facts !== undefined && outputOf(plan).every(({ id }) => facts.get(id)?.ranges.length !== 0);
}

/** The facts of the rows on which a condition is TRUE, or is FALSE. */
function assume(facts: Facts, condition: Expr, outcome: boolean): Facts {
  if (facts === undefined) return undefined;
  if (condition.kind === "literal") return condition.value === outcome ? facts : undefined;
  if (condition.kind === "subquery") return subqueryCanBe(condition, outcome) ? facts : undefined;
  const test = valuesPassing(condition);
  if (test) {
    return restrict(facts, test.operand, {
      ranges: outcome ? test.ranges : outside(test.ranges),
      nullable: false,
    });
  }
  if (condition.kind !== "call") return restrict(facts, condition, NOT_NULL);
  const { fn, args } = condition;
  if (fn === "not") return assume(facts, args[0], !outcome);
  if (fn === "is_null" || fn === "is_not_null") {
    return restrict(facts, args[0], outcome === (fn === "is_null") ? ONLY_NULL : NOT_NULL);
  }
  if (isComparison(fn)) return args.reduce<Facts>((soFar, arg) => restrict(soFar, arg, NOT_NULL), facts);
  if (fn !== "and" && fn !== "or") return facts;
  if (outcome === (fn === "and"))
    return args.reduce<Facts>((soFar, arg) => assume(soFar, arg, outcome), facts);
  const alternatives = args.map((arg) => assume(facts, arg, outcome)).filter((each) => each !== undefined);
  return alternatives.length > 1 ? facts : alternatives[0];
}

/** Whether a foreign key gives every row with these facts a match in `parent`. */
function alwaysMatches(facts: Facts, children: readonly Plan[], condition: Expr, parent: Plan): boolean {
  return (
    referringColumns(children, condition, parent)?.every((id) => facts?.get(id)?.nullable === false) === true
  );
}

function joinFacts({ joinType, left, right, condition }: Join): Facts {
  const [leftFacts, rightFacts] = [factsOf(left), factsOf(right)];
  const matched = alwaysMatches(leftFacts, [left], condition, right);
  if (joinType === "anti" && matched) return undefined;
  if (joinType === "inner" || joinType === "semi" || (joinType === "left" && matched)) {
    const pairs = leftFacts && rightFacts && new Map([...leftFacts, ...rightFacts]);
    return assume(pairs, condition, true);
  }
  // A side that may be padded with NULLs loses its facts.
  if (joinType === "full") return (leftFacts ?? rightFacts) && new Map();
  return joinType === "right" ? rightFacts : leftFacts;
}

function setOpFacts({ op, inputs, columns }: SetOp): Facts {
  if (op === "union") return inputs.some((input) => factsOf(input)) ? new Map() : undefined;
  let facts: Facts = new Map();
  for (const input of op === "except" ? inputs.slice(0, 1) : inputs) {
    const own = factsOf(input);
    if (own === undefined) return undefined;
    for (const [index, { id, type }] of outputOf(input).entries()) {
      const comparable = type.kind === columns[index].type.kind;
      facts = restrict(facts, ref(columns[index]), (comparable && own.get(id)) || ANYTHING);
    }
  }
  return facts;
}

function withCounts(
  facts: NonNullable<Facts>,
  calls: readonly { fn: string; column: Column }[],
  most = Infinity,
): Facts {
  const high = Number.isFinite(most) ? { value: most, closed: true } : undefined;
  const count: Domain = { ranges: [{ low: { value: 0, closed: true }, high }], nullable: false };
  const counts = calls.filter(({ fn }) => fn === "count").map(({ column }) => [column.id, count] as const);
  return new Map([...facts, ...counts]);
}

function deriveFacts(plan: Plan): Facts {
  if (plan.kind === "scan") {
    const nullable = (index: number): boolean => !plan.table.columns[index].notNull;
    return new Map(
      plan.columns.map(({ id }, index) => [
        id,
        { ranges: storedRanges(plan, index), nullable: nullable(index) },
      ]),
    );
  }
  if (plan.kind === "values") {
    const isNull = (index: number): boolean => plan.rows.every((row) => row[index] === null);
    const facts = new Map(plan.columns.map(({ id }, index) => [id, isNull(index) ? ONLY_NULL : ANYTHING]));
    return plan.rows.length > 0 ? facts : undefined;
  }
  if (plan.kind === "join") return joinFacts(plan);
  if (plan.kind === "setOp") return setOpFacts(plan);
  if (alwaysHasRows(plan) && plan.kind === "aggregate") return new Map();
  const input = factsOf(plan.input);
  if (input === undefined) return undefined;
  switch (plan.kind) {
    case "filter":
      return assume(input, plan.predicate, true);
    case "project":
      return new Map(plan.items.map(({ column, expr }) => [column.id, domainOf(expr, input)]));
    case "aggregate":
      return plan.groupingSets
        ? withCounts(new Map(), plan.calls)
        : withCounts(input, plan.calls, mostRows(plan.input, plan.keys));
    case "window":
      return withCounts(input, plan.calls);
    case "sort":
    case "exchange":
      return input;
  }
}

const known = new WeakMap<Plan, Facts>();

function factsOf(plan: Plan): Facts {
  if (!known.has(plan)) known.set(plan, deriveFacts(plan));
  return known.get(plan);
}

/** Whether its conditions exclude each other, as in `a = 7 AND a = 8`. False proves nothing. */
export function isContradictory(plan: Plan): boolean {
  return factsOf(plan) === undefined;
}

/** Whether a test within the node's expressions can be TRUE, or FALSE, as far as the schema and the inputs tell. */
export function canHaveOutcome(node: Plan, test: Expr, outcome: boolean): boolean {
  const inputs = inputsOf(node);
  const facts = new Map(inputs.flatMap((input) => [...(factsOf(input) ?? [])]));
  if (assume(facts, test, outcome) === undefined || breaksCheck(inputs, test, outcome)) return false;
  const lookup = !outcome && lookupOf(test);
  return !lookup || !alwaysMatches(facts, inputs, lookup.condition, lookup.parent);
}
