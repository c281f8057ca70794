/** A witness as small tables, ready for any format to draw. */
import type { JsonRow, OperatorTrace, Witness, WitnessTable } from "../../spec/model/verdict.js";
import { counted, oneLine } from "./text.js";

export interface GridRow {
  readonly values: JsonRow;
  /** The other side lacks this row, or has it elsewhere. */
  readonly marked?: boolean;
  readonly worker?: number;
}

export interface Grid {
  readonly title: string;
  readonly remark: string;
  readonly columns: readonly string[];
  readonly rows: readonly GridRow[];
}

/** Floats that differ in their last digits alone did not cause the refutation, so they are not marked. */
function rowKey(row: JsonRow): string {
  const rounded = (value: unknown): unknown =>
    typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(12)) : value;
  return JSON.stringify(row.map(rounded));
}

function markSurplus(rows: readonly JsonRow[], others: readonly JsonRow[]): GridRow[] {
  const unmatched = new Map<string, number>();
  for (const key of others.map(rowKey)) unmatched.set(key, (unmatched.get(key) ?? 0) + 1);
  return rows.map((values) => {
    const key = rowKey(values);
    const left = unmatched.get(key) ?? 0;
    unmatched.set(key, left - 1);
    return { values, marked: left <= 0 };
  });
}

function markMisplaced(rows: readonly JsonRow[], others: readonly JsonRow[]): GridRow[] {
  return rows.map((values, index) => ({ values, marked: rowKey(values) !== rowKey(others[index] ?? []) }));
}

export function resultGrids(witness: Witness): [left: Grid, right: Grid] {
  const mark = witness.orderOnly ? markMisplaced : markSurplus;
  const grid = (title: string, rows: readonly JsonRow[], others: readonly JsonRow[], extra = ""): Grid => ({
    title,
    remark: counted(rows.length, "row") + extra,
    columns: witness.columns.map(oneLine),
    rows: mark(rows, others),
  });
  const several = witness.severalAnswers ? ", one of several right answers" : "";
  return [
    grid("Original", witness.left, witness.right, several),
    grid("Rewritten", witness.right, witness.left, witness.orderOnly ? ", in a wrong order" : ""),
  ];
}

function tableGrid(table: WitnessTable, showWorkers: boolean): Grid {
  // Rows that matter only by being there still need a column to be seen in.
  const shown = table.relevant.length > 0 ? table.relevant.toSorted((a, b) => a - b) : [0];
  const hidden = table.columns.length - shown.length;
  const remarks = [
    table.view && "view",
    counted(table.rows.length, "row"),
    hidden > 0 && `${counted(hidden, "column")} hidden`,
  ];
  return {
    title: oneLine(table.name),
    remark: remarks.filter(Boolean).join(", "),
    columns: shown.map((position) => oneLine(table.columns[position])),
    rows: table.rows.map((row, index) => ({
      values: shown.map((position) => row[position]),
      worker: showWorkers ? table.workers?.[index] : undefined,
    })),
  };
}

/** The tables that hold rows, without the columns that play no part, and then what declared functions returned. */
export function tableGrids({ tables, trial, functions = [] }: Witness): Grid[] {
  const returned = [...new Set(functions.map(({ name }) => name))].map((name): Grid => {
    const calls = functions.filter((call) => call.name === name);
    const width = Math.max(...calls.map(({ args }) => args.length));
    const positions = [...Array(width).keys()];
    return {
      title: oneLine(name),
      remark: width === 0 ? "its value" : "what it returns",
      columns: [...positions.map((at) => `argument ${at + 1}`), "result"],
      rows: calls.map(({ args, result }) => ({
        values: [...positions.map((at) => args[at] ?? null), result],
      })),
    };
  });
  const stored = tables
    .filter((table) => table.rows.length > 0)
    .map((table) => tableGrid(table, trial.workers > 1));
  return [...stored, ...returned];
}

/** Says which tables `tableGrids` leaves out. */
export function emptyTablesText({ tables }: Witness): string | undefined {
  const empty = tables.filter((table) => table.rows.length === 0).map((table) => oneLine(table.name));
  if (empty.length === tables.length) return "No table has any rows.";
  return empty.length === 0 ? undefined : `Empty: ${empty.join(", ")}`;
}

export function operatorGrid(operator: OperatorTrace, showWorkers: boolean): Grid {
  const partial = operator.rows.length < operator.rowCount ? `, first ${operator.rows.length}` : "";
  return {
    title: oneLine(operator.label),
    remark: counted(operator.rowCount, "row") + partial,
    columns: operator.columns.map(oneLine),
    rows: operator.rows.map((values, index) => ({
      values,
      worker: showWorkers ? operator.workers?.[index] : undefined,
    })),
  };
}
