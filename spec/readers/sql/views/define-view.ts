/** Analyses CREATE MATERIALIZED VIEW, and refuses a view that could not be kept up or rolled up. */
import type { AggregateFunction } from "../../../model/aggregate-functions.js";
import type { Placement, Table } from "../../../model/catalog.js";
import { InputError, LocatedError, UnsupportedError } from "../../../model/errors.js";
import { predicate, subexpressions } from "../../../model/expr.js";
import { nullableColumns } from "../../../model/nullability.js";
import { newColumn, outputOf, type AggregateCall, type Plan } from "../../../model/plan.js";
import type { Statement } from "../../../model/query.js";
import { reaggregationOf, viewMayStore } from "../../../model/reaggregation.js";
import { isVolatile, scanColumn, selectBlockOf, type SelectBlock } from "../../../model/select-block.js";
import { nameOfCall } from "../../../model/unknown-functions.js";
import { foreignCallsOf } from "../../../program/functions/calls.js";
import { sketchOf } from "../../../program/sketches/index.js";
import { exprsOf, nodesOf, transformUp } from "../../../model/traverse.js";
import type { MaterializedView } from "../../../model/view.js";
import { readProperties } from "./properties.js";
import { watermarkOf } from "./watermark.js";

export interface ViewSource {
  readonly schema?: string;
  readonly name: string;
  /** Keys are in lower case. */
  readonly properties: Readonly<Record<string, string>>;
  readonly query: Statement;
  /** The text of the query. */
  readonly sql: string;
  readonly placement: Placement;
}

const SQL_NAMES: Readonly<Partial<Record<AggregateFunction, string>>> = {
  distinct_count: "DISTINCTCOUNT",
  hll: "DISTINCTCOUNTHLL",
  hll_plus: "DISTINCTCOUNTHLLPLUS",
  theta: "DISTINCTCOUNTTHETASKETCH",
};

/** A derived table leaves no trace in a plan, so nesting is read from the text. */
function countSelects(sql: string): number {
  const words = sql.match(/'[^']*'|"[^"]*"|`[^`]*`|--.*|\/\*[^]*?(?:\*\/|$)|[\p{L}\d_$.]+/gu) ?? [];
  return words.filter((word) => word.toLowerCase() === "select").length;
}

function checkCall({ fn, args, distinct }: AggregateCall): void {
  if (fn === "raw_hll" || fn === "raw_hll_plus" || fn === "raw_theta") sketchOf(fn, args);
  if (viewMayStore(fn) && !distinct) return;
  const name = (SQL_NAMES[fn] ?? fn.toUpperCase()) + (distinct ? "(DISTINCT)" : "");
  const remedy =
    reaggregationOf(fn, "view") && !distinct
      ? `Store the sketch itself, with ${name.replace("COUNT", "COUNTRAW")}`
      : "Use SUM, MIN, MAX, COUNT, or the RAW form of an HLL, HLL+ or theta sketch";
  throw new InputError(
    `its query uses aggregation '${name}' for which no re-aggregation rule is registered`,
    {},
    remedy,
  );
}

function checkShape({ query, sql }: ViewSource): void {
  const nodes = nodesOf(query.plan);
  const refuse = (isFound: boolean, message: string, remedy: string): void => {
    if (isFound) throw new InputError(message, {}, remedy);
  };
  const has = (kind: Plan["kind"]): boolean => nodes.some((node) => node.kind === kind);
  const sorts = nodes.filter((node) => node.kind === "sort");
  const parts = nodes.flatMap(exprsOf).flatMap((expr) => subexpressions(expr));
  const oneTable = "Select from one table";
  const whenReading = "Apply it in the queries that read the view";
  refuse(has("join"), "a view cannot be defined over JOIN queries", oneTable);
  refuse(has("setOp"), "a view cannot be defined over UNION, INTERSECT or EXCEPT", oneTable);
  refuse(countSelects(sql) > 1, "its query must not contain a nested SELECT", oneTable);
  refuse(
    sorts.some((sort) => sort.offset !== undefined),
    "its query must not declare OFFSET",
    whenReading,
  );
  refuse(
    sorts.some((sort) => sort.fetch !== undefined),
    "its query must not declare LIMIT",
    whenReading,
  );
  refuse(has("window"), "its query must not use a window function", whenReading);
  const unknown = foreignCallsOf(query.plan).find(({ fn }) => fn === "unknown");
  if (unknown) throw new UnsupportedError(`the function ${nameOfCall(unknown)} in a materialized view`);
  refuse(parts.some(isVolatile), "its query must not use a volatile function", whenReading);
  refuse(!has("scan"), "its query reads no table", oneTable);
  refuse(
    nodes.some((node) => node.kind === "scan" && node.table.view),
    "its query reads another view",
    "Select from a base table",
  );
  for (const node of nodes) if (node.kind === "aggregate") node.calls.forEach(checkCall);
}

function analyse(source: ViewSource): MaterializedView {
  const properties = readProperties(source.properties);
  checkShape(source);
  const definition: SelectBlock | undefined = selectBlockOf(source.query.plan);
  if (definition === undefined)
    throw new UnsupportedError("grouping sets, or DISTINCT together with GROUP BY");
  const names = definition.select.map(({ column }) => column.name.toLowerCase());
  const repeated = names.find((name, position) => names.indexOf(name) < position);
  if (repeated !== undefined)
    throw new InputError(`two columns are named '${repeated}'`, {}, "Rename one with AS");

  const { timeColumn, rewriteEnabled, stalenessThresholdMs } = properties;
  const watermark = timeColumn === undefined ? undefined : watermarkOf(definition, timeColumn, properties);
  const contents = transformUp(source.query.plan, (node): Plan => {
    if (node.kind === "sort") return node.input;
    if (node.kind !== "scan" || watermark === undefined) return node;
    const isBelow = predicate("lt", scanColumn(definition, watermark.baseColumn), watermark.inBase);
    return { kind: "filter", input: node, predicate: isBelow };
  });
  return { contents, definition, watermark, rewriteEnabled, stalenessThresholdMs };
}

/** Its errors name the view, but carry no position: wrap it in `located`. */
export function defineView(source: ViewSource): Table {
  const { schema, name, placement } = source;
  try {
    const view = analyse(source);
    const nullable = nullableColumns(view.contents);
    const columns = outputOf(view.contents).map((column) => ({
      ...newColumn(column.name, column.type),
      notNull: !nullable.has(column.id),
    }));
    return { schema, name, columns, keys: [], foreignKeys: [], checks: [], placement, view };
  } catch (error) {
    if (error instanceof LocatedError) error.message = `materialized view ${name}: ${error.message}`;
    throw error;
  }
}
