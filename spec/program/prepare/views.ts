import { ref } from "../../model/expr.js";
import { outputOf, type Plan, type Scan } from "../../model/plan.js";
import { mapInputs, withFreshColumns } from "../../model/traverse.js";

/** Replaces a scan of a materialized view with the query that fills it. */
export function expandView(scan: Scan, distributed: boolean): Plan {
  const { view, placement } = scan.table;
  if (!view) return scan;
  const contents = withFreshColumns(view.contents);
  const items = outputOf(contents).map((column, index) => ({
    column: scan.columns[index],
    expr: ref(column),
  }));
  if (!distributed) return { kind: "project", input: contents, items, origin: scan.origin };

  // A view was filled from whole tables, and its rows are then stored wherever its own placement says.
  const input: Plan = { kind: "project", input: overWholeTables(contents), items };
  const keys =
    placement.kind === "hash" ? placement.columns.map((position) => scan.columns[position].id) : [];
  const strategy = placement.kind === "random" ? "random" : placement.buckets === 1 ? "gather" : "hash";
  return { kind: "exchange", input, strategy, keys: strategy === "hash" ? keys : [], origin: scan.origin };
}

function overWholeTables(plan: Plan): Plan {
  if (plan.kind === "scan") return { kind: "exchange", input: plan, strategy: "gather", keys: [] };
  return mapInputs(plan, overWholeTables);
}
