/** TableScan, with what Calcite, Flink or Hive has pushed into it. */
import { findTables, findView, tableKey, type Table } from "../../../model/catalog.js";
import { UnsupportedError } from "../../../model/errors.js";
import { outputOf, scanOf, type Plan } from "../../../model/plan.js";
import type { Cursor } from "./cursor.js";
import { aTerm, listOf, type Operator } from "./operator.js";
import { filtered, project, type Output } from "./projections.js";
import { relationOf, type Relation } from "./relation.js";
import type { TermReader } from "./terms.js";
import { Windows } from "./windows.js";

/** Flink lists these after a table's name, as in `[db, t, filter=[>(a, 1)], project=[a]]`. */
const ABILITY = /(\w+)(?:=|: )\[/y;

const aName = (cursor: Cursor): string => (cursor.match(/[^,\])]+/y) ?? cursor.fail())[0];

function tableAt(path: readonly string[], operator: Operator): Table {
  const found = findTables(operator.reading.catalog, path);
  if (found.length === 1) return found[0];
  const why =
    found.length === 0 ? "is not in the schema" : `could be any of ${found.map(tableKey).join(", ")}`;
  throw new UnsupportedError(`the table ${path.join(".")}, which ${why}`);
}

function viewAt(path: readonly string[], { reading }: Operator): Plan | undefined {
  const query = findView(reading.catalog, path)?.expand();
  if (query && reading.distributed)
    throw new UnsupportedError(`a scan of the view ${path.join(".")} on a cluster`);
  if (query?.doubts?.length)
    throw new UnsupportedError(`a scan of the view ${path.join(".")}, whose meaning is in doubt`);
  for (const value of query?.sessionValues ?? []) reading.sessionValues.add(value);
  return query?.plan;
}

function picked(operator: Operator, input: Relation, ordinals: readonly number[]): Relation {
  const { start } = operator.node;
  const outputs = ordinals.map((index): Output => ({
    name: input.names[index] ?? "",
    term: { kind: "ordinal", start, index },
  }));
  return project(operator, input, outputs, new Windows(input));
}

function positionsOf(names: readonly string[], { names: columns }: Relation): number[] {
  return names.map((name) => {
    const position = columns.includes(name)
      ? columns.indexOf(name)
      : columns.findIndex((column) => column.toLowerCase() === name.toLowerCase());
    if (position < 0) throw new UnsupportedError(`the column ${name}, which the schema's table lacks`);
    return position;
  });
}

/** A source applies its filters to whole rows, then its limit, and then picks columns. */
function withAbilities(operator: Operator, scan: Relation, cursor: Cursor, terms: TermReader): Relation {
  let rows = scan;
  let columns: readonly string[] | undefined;
  let fetch: number | undefined;
  for (let ability; (ability = cursor.match(ABILITY)?.[1]) !== undefined; cursor.take(",")) {
    if (ability === "filter") {
      const conditions = cursor.list("]", () => terms.over(scan).term());
      rows = conditions.reduce((input, condition) => filtered(operator, input, condition), rows);
    } else if (ability === "project") columns = cursor.list("]", () => aName(cursor));
    else if (ability === "limit") [fetch] = cursor.list("]", () => cursor.integer());
    else if (ability === "source" && cursor.match(/\w+\((?=[\w$, ]*\)\])/y)) {
      columns = cursor.list(")", () => aName(cursor));
      cursor.expect("]");
    } else if (/^(watermark|idletimeout)/i.test(ability)) cursor.match(/[^\]]*\]/y);
    else if (ability !== "metadata" || !cursor.take("]"))
      throw new UnsupportedError(`a scan with ${ability}`);
  }
  if (fetch !== undefined) rows = { ...rows, plan: { kind: "sort", input: rows.plan, keys: [], fetch } };
  return columns ? picked(operator, rows, positionsOf(columns, rows)) : rows;
}

/** The filters and then the projection that a BindableTableScan has taken in. */
function withPushedDown(operator: Operator, scan: Relation): Relation {
  const filters = operator.optional("filters", listOf(aTerm)) ?? [];
  const kept = filters.reduce((input, condition) => filtered(operator, input, condition), scan);
  const ordinals = operator.optional(
    "projects",
    listOf((cursor) => cursor.integer()),
  );
  return ordinals ? picked(operator, kept, ordinals) : kept;
}

export function bindScan(operator: Operator): Relation {
  operator.inputNodes(0);
  operator.ignore("table:alias", "hints");
  const source = operator.required("table", (cursor, terms) => {
    cursor.expect("[");
    const path: string[] = [];
    do path.push((cursor.match(/[^,\]]+/y) ?? cursor.fail())[0]);
    while (cursor.take(",") && !cursor.sees(ABILITY));
    const spool = operator.reading.spools.get(path.join(", "));
    const plan = spool?.plan ?? viewAt(path, operator) ?? scanOf(tableAt(path, operator));
    const scan = relationOf(plan, spool?.names ?? outputOf(plan).map(({ name }) => name));
    const relation = withAbilities(operator, scan, cursor, terms);
    cursor.expect("]");
    return relation;
  });
  // Other ordinals would shift if the schema's table were not the one that the plan was made for.
  const fields = operator.optional("fields", (cursor) => cursor.match(/.*/y)?.[0].split(", ") ?? []);
  if (fields && fields.join().toLowerCase() !== source.names.join().toLowerCase()) {
    throw new UnsupportedError(
      `a scan of the fields ${fields.join(", ")}, where the schema gives ${source.names.join(", ")}`,
    );
  }
  return withPushedDown(operator, fields ? { ...source, names: fields } : source);
}
