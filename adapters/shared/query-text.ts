import { UnsupportedError } from "../../spec/model/errors.js";
import { tokenize } from "../../spec/readers/sql/text/lexer.js";
import { is, nestBrackets, startsQuery, type Item } from "../../spec/readers/sql/text/tokens.js";

/** The items of one query. A fixture that expects an error may hold any text, and no other reaches a server. */
export function queryItems(sql: string, mysqlText: boolean): Item[] {
  const tokens = tokenize(sql, { mysqlText });
  const items = nestBrackets(tokens, sql);
  const writes = tokens.some(
    (token, i) => is(token, "into", "update", "delete") && !is(tokens[i - 1], ".", "as"),
  );
  if (!startsQuery(items) || writes || tokens.some((token) => is(token, ";"))) {
    throw new UnsupportedError("anything but one query that only reads");
  }
  return items;
}
