/** The text functions that SQLite lacks, or defines otherwise. */
import type { Bind } from "./bindings.js";

/** Longer results are NULL, where SQLite would raise an error for a row that nothing reads. */
const LONGEST_TEXT = 10_000_000;

/** The characters from position `first` up to but excluding `end`. SQLite counts a negative position from the right. */
export function slice(text: string, first: string, end: string | undefined, bind: Bind): string {
  const clamp = (position: string): string => `min(max(${position}, 1), ${LONGEST_TEXT})`;
  const start = bind(clamp(first));
  return end === undefined
    ? `substr(${text}, ${start})`
    : `substr(${text}, ${start}, max(${clamp(end)} - ${start}, 0))`;
}

export function repeat(sql: string, times: string, bind: Bind): string {
  const [text, count] = [bind(sql), bind(times)];
  const copies = `replace(hex(zeroblob(max(${count}, 0) * (${text} <> ''))), '00', ${text})`;
  return `(CASE WHEN ${count} * length(${text}) <= ${LONGEST_TEXT} THEN ${copies} END)`;
}

export function pad(side: "left" | "right", args: readonly string[], bind: Bind): string {
  const [text, length, fill] = args.map(bind);
  const missing = bind(`max(${length} - length(${text}), 0)`);
  const filler = `substr(${repeat(fill, missing, bind)}, 1, ${missing})`;
  const kept = `substr(${text}, 1, min(max(${length}, 0), ${LONGEST_TEXT}))`;
  return side === "left" ? `(${filler} || ${kept})` : `(${kept} || ${filler})`;
}

export function reverse(sql: string, bind: Bind): string {
  const next = "SELECT substr(rest, 2), substr(rest, 1, 1) || done FROM reversal WHERE rest <> ''";
  const reversal = `WITH RECURSIVE reversal(rest, done) AS (SELECT ${bind(sql)}, '' UNION ALL ${next})`;
  return `(${reversal} SELECT done FROM reversal WHERE rest = '')`;
}

/** SQLite ignores a NULL replacement when there is nothing to replace. */
export function replace([text, from, to]: readonly string[], bind: Bind): string {
  const replacement = bind(to);
  return `(CASE WHEN ${replacement} IS NOT NULL THEN replace(${text}, ${from}, ${replacement}) END)`;
}
