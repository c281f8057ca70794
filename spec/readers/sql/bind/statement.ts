/** Reads `SET …; [EXPLAIN … FOR] query`. */
import type { Catalog } from "../../../model/catalog.js";
import type { Dialect } from "../../../model/dialect.js";
import { InputError, positionAt } from "../../../model/errors.js";
import { MAX_STATEMENT_CHARACTERS } from "../../../model/limits.js";
import { withMultiValues } from "../../../model/multi-values.js";
import type { Query, Statement } from "../../../model/query.js";
import { unguardedParts } from "./constants.js";
import { bindQuery } from "./query.js";
import { rootScope } from "./scope.js";
import { separateRepeatedSubqueries } from "../../../model/traverse.js";
import { hintsAfter } from "../text/hints.js";
import { tokenize } from "../text/lexer.js";
import { Source, type Name } from "../text/parser.js";
import { is, nestBrackets, splitAt, startsQuery, type Item } from "../text/tokens.js";

export interface StatementOptions {
  /** The schema that an unqualified table name means, where several have such a table. */
  readonly defaultSchema?: string;
}

function readOption([set, ...items]: readonly Item[], text: string): [string, string] {
  const equals = items.findIndex((item) => is(item, "=", "to"));
  const value = items.slice(equals + 1);
  const joined = (parts: readonly Item[]): string => parts.map((part) => part.text).join("");
  const isOneValue = value.length === 1 || (value.length === 2 && is(value[0], "-"));
  if (equals < 1 || !isOneValue || items.some((item) => item.kind === "group")) {
    const remedy = "Write SET name='value'; with its semicolon";
    throw new InputError("this SET option cannot be read", positionAt(text, set.offset), remedy);
  }
  return [joined(items.slice(0, equals)).toLowerCase(), joined(value)];
}

/** The options that the `SET` statements among these give, with names in lower case. */
export function optionsOf(statements: readonly (readonly Item[])[], sql: string): Record<string, string> {
  const settings = statements.filter(([first]) => is(first, "set"));
  return Object.fromEntries(settings.map((setting) => readOption(setting, sql)));
}

/** Drops `EXPLAIN PLAN … FOR` and its like. */
export function withoutExplain(items: readonly Item[]): readonly Item[] {
  if (!is(items[0], "explain")) return items;
  const planFor = items.slice(0, 3).some((item) => is(item, "plan"))
    ? items.findIndex((item) => is(item, "for"))
    : -1;
  const start = planFor >= 0 ? planFor + 1 : items.findIndex((item) => startsQuery([item]));
  return start > 0 && start < items.length ? items.slice(start) : items;
}

/** Binds a query that others will read, and so keeps no order. `names` are those that its columns answer to. */
export function bindSubstatement(
  items: readonly Item[],
  text: string,
  catalog: Catalog,
  dialect: Dialect,
  defaultSchema?: string,
): { query: Query; names: readonly Name[] } {
  const source = new Source(text, items, dialect.conventions);
  const scope = rootScope(source, catalog, dialect, defaultSchema);
  const { plan, names } = bindQuery(source.root, scope);
  const { sessionValues, sharesChoices, doubts } = scope.context;
  return {
    query: {
      plan: withMultiValues(plan, dialect, doubts),
      source: "sql",
      sharesChoices,
      sessionValues: [...sessionValues],
      doubts: [...doubts],
    },
    names,
  };
}

/** Binds the tokens of one query, which stand somewhere in `text`. */
export function bindStatement(
  items: readonly Item[],
  text: string,
  catalog: Catalog,
  dialect: Dialect,
  defaultSchema?: string,
): Statement {
  const source = new Source(text, items, dialect.conventions);
  const scope = rootScope(source, catalog, dialect, defaultSchema);
  const { plan } = bindQuery(source.root, scope, true);
  const { sessionValues, doubts, sharesChoices, hintedTables, failures } = scope.context;
  const [failingConstant] =
    failures.size === 0 ? [] : unguardedParts(plan).flatMap((part) => failures.get(part) ?? []);
  const hints = source.tokens.flatMap((token) => {
    const [written, table] = [hintsAfter(token, text), hintedTables.get(token)];
    return written ? [{ hints: written, ...(table !== undefined && { table }) }] : [];
  });
  return {
    plan: separateRepeatedSubqueries(withMultiValues(plan, dialect, doubts)),
    source: "sql",
    ordered: "SelectStmt" in source.root && source.root.SelectStmt.sortClause !== undefined,
    ...(sharesChoices && { sharesChoices }),
    ...(failingConstant && { failingConstant }),
    ...(sessionValues.size > 0 && { sessionValues: [...sessionValues] }),
    ...(doubts.size > 0 && { doubts: [...doubts] }),
    options: {},
    hints,
  };
}

export function parseStatement(
  sql: string,
  catalog: Catalog,
  dialect: Dialect,
  { defaultSchema }: StatementOptions = {},
): Statement {
  if (sql.length > MAX_STATEMENT_CHARACTERS) {
    throw new InputError(
      `the statement is longer than ${MAX_STATEMENT_CHARACTERS} characters`,
      positionAt(sql, 0),
    );
  }
  const tokens = splitAt(tokenize(sql, dialect.conventions), ";").filter((part) => part.length > 0);
  const statements = tokens.map((part) => nestBrackets(part, sql));
  const options = optionsOf(statements, sql);
  const [query, extra] = statements.filter(([first]) => !is(first, "set"));
  if (query === undefined) throw new InputError("there is no query", positionAt(sql, sql.trimEnd().length));
  if (extra)
    throw new InputError("there is more than one query", positionAt(sql, extra[0].offset), "Keep one");
  return { ...bindStatement(withoutExplain(query), sql, catalog, dialect, defaultSchema), options };
}
