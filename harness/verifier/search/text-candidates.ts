/** The strings worth trying in a column. */
import { isNumeric, type SqlType } from "../../../spec/model/types.js";
import { valueText } from "../../../spec/model/values.js";
import { MOST_PAIRED, pairsOf, type Candidates } from "./candidates.js";
import type { Usage } from "./clues.js";

const ALPHABET = "abcdefghijklmnopqrstuvwxyz";
const LONGEST_BUILT = 300;

export function textCandidates({ constants, patterns, functions, parsedAs }: Usage): Candidates {
  const texts = [...constants].flatMap(({ value, type }) => (type.kind === "text" ? [String(value)] : []));
  const others = [...constants].filter(({ type }) => type.kind !== "text");
  const numbers = others.flatMap(({ value, type }) => (isNumeric(type) ? [Number(value)] : []));
  const lengths = [...new Set(numbers.flatMap((n) => [n - 1, n, n + 1]))].filter(
    (n) => Number.isInteger(n) && n >= 0 && n <= LONGEST_BUILT,
  );
  const matching = [...patterns].flatMap(instancesOf);
  const exact = [...texts, ...matching];

  if (parsedAs.size > 0) {
    // Any other text would only make the cast fail.
    const spelled = others.flatMap(({ value, type }) => (value === null ? [] : [valueText(value, type)]));
    const near = numbers.flatMap((n) => [`${n - 1}`, `${n + 1}`, `0${n}`, ` ${n}`]);
    return { exact: [...exact, ...spelled], near, plain: [...parsedAs].flatMap(parsable) };
  }

  const pieces = [
    ...texts,
    ...[...patterns].flatMap((pattern) => pattern.replaceAll("_", "a").split("%")),
  ].filter((piece) => piece !== "");
  const usesAny = (...names: string[]): boolean => names.some((name) => functions.has(name));
  const near = [
    ...exact.flatMap((text) => [
      `${text}a`,
      `a${text}`,
      text.slice(0, -1),
      text.slice(1),
      text.toUpperCase(),
      text.toLowerCase(),
      `${text}~`,
    ]),
    ...(patterns.size > 0 ? pairsOf(pieces).flatMap(([a, b]) => overlaps(a, b)) : []),
    ...[...patterns].flatMap((pattern) => [
      pattern,
      pattern.replaceAll("\\", ""),
      pattern.replace(/[%_]/g, ""),
    ]),
    ...lengths.map((length) => ALPHABET.repeat(12).slice(0, length)),
    ...lengths
      .slice(0, MOST_PAIRED)
      .flatMap((length) =>
        exact.slice(0, MOST_PAIRED).flatMap((text) => ["x".repeat(length) + text, text.padEnd(length, "x")]),
      ),
    ...(usesAny("concat", "concat_operator") ? texts.slice(0, MOST_PAIRED).flatMap(splitsOf) : []),
    ...(usesAny("split", "split_part") ? amongParts(texts) : []),
    ...(usesAny("trim", "ltrim", "rtrim", "length")
      ? [...exact.slice(0, MOST_PAIRED), "a"].flatMap((text) => [` ${text}`, `${text} `])
      : []),
  ];
  return { exact, near, plain: ["a", "a", "a", "b", "b", "b", "c", "", "A", "ab", "ba", "z"] };
}

/** Each text as one of the first parts of a longer one. The shortest is taken to be the separator. */
function amongParts(texts: readonly string[]): string[] {
  const [separator] = texts.filter((text) => text !== "").toSorted((a, b) => a.length - b.length);
  const parts = texts.filter((text) => !text.includes(separator)).slice(0, MOST_PAIRED);
  return parts.flatMap((part) =>
    [
      [part, "a"],
      ["a", part],
      ["a", part, "a"],
      ["a", "a", part],
    ].map((list) => list.join(separator)),
  );
}

function parsable(type: SqlType): string[] {
  if (isNumeric(type))
    return ["0", "1", "1", "2", "2", "3", "10", "9", "-1", "01", ...(type.kind === "integer" ? [] : ["1.5"])];
  if (type.kind === "boolean") return ["true", "false"];
  return type.kind === "time"
    ? ["00:00:00", "12:30:00"]
    : ["2020-01-01", "2020-01-02", "2020-02-29", "2019-12-31"];
}

/** Strings that match a LIKE pattern, or would without its escapes. */
function instancesOf(pattern: string): string[] {
  const fill = (run: string, one: string): string =>
    pattern.replace(
      /\\(.)|[%_]/gsu,
      (wildcard, escaped?: string) => escaped ?? (wildcard === "%" ? run : one),
    );
  return [fill("", "a"), fill("a", "b"), fill("", "_"), fill("xy", "a")];
}

/** `a` and then `b`, sharing each possible number of characters. */
function overlaps(a: string, b: string): string[] {
  const shared = Array.from({ length: Math.min(a.length, b.length) + 1 }, (_, count) => count);
  return shared.filter((count) => a.endsWith(b.slice(0, count))).map((count) => a + b.slice(count));
}

function splitsOf(text: string): string[] {
  return Array.from({ length: Math.min(text.length, 12) }, (_, at) => [
    text.slice(0, at),
    text.slice(at),
  ]).flat();
}
