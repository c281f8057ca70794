/** Spelling SQLite SQL: names, literals, and lists that stay within its limits. */
import { UnsupportedError } from "../spec/model/errors.js";
import { quoteText, type Value } from "../spec/model/values.js";

const CONTROL_CHARACTERS = /\p{Cc}/gu;

/** Text that is safe in a line comment or a name. */
export function oneLine(text: string): string {
  return text.replace(CONTROL_CHARACTERS, " ");
}

/** Backticks, because SQLite reads an unknown "name" as a string. */
export function quoteName(name: string): string {
  return `\`${oneLine(name).replaceAll("`", "``")}\``;
}

export function textLiteral(text: string): string {
  if (text.includes("\0")) throw new UnsupportedError("text that holds a NUL character");
  // The sqlite3 shell reads line by line, and drops a carriage return at the end of one.
  return oneLine(text) === text ? quoteText(text) : `CAST(x'${Buffer.from(text).toString("hex")}' AS TEXT)`;
}

/** Some SQLite versions misread a long fraction by one bit, so those are spelled as exact arithmetic. */
function magnitudeLiteral(value: number): string {
  if (Number.isInteger(value) && value < 2 ** 63) return BigInt(value).toString();
  const plain = /^(\d+)\.(\d+)$/.exec(String(value));
  const digits = plain ? Number(plain[1] + plain[2]) : NaN;
  if (plain && Number.isSafeInteger(digits)) {
    return plain[2].length <= 4 ? plain[0] : `(${digits} / 1e${plain[2].length})`;
  }
  if (value === Infinity) return "9e999";
  const exponent = Math.max(Math.floor(Math.log2(value)) - 53, -1074);
  return `(${BigInt(value / 2 ** exponent)} * power(2, ${exponent}))`;
}

/** The value as SQLite holds it: booleans as 0 and 1, dates as numbers. */
export function valueLiteral(value: Value): string {
  if (value === null) return "NULL";
  if (typeof value === "string") return textLiteral(value);
  if (typeof value === "boolean") return value ? "1" : "0";
  if (typeof value === "bigint") return value < 0n ? `(${value})` : String(value);
  return value < 0 ? `(-${magnitudeLiteral(-value)})` : magnitudeLiteral(value);
}

/** A name or a short literal, which costs nothing to repeat. */
export function isAtom(sql: string): boolean {
  return /^([\w.]+|\(-[\d.]+\)|'[^']{0,40}')$/.test(sql);
}

function withoutQuoted(sql: string): string {
  return sql.replace(/'[^']*'|`[^`]*`/g, " ");
}

/** The generated names that some SQL mentions, once for each mention. */
export function namesIn(sql: string): string[] {
  return withoutQuoted(sql).match(/\w+_\d+\b/g) ?? [];
}

export function nestingOf(sql: string): number {
  let depth = 0;
  let deepest = 0;
  for (const bracket of withoutQuoted(sql).match(/[()]/g) ?? []) {
    depth += bracket === "(" ? 1 : -1;
    deepest = Math.max(deepest, depth);
  }
  return deepest;
}

export function chunks<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) =>
    items.slice(i * size, (i + 1) * size),
  );
}

/** Applies an associative operation as a shallow tree, since SQLite limits depth and argument counts. */
export function combine(
  parts: readonly string[],
  apply: (some: readonly string[]) => string,
  width = 20,
): string {
  if (parts.length === 1) return parts[0];
  const combined = chunks(parts, width).map((some) => (some.length === 1 ? some[0] : apply(some)));
  return combine(combined, apply, width);
}

export function conjunction(parts: readonly string[]): string {
  return parts.length === 0 ? "1" : combine(parts, (some) => `(${some.join(" AND ")})`);
}

export function disjunction(parts: readonly string[]): string {
  return parts.length === 0 ? "0" : combine(parts, (some) => `(${some.join(" OR ")})`);
}

/** `keyword a, b`, or nothing for an empty list. */
export function clause(keyword: string, items: readonly string[]): string {
  return items.length === 0 ? "" : ` ${keyword} ${items.join(", ")}`;
}

/** A select list. SQL has no relation without columns. */
export function selectList(items: readonly string[]): string {
  return items.length === 0 ? "NULL AS no_columns" : [...new Set(items)].join(", ");
}

export function over(partition: readonly string[], order: readonly string[] = [], frame = ""): string {
  return `OVER (${`${clause("PARTITION BY", partition)}${clause("ORDER BY", order)} ${frame}`.trim()})`;
}
