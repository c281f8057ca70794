/** Small changes to a database. They keep each value within its type, and leave constraints to the repair. */
import type { Value } from "../../../spec/model/values.js";
import type { Draws } from "./draws.js";
import { cellOf, setCell, type Field, type TableData, type Workspace } from "./workspace.js";

export function allows(field: Field, value: Value): boolean {
  return value === null ? field.nullable : field.space.holds(value);
}

/** Replaces a value wherever these fields hold it, so that rows which joined still do. */
export function rename(fields: readonly Field[], from: Value, to: Value): void {
  for (const field of fields) {
    if (!allows(field, to)) continue;
    for (let row = 0; row < field.data.rows.count; row++)
      if (cellOf(field, row) === from) setCell(field, row, to);
  }
}

/** Gives each row one of the simplest values. */
export function fill(field: Field, indexOf: (row: number) => number): void {
  for (let row = 0; row < field.data.rows.count; row++) {
    const value = field.space.simple(indexOf(row));
    if (allows(field, value)) setCell(field, row, value);
  }
}

const NUDGES = [1, 1, 1, -1, -1, -1, 2, -2, 3, -5, 7, 10, -10, 31, 100, 1000];

function nudged(field: Field, value: Value, draws: Draws): Value {
  const { random } = draws;
  if (typeof value === "number")
    return field.space.snap(
      value + random.pick(NUDGES) * (random.percent(50) ? field.space.step : Math.max(field.space.step, 1)),
    );
  if (typeof value !== "string" || field.space.type.kind !== "text") return draws.anyValue(field);
  const other = String(draws.anyValue(field));
  const cut = random.below(value.length + 1);
  return random.percent(50)
    ? value.slice(0, cut) + value.slice(cut + 1)
    : value.slice(0, cut) + other.slice(random.below(other.length + 1));
}

function changeCell(field: Field, row: number, draws: Draws): void {
  const { random } = draws;
  const { fields } = draws.classOf(field);
  const current = cellOf(field, row);
  const roll = random.below(100);
  let value: Value = draws.anyValue(field);
  if (roll < 15) value = field.nullable ? null : value;
  else if (roll < 40) value = nudged(field, current, draws);
  else if (roll < 65) {
    const donor = random.pick(fields);
    if (donor.data.rows.count > 0) value = cellOf(donor, random.below(donor.data.rows.count));
  }
  if (fields.length > 1 && random.percent(25)) rename(fields, current, value);
  else if (allows(field, value)) setCell(field, row, value);
}

/** A second row like the first is what most bugs about duplicates need. */
function cloneRow(data: TableData, row: number, draws: Draws): void {
  const copy = data.copyRow(row);
  if (data.fields.length > 0 && draws.random.percent(60))
    changeCell(draws.random.pick(data.fields), copy, draws);
}

/** A new row that joins one that is there, which lengthens a chain of joins by one. */
export function addLinkedRow(data: TableData, draws: Draws): void {
  const { random } = draws;
  const row = draws.addRow(data);
  for (const field of data.fields) {
    const { fields } = draws.classOf(field);
    const donor = random.pick(fields);
    if (donor === field || donor.data.rows.count === 0 || random.percent(30)) continue;
    const value = cellOf(donor, random.below(donor.data.rows.count));
    if (allows(field, value)) setCell(field, row, value);
  }
}

export function mutate(workspace: Workspace, draws: Draws): void {
  const { random } = draws;
  const data = random.pick(workspace.tables);
  const { count } = data.rows;
  const roll = random.below(100);
  if (count === 0 || roll < 14) addLinkedRow(data, draws);
  else if (roll < 35) cloneRow(data, random.below(count), draws);
  else if (roll < 47 || data.fields.length === 0) data.removeRow(random.below(count));
  else if (roll < 49) data.rows.count = 0;
  else changeCell(random.pick(data.fields), random.below(count), draws);
}
