/** A case's tables as the optimizer has them, which for Pinot is not quite as they were declared. */
import { tableKey, type Catalog } from "../../spec/model/catalog.js";
import type { Dialect } from "../../spec/model/dialect.js";
import { withPinotPartitions } from "../../spec/model/pinot-storage.js";
import { metFacts } from "../../spec/program/hints/assume.js";
import { parseCatalog } from "../../spec/readers/sql/index.js";
import { catalogOf } from "../cases/catalogs.js";
import type { OptimizeRequest, Optimizer, OptimizerCase } from "./types.js";

export function storedCatalog(
  { storage }: Optimizer,
  { schema, catalog }: OptimizerCase,
  dialect: Dialect,
): Catalog {
  if (storage === "pinot") return withPinotPartitions(catalogOf({ text: schema }, dialect, "name"));
  return catalog ?? parseCatalog(schema, dialect);
}

/** Hints are believed, so the tables are placed as they say: the check will run on that placement. */
export function hintedCatalog({ catalog, statement, expectsError }: OptimizeRequest): Catalog {
  const { tables } = withPinotPartitions(catalog);
  const hinted = expectsError ? undefined : metFacts(statement.plan, statement.hints).placements;
  return {
    ...catalog,
    tables: tables.map((table) => ({ ...table, placement: hinted?.get(tableKey(table)) ?? table.placement })),
  };
}
