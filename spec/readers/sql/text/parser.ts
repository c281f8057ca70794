/**
 * Runs libpg-query. Every name and string reaches it as a placeholder, `"#7"` or `'#7'` for token 7. So
 * the parser sees only ASCII, cannot fold or shorten a name, and each name leads back to its place.
 */
import type { Node } from "libpg-query";
import type { Conventions } from "../../../model/dialect.js";
import {
  InputError,
  LocatedError,
  positionAt,
  UnsupportedError,
  type Position,
} from "../../../model/errors.js";
import { prepass, type PreparedToken } from "./prepass.js";
import type { Item, Token } from "./tokens.js";

type Library = typeof import("libpg-query");

let loading: Promise<void> | undefined;
let loaded: Library | undefined;

/** Call once in each thread, before any SQL is read. */
export function loadSqlParser(): Promise<void> {
  return (loading ??= import("libpg-query").then(async (library) => {
    await library.loadModule();
    loaded = library;
  }));
}

export interface Name {
  /** As the user spelled it. */
  readonly text: string;
  /** In double quotes, so that its case matters. */
  readonly quoted?: boolean;
  /** Where it stands in the user's text. */
  readonly offset?: number;
}

export function nameOf(token: Token): Name {
  return { text: token.text, quoted: token.kind === "name" && !token.backticked, offset: token.offset };
}

/** By word in lower case: whether the parser takes it for a keyword. */
const keywords = new Map<string, boolean>();
const MOST_REMEMBERED = 10_000;

function learnKeywords(tokens: readonly Token[], library: Library): void {
  if (keywords.size > MOST_REMEMBERED) keywords.clear();
  const words = tokens.filter(({ kind }) => kind === "word").map(({ text }) => text.toLowerCase());
  const unknown = [...new Set(words.filter((word) => !keywords.has(word)))];
  for (const word of unknown) keywords.set(word, false);
  const plain = unknown.filter((word) => /^[a-z_]+$/.test(word));
  for (const { text, keywordKind } of plain.length === 0 ? [] : library.scanSync(plain.join(" ")).tokens)
    keywords.set(text, keywordKind > 0);
}

/** One statement's syntax tree, and the way back from it to the user's text. */
export class Source {
  readonly root: Node;
  readonly tokens: readonly PreparedToken[];
  /** Where each token starts in the text that the parser saw. */
  private readonly starts: number[] = [];

  constructor(
    readonly text: string,
    statement: readonly Item[],
    conventions: Conventions,
  ) {
    if (loaded === undefined) throw new Error("Await loadSqlParser() before reading SQL");
    this.tokens = prepass(statement, text, conventions);
    learnKeywords(this.tokens, loaded);
    let sql = "";
    this.tokens.forEach((token, index) => {
      const isKeyword = !token.forcedName && keywords.get(token.text.toLowerCase());
      const isName = token.kind === "name" || (token.kind === "word" && !isKeyword);
      this.starts.push(sql.length);
      sql += `${isName ? `"#${index}"` : token.kind === "string" ? `'#${index}'` : token.text} `;
    });
    this.root = this.parse(sql, loaded);
  }

  private parse(sql: string, library: Library): Node {
    let statement: Node | undefined;
    try {
      statement = library.parseSync(sql).stmts?.[0]?.stmt;
    } catch (error) {
      const location = library.hasSqlDetails(error) ? error.sqlDetails?.cursorPosition : undefined;
      throw this.syntaxError(error instanceof Error ? error.message : String(error), location);
    }
    if (statement === undefined) throw new InputError("there is no query", this.position(0));
    return statement;
  }

  private syntaxError(message: string, location: number | undefined): LocatedError {
    const position = this.position(location);
    if (/stack|memory/i.test(message))
      return new UnsupportedError("a statement that nests this deep", position);
    if (/not (yet )?(implemented|supported)/.test(message)) return new UnsupportedError(message, position);
    if (!message.startsWith("syntax error at or near")) return new InputError(message, position);
    const { kind, text, offset } = this.tokens[this.indexAt(location)];
    const shown = kind === "raw" ? (/^\w+|^./s.exec(this.text.slice(offset))?.[0] ?? text) : text;
    return new InputError(`syntax error at or near "${shown.slice(0, 60)}"`, position);
  }

  /** The index of the token at a `location` of the syntax tree. */
  indexAt(location: number | undefined): number {
    let [low, high] = [0, this.starts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.starts[middle] <= (location ?? 0)) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  tokenAt(location: number | undefined): Token {
    return this.tokens[this.indexAt(location)];
  }

  /** The place of a name, or of a `location` of the syntax tree. */
  position(at: Name | number | undefined): Position {
    const offset = typeof at === "object" ? at.offset : this.tokenAt(at)?.offset;
    return offset === undefined ? {} : positionAt(this.text, offset);
  }

  /** Runs `action`, and places any error that has no place yet at `location`. */
  at<T>(location: number | undefined, action: () => T): T {
    try {
      return action();
    } catch (error) {
      const unplaced = error instanceof LocatedError && error.position.line === undefined;
      if (unplaced && location !== undefined && location >= 0) error.position = this.position(location);
      throw error;
    }
  }

  /** The user's name behind one of the syntax tree. A keyword gets its spelling back if it stands at `location`. */
  name(parsed: string | undefined = "", location?: number): Name {
    const token = /^#\d+$/.test(parsed) ? this.tokens[Number(parsed.slice(1))] : undefined;
    if (token) return nameOf(token);
    const keyword = location === undefined ? undefined : this.tokenAt(location);
    return keyword?.text.toLowerCase() === parsed ? nameOf(keyword) : { text: parsed };
  }

  names(nodes: readonly Node[] = [], location?: number): Name[] {
    return nodes.map((node) => this.name("String" in node ? node.String.sval : "*", location));
  }

  /** The last part of a qualified name, in lower case. */
  lastName(nodes: readonly Node[] | undefined): string {
    return (this.names(nodes).at(-1)?.text ?? "").toLowerCase();
  }

  /** Equal for parts of the tree that are written alike. */
  fingerprint(node: Node): string {
    return JSON.stringify(node, (key, value: unknown) => {
      if (key === "location" || key.startsWith("rexpr_list_") || key.startsWith("list_")) return undefined;
      if (typeof value !== "string" || !/^#\d+$/.test(value)) return value;
      const token = this.tokens[Number(value.slice(1))];
      return token.kind === "word" ? token.text.toLowerCase() : token.text;
    });
  }
}
