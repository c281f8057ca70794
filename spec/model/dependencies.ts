/** Functional dependencies: which columns have one value wherever others do. NULL counts as a value. */
import { conjuncts, subexpressions, type Expr } from "./expr.js";
import { nullableColumns } from "./nullability.js";
import { outputIds, type ColumnId, type Join, type Plan } from "./plan.js";
import { columnsOf, inputsOf } from "./traverse.js";

/** It may name columns that an operator above has dropped, since they still link others. */
interface Dependency {
  readonly from: readonly ColumnId[];
  readonly to: readonly ColumnId[];
}

const isRepeatable = (expr: Expr): boolean =>
  subexpressions(expr).every(
    (part) => part.kind !== "subquery" && (part.kind !== "call" || part.fn !== "volatile"),
  );

/** The columns that a condition equates with something. Several exact numbers may equal one double. */
function equated(condition: Expr): Dependency[] {
  return conjuncts(condition).flatMap((test) => {
    if (test.kind !== "call" || test.fn !== "eq" || !isRepeatable(test)) return [];
    const args = test.args.map((arg) => (arg.kind === "call" && arg.fn === "fold_case" ? arg.args[0] : arg));
    return [args, args.toReversed()].flatMap(([column, value]) =>
      column.kind === "column" && (value.type.kind !== "double" || column.type.kind === "double")
        ? [{ from: columnsOf(value), to: [column.id] }]
        : [],
    );
  });
}

/** What still holds of `optional` once an outer join has added rows of NULLs to it. */
function ofOuterJoin({ condition }: Join, kept: Plan, optional: Plan): Dependency[] {
  const [keptIds, optionalIds] = [outputIds(kept), outputIds(optional)];
  const nullable = nullableColumns(optional);
  const neverNull = (id: ColumnId): boolean => optionalIds.includes(id) && !nullable.has(id);
  // Rows that agree in all that the condition reads of them either all find a match or all find none.
  const read = columnsOf(condition).filter((id) => keptIds.includes(id));
  const matched = equated(condition).filter(
    ({ from, to }) => optionalIds.includes(to[0]) && !from.some((id) => optionalIds.includes(id)),
  );
  return [
    ...dependenciesOf(kept),
    ...dependenciesOf(optional).filter(({ from }) => from.some(neverNull)),
    ...(isRepeatable(condition) ? matched.map(({ to }) => ({ from: read, to })) : []),
  ];
}

function ofJoin(join: Join): Dependency[] {
  const { joinType, left, right } = join;
  if (joinType === "full" || (join.lateral && joinType === "right")) return [];
  if (join.lateral) return dependenciesOf(left);
  if (joinType === "left") return ofOuterJoin(join, left, right);
  if (joinType === "right") return ofOuterJoin(join, right, left);
  if (joinType !== "inner") return dependenciesOf(left);
  return [...dependenciesOf(left), ...dependenciesOf(right), ...equated(join.condition)];
}

function dependenciesOf(plan: Plan): Dependency[] {
  switch (plan.kind) {
    case "scan": {
      const ids = outputIds(plan);
      const keys = plan.table.keys.filter((key) => key.every((index) => plan.table.columns[index].notNull));
      return keys.map((key) => ({ from: key.map((index) => ids[index]), to: ids }));
    }
    case "filter":
      return [...dependenciesOf(plan.input), ...equated(plan.predicate)];
    case "project": {
      const items = plan.items.filter(({ expr }) => isRepeatable(expr));
      return [
        ...dependenciesOf(plan.input),
        ...items.map(({ column, expr }) => ({ from: columnsOf(expr), to: [column.id] })),
        ...items.flatMap(({ column, expr }) =>
          expr.kind === "column" ? [{ from: [column.id], to: [expr.id] }] : [],
        ),
      ];
    }
    case "join":
      return ofJoin(plan);
    case "aggregate":
      return plan.groupingSets
        ? []
        : [...dependenciesOf(plan.input), { from: plan.keys, to: outputIds(plan) }];
    case "values":
    case "setOp":
      return [];
    default:
      return inputsOf(plan).flatMap(dependenciesOf);
  }
}

/** The columns that are equal in any two rows of the plan in which those of `given` are. */
export function determinedBy(plan: Plan, given: readonly ColumnId[]): ReadonlySet<ColumnId> {
  const determined = new Set(given);
  const dependencies = dependenciesOf(plan);
  for (let size = -1; size < determined.size;) {
    size = determined.size;
    for (const { from, to } of dependencies) {
      if (from.every((id) => determined.has(id))) to.forEach((id) => determined.add(id));
    }
  }
  return determined;
}
