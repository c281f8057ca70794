/** Builds plans back from the clauses of a SELECT. */
import { allOf, exprKey, ref, type Expr } from "../../../spec/model/expr.js";
import {
  newColumn,
  outputOf,
  passThrough,
  type AggregateCall,
  type Plan,
  type ProjectItem,
} from "../../../spec/model/plan.js";
import type { Grouping, SelectBlock } from "../../../spec/model/select-block.js";

export function filtered(input: Plan, conditions: readonly Expr[]): Plan {
  return conditions.length === 0 ? input : { kind: "filter", input, predicate: allOf(conditions) };
}

/** The same items under new column ids. */
export function projected(input: Plan, items: readonly ProjectItem[]): Plan {
  return {
    kind: "project",
    input,
    items: items.map(({ column, expr }) => ({ column: newColumn(column.name, column.type), expr })),
  };
}

/** Outputs the columns of the keys and the calls. An aggregate takes plain columns, so its operands are projected first. */
export function aggregated(input: Plan, { keys, calls }: Pick<Grouping, "keys" | "calls">): Plan {
  const items = [...keys];
  const operand = (expr: Expr): Expr => {
    if (expr.kind === "literal") return expr;
    const source = outputOf(input).find(({ id }) => expr.kind === "column" && id === expr.id);
    const column = newColumn(source?.name ?? `$f${items.length}`, expr.type);
    items.push({ column, expr });
    return ref(column);
  };
  const plainCalls = calls.map((call): AggregateCall => ({
    ...call,
    args: call.args.map(operand),
    filter: call.filter && operand(call.filter),
  }));
  return {
    kind: "aggregate",
    input: items.length === 0 ? input : { kind: "project", input, items },
    keys: keys.map(({ column }) => column.id),
    calls: plainCalls,
  };
}

function positionIn(items: readonly ProjectItem[], expr: Expr): number {
  return items.findIndex((item) => exprKey(item.expr) === exprKey(expr));
}

/** The select list, then the expressions of ORDER BY that it lacks. */
export function resultItems({ select, order }: SelectBlock): ProjectItem[] {
  const items = [...select];
  for (const { expr } of order) {
    if (positionIn(items, expr) < 0)
      items.push({ column: newColumn(`EXPR$${items.length}`, expr.type), expr });
  }
  return items;
}

/** The `resultItems` of the query, over the base rows that also meet `condition`. */
export function unorderedResult(query: SelectBlock, condition: Expr): Plan {
  const { scan, where, grouping } = query;
  const rows = filtered(scan, [...where, condition]);
  return projected(
    grouping ? filtered(aggregated(rows, grouping), grouping.having) : rows,
    resultItems(query),
  );
}

/** Applies ORDER BY and LIMIT to rows that hold the `resultItems`, and leaves the select list. */
export function orderedResult(query: SelectBlock, rows: Plan): Plan {
  const { select, order, limit } = query;
  if (order.length === 0 && !limit) return rows;
  const [items, columns] = [resultItems(query), outputOf(rows)];
  const keys = order.map(({ expr, ...direction }) => ({
    ...direction,
    column: columns[positionIn(items, expr)].id,
  }));
  const sort: Plan = { kind: "sort", input: rows, keys, ...limit };
  if (items.length === select.length) return sort;
  return { kind: "project", input: sort, items: columns.slice(0, select.length).map(passThrough) };
}
