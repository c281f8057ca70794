/** Tells whether a search that saw no row missed something. */
import type { Table } from "../../spec/model/catalog.js";
import { predicate, subexpressions, type Expr } from "../../spec/model/expr.js";
import type { Plan } from "../../spec/model/plan.js";
import { columnsOf, nodesOf } from "../../spec/model/traverse.js";
import { isEmptyByConstruction, productiveNode } from "./analysis/emptiness.js";
import type { Contest } from "./contest.js";

/** Plans that read no table have one answer, which has been seen. */
export function canReturnNothingElse({ executor, programs, workspace, pair, left }: Contest): boolean {
  const canHold = (condition: Expr): boolean => {
    if (subexpressions(condition).some((part) => part.kind === "subquery")) return true;
    const table: Table = {
      name: "",
      columns: [],
      keys: [],
      foreignKeys: [],
      checks: [predicate("is_true", condition)],
      placement: { kind: "random" },
    };
    try {
      return executor.compileChecks(table, pair.dialect)([], 0);
    } catch {
      return true;
    }
  };
  const hasRows = ({ table }: { table: Table }): boolean =>
    table.checks.every((check) => columnsOf(check).length > 0 || canHold(predicate("is_not_false", check)));
  const readsNoTable = ({ plan }: { plan: Plan }): boolean =>
    nodesOf(plan).every((node) => node.kind !== "scan");
  if (workspace.tables.length === 0 || left.slice?.fetch === 0) return true;
  return programs.some(
    (program) =>
      readsNoTable(program) || isEmptyByConstruction(productiveNode(program.plan), canHold, hasRows),
  );
}
