/** A plan as people paste it, stripped of what logs and SQL clients put around it. */
import { LocatedError, positionAt, type Position } from "../../../model/errors.js";

/** `Operator(name=[`, or an operator without attributes. */
const OPERATOR = /^\s*(?:[A-Z]\w*\((?:.{0,400}?=\[|\)\s*$)|[A-Z][a-z]+[A-Z]\w*(?=\s*$|: ))/;
const BORDER = /^[\s+|=\u2500-\u257f-]*$|^\s*```/;
const HEADING =
  /^\s*(?:execution plan|query plan|plan|explain(?: string)?|== [\w ]+ ==)\s*:?\s*$|^\s*(?:--|#)/i;
const FOOTER = /^\s*(?:\(?\d+ rows?\b.*|!plan\s*)$/;
const LOG_LINE = /^\s*\[?(?:\d{2,4}[-/:]\d\d[-/:]\d\d|(?:TRACE|DEBUG|INFO|WARN|ERROR|FINER?)\b)/;
/** The end of a log line's prefix, where it is followed by a plan's line. */
const LOG_SEPARATOR = /(?: -|:|\]) (?= *(?:[A-Z]\w*\(|\}\)|Execution Plan))/;
const BOX_LEFT = /^\s*[|│┃║] ?/;
/** Flink draws its tree. */
const TREE_LINES = /^[ :]*[+:]- (?=[A-Z])/;
const BOX_RIGHT = /\s[|│┃║+]$|(?<=\))[|│┃║+↵]$/;

export class PlanSource {
  /** Line for line the user's text, without its decoration. */
  readonly text: string;
  /** Whether its first line is an operator's. */
  readonly isPlan: boolean;
  /** How many characters each line lost at its start. */
  private readonly shifts: number[] = [];

  constructor(raw: string) {
    const lines = raw
      .replace(/^\ufeff/, "")
      .split(/\r\n?|\n/)
      .map((line) => line.replace(TREE_LINES, (drawn) => " ".repeat(drawn.length)));
    const bare = lines.map((line) => undecorated(line));
    const isNoise = ({ text }: Undecorated): boolean =>
      [BORDER, HEADING, FOOTER, LOG_LINE].some((noise) => noise.test(text));
    // Hive's plan runs from its heading to a blank line, amid other output.
    const heading = bare.findIndex(({ text }) => text.trim() === "CBO PLAN:");
    const first = bare.findIndex((line, index) => index > heading && !isNoise(line));
    const end = heading < 0 ? -1 : bare.findIndex(({ text }, index) => index > first && text === "");
    const last = bare.findLastIndex((line, index) => (end < 0 || index < end) && !isNoise(line));
    const [root = "", below = ""] = bare.slice(Math.max(first, 0), first + 2).map(({ text }) => text);
    this.isPlan = OPERATOR.test(root) || (/^\s*[A-Z]\w*$/.test(root) && /^\s+\w+\([\w$#]+=\[/.test(below));

    // A plain plan is left alone, since a text literal may span lines that look like decoration.
    const decorated = first >= 0 && bare[first].text !== lines[first].trimEnd();
    const kept = lines.map((line, index) => {
      if (index < first || index > last) return { text: "", shift: 0 };
      if (!decorated) return { text: line, shift: 0 };
      return BORDER.test(line) ? { text: "", shift: 0 } : bare[index];
    });
    this.text = kept.map(({ text }) => text).join("\n");
    this.shifts = kept.map(({ shift }) => shift);
  }

  /** Where an offset of `text` lies in the user's text. */
  position(offset: number): Position {
    const { line = 1, column = 1 } = positionAt(this.text, offset);
    return { line, column: column + this.shifts[line - 1] };
  }

  /** Runs `action`, and places any located error of it that has no place yet. */
  at<T>(offset: number, action: () => T): T {
    try {
      return action();
    } catch (error) {
      if (error instanceof LocatedError && error.position.line === undefined) {
        error.position = this.position(offset);
      }
      throw error;
    }
  }
}

interface Undecorated {
  readonly text: string;
  readonly shift: number;
}

function undecorated(line: string): Undecorated {
  const separator = LOG_LINE.test(line) ? LOG_SEPARATOR.exec(line) : null;
  const shift = separator ? separator.index + separator[0].length : (BOX_LEFT.exec(line)?.[0].length ?? 0);
  return { text: line.slice(shift).trimEnd().replace(BOX_RIGHT, "").trimEnd(), shift };
}
