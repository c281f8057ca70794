/** Users' text, made safe to show. */
import { createRequire } from "node:module";
import { quoteText, type JsonValue } from "../../spec/model/values.js";

/** Controls, the marks that reorder text, and what XML cannot hold: lone surrogates, U+FFFE and U+FFFF. */
const UNSAFE = /(?!\n)[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029\ufffe\uffff]/gu;
const SHORT_ESCAPES: Readonly<Record<string, string>> = { "\t": "\\t", "\r": "\\r" };

/** Spells out every character that a terminal or a parser would act on, except line feeds. */
export function harmless(text: string): string {
  return text.replace(
    UNSAFE,
    (character) => SHORT_ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function oneLine(text: string): string {
  return harmless(text).replaceAll("\n", "\\n");
}

/** The harmless lines of a text of several, such as a query. Its tabs and line ends are only layout. */
export function linesOf(text: string): string[] {
  return harmless(text.trimEnd().replaceAll("\r\n", "\n").replaceAll("\t", "  ")).split("\n");
}

/** In terminal cells. */
export function widthOf(text: string): number {
  if (/^[ -~←…×\u2500-\u257f]*$/.test(text)) return text.length;
  // Loaded only now, since it takes as long to load as an easy check takes to run.
  return (createRequire(import.meta.url)("string-width") as typeof import("string-width")).default(text);
}

export function shorten(text: string, most: number): string {
  if (text.length <= most) return text;
  return `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Text is quoted, so that NULL, 'NULL', '' and ' ' all look different. */
export function cellText(value: JsonValue): string {
  if (value === null) return "NULL";
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  return typeof value === "string" ? oneLine(quoteText(value)) : String(value);
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count < 1000 ? count : count.toLocaleString("en-US")} ${count === 1 ? noun : plural}`;
}

const ENTITIES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
};

/** For the content or an attribute of HTML or XML. */
export function escapeMarkup(text: string): string {
  return harmless(text).replace(/[&<>"']/g, (character) => ENTITIES[character]);
}
