/**
 * Respells a generated query for servers that speak MySQL's SQL. Where they lack a construct, the nearest
 * that they have takes its place, so the meaning may change: the result is read afresh, like any query.
 */
import type { Dialect } from "../../../spec/model/dialect.js";
import { quoteText } from "../../../spec/model/values.js";
import { tokenize } from "../../../spec/readers/sql/text/lexer.js";
import {
  is,
  isParenthesised,
  nestBrackets,
  spelling,
  splitAt,
} from "../../../spec/readers/sql/text/tokens.js";
import type { Group, Item } from "../../../spec/readers/sql/text/tokens.js";

const CAST_TYPES: Readonly<Record<string, string>> = {
  integer: "SIGNED",
  bigint: "SIGNED",
  smallint: "SIGNED",
  varchar: "CHAR",
  timestamp: "DATETIME",
  real: "FLOAT",
};
const FUNCTIONS: Readonly<Record<string, string>> = {
  bool_and: "MIN",
  bool_or: "MAX",
};
/** More rows than a generated query returns. */
const NO_LIMIT = "LIMIT 1000000";

class Speller {
  constructor(
    private readonly sql: string,
    /** Doris has the types, joins and grouping sets of standard SQL. */
    private readonly isDoris: boolean,
  ) {}

  private token(item: Item): string {
    if (item.kind === "group") return `(${this.items(item.items)})`;
    if (item.kind === "string") return quoteText(item.text.replaceAll("\\", "\\\\"));
    return item.kind === "name" ? `\`${item.text.replaceAll("`", "``")}\`` : item.text;
  }

  private cast({ items }: Group): string {
    const as = items.findLastIndex((item) => is(item, "as"));
    const [operand, [type, size]] = [this.items(items.slice(0, as)), items.slice(as + 1)];
    if (is(type, "boolean") && !this.isDoris) return `((${operand}) = TRUE)`;
    const name =
      this.isDoris && !is(type, "timestamp") ? type.text : (CAST_TYPES[spelling(type)] ?? type.text);
    return `CAST(${operand} AS ${name}${isParenthesised(size) ? this.token(size) : ""})`;
  }

  private call(name: Item, args: Group, filter?: Group): string {
    if (is(name, "cast")) return this.cast(args);
    if (is(name, "date_trunc")) return `CAST(DATE(${this.items(splitAt(args.items, ",")[1])}) AS DATETIME)`;
    const fn = FUNCTIONS[spelling(name)] ?? name.text;
    if (!filter) return fn + this.token(args);
    const distinct = is(args.items[0], "distinct");
    const operands = args.items.slice(distinct ? 1 : 0);
    const clauses = operands.findIndex((item) => is(item, "order", "separator"));
    const end = clauses < 0 ? operands.length : clauses;
    const value = is(operands[0], "*") ? "1" : this.items(operands.slice(0, end));
    const kept = `CASE WHEN ${this.items(filter.items.slice(1))} THEN ${value} END ${this.items(operands.slice(end))}`;
    return `${fn}(${distinct ? "DISTINCT " : ""}${kept.trimEnd()})`;
  }

  private values(rows: Group, names: Group): string {
    const columns = splitAt(names.items, ",").map((name) => this.items(name));
    const selects = rows.items.filter(isParenthesised).map(({ items }) => {
      const cells = splitAt(items, ",").map((cell, index) => `${this.items(cell)} AS ${columns[index]}`);
      return `SELECT ${cells.join(", ")}`;
    });
    return `(${selects.join(" UNION ALL ")})`;
  }

  /** The text of what starts at `at`, and how many items that takes. */
  private next(items: readonly Item[], at: number): [text: string, count: number] {
    const [item, second, third, fourth] = items.slice(at, at + 4);
    if (item.kind === "word" && isParenthesised(second) && second.offset === item.offset + item.text.length) {
      const filter = is(third, "filter") && isParenthesised(fourth) ? fourth : undefined;
      return [this.call(item, second, filter), filter ? 4 : 2];
    }
    if (isParenthesised(item) && is(item.items[0], "values") && isParenthesised(fourth)) {
      return [`${this.values(item, fourth)} AS ${this.token(third)}`, 4];
    }
    if (is(item, "case")) {
      let end = at;
      for (let depth = 1; depth > 0;) depth += is(items[++end], "case") ? 1 : is(items[end], "end") ? -1 : 0;
      return [`CASE ${this.items(items.slice(at + 1, end))} END`, end - at + 1];
    }
    if (is(second, ".")) return [`${this.token(item)}.${this.token(third)}`, 3];
    if (is(item, "is") && is(second, "distinct")) return ["<>", 3];
    if (is(item, "is") && is(third, "distinct")) return ["<=>", 4];
    if (is(item, "offset") && !is(items[at - 2], "limit")) return [`${NO_LIMIT} OFFSET`, 1];
    if (is(item, "exclude")) return ["", is(second, "current") ? 3 : 2];
    if (is(item, "groups")) return ["RANGE", 1];
    if (this.isDoris) return [this.token(item), 1];
    if (is(item, "nulls")) return ["", 2];
    if (is(item, "full", "cube")) return [is(item, "full") ? "LEFT" : "ROLLUP", 1];
    return [this.token(item), 1];
  }

  items(items: readonly Item[]): string {
    const parts: { space: string; text: string }[] = [];
    for (let at = 0; at < items.length;) {
      const joins = is(items[at], "||");
      const [text, count] = this.next(items, joins ? at + 1 : at);
      const last = parts.at(-1);
      if (joins && last) last.text = `CONCAT(${last.text}, ${text})`;
      else if (text !== "")
        parts.push({ space: last && this.sql[items[at].offset - 1] === " " ? " " : "", text });
      at += count + (joins ? 1 : 0);
    }
    return parts.map(({ space, text }) => space + text).join("");
  }
}

export function inMysqlSpelling(sql: string, dialect: Dialect): string {
  return new Speller(sql, dialect.hasCluster).items(nestBrackets(tokenize(sql, { mysqlText: false }), sql));
}
