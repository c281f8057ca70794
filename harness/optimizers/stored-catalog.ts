/** A case's tables as the optimizer has them, which for Pinot is not quite as they were declared. */
import { tableKey, type Catalog, type Table } from "../../spec/model/catalog.js";
import type { Dialect } from "../../spec/model/dialect.js";
import { UnsupportedError } from "../../spec/model/errors.js";
import type { Plan } from "../../spec/model/plan.js";
import type { Statement } from "../../spec/model/query.js";
import { nodesOf } from "../../spec/model/traverse.js";
import { withPinotPartitions } from "../../spec/model/pinot-storage.js";
import { metFacts } from "../../spec/program/hints/assume.js";
import { hintedFacts } from "../../spec/program/hints/facts.js";
import { parseCatalog } from "../../spec/readers/sql/index.js";
import { catalogOf } from "../cases/catalogs.js";
import { statementParts } from "./bare-query.js";
import type { OptimizeRequest, Optimizer, OptimizerCase } from "./types.js";

export function storedCatalog(
  { storage }: Optimizer,
  { schema, catalog }: OptimizerCase,
  dialect: Dialect,
): Catalog {
  if (storage === "pinot") return withPinotPartitions(catalogOf({ text: schema }, dialect, "name"));
  return catalog ?? parseCatalog(schema, dialect);
}

/** An IMPLEMENTATION plan lists the workers that hold segments, so a table on one server must stay there. */
function listsWorkers({ sql, dialect, statement }: OptimizeRequest): boolean {
  const { explain = "" } = statementParts(sql, dialect);
  return (
    /\bIMPLEMENTATION PLAN\b/i.test(explain) &&
    statement.options.usephysicaloptimizer?.toLowerCase() !== "true"
  );
}

/** Only the logical planner ignores this hint where there are no keys. No placement makes it true. */
function hintsATotal({ plan, options }: Statement): boolean {
  const hinted = (node: Plan): boolean =>
    node.kind === "aggregate" &&
    node.keys.length === 0 &&
    node.hints?.aggoptions?.is_partitioned_by_group_by_keys?.toLowerCase() === "true";
  return options.usephysicaloptimizer?.toLowerCase() === "true" && nodesOf(plan).some(hinted);
}

/** Hints are believed, so the tables are placed as they say: the check will run on that placement. */
export function hintedCatalog(request: OptimizeRequest, executes = false): Catalog {
  const { statement, expectsError } = request;
  const catalog = withPinotPartitions(request.catalog);
  if (expectsError) return catalog;
  if (hintsATotal(statement))
    throw new UnsupportedError("the hint is_partitioned_by_group_by_keys without group keys");
  // A plan is compared with its golden even if its hints cannot hold, but rows would mean nothing.
  const { placements } = (executes ? metFacts : hintedFacts)(statement.plan, statement.hints);
  const staysOnOneServer = ({ placement }: Table): boolean =>
    !executes && placement.kind === "hash" && placement.buckets === 1 && listsWorkers(request);
  const tables = catalog.tables.map((table) => {
    const placement = placements.get(tableKey(table));
    return placement === undefined || staysOnOneServer(table) ? table : { ...table, placement };
  });
  return { ...catalog, tables };
}
