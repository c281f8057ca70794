import type { Chain } from "./chain.js";
import { isAtom, namesIn } from "./sql-text.js";

/** Names a value, so that a formula can mention it several times. */
export type Bind = (sql: string) => string;

/** Beside a window function, SQLite makes no index for a subquery, and so scans its table for every row. */
function windowsApart(items: readonly string[]): (readonly string[])[] {
  const windows = items.filter((item) => item.includes(" OVER ("));
  const rest = items.filter((item) => !windows.includes(item));
  return windows.length > 0 && rest.some((item) => item.includes("(SELECT ")) ? [windows, rest] : [items];
}

/**
 * Extra columns to compute ahead of a step. Computing one early is harmless, because no formula of
 * the oracle raises an error: outside its domain, it gives NULL or a value that nothing reads.
 */
export class Bindings {
  private readonly columns = new Map<string, string>();
  private readonly levelOf = new Map<string, number>();
  private readonly levels: string[][] = [];

  constructor(private readonly chain: Chain) {}

  get isEmpty(): boolean {
    return this.levels.length === 0;
  }

  readonly bind: Bind = (sql) => (isAtom(sql) ? sql : this.define(sql));

  /** A column, even for a literal or another column. */
  define(sql: string, hint = "value"): string {
    const known = this.columns.get(sql);
    if (known !== undefined) return known;
    const name = this.chain.names.fresh(hint);
    const level = namesIn(sql).reduce(
      (least, read) => Math.max(least, (this.levelOf.get(read) ?? -1) + 1),
      0,
    );
    (this.levels[level] ??= []).push(`${sql} AS ${name}`);
    this.levelOf.set(name, level);
    this.columns.set(sql, name);
    return name;
  }

  /** The step that holds the columns of `source` and these. */
  addTo(source: string): string {
    return this.levels
      .flatMap(windowsApart)
      .reduce(
        (input, items) => this.chain.compute("computed", `SELECT *, ${items.join(", ")} FROM ${input}`),
        source,
      );
  }
}
