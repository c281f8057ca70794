/** Window frames: in SQLite's syntax where it has the same meaning, else as a condition between two rows. */
import type { Frame, Window } from "../spec/model/plan.js";
import { DOUBLE } from "../spec/model/types.js";
import { arithmetic } from "./arithmetic.js";
import { literalSql } from "./operands.js";
import { allSame, columnOf, type PrintedRows, type Site } from "./relation.js";
import { conjunction, over, valueLiteral } from "./sql-text.js";

/** A window's input, with each row's place in its partition. */
interface NumberedRows {
  readonly rows: PrintedRows;
  readonly partition: readonly string[];
  /** Counts rows from 1, with ties settled. */
  readonly position: string;
  /** Counts groups of tied rows from 1. */
  readonly peerGroup: string;
}

export interface Windowing extends NumberedRows {
  readonly node: Window;
  /** On `rows`. */
  readonly site: Site;
  readonly order: readonly string[];
}

export const WHOLE_FRAME = "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING";

function boundText(offset: number): string {
  if (offset === 0) return "CURRENT ROW";
  const distance = Number.isFinite(offset) ? valueLiteral(Math.abs(offset)) : "UNBOUNDED";
  return `${distance} ${offset < 0 ? "PRECEDING" : "FOLLOWING"}`;
}

function nativeFrame({ unit, start, end, exclude }: Frame): string | undefined {
  const isPlain = (offset: number): boolean =>
    offset === 0 || !Number.isFinite(offset) || (unit !== "range" && Math.abs(offset) < 2 ** 31);
  if (exclude || start > end || start === Infinity || end === -Infinity) return undefined;
  if (!isPlain(start) || !isPlain(end)) return undefined;
  return `${unit.toUpperCase()} BETWEEN ${boundText(start)} AND ${boundText(end)}`;
}

/** The OVER clause, if SQLite has this frame. */
export function nativeWindow({ node, partition, position, order }: Windowing): string | undefined {
  const frame = nativeFrame(node.frame);
  return frame && over(partition, node.frame.unit === "rows" ? [position] : order, frame);
}

/**
 * Whether a row of `numbered.rows` is in the frame of another, the owner. The owner's values are
 * read from columns that this adds to `owner`, and that are listed in `ownerColumns`.
 */
export function frameCondition(
  node: Window,
  frame: Frame,
  { rows, partition, position, peerGroup }: NumberedRows,
  { bindings: owner, tools, printer }: Site,
): { readonly condition: string; readonly ownerColumns: readonly string[] } {
  const ownerColumns: string[] = [];
  const own = (sql: string): string => {
    ownerColumns.push(owner.define(sql, "owner"));
    return ownerColumns[ownerColumns.length - 1];
  };
  const distance = (column: string): string => `${column} - ${own(column)}`;

  const withinRange = (comparison: string, offset: number): string => {
    const { column, descending } = node.orderBy[0];
    const key = columnOf(rows, column);
    const keyType = printer.types.get(column) ?? DOUBLE;
    const type = keyType.kind === "double" ? DOUBLE : keyType;
    const step = literalSql(descending ? -offset : offset, type);
    const edge = (): string =>
      arithmetic(
        "add",
        [key, step].map((sql) => ({ sql, type })),
        type,
        tools,
      );
    const sides = type.kind === "integer" ? [distance(key), step] : [key, own(edge())];
    if (descending) sides.reverse();
    // A NULL key is within any distance of another, and beyond every value on the side where it sorts.
    return `coalesce(${sides.join(` ${comparison} `)}, ${distance(peerGroup)} ${comparison} 0)`;
  };
  const within = (comparison: string, offset: number): string =>
    frame.unit === "range" && offset !== 0 && Number.isFinite(offset)
      ? withinRange(comparison, offset)
      : `${distance(frame.unit === "rows" ? position : peerGroup)} ${comparison} ${valueLiteral(offset)}`;

  const tests = [allSame(partition, partition.map(own))];
  if (frame.start !== -Infinity) tests.push(within(">=", frame.start));
  if (frame.end !== Infinity) tests.push(within("<=", frame.end));
  if (frame.exclude === "currentRow") tests.push(`${distance(position)} <> 0`);
  if (frame.exclude === "group") tests.push(`${distance(peerGroup)} <> 0`);
  if (frame.exclude === "ties") tests.push(`(${distance(peerGroup)} <> 0 OR ${distance(position)} = 0)`);
  return { condition: conjunction(tests), ownerColumns };
}
