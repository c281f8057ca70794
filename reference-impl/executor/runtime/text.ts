/** Text functions. Positions count code points. */
import { doubtThat } from "../../../spec/model/doubt.js";
import type { ValueRules } from "../../../spec/model/value-rules.js";
import { BAD_ARGUMENT, TOO_MUCH_WORK, UNSURE_ERROR } from "../../../spec/program/aborts.js";
import { noteDoubt } from "./doubts.js";

const LONGEST_TEXT = 100_000;
const SURROGATE = /[\ud800-\udfff]/;

export function lengthOf(text: string): number {
  return SURROGATE.test(text) ? [...text].length : text.length;
}

/** From `begin` up to but excluding `end`, counted from 0. */
export function sliceOf(text: string, begin: number, end = Infinity): string {
  const [from, to] = [Math.max(begin, 0), Math.max(end, 0)];
  return SURROGATE.test(text) ? [...text].slice(from, to).join("") : text.slice(from, to);
}

const ASCII = /^[ -~]*$/;
/** The characters whose simple mapping is not their full one, nor themselves where that is longer. */
const SIMPLE_CASES: Readonly<Record<"upper" | "lower", Readonly<Record<string, string>>>> = {
  upper: { ß: "ẞ" },
  lower: { İ: "i" },
};

const SHARP_S = doubtThat("UPPER maps ß to ẞ", "that depends on the database's locale");

export function caseMapper(
  to: "upper" | "lower",
  mapping: ValueRules["caseMapping"],
): (text: string) => string {
  const full = (text: string): string => (to === "upper" ? text.toUpperCase() : text.toLowerCase());
  if (mapping === "full") return full;
  const simple = (character: string): string => {
    if (SIMPLE_CASES[to][character] === "ẞ") noteDoubt(SHARP_S);
    return SIMPLE_CASES[to][character] ?? (lengthOf(full(character)) === 1 ? full(character) : character);
  };
  return (text) => (ASCII.test(text) ? full(text) : [...text].map(simple).join(""));
}

export function trimmed(text: string, characters: string, start: boolean, end: boolean): string {
  // Most texts lose nothing, which their outer code units show.
  const isKept = (at: number): boolean => !characters.includes(text.charAt(at));
  if ((!start || isKept(0)) && (!end || isKept(text.length - 1))) return text;
  const points = [...text];
  let [from, to] = [0, points.length];
  while (start && from < to && characters.includes(points[from])) from++;
  while (end && from < to && characters.includes(points[to - 1])) to--;
  return points.slice(from, to).join("");
}

export function repeated(text: string, count: number): string {
  if (text.length * count > LONGEST_TEXT) throw TOO_MUCH_WORK;
  return count > 0 && text !== "" ? text.repeat(count) : "";
}

export function padded(text: string, length: number, fill: string, atStart: boolean): string {
  if (length < 0) throw BAD_ARGUMENT;
  const missing = length - lengthOf(text);
  if (missing <= 0) return sliceOf(text, 0, length);
  const padding = sliceOf(repeated(fill, missing), 0, missing);
  return atStart ? padding + text : text + padding;
}

const ANY_RUN = 0;
const ANY_ONE = 1;
const DANGLING = 2;
type PatternPart = string | typeof ANY_RUN | typeof ANY_ONE | typeof DANGLING;

function parsePattern(pattern: string, escape: string): PatternPart[] {
  const points = [...pattern];
  const parts: PatternPart[] = [];
  for (let i = 0; i < points.length; i++) {
    if (points[i] !== escape)
      parts.push(points[i] === "%" ? ANY_RUN : points[i] === "_" ? ANY_ONE : points[i]);
    else if (++i < points.length) parts.push(points[i]);
    else parts.push(DANGLING);
  }
  return parts;
}

/** Backtracks only to the latest `%`, so no pattern takes more than quadratic time, as a regular expression could. */
function matches(text: ArrayLike<string>, parts: readonly PatternPart[]): boolean {
  let part = 0;
  let run = -1;
  let resumeAt = 0;
  for (let at = 0; at < text.length;) {
    if (parts[part] === ANY_RUN) {
      run = part++;
      resumeAt = at;
    } else if (parts[part] === ANY_ONE || parts[part] === text[at]) {
      part++;
      at++;
    } else if (run >= 0) {
      part = run + 1;
      at = ++resumeAt;
    } else return false;
  }
  while (parts[part] === ANY_RUN) part++;
  return part === parts.length;
}

/** Remembers the last pattern, which is nearly always the only one. */
export function likeMatcher(
  dangling: ValueRules["danglingEscape"],
): (text: string, pattern: string, escape: string) => boolean {
  let last: string | undefined;
  let parts: PatternPart[] = [];
  return (text, pattern, escape) => {
    if (pattern !== last) {
      parts = parsePattern(pattern, escape);
      last = pattern;
    }
    const points = SURROGATE.test(text) ? [...text] : text;
    if (parts[parts.length - 1] !== DANGLING) return matches(points, parts);
    if (dangling === "always") throw BAD_ARGUMENT;
    if (parts.includes(ANY_RUN) && text !== "") throw UNSURE_ERROR;
    if (matches(points, [...parts.slice(0, -1), ANY_ONE, ANY_RUN])) throw BAD_ARGUMENT;
    return false;
  };
}
