import type { Dialect } from "../../spec/model/dialect.js";
import { LocatedError } from "../../spec/model/errors.js";
import { optionsOf, withoutExplain } from "../../spec/readers/sql/bind/statement.js";
import { tokenize } from "../../spec/readers/sql/text/lexer.js";
import { is, nestBrackets, splitAt } from "../../spec/readers/sql/text/tokens.js";

/** The query of a valid statement as it was written, and any `EXPLAIN … FOR` before it. */
function queryParts(sql: string, dialect: Dialect): { sql: string; explain?: string } {
  const tokens = tokenize(sql, dialect.conventions);
  const query = splitAt(tokens, ";").find(([first]) => first !== undefined && !is(first, "set")) ?? [];
  const start = withoutExplain(nestBrackets(query, sql)).at(0)?.offset ?? sql.length;
  const end = tokens.find((token) => token.offset > start && is(token, ";"))?.offset;
  const explain = query.filter(({ offset }) => offset < start).map(({ text }) => text);
  return { sql: sql.slice(start, end).trimEnd(), ...(explain.length > 0 && { explain: explain.join(" ") }) };
}

/** The query alone, without `SET` options, `EXPLAIN … FOR` or a semicolon. */
export function bareQuery(sql: string, dialect: Dialect): string {
  return queryParts(sql, dialect).sql;
}

/** The query and options of a statement that may be wrong. Text that cannot even be split stays whole. */
export function statementParts(
  sql: string,
  dialect: Dialect,
): { sql: string; explain?: string; options: Record<string, string> } {
  try {
    const parts = splitAt(tokenize(sql, dialect.conventions), ";").filter((part) => part.length > 0);
    const statements = parts.map((part) => nestBrackets(part, sql));
    return { ...queryParts(sql, dialect), options: optionsOf(statements, sql) };
  } catch (error) {
    if (error instanceof LocatedError) return { sql, options: {} };
    throw error;
  }
}
