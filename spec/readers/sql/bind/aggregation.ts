/** Builds the Aggregate of one SELECT, and restates the expressions above it over its output. */
import { determinedBy } from "../../../model/dependencies.js";
import { UnsupportedError } from "../../../model/errors.js";
import { mapArgs, ref, type Expr } from "../../../model/expr.js";
import {
  newColumn,
  outputOf,
  type Aggregate,
  type AggregateCall,
  type Column,
  type ColumnId,
  type Plan,
} from "../../../model/plan.js";
import { freeColumnsOf, mapExprs, mapInputs, columnsOf } from "../../../model/traverse.js";
import { nameOfCall } from "../../../model/unknown-functions.js";
import { underFilter } from "./alternatives.js";
import type { AggregateUse } from "./aggregate-calls.js";
import { firstParameter } from "./call-arguments.js";
import type { GroupBy } from "./group-by.js";
import { Projection } from "./projection.js";
import { errorAt, type Scope } from "./scope.js";
import type { SelectItem } from "./select-list.js";
import { shapeOf } from "./shape.js";

export interface Aggregation {
  readonly plan: Aggregate;
  readonly regroup: (expr: Expr) => Expr;
}

/** The columns in `reads` of the tables whose primary key is in every grouping set. They are constant in a group. */
function dependentColumns({ keys, sets }: GroupBy, reads: ReadonlySet<ColumnId>, scope: Scope): Expr[] {
  const always = new Set(keys.filter((_, index) => sets.every((set) => set.includes(index))).map(shapeOf));
  const grouped = new Set(keys.map(shapeOf));
  return scope.relations.flatMap(({ table, fields }) => {
    const isGrouped = (index: number): boolean =>
      table?.columns[index].notNull === true && always.has(shapeOf(fields[index].expr));
    if (!table?.keys.some((key) => key.every(isGrouped))) return [];
    const columns = fields.map((field) => field.expr);
    return columns.filter(
      (expr) => expr.kind === "column" && reads.has(expr.id) && !grouped.has(shapeOf(expr)),
    );
  });
}

/** The columns in `reads` that the group keys determine, through any key or equality below. */
function determinedColumns(input: Plan, { keys, sets }: GroupBy, reads: ReadonlySet<ColumnId>): Expr[] {
  if (sets.length > 1) return [];
  const grouped = keys.flatMap((key) => (key.kind === "column" ? [key.id] : []));
  const determined = determinedBy(input, [...grouped, ...freeColumnsOf(input)]);
  return outputOf(input)
    .filter(({ id }) => reads.has(id) && determined.has(id) && !grouped.includes(id))
    .map(ref);
}

/** The input columns that an expression reads outside any group key. */
function ungroupedReads(expr: Expr, keys: ReadonlySet<string>): ColumnId[] {
  if (keys.has(shapeOf(expr))) return [];
  if (expr.kind === "call") return expr.args.flatMap((arg) => ungroupedReads(arg, keys));
  return expr.kind === "cast" ? ungroupedReads(expr.operand, keys) : columnsOf(expr);
}

/** MySQL's ANY_VALUE is no aggregate: it only lets a column stay out of GROUP BY. */
function refuseLonePick({ keys, sets }: GroupBy, uses: readonly AggregateUse[]): void {
  if (uses.some(({ fn }) => fn === "any_value") && (sets.length > 1 || keys.length === 0))
    throw new UnsupportedError("ANY_VALUE with ROLLUP, or without GROUP BY");
}

function regrouper(keys: ReadonlyMap<string, Column>, scope: Scope): (expr: Expr) => Expr {
  const { context } = scope;
  const shapes = new Set(keys.keys());
  const inPlan = (plan: Plan): Plan =>
    freeColumnsOf(plan).some((id) => scope.columns.has(id))
      ? mapExprs(mapInputs(plan, inPlan), nested)
      : plan;
  // A constant key may be NULL in a grouping set, but the same constant as an operand is not that key.
  const nested = (expr: Expr): Expr => (expr.kind === "literal" ? expr : regroup(expr));
  const regroup = (expr: Expr): Expr => {
    const key = keys.get(shapeOf(expr));
    if (key) return ref(key);
    if (expr.kind === "column" && scope.columns.has(expr.id)) {
      const name =
        context.references.get(expr) ??
        scope.fields.find((field) => shapeOf(field.expr) === shapeOf(expr))?.name;
      const message = `column ${name?.text ?? "of USING"} must appear in GROUP BY or be used in an aggregate`;
      throw errorAt(context, context.references.get(expr), message);
    }
    const readsRows = (): boolean => ungroupedReads(expr, shapes).some((id) => scope.columns.has(id));
    if (expr.kind === "call" && expr.fn === "unknown" && !expr.arbitrary && !expr.converts && readsRows()) {
      const remedy = "If it is an aggregate, declare it with CREATE AGGREGATE";
      throw new UnsupportedError(
        `the unknown function ${nameOfCall(expr)} of a column that is not grouped`,
        {},
        remedy,
      );
    }
    const mapped = mapArgs(expr, nested);
    return mapped.kind === "subquery" ? { ...mapped, plan: inPlan(mapped.plan) } : mapped;
  };
  return regroup;
}

/**
 * As Calcite does, puts the keys, then the arguments and filters, in a Project below the Aggregate.
 * `above` lists every expression that will be restated.
 */
export function aggregate(
  input: Plan,
  groupBy: GroupBy,
  items: readonly SelectItem[],
  above: readonly Expr[],
  scope: Scope,
): Aggregation {
  if (scope.context.conventions.anyValueIsScalar) refuseLonePick(groupBy, scope.aggregates ?? []);
  const written = new Set(groupBy.keys.map(shapeOf));
  const reads = new Set(above.flatMap((expr) => ungroupedReads(expr, written)));
  const constant = scope.context.conventions.groupsByDependence
    ? determinedColumns(input, groupBy, reads)
    : dependentColumns(groupBy, reads, scope);
  // A further key would cost a grand total its row over no input.
  const [dependent, picked] = groupBy.keys.length > 0 ? [constant, []] : [[], constant];
  const labels = new Map(items.toReversed().map((item) => [shapeOf(item.expr), item.label]));

  const operands = new Projection(input);
  const operand = (expr: Expr): Column => operands.require(expr, `$f${operands.items.length}`);
  const keys = new Map<string, Column>();
  for (const key of [...groupBy.keys, ...dependent]) {
    const label = labels.get(shapeOf(key));
    keys.set(shapeOf(key), label === undefined ? operand(key) : operands.add(key, label));
  }
  const ids = [...keys.values()].map((column) => column.id);

  const callOf = ({ location, ...use }: AggregateUse, index: number): AggregateCall => {
    if (use.fn === "grouping" && !use.args.every((arg) => written.has(shapeOf(arg)))) {
      throw errorAt(scope.context, location, "the arguments of GROUPING must be keys of GROUP BY");
    }
    if (use.fn === "literal_agg" && new Set(groupBy.sets.map(String)).size < groupBy.sets.length) {
      throw new UnsupportedError(
        "GROUP_ID over a repeated grouping set",
        scope.context.source.position(location),
      );
    }
    const name = labels.get(shapeOf(ref(use.column))) ?? `$f${ids.length + index}`;
    return {
      ...use,
      column: { ...use.column, name },
      args: use.args.map((arg, position) =>
        position >= firstParameter(use.fn) || (use.fn === "unknown" && position === 0)
          ? arg
          : ref(operand(underFilter(arg, use.filter, scope.context.dialect))),
      ),
      ...(use.filter && { filter: ref(operand(use.filter)) }),
      ...(use.withinDistinct && { withinDistinct: use.withinDistinct.map((key) => ref(operand(key))) }),
    };
  };
  const calls = (scope.aggregates ?? []).map(callOf);
  for (const expr of picked) {
    const column = newColumn(`$f${calls.length}`, expr.type);
    calls.push({ column, fn: "min", args: [ref(operand(expr))] });
    keys.set(shapeOf(expr), column);
  }
  const sets = groupBy.sets.map((set) => [
    ...set.map((index) => ids[index]),
    ...ids.slice(groupBy.keys.length),
  ]);
  const plan: Aggregate = {
    kind: "aggregate",
    input: operands.items.length > 0 ? operands.build() : input,
    keys: ids,
    ...(sets.length > 1 && { groupingSets: sets }),
    calls,
  };
  return { plan, regroup: regrouper(keys, scope) };
}
