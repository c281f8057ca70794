import type { Dialect } from "../../spec/model/dialect.js";
import { conventionsOf } from "../../spec/sql/conventions.js";
import { withoutExplain } from "../../spec/sql/statement.js";
import { tokenize } from "../../spec/sql/text/lexer.js";
import { is, nestBrackets, splitAt } from "../../spec/sql/text/tokens.js";

/** The query of a valid statement as it was written, without `SET` options, `EXPLAIN … FOR` or a semicolon. */
export function bareQuery(sql: string, dialect: Dialect): string {
  const tokens = tokenize(sql, conventionsOf(dialect));
  const query = splitAt(tokens, ";").find(([first]) => first !== undefined && !is(first, "set")) ?? [];
  const start = withoutExplain(nestBrackets(query, sql))[0].offset;
  const end = tokens.find((token) => token.offset > start && is(token, ";"))?.offset;
  return sql.slice(start, end).trimEnd();
}
