import type { ColumnId, Exchange, Join, Plan } from "../../../../spec/model/plan.js";
import { equiKeys } from "../../support/join-keys.js";

/** A join as `enforce` leaves it. Key i of its left exchange equals key i of its right one. */
export interface ShuffledJoin extends Join {
  readonly left: Exchange;
  readonly right: Exchange;
}

export function isShuffledJoin(plan: Plan): plan is ShuffledJoin {
  return (
    plan.kind === "join" && !plan.lateral && plan.left.kind === "exchange" && plan.right.kind === "exchange"
  );
}

export function equates(join: Join, leftKey: ColumnId, rightKey: ColumnId): boolean {
  const { left, right } = equiKeys(join);
  return left.some((key, index) => key === leftKey && right[index] === rightKey);
}

/** Whether the join outputs right rows that match nothing. */
export function preservesRight(join: Join): boolean {
  return join.joinType === "right" || join.joinType === "full";
}
