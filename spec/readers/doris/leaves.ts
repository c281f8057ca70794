/** Scans and constant rows. */
import { findTables, type Catalog, type Table } from "../../model/catalog.js";
import { InputError, UnsupportedError } from "../../model/errors.js";
import { newColumn, scanOf, type Plan } from "../../model/plan.js";
import { INTEGER, NULL_TYPE } from "../../model/types.js";
import { named } from "./expressions.js";
import { inputsOf, projected, readExpr, slotName, type OperatorReader, type Slot } from "./relation.js";
import type { Operator } from "./tree.js";

export const isScan = ({ name }: Operator): boolean => /^(Olap|File|Jdbc|Odbc|Es|Hudi)Scan$/.test(name);

/** Releases print the table as `[name(index) partitions(1/2)]`, `qualified=db.name` or `table=name`. */
export function tableOf({ rest }: Operator, catalog: Catalog): Table {
  const found =
    /\b(?:qualified|table)=([^,\s()]+)(\(\S+?\))?/.exec(rest) ?? /^\[([^\]\s(]+)(\(\S+?\))?/.exec(rest);
  if (!found) throw new InputError("this scan names no table");
  const [, path, index] = found;
  if (index !== undefined || /\bindex=/.test(rest))
    throw new UnsupportedError(`a scan of a rollup or view of ${path}`);
  const [table, another] = findTables(catalog, path.replace(/^default_cluster:/, "").split("."));
  if (!table) throw new InputError(`table ${path} is not in the schema`);
  if (another) throw new UnsupportedError(`a scan of ${path}, which several databases of the schema have`);
  return table;
}

export const readScan: OperatorReader = (operator, reading) => {
  inputsOf(operator, reading, 0);
  const plan = scanOf(reading.scans.get(operator) ?? tableOf(operator, reading.catalog));
  const own = [...reading.scanSlots].filter(([, { scan }]) => scan === operator);
  const slots = new Map(
    own.map(([id, { position }]): [number, Slot] => [id, { columns: [plan.columns[position]] }]),
  );
  if (operator.wrapper === "PhysicalStorageLayerAggregate") {
    reading.assumptions.add(
      "an aggregate that Doris answers from a table's metadata gives what its rows would",
    );
  }
  const computed = operator.optionalList("virtualColumns").map(named);
  if (computed.length === 0) return { plan, slots };
  const added = computed.map(({ id, items }) => [id, readExpr(items, { slots }, reading)] as const);
  return projected(plan, [...slots, ...added], reading);
};

export function oneRow(): Plan {
  return { kind: "values", columns: [newColumn("one", INTEGER)], rows: [[1]] };
}

export const readOneRow: OperatorReader = (operator, reading) => {
  inputsOf(operator, reading, 0);
  const outputs = operator.list(operator.has("projects") ? "projects" : "expressions").map(named);
  const none = { slots: new Map() };
  return projected(
    oneRow(),
    outputs.map(({ id, items }) => [id, readExpr(items, none, reading)]),
    reading,
  );
};

/** Its types are not printed, and no value of it is ever seen but a join's NULL. */
export const readEmpty: OperatorReader = (operator, reading) => {
  inputsOf(operator, reading, 0);
  const ids = operator.list("projects").map((items) => named(items).id);
  const columns = ids.map((id) => newColumn(slotName(id, reading), NULL_TYPE));
  const slots = new Map(ids.map((id, index) => [id, { columns: [columns[index]] }]));
  return { plan: { kind: "values", columns, rows: [] }, slots };
};
