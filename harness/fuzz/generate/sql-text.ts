/** Finds the words, clauses and calls of a statement's query, and never looks inside its strings, names or comments. */
import type { Dialect } from "../../../spec/model/dialect.js";
import { tokenize } from "../../../spec/readers/sql/text/lexer.js";
import { bareQuery } from "../../optimizers/bare-query.js";

export type Span = readonly [start: number, end: number];

const JOIN = String.raw`\b(?:(?:natural|inner|cross|left|right|full|outer)\s+)*join\b`;
const SET_OPERATION = String.raw`\b(?:union|intersect|except)\b(?:\s+all\b)?`;
const CLAUSE = String.raw`\b(?:where|group\s+by|having|qualify|window|order\s+by|limit|offset|fetch)\b`;
const START = String.raw`\b(?:select(?:\s+distinct)?|from|on)\b`;

/** What ends a stretch of text that begins with each of these, loosest first. */
const SEPARATORS = [SET_OPERATION, CLAUSE, JOIN, `,|${START}`, String.raw`\bor\b`, String.raw`\band\b`];
const upTo = (level: number): RegExp => new RegExp(SEPARATORS.slice(0, level + 1).join("|"), "y");
/** What ends an operand of a comparison, on either side. */
const BESIDE_OPERAND = new RegExp(
  [...SEPARATORS, String.raw`\b(?:not|when|then|else|end|as|by)\b`].join("|"),
  "y",
);
const LEVEL = { clause: 1, join: 2, item: 3 };

export class SqlText {
  /** The query in lower case, with all else blanked out. */
  private readonly mask: string;
  readonly whole: Span;

  constructor(
    private readonly sql: string,
    dialect: Dialect,
  ) {
    const query = bareQuery(sql, dialect);
    const start = sql.lastIndexOf(query);
    this.whole = [start, start + query.length];
    const tokens = tokenize(query, dialect.conventions);
    const pieces = tokens.map(({ kind, text, offset }, index) => {
      const written = query.slice(offset, tokens[index + 1]?.offset);
      const quoted = kind === "string" || kind === "name";
      const shown = quoted
        ? "~".repeat(written.trimEnd().length)
        : text.replace(/[A-Z]+/g, (word) => word.toLowerCase());
      return shown.padEnd(written.length);
    });
    this.mask = " ".repeat(start) + pieces.join("");
  }

  at([start, end]: Span): string {
    return this.sql.slice(start, end);
  }

  with([start, end]: Span, replacement: string): string {
    const before = this.sql.slice(0, start);
    // Two minus signs would start a comment.
    const gap = before.endsWith("-") && replacement.startsWith("-") ? " " : "";
    return before + gap + replacement + this.sql.slice(end);
  }

  find(pattern: RegExp): Span[] {
    return [...this.mask.matchAll(pattern)].map((match) => [match.index, match.index + match[0].length]);
  }

  /** The first place from `start` on that matches `stop` at the same depth, or the end of the enclosing brackets. */
  endOf(start: number, stop?: RegExp): number {
    let depth = 0;
    for (let at = start; at < this.mask.length; at++) {
      if (stop) stop.lastIndex = at;
      if (depth === 0 && stop?.test(this.mask)) return at;
      depth += Number(this.mask[at] === "(") - Number(this.mask[at] === ")");
      if (depth < 0) return at;
    }
    return this.mask.length;
  }

  /** What follows each of these keywords, to the end of its clause. */
  clauses(keywords: RegExp, extent?: "withJoins"): Span[] {
    const stop = upTo(extent ? LEVEL.clause : LEVEL.join);
    return this.find(keywords).map(([, start]) => this.trimmed([start, this.endOf(start, stop)]));
  }

  /** What stands on each side of a comparison's operator. A CASE is taken only in part. */
  operandsOf(operator: Span): [Span, Span] {
    return this.beside(operator, BESIDE_OPERAND);
  }

  /** The two branches beside each set operator. */
  branches(): [Span, Span][] {
    return this.find(new RegExp(SET_OPERATION, "g")).map((operator) => this.beside(operator, upTo(0)));
  }

  /** What stands before and after a span, as far as `stop` or the enclosing brackets. */
  private beside([start, end]: Span, stop: RegExp): [Span, Span] {
    let from: number | undefined;
    for (let at = start - 1, depth = 0; at >= 0 && from === undefined; at--) {
      depth += Number(this.mask[at] === ")") - Number(this.mask[at] === "(");
      stop.lastIndex = at;
      if (depth < 0) from = at + 1;
      else if (depth === 0 && stop.test(this.mask)) from = stop.lastIndex;
    }
    return [this.trimmed([from ?? 0, start]), this.trimmed([end, this.endOf(end, stop)])];
  }

  private trimmed([start, end]: Span): Span {
    const body = this.mask.slice(start, end);
    return [start + body.length - body.trimStart().length, start + body.trimEnd().length];
  }

  /** From each match, which ends in an opening bracket, through its closing bracket. */
  calls(opening: RegExp): Span[] {
    return this.find(opening).map(([start, end]) => [start, this.endOf(end) + 1]);
  }
}

/** Stretches that a query can often do without: a branch, a clause, a join, an item of a list, a term. */
export function cutsOf(text: SqlText): Span[] {
  const later = SEPARATORS.flatMap((separator, level) =>
    text
      .find(new RegExp(level === LEVEL.item ? "," : separator, "g"))
      .map(([start, end]): Span => [start, text.endOf(end, upTo(level))]),
  );
  // The first item of a list goes with the separator after it.
  const first = text.find(new RegExp(`${START}|${CLAUSE}|\\(`, "g")).flatMap(([, start]) => {
    const end = text.endOf(start, upTo(SEPARATORS.length - 1));
    const separator = text.find(/,|\b(and|or)\b/g).find(([at]) => at === end);
    return separator ? [[start, separator[1]] as Span] : [];
  });
  return [...later, ...first, ...text.calls(/\bfilter\s*\(/g), ...text.find(/\b(distinct|not|desc)\b/g)];
}
