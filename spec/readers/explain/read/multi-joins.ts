/** MultiJoin and HyperGraph, the planner's joins of many inputs, as trees of ordinary joins. */
import { InvalidPlanError, UnsupportedError } from "../../../model/errors.js";
import { allOf, conjuncts, type Expr } from "../../../model/expr.js";
import { MAX_PLAN_DEPTH } from "../../../model/limits.js";
import { outputIds, passThrough, type JoinType, type Plan } from "../../../model/plan.js";
import { columnsOf } from "../../../model/traverse.js";
import { Scope } from "./expressions.js";
import { joinedRow } from "./joins.js";
import { aTerm, listOf, oneOf, type Operator, type Parse } from "./operator.js";
import { relationOf, type Relation, type RowShape } from "./relation.js";
import { readOrdinalSet, type Term } from "./terms.js";

/** An input, with its condition if it is the NULL-extended side of an outer join. */
interface Factor {
  readonly plan: Plan;
  readonly outer?: Expr;
}

/** Inner inputs first, then each outer one once its condition can be evaluated. `filter` holds for the result. */
function joinAll(factors: readonly Factor[], filter: Expr, row: RowShape): Relation {
  const waiting = [...factors];
  const ready = (expr: Expr, joining?: Factor): boolean => {
    const absent = waiting.filter((factor) => factor !== joining).flatMap(({ plan }) => outputIds(plan));
    return !columnsOf(expr).some((id) => absent.includes(id));
  };
  let tests = conjuncts(filter);
  let plan: Plan | undefined;
  while (waiting.length > 0) {
    const next =
      waiting.find(({ outer }) => !outer) ??
      waiting.find((factor) => factor.outer && ready(factor.outer, factor));
    if (!next || (next.outer && !plan)) throw new UnsupportedError("outer joins that depend on each other");
    waiting.splice(waiting.indexOf(next), 1);
    const now = plan && !next.outer ? tests.filter((test) => ready(test)) : [];
    tests = tests.filter((test) => !now.includes(test));
    const joinType = next.outer ? "left" : "inner";
    plan = plan
      ? { kind: "join", joinType, left: plan, right: next.plan, condition: next.outer ?? allOf(now) }
      : next.plan;
  }
  let input = plan ?? factors[0].plan;
  if (tests.length > 0) input = { kind: "filter", input, predicate: allOf(tests) };
  return relationOf({ kind: "project", input, items: row.columns.map(passThrough) }, row.names, row.open);
}

const anOuterCondition: Parse<Term | null> = (cursor, terms) =>
  cursor.match(/NULL\b(?!\w)/y) ? null : terms.term();

export function bindMultiJoin(operator: Operator): Relation {
  const joinFilter = operator.required("joinFilter", aTerm);
  const full = operator.flag("isFullOuterJoin");
  const outer = operator.required("joinTypes", listOf(oneOf({ inner: false, left: true, right: true })));
  const conditions = operator.required("outerJoinConditions", listOf(anOuterCondition));
  const postFilter = operator.optional("postJoinFilter", aTerm);
  operator.ignore("projFields");

  const inputs = operator.inputs(full ? 2 : 1, full ? 2 : MAX_PLAN_DEPTH);
  const consistent = inputs.every(
    (_, index) => outer[index] === (conditions[index] !== null) && !(full && outer[index]),
  );
  if (!consistent || outer.length !== inputs.length || conditions.length !== inputs.length) {
    throw new InvalidPlanError("joinTypes and outerJoinConditions do not match the inputs");
  }
  const row = joinedRow(inputs);
  const scope = new Scope(operator, row);
  const filter = scope.condition(joinFilter);
  const post = postFilter ? [scope.condition(postFilter)] : [];
  if (full) {
    const join: Plan = {
      kind: "join",
      joinType: "full",
      left: inputs[0].plan,
      right: inputs[1].plan,
      condition: filter,
    };
    return joinAll([{ plan: join }], allOf(post), row);
  }
  const factors = inputs.map(({ plan }, index): Factor => {
    const condition = conditions[index];
    return condition ? { plan, outer: scope.condition(condition) } : { plan };
  });
  return joinAll(factors, allOf([filter, ...post]), row);
}

interface Edge {
  readonly ends: readonly (readonly number[])[];
  readonly joinType: JoinType;
  readonly condition: Term;
}

const anEdgeType = oneOf<JoinType>({
  inner: "inner",
  left: "left",
  full: "full",
  semi: "semi",
  anti: "anti",
});

/** `{0}——[INNER, condition]——{1},…` */
const someEdges: Parse<Edge[]> = (cursor, terms) => {
  const edges: Edge[] = [];
  do {
    const left = readOrdinalSet(cursor);
    cursor.expect("——[");
    const joinType = anEdgeType(cursor, terms);
    cursor.expect(",");
    const condition = terms.term();
    cursor.expect("]——");
    edges.push({ ends: [left, readOrdinalSet(cursor)], joinType, condition });
  } while (cursor.take(","));
  return edges;
};

/** Calcite lists a join's edges before those of the joins below it, so from the last they rebuild its tree. */
function joinAlong(edges: readonly Edge[], inputs: readonly Relation[], scope: Scope): Plan {
  let trees = inputs.map(({ plan }) => plan);
  const unclear = new UnsupportedError("a HyperGraph whose edges do not show the order of its joins");
  for (const { ends, joinType, condition: term } of edges.toReversed()) {
    const [left, right] = ends.map((nodes) => {
      const [tree, ...others] = new Set(nodes.map((node) => trees[node]));
      if (!tree || others.length > 0) throw unclear;
      return tree;
    });
    const condition = scope.condition(term);
    const present = [left, right].flatMap(outputIds);
    const isReady = columnsOf(condition).every(
      (id) => present.includes(id) || !scope.row.columns.some((column) => column.id === id),
    );
    if (!isReady || (left === right && joinType !== "inner")) throw unclear;
    const joined: Plan =
      left === right
        ? { kind: "filter", input: left, predicate: condition }
        : { kind: "join", joinType, left, right, condition };
    trees = trees.map((tree) => (tree === left || tree === right ? joined : tree));
  }
  if (new Set(trees).size > 1) throw unclear;
  return trees[0];
}

export function bindHyperGraph(operator: Operator): Relation {
  const edges = operator.required("edges", someEdges);
  const inputs = operator.inputs(2, MAX_PLAN_DEPTH);
  const row = joinedRow(inputs);
  const scope = new Scope(operator, row, { nodes: inputs.map(({ columns }) => columns) });
  // With inner edges alone, the order of joining does not matter.
  if (edges.every(({ joinType }) => joinType === "inner"))
    return joinAll(inputs, allOf(edges.map(({ condition }) => scope.condition(condition))), row);
  const plan = joinAlong(edges, inputs, scope);
  const kept = outputIds(plan);
  return joinAll(
    [{ plan }],
    allOf([]),
    joinedRow(inputs.filter(({ columns }) => columns.every(({ id }) => kept.includes(id)))),
  );
}
