/** Uncollect, and the aggregates that depend on an order. */
import { InvalidPlanError, UnsupportedError } from "../../../model/errors.js";
import { ref, type Expr } from "../../../model/expr.js";
import { arrayOf } from "../../../model/nested-types.js";
import { orderedAggregateNamed } from "../../../model/ordered-aggregates.js";
import {
  newColumn,
  outputOf,
  passThrough,
  type Aggregate,
  type AggregateCall,
  type Plan,
  type ProjectItem,
} from "../../../model/plan.js";
import { doubtsAboutUnnest, newPosition, unnestedColumns, withPositions } from "../../../model/unnest.js";
import type { Scope } from "./expressions.js";
import type { Operator } from "./operator.js";
import { columnAt, projected, relationOf, type Relation } from "./relation.js";
import type { Term } from "./terms.js";

export function bindUncollect(operator: Operator): Relation {
  const { dialect, doubts } = operator.reading;
  const withOrdinality = operator.flag("withOrdinality");
  const [input] = operator.inputs(1);
  if (input.open)
    throw new UnsupportedError("Uncollect of an empty Values, whose types the text does not show");
  if (input.columns.length === 0) throw new InvalidPlanError("Uncollect needs a column");
  const [arrays, position] = [input.columns.map(ref), newPosition()];
  const outputs = arrays.flatMap((array, index) =>
    unnestedColumns(array, position, dialect).map(({ name = input.names[index], expr }) => ({ name, expr })),
  );
  for (const doubt of doubtsAboutUnnest(arrays, withOrdinality, dialect)) doubts.add(doubt);
  if (withOrdinality) outputs.push({ name: position.name, expr: ref(position) });
  const plan = projected(withPositions(input.plan, arrays, position, dialect), outputs);
  return relationOf(
    plan,
    outputs.map(({ name }) => name),
  );
}

/** The literal that a column is projected from, or else the column. */
function constantBehind(expr: Expr, plan: Plan): Expr {
  if (expr.kind !== "column") return expr;
  if (plan.kind === "filter" || plan.kind === "sort" || plan.kind === "exchange")
    return constantBehind(expr, plan.input);
  if (plan.kind !== "project") return expr;
  const defined = plan.items.find(({ column }) => column.id === expr.id)?.expr;
  const found = defined && constantBehind(defined, plan.input);
  return found?.kind === "literal" ? found : expr;
}

/** The ordered calls of one Aggregate. Each needs a projection below it and one above. */
export class OrderedCalls {
  private readonly entries: ProjectItem[] = [];
  private readonly results = new Map<number, Expr>();

  constructor(private readonly input: Relation) {}

  /** Undefined for any other call. */
  bind(term: Term, name: string, scope: Scope): AggregateCall | undefined {
    const { dialect } = scope.reading;
    if (term.kind !== "call" || term.over || term.withinDistinct || term.ignoreNulls) return undefined;
    const build = orderedAggregateNamed(term.name.toLowerCase(), dialect);
    if (!build || term.args.length === 0) return undefined;
    const args = term.args.map((arg) => constantBehind(scope.expr(arg), this.input.plan));
    const order = (term.withinGroup ?? []).map(({ key, ...direction }) => ({
      expr: ref(columnAt(this.input.columns, key)),
      ...direction,
    }));
    const isOwn = ({ expr }: { expr: Expr }): boolean =>
      expr.kind === "column" && args[0].kind === "column" && expr.id === args[0].id;
    const ordered = term.distinct && !order.every(isOwn) ? undefined : build(args, order, dialect);
    if (!ordered) return undefined;
    const entry = newColumn(`$${name}`, ordered.entry.type);
    const column = newColumn(name, arrayOf(entry.type));
    this.entries.push({ column: entry, expr: ordered.entry });
    this.results.set(column.id, ordered.finish(ref(column)));
    return {
      column,
      fn: "collect",
      args: [ref(entry)],
      ...(term.distinct && { distinct: true }),
      ...(term.filter && { filter: scope.condition(term.filter) }),
    };
  }

  around(aggregate: Aggregate): Plan {
    if (this.entries.length === 0) return aggregate;
    if (aggregate.trim || (aggregate.phase ?? "direct") !== "direct")
      throw new UnsupportedError("an ordered aggregate in phases");
    const items = [...outputOf(aggregate.input).map(passThrough), ...this.entries];
    const plan: Plan = { ...aggregate, input: { kind: "project", input: aggregate.input, items } };
    return projected(
      plan,
      outputOf(plan).map((column) => ({
        name: column.name,
        expr: this.results.get(column.id) ?? ref(column),
      })),
    );
  }
}
