/** Which stored columns decide the worker that a plan's rows reach an operator on. */
import { tableKey, type Table } from "../../model/catalog.js";
import { conjuncts } from "../../model/expr.js";
import { outputIds, type ColumnId, type Join, type Plan } from "../../model/plan.js";

export interface StoredColumn {
  readonly table: Table;
  readonly position: number;
}

export function columnName({ table, position }: StoredColumn): string {
  return `${tableKey(table)}.${table.columns[position].name}`;
}

/** The pairs of a left and a right column that the join's condition equates. */
export function equatedColumns(join: Join): [left: ColumnId, right: ColumnId][] {
  const [left, right] = [outputIds(join.left), outputIds(join.right)];
  return conjuncts(join.condition).flatMap((conjunct): [ColumnId, ColumnId][] => {
    const sides = conjunct.kind === "call" && conjunct.fn === "eq" ? conjunct.args : [];
    const ids = sides.flatMap((side) => (side.kind === "column" ? [side.id] : []));
    const [a, b] = [ids.find((id) => left.includes(id)), ids.find((id) => right.includes(id))];
    return a === undefined || b === undefined ? [] : [[a, b]];
  });
}

/**
 * The table columns to partition on, so that rows with one value of `id` leave the plan on one worker.
 * Undefined when no placement would do it, because the value is computed or a shuffle scatters it.
 */
export function storedColumns(plan: Plan, id: ColumnId): StoredColumn[] | undefined {
  switch (plan.kind) {
    case "scan":
      return [{ table: plan.table, position: outputIds(plan).indexOf(id) }];
    case "values":
    case "exchange":
      return undefined;
    case "filter":
    case "sort":
      return storedColumns(plan.input, id);
    case "project": {
      const expr = plan.items.find(({ column }) => column.id === id)?.expr;
      return expr?.kind === "column" && outputIds(plan.input).includes(expr.id)
        ? storedColumns(plan.input, expr.id)
        : undefined;
    }
    case "aggregate":
      return plan.keys.join() === String(id) && !plan.groupingSets
        ? storedColumns(plan.input, id)
        : undefined;
    case "window":
      return plan.partitionBy.join() === String(id) ? storedColumns(plan.input, id) : undefined;
    case "setOp": {
      const position = outputIds(plan).indexOf(id);
      return allStored(plan.inputs.map((input) => storedColumns(input, outputIds(input)[position])));
    }
    case "join":
      return throughJoin(plan, id);
  }
}

export function allStored(lists: readonly (StoredColumn[] | undefined)[]): StoredColumn[] | undefined {
  return lists.every((list) => list !== undefined) ? lists.flat() : undefined;
}

export function isLookup(join: Join): boolean {
  return join.hints?.joinoptions?.join_strategy?.toLowerCase() === "lookup";
}

function throughJoin(join: Join, id: ColumnId): StoredColumn[] | undefined {
  const onLeft = outputIds(join.left).includes(id);
  const nullExtended = join.joinType === "full" || join.joinType === (onLeft ? "right" : "left");
  const leftStays =
    join.lateral ||
    isLookup(join) ||
    ["semi", "anti", "mark"].includes(join.joinType) ||
    join.hints?.joinoptions?.left_distribution_type?.toLowerCase() === "local";
  const pairs = equatedColumns(join);
  const isSoleKey = pairs.length === 1 && pairs[0].includes(id);
  if (nullExtended || !(isSoleKey || (onLeft && leftStays))) return undefined;
  return storedColumns(onLeft ? join.left : join.right, id);
}
