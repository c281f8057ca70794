/** A probe is one expression over columns a, b and c, and the tables that it is asked about. */
import type { EdgeSets } from "./edges.js";

export interface CalibrationProbe {
  /** A scalar is asked about each row alone, an aggregate or a window function about lists of rows. */
  readonly form: "scalar" | "aggregate" | "window";
  readonly expression: string;
  /** The edge sets of its columns, by name. */
  readonly columns: readonly string[];
}

export type Cell = string | null;
/** The rows of one table, without its first column, `id`, which numbers them from 0. */
export type Sample = readonly (readonly Cell[])[];

export const COLUMN_NAMES = ["a", "b", "c"];

export const keyOf = ({ expression, columns }: CalibrationProbe): string =>
  `${expression} over (${columns.join(", ")})`;

export function queryOf({ form, expression }: CalibrationProbe): string {
  return `SELECT ${expression} AS v${form === "aggregate" ? "" : ", id"} FROM t`;
}

export function tableOf(types: readonly string[]): string {
  const columns = types.map((type, index) => `, ${COLUMN_NAMES[index]} ${type}`);
  return `CREATE TABLE t (id INTEGER NOT NULL${columns.join("")})`;
}

function valuesOf(edges: EdgeSets, name: string, paired: boolean): Cell[] {
  const set = edges[name];
  if (!set) throw new Error(`there is no edge set named ${name}`);
  return [...set.values.slice(0, paired ? set.paired : undefined), null];
}

/** Lists of values: none, each alone and twice, each with the next, and some longer ones. */
function listsOf(values: readonly Cell[]): Cell[][] {
  const [first, second, third = first] = values;
  return [
    [],
    ...values.flatMap((value, index) => [
      [value],
      [value, value],
      [value, values[(index + 1) % values.length]],
    ]),
    [first, second, third],
    [third, null, second, second, first],
  ];
}

/** In a fixed order, which is that of a recording's answers. */
export function samplesOf({ form, columns }: CalibrationProbe, edges: EdgeSets): Sample[] {
  if (form !== "scalar") {
    const lists = listsOf(valuesOf(edges, columns[0], true));
    return (form === "window" ? lists.slice(-2) : lists).map((list) => list.map((value) => [value]));
  }
  return columns
    .map((name) => valuesOf(edges, name, columns.length > 1))
    .reduce<Cell[][]>((rows, values) => rows.flatMap((row) => values.map((value) => [...row, value])), [[]])
    .map((row) => [row]);
}
