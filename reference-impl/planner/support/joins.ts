import type { Join } from "../../../spec/model/plan.js";

export type Side = "left" | "right";

/** The value of a key of the `joinOptions` hint. */
export function joinHint(join: Join, key: string): string | undefined {
  return join.hints?.joinoptions?.[key]?.toLowerCase();
}

export function isLookupJoin(join: Join): boolean {
  return joinHint(join, "join_strategy") === "lookup";
}

/** The inputs that may be given a filter. A lookup probes a bare table, and a lateral input is left as written. */
export function sidesOf(join: Join): Side[] {
  return join.lateral || isLookupJoin(join) ? ["left"] : ["left", "right"];
}

/** Whether the join outputs the rows of this side that found no partner. */
export function isPreserved({ joinType }: Join, side: Side): boolean {
  return (
    joinType === "full" ||
    joinType === side ||
    (side === "left" && (joinType === "anti" || joinType === "mark"))
  );
}

/** Whether the join fills this side's columns with NULL where the other side found no partner. */
export function isNullExtended({ joinType }: Join, side: Side): boolean {
  return joinType === "full" || joinType === (side === "left" ? "right" : "left");
}
