import { groupingSetsOf, outputIds, type ColumnId, type Plan } from "../../../spec/model/plan.js";

/** Whether no two rows can agree on all these columns, NULLs counting as equal. False when in doubt. */
export function isUniqueOn(plan: Plan, columns: readonly ColumnId[]): boolean {
  const among = (id: ColumnId): boolean => columns.includes(id);
  switch (plan.kind) {
    case "scan":
      // A UNIQUE key may hold NULL many times.
      return plan.table.keys.some((key) =>
        key.every((position) => plan.table.columns[position].notNull && among(plan.columns[position].id)),
      );
    case "values":
      return plan.rows.length <= 1;
    case "filter":
    case "sort":
      return isUniqueOn(plan.input, columns);
    case "window":
      return isUniqueOn(plan.input, columns);
    case "project":
      return isUniqueOn(
        plan.input,
        plan.items.flatMap(({ column, expr }) =>
          among(column.id) && expr.kind === "column" ? [expr.id] : [],
        ),
      );
    case "join":
      return ["semi", "anti", "mark"].includes(plan.joinType) && isUniqueOn(plan.left, columns);
    case "aggregate":
      return groupingSetsOf(plan).length === 1 && plan.keys.every(among);
    case "setOp":
      return !plan.all && outputIds(plan).every(among);
    case "exchange":
      return false;
  }
}
