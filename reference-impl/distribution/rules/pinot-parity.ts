import type { RuleContext } from "../../planner/rule.js";
import type { Partitioning } from "../distribution.js";

/**
 * Rows hashed on some of an operator's keys are together on all of them. Pinot, which has no colocate
 * groups, shuffles unless the keys are the same. Its dialect does so too, outside a group of several tables.
 */
export function dialectAcceptsKeys(
  layout: Partitioning | undefined,
  keyCount: number,
  { dialect, catalog }: RuleContext,
): boolean {
  if (dialect.name !== "pinot" || layout === undefined || layout.keys.length >= keyCount) return true;
  const group = layout.storage?.group;
  const members = catalog.tables.filter(
    ({ placement }) => placement.kind === "hash" && placement.group === group,
  );
  return group !== undefined && members.length > 1;
}
