import type { Dialect } from "../../../spec/model/dialect.js";
import { conjuncts } from "../../../spec/model/expr.js";
import { placesTablets } from "../../../spec/model/placement.js";
import {
  outputIds,
  outputOf,
  type ColumnId,
  type Join,
  type Plan,
  type SetOp,
} from "../../../spec/model/plan.js";
import { sameType, type SqlType } from "../../../spec/model/types.js";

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

export function typesOf(plan: Plan, ids: readonly ColumnId[]): SqlType[] {
  return ids.flatMap((id) => outputOf(plan).find((column) => column.id === id)?.type ?? []);
}

/** Strings of any length hash alike. An INT and a BIGINT may not, though they are equal. */
export function hashAlike(a: SqlType, b: SqlType): boolean {
  return (a.kind === "text" && b.kind === "text") || sameType(a, b);
}

/** The equated columns by which a shuffle brings partners together. */
export function shuffleKeys(join: Join, dialect: Dialect): JoinKeys {
  const { left, right } = equiKeys(join);
  const [leftTypes, rightTypes] = [typesOf(join.left, left), typesOf(join.right, right)];
  const meets = (_: ColumnId, index: number): boolean =>
    !placesTablets(dialect) || hashAlike(leftTypes[index], rightTypes[index]);
  return { left: left.filter(meets), right: right.filter(meets) };
}

/** The columns of one input by which a shuffle brings equal rows of all inputs together. */
export function setOpKeys({ inputs }: SetOp, input: Plan, dialect: Dialect): ColumnId[] {
  return outputOf(input)
    .filter(
      ({ type }, position) =>
        !placesTablets(dialect) || inputs.every((other) => hashAlike(type, outputOf(other)[position].type)),
    )
    .map(({ id }) => id);
}
