/** Moves expressions from above a set operation into one of its inputs. */
import { ref, type Expr } from "../../../spec/model/expr.js";
import {
  newColumn,
  outputOf,
  type Column,
  type ColumnId,
  type Plan,
  type SetOp,
} from "../../../spec/model/plan.js";
import { sameType, type SqlType } from "../../../spec/model/types.js";
import { projected } from "./build.js";

/** Whether expressions treat a value of the one type as they would the same value of the other. */
export function behavesAlike(a: SqlType, b: SqlType): boolean {
  const fractional = a.kind === "decimal" || a.kind === "double";
  return a.kind === b.kind && (!fractional || (sameType(a, b) && a.scale === b.scale));
}

/** The branch's columns as values of the set operation's types, which may be wider. */
export function branchValues(setOp: SetOp, branch: Plan): Expr[] {
  return outputOf(branch).map((column, index): Expr => {
    const { type } = setOp.columns[index];
    if (behavesAlike(column.type, type)) return ref(column);
    return column.type.kind === "null"
      ? { kind: "literal", value: null, type }
      : { kind: "cast", operand: ref(column), type };
  });
}

/** What each column of the set operation stands for in this branch. */
export function branchDefinitions(setOp: SetOp, branch: Plan): Map<ColumnId, Expr> {
  return new Map(branchValues(setOp, branch).map((value, index) => [setOp.columns[index].id, value]));
}

/** The branch, with its columns brought to the set operation's types. */
export function widenedBranch(setOp: SetOp, branch: Plan): Plan {
  const values = branchValues(setOp, branch);
  if (values.every((value) => value.kind === "column")) return branch;
  const columns = outputOf(branch).map((column, index) =>
    values[index].kind === "column" ? column : newColumn(column.name, values[index].type),
  );
  return projected(branch, columns, values);
}

/** The column of the branch that feeds this column of the set operation. */
export function branchColumn(setOp: SetOp, branch: Plan, id: ColumnId): Column {
  return outputOf(branch)[setOp.columns.findIndex((column) => column.id === id)];
}

export function isUnionAll(plan: Plan): plan is SetOp & { readonly op: "union"; readonly all: true } {
  return plan.kind === "setOp" && plan.op === "union" && plan.all;
}
