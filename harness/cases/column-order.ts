/**
 * Pinot counts a table's columns in the order of their names. The reference planner prints the same kind of
 * text, and counts them as they were declared. This tells which a plan does.
 */
import { findTables, tableKey, type ColumnOrder, type Table } from "../../spec/model/catalog.js";
import type { Dialect } from "../../spec/model/dialect.js";
import type { WitnessData } from "../../spec/model/verdict.js";
import { isPinotPlan } from "../../spec/readers/explain/index.js";
import type { Source } from "../io/source.js";
import { catalogOf } from "./catalogs.js";

const SCAN = /TableScan\(table=\[\[([^\]]*)\]\]/;
/** These pass on their input's columns as they are. */
const TRANSPARENT = /^\s*\w*(Filter|Exchange|Sort)\(/;
const PASSED_COLUMN = /[( ]([^\s=,()]+)=\[\$(\d+)\]/g;

interface Scanned {
  readonly declared: Table;
  readonly sorted: Table;
  /** The line of the Project that reads it, if one does. */
  readonly projection: string;
}

/** The scans of tables whose two orders differ. */
function reorderedScans(plan: string, schema: Source, dialect: Dialect): Scanned[] {
  const [declared, sorted] = [catalogOf(schema, dialect), catalogOf(schema, dialect, "name")];
  const lines = plan.split("\n");
  return lines.flatMap((line, index) => {
    const path = SCAN.exec(line)?.[1].split(", ");
    const table = path && findTables(sorted, path).at(0);
    if (!table?.reordered) return [];
    let above = index - 1;
    while (above > 0 && TRANSPARENT.test(lines[above])) above--;
    const depthOf = (text: string): number => text.length - text.trimStart().length;
    const reads =
      above >= 0 && /^\s*\w*Project\(/.test(lines[above]) && depthOf(lines[above]) < depthOf(line);
    return [
      {
        declared: declared.tables[sorted.tables.indexOf(table)],
        sorted: table,
        projection: reads ? lines[above] : "",
      },
    ];
  });
}

/** The orders in which the names that a projection gives its columns are the table's own. */
function ordersShown({ declared, sorted, projection }: Scanned, aliases: ReadonlySet<string>): ColumnOrder[] {
  return [...projection.matchAll(PASSED_COLUMN)].flatMap(([, written, position]): ColumnOrder[] => {
    const name = written.toLowerCase();
    const fits = ({ columns }: Table): boolean => columns[Number(position)]?.name.toLowerCase() === name;
    if (aliases.has(name) || fits(declared) === fits(sorted)) return [];
    return [fits(sorted) ? "name" : "declared"];
  });
}

/** The orders in which a case's texts may be meant, the likelier first. Empty if it makes no difference. */
export function columnOrdersOf(
  texts: readonly string[],
  schema: Source,
  dialect: Dialect,
  witness?: WitnessData,
): ColumnOrder[] {
  const scans = texts.filter(isPinotPlan).flatMap((plan) => reorderedScans(plan, schema, dialect));
  if (scans.length === 0) return [];
  if (witness) {
    const isSorted = ({ sorted }: Scanned): boolean =>
      witness.tables.some(
        ({ name, columns }) =>
          name === tableKey(sorted) && columns.every((column, at) => column === sorted.columns[at]?.name),
      );
    return [scans.some(isSorted) ? "name" : "declared"];
  }
  // An alias may give a column the name of another, with AS or right after an expression.
  const named = texts
    .filter((text) => !isPinotPlan(text))
    .flatMap((sql) =>
      [
        ...sql.matchAll(
          /(?<=\bAS\s|(?<!\b(?:SELECT|DISTINCT|ALL|BY))(?<=[\w)"])\s(?=\w+\s*(?:,|FROM\b)))\s*["`]?(\w+)/gi,
        ),
      ].map(([, name]) => name.toLowerCase()),
    );
  const aliases = new Set(named);
  const shown = new Set(scans.flatMap((scan) => ordersShown(scan, aliases)));
  return shown.size === 1 ? [...shown] : ["name", "declared"];
}

export const ORDER_ASSUMPTIONS: Readonly<Record<ColumnOrder, string>> = {
  name: "a table's columns are in the order of their names, as in Pinot",
  declared: "a table's columns are in the schema's order, though Pinot itself orders them by name",
};
