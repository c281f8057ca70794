/** Splits text into tokens. PostgreSQL's own scanner cannot read backticks, `$f0` or MySQL's strings. */
import { InputError, positionAt } from "../../../model/errors.js";
import { is, type Token } from "./tokens.js";

export interface LexerOptions {
  readonly mysqlText: boolean;
  readonly mysqlComments?: boolean;
  /** Skips what dumps hold beside SQL: psql's backslash commands and the rows after COPY. */
  readonly script?: boolean;
}

// A terminal's colour codes count as space.
const SPACE = /[\s\u200b]+|--[^\r\n]*|\p{Cc}\[[\d;]*m/uy;
/** To MySQL, `a--1` is a subtraction. Its client takes the dashes for a comment where they open a line. */
const MINUS_MINUS = /(?<=\S[ \t]{0,80})-(?=-\S)/y;
/** MySQL runs the text of such a comment, unless it asks for a later version. */
const EXECUTABLE_COMMENT = /\/\*!(?:[0-8]\d{4}|9[0-6]\d{3}|(?!\d{5}))(?!\d)/y;
const COMMENT_END = /\*\//y;
const REST_OF_LINE = /[^\r\n]*/y;
const WORD = /[\p{L}_$][\p{L}\p{N}\p{M}_$]*/uy;
const NUMBER = /(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?/iy;
const DOLLAR_QUOTE = /\$(?:[a-z_]\w*)?\$/iy;
const STRING_PREFIX = /(?:e|n|_utf8(?:mb[34])?|_utf-8|_latin1)(?=')/iy;
// Operators are listed, so that `a!=-1` is not read as the operator `!=-`.
const SYMBOL =
  /<=>|<->|#-(?= )|@\?|\|\|?\/(?![*/])|<[#+]>|<<?%|%>>?|\^@|-\|-|#>>?|@@|\?[|&](?!\|)|<>|<=|>=|!=|==|::|\|\||->>?|=>|<<|>>|&&|@>|<@|!?~~?\*?|[^]/uy;
const ESCAPE = /\\(?:x[\da-f]{1,2}|u[\da-f]{4}|[0-7]{1,3}|[^])/iy;
const CONTROLS: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", b: "\b" };

function mysqlEscape(character: string): string {
  if (character === "%" || character === "_") return `\\${character}`;
  return { ...CONTROLS, "0": "\0", Z: "\x1a" }[character] ?? character;
}

function postgresEscape(sequence: string): string {
  if (/^[xu]./i.test(sequence)) return String.fromCharCode(parseInt(sequence.slice(1), 16));
  if (/^[0-7]/.test(sequence)) return String.fromCharCode(parseInt(sequence, 8));
  return { ...CONTROLS, f: "\f" }[sequence] ?? sequence;
}

class Lexer {
  readonly tokens: Token[] = [];
  private offset = 0;
  private statementStart = 0;
  private inExecutableComment = false;

  constructor(
    private readonly text: string,
    private readonly options: LexerOptions,
  ) {
    while (this.offset < text.length) this.step();
  }

  private match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.offset;
    const found = pattern.exec(this.text)?.[0];
    this.offset += found?.length ?? 0;
    return found;
  }

  private unclosed(what: string, start: number): InputError {
    return new InputError(`syntax error: this ${what} is never closed`, positionAt(this.text, start));
  }

  private step(): void {
    const { mysqlText, script } = this.options;
    const first = this.text[this.offset];
    if (this.options.mysqlComments && this.mysqlCommentSign()) return;
    if (this.match(SPACE) !== undefined) return;
    if (this.text.startsWith("/*", this.offset)) return this.blockComment();
    if ((first === "#" && mysqlText) || (first === "\\" && script)) {
      this.match(REST_OF_LINE);
      return;
    }
    const token = this.token();
    this.tokens.push(token);
    if (script && is(token, ";")) this.endStatement();
  }

  /** Reads a sign that would open or close a comment elsewhere, if one stands here. */
  private mysqlCommentSign(): boolean {
    const offset = this.offset;
    if (this.text[offset] === "-" && this.match(MINUS_MINUS))
      this.tokens.push({ kind: "symbol", text: "-", offset });
    else if (this.match(this.inExecutableComment ? COMMENT_END : EXECUTABLE_COMMENT))
      this.inExecutableComment = !this.inExecutableComment;
    return this.offset > offset;
  }

  private token(): Token {
    const offset = this.offset;
    const prefix = this.match(STRING_PREFIX);
    const first = this.text[this.offset];
    if (first === "'") {
      const escapes =
        prefix?.toLowerCase() === "e" ? "postgres" : this.options.mysqlText ? "mysql" : undefined;
      return { kind: "string", text: this.quoted("string", escapes), offset };
    }
    if (first === '"' || first === "`") {
      const escapes = first === '"' && this.options.mysqlText ? "mysql" : undefined;
      return { kind: "name", text: this.quoted("quoted name", escapes), offset, backticked: first === "`" };
    }
    const tag = this.options.mysqlText ? undefined : this.match(DOLLAR_QUOTE);
    if (tag !== undefined) {
      const end = this.text.indexOf(tag, this.offset);
      if (end < 0) throw this.unclosed("string", offset);
      this.offset = end + tag.length;
      return { kind: "string", text: this.text.slice(offset + tag.length, end), offset };
    }
    const word = this.match(WORD);
    if (word !== undefined) return { kind: "word", text: word, offset };
    const number = this.match(NUMBER);
    if (number !== undefined) return { kind: "number", text: number, offset };
    return { kind: "symbol", text: this.match(SYMBOL) ?? first, offset };
  }

  private quoted(what: string, escapes?: "mysql" | "postgres"): string {
    const start = this.offset;
    const quote = this.text[this.offset++];
    let value = "";
    for (;;) {
      const character = this.text[this.offset++];
      if (character === undefined) throw this.unclosed(what, start);
      if (character === quote && this.text[this.offset] !== quote) return value;
      if (character === "\\" && escapes === "mysql") {
        value += mysqlEscape(this.text[this.offset++] ?? "");
      } else if (character === "\\" && escapes === "postgres") {
        this.offset--;
        const sequence = this.match(ESCAPE);
        if (sequence === undefined) throw this.unclosed(what, start);
        value += postgresEscape(sequence.slice(1));
      } else {
        if (character === quote) this.offset++;
        value += character;
      }
    }
  }

  private blockComment(): void {
    const start = this.offset;
    const marks = this.options.mysqlText ? /\*\//g : /\/\*|\*\//g;
    marks.lastIndex = start + 2;
    for (let depth = 1; depth > 0;) {
      const mark = marks.exec(this.text);
      if (mark === null) throw this.unclosed("comment", start);
      depth += mark[0] === "/*" ? 1 : -1;
    }
    this.offset = marks.lastIndex;
    const previous = this.tokens.at(-1);
    if (this.text[start + 2] !== "+" || previous === undefined) return;
    const text = `${previous.hint?.text ?? ""} ${this.text.slice(start + 3, this.offset - 2)}`;
    this.tokens[this.tokens.length - 1] = {
      ...previous,
      hint: { text, offset: previous.hint?.offset ?? start },
    };
  }

  private endStatement(): void {
    const copiesRows = is(this.tokens[this.statementStart], "copy") && is(this.tokens.at(-2), "stdin");
    this.statementStart = this.tokens.length;
    if (!copiesRows) return;
    const terminator = /^\\\.\r?$/gm;
    terminator.lastIndex = this.offset;
    this.offset = terminator.test(this.text) ? terminator.lastIndex : this.text.length;
  }
}

export function tokenize(text: string, options: LexerOptions): Token[] {
  return new Lexer(text, options).tokens;
}
