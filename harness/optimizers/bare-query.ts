import type { Dialect } from "../../spec/model/dialect.js";
import { LocatedError } from "../../spec/model/errors.js";
import { optionsOf, withoutExplain } from "../../spec/readers/sql/bind/statement.js";
import { tokenize } from "../../spec/readers/sql/text/lexer.js";
import { is, nestBrackets, splitAt } from "../../spec/readers/sql/text/tokens.js";

/** The query of a valid statement as it was written, without `SET` options, `EXPLAIN … FOR` or a semicolon. */
export function bareQuery(sql: string, dialect: Dialect): string {
  const tokens = tokenize(sql, dialect.conventions);
  const query = splitAt(tokens, ";").find(([first]) => first !== undefined && !is(first, "set")) ?? [];
  const start = withoutExplain(nestBrackets(query, sql)).at(0)?.offset ?? sql.length;
  const end = tokens.find((token) => token.offset > start && is(token, ";"))?.offset;
  return sql.slice(start, end).trimEnd();
}

/** The query and options of a statement that may be wrong. Text that cannot even be split stays whole. */
export function statementParts(
  sql: string,
  dialect: Dialect,
): { sql: string; options: Record<string, string> } {
  try {
    const parts = splitAt(tokenize(sql, dialect.conventions), ";").filter((part) => part.length > 0);
    const statements = parts.map((part) => nestBrackets(part, sql));
    return { sql: bareQuery(sql, dialect), options: optionsOf(statements, sql) };
  } catch (error) {
    if (error instanceof LocatedError) return { sql, options: {} };
    throw error;
  }
}
