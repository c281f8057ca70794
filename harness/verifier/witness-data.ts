/** A witness's literal rows: out of a workspace, and back into one. */
import { positionsIn, tableKey, type Table } from "../../spec/model/catalog.js";
import { InputError } from "../../spec/model/errors.js";
import { FEW_ROWS, runsOf } from "../../spec/model/row-runs.js";
import type { SqlType } from "../../spec/model/types.js";
import type { StoredRow } from "../../spec/program/program.js";
import { fromJson, sqlLiteral, toJson, type JsonValue, type Value } from "../../spec/model/values.js";
import type { JsonRow, WitnessData, WitnessTable } from "../../spec/model/verdict.js";
import { isMendable } from "./search/constraints.js";
import type { Field, TableData, Workspace } from "./search/workspace.js";
import type { Contest } from "./contest.js";

/** Words that some engine refuses as a bare table name. */
const RESERVED =
  /^(all|and|any|as|by|case|check|column|default|end|from|group|in|index|is|join|key|left|limit|not|null|on|or|order|right|select|set|table|to|union|user|values|when|where|window|with)$/i;

export function needsQuotes(name: string): boolean {
  return !/^[A-Za-z_][\w$]*$/.test(name) || RESERVED.test(name);
}

function identifier(name: string, table: Table): string {
  const bare = !needsQuotes(name) && !table.quotedNames?.includes(name);
  return bare ? name : `"${name.replaceAll('"', '""')}"`;
}

/** Parents come first, so the statements load with foreign keys enforced. */
export function insertsOf(workspace: Workspace): string {
  const database = workspace.toDatabase();
  const statements = workspace.tables.flatMap(({ table }) => {
    const given = [...table.columns.entries()].filter(([, column]) => !column.generated);
    const rows = (database.get(tableKey(table)) ?? []).map(
      ({ values }) => `(${given.map(([i, { type }]) => sqlLiteral(values[i], type)).join(", ")})`,
    );
    const listed =
      given.length < table.columns.length || table.reordered
        ? ` (${given.map(([, { name }]) => identifier(name, table)).join(", ")})`
        : "";
    const name = [table.schema ?? [], table.name].flat().map((part) => identifier(part, table));
    return rows.length === 0 ? [] : [`INSERT INTO ${name.join(".")}${listed} VALUES ${rows.join(", ")};`];
  });
  return statements.join("\n");
}

function summaryOf(rows: readonly JsonRow[]): Pick<WitnessTable, "runs"> {
  if (rows.length <= FEW_ROWS) return {};
  const runs = runsOf(rows.length, rows[0].length, (row, at) => rows[row][at]).map(({ from, count }) => {
    const [first, last] = [rows[from], rows[from + count - 1]];
    return { count, first, ...(last.some((value, at) => value !== first[at]) && { last }) };
  });
  return runs.length < rows.length ? { runs } : {};
}

export function tablesOf(contest: Contest, relevant: ReadonlySet<Field>): WitnessTable[] {
  const database = contest.workspace.toDatabase();
  return contest.workspace.tables.map(({ table, fields }) => {
    const rows = database.get(tableKey(table)) ?? [];
    const stored = fields.filter((field) => relevant.has(field)).map(({ position }) => position);
    const shown = table.columns.flatMap(({ generated }, position) => {
      const sources = generated?.from ? positionsIn(table, [generated.from]) : [position];
      return sources.some((source) => stored.includes(source)) ? [position] : [];
    });
    const json = rows.map(({ values }) => values.map((value, i) => toJson(value, table.columns[i].type)));
    return {
      name: tableKey(table),
      columns: table.columns.map(({ name }) => name),
      ...summaryOf(json),
      rows: json,
      relevant: shown.length > 0 ? shown : [fields[0]?.position ?? 0],
      ...(contest.explorer.distributed && { workers: rows.map(({ worker }) => worker) }),
    };
  });
}

/** A decimal of no declared scale is stored with the zeros that it is written with. */
function withWrittenZeros(json: JsonValue, value: Value, { kind, scale }: SqlType): Value {
  const hasZeros = typeof json === "string" && /^-?(0|[1-9]\d*)\.\d*0$/.test(json) && !/^-[0.]+$/.test(json);
  return kind === "decimal" && scale === undefined && hasZeros ? json : value;
}

const MISFIT_REMEDY = "The witness no longer fits the schema: search again for a new one";

function storedRows(data: TableData, saved: WitnessTable): StoredRow[] {
  const { columns } = data.table;
  if (saved.columns.length !== columns.length || saved.rows.some((row) => row.length !== columns.length)) {
    throw new InputError(
      `the witness's rows of ${saved.name} do not have its ${columns.length} columns`,
      {},
      MISFIT_REMEDY,
    );
  }
  // Rows that were saved in Pinot's order of columns also fit the declared order, and the other way round.
  const byName = columns.map(({ name }) => saved.columns.indexOf(name));
  const inOrder = (row: JsonRow): JsonRow => (byName.includes(-1) ? row : byName.map((at) => row[at]));
  return saved.rows.map((row, index) => {
    const values = inOrder(row).map((json, position): Value => {
      const value = fromJson(json, columns[position].type);
      if (value === null || (value !== undefined && data.spaces[position].holds(value)))
        return withWrittenZeros(json, value, columns[position].type);
      throw new InputError(
        `${JSON.stringify(json)} in row ${index + 1} of ${saved.name} is no value of column ${columns[position].name}`,
        {},
        MISFIT_REMEDY,
      );
    });
    return { values, worker: saved.workers?.[index] ?? 0 };
  });
}

export function loadRows({ workspace }: Contest, { tables, trial }: WitnessData): void {
  const database = new Map<string, StoredRow[]>();
  for (const data of workspace.tables) {
    const saved = tables.find(({ name }) => name === tableKey(data.table));
    if (saved) database.set(saved.name, storedRows(data, saved));
  }
  workspace.load(database, { seed: trial.seed, workers: trial.workers });
}

/** Loads saved rows, and refuses those that break the schema. */
export function loadWitness(contest: Contest, data: WitnessData): void {
  const { explorer } = contest;
  loadRows(contest, data);
  const violation = explorer.constraints.mendUnread(explorer.draws);
  if (violation && !isMendable(violation)) {
    const { row, data, constraint } = violation;
    const message = `in the witness, row ${row + 1} of ${tableKey(data.table)} breaks ${constraint}`;
    throw new InputError(message, {}, MISFIT_REMEDY);
  }
  explorer.place();
}
