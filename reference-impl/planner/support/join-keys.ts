import { conjuncts } from "../../../spec/model/expr.js";
import { outputIds, type ColumnId, type Join } from "../../../spec/model/plan.js";

/** Left and right columns that are equal, position by position, in every pair that the join accepts. */
export interface JoinKeys {
  readonly left: ColumnId[];
  readonly right: ColumnId[];
}

/** No column is listed twice. A mark join has none, since a NULL key anywhere changes its answer. */
export function equiKeys(join: Join): JoinKeys {
  const keys: JoinKeys = { left: [], right: [] };
  if (join.joinType === "mark") return keys;
  const [leftIds, rightIds] = [outputIds(join.left), outputIds(join.right)];
  for (const conjunct of conjuncts(join.condition)) {
    if (conjunct.kind !== "call" || (conjunct.fn !== "eq" && conjunct.fn !== "is_not_distinct")) continue;
    const ids = conjunct.args.flatMap((arg) => (arg.kind === "column" ? [arg.id] : []));
    const left = ids.find((id) => leftIds.includes(id) && !keys.left.includes(id));
    const right = ids.find((id) => rightIds.includes(id) && !keys.right.includes(id));
    if (left === undefined || right === undefined) continue;
    keys.left.push(left);
    keys.right.push(right);
  }
  return keys;
}
