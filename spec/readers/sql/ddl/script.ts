/** Splits a schema's text into statements, whether it was typed, dumped or copied from a client. */
import { tokenize } from "../text/lexer.js";
import { is, nestBrackets, type Item, type Token } from "../text/tokens.js";

export interface ScriptStatement {
  readonly items: readonly Item[];
  readonly endOffset: number;
}

/** What the mysql client prints around SHOW CREATE TABLE, as a table, with `\G` or in batch mode. */
const CLIENT_FRAME = [
  /^\+-[-+]*\+[ \t]*\r?$/gm,
  /^\|[ \t]+Table[ \t]+\|[ \t]+Create Table\b.*/gm,
  /^\| [^|\n]*\| (?=CREATE )/gm,
  /^\*{3,99} \d+\. row \*+\r?\n[ \t]*Table: .*\r?\nCreate Table:/gm,
  /^\d+ rows? in set\b.*/gm,
  /^(mysql|MySQL \[[^\]\n]*\]|Doris)> .*/gm,
];

/** Blanks out the frame, so that positions stay as they are. */
function withoutClientFrame(text: string): string {
  if (!text.includes("Create Table")) return text;
  const blank = (found: string): string => found.replace(/[^\r\n]/g, " ");
  const boxed = text.search(CLIENT_FRAME[1]) >= 0;
  const inner = CLIENT_FRAME.reduce((soFar, frame) => soFar.replace(frame, blank), text);
  return boxed ? inner.replace(/ \|(?=\r?$)/gm, blank) : inner;
}

/** mysqldump's output is read as MySQL wrote it, whatever the dialect. */
export function isMysqlDump(text: string): boolean {
  return /\)\s{0,99}ENGINE ?=|\/\*!\d{5}/i.test(text);
}

export function splitScript(text: string, mysqlText: boolean): ScriptStatement[] {
  const statements: ScriptStatement[] = [];
  let pending: Token[] = [];
  // Routines between `DELIMITER ;;` and `DELIMITER ;` hold statements that are not part of the schema.
  let inRoutines = false;
  const finish = (endOffset: number): void => {
    if (is(pending[0], "delimiter")) inRoutines = pending.length > 1 || text[endOffset + 1] === ";";
    const holdsRows = is(pending[0], "insert", "replace");
    if (pending.length > 0 && !inRoutines && !holdsRows)
      statements.push({ items: nestBrackets(pending, text), endOffset });
    pending = [];
  };
  const tokens = tokenize(withoutClientFrame(text), { mysqlText, script: true });
  tokens.forEach((token, index) => {
    // SHOW CREATE TABLE prints no semicolon, and one that was forgotten must not hide a constraint.
    const defines = is(token, "create", "alter") && is(tokens[index + 1], "table", "unique", "materialized");
    const startsDefinition = defines && !is(pending[0], "show", "grant", "revoke");
    const startsDelimiter = inRoutines && is(token, "delimiter");
    if (is(token, ";") || startsDefinition || startsDelimiter) finish(token.offset);
    if (!is(token, ";")) pending.push(token);
  });
  finish(text.trimEnd().length);
  return statements;
}
