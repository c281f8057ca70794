/** Brings a statement's tokens into the grammar that PostgreSQL's parser accepts. */
import type { Conventions } from "../../../model/dialect.js";
import { unbracketTables } from "./bracketed-tables.js";
import { rewriteCalciteForms } from "./calcite-syntax.js";
import { nestOuterClauses, rewriteClauses } from "./clause-syntax.js";
import { rewriteCollections } from "./collection-syntax.js";
import { bracketComparisons } from "./comparison-chains.js";
import { rewriteDuckdbForms } from "./duckdb-syntax.js";
import { rewriteExpressions } from "./expression-syntax.js";
import { rewriteJoins } from "./join-syntax.js";
import { rewriteJsonArrows } from "./json-syntax.js";
import { rewriteLists } from "./list-syntax.js";
import { rewriteMysqlOperators } from "./mysql-operators.js";
import { rewriteMysqlForms } from "./mysql-syntax.js";
import { nameParameters } from "./parameters.js";
import { rewritePivots } from "./pivot-syntax.js";
import { refuseUnreadable } from "./refusals.js";
import { CLOSERS, is, isParenthesised, spelling, type Item, type Token } from "./tokens.js";

export interface PreparedToken extends Token {
  /** A word that is a name here, even if PostgreSQL knows it as a keyword. */
  readonly forcedName?: boolean;
}

/** Reserved by PostgreSQL, but with no part in a query. */
const NEVER_KEYWORDS = new Set([
  ...[
    "user",
    "analyse",
    "analyze",
    "authorization",
    "binary",
    "check",
    "collation",
    "column",
    "concurrently",
  ],
  ...["constraint", "default", "deferrable", "do", "foreign", "freeze", "grant", "initially", "primary"],
  ...["references", "returning", "unique", "variadic", "verbose"],
]);
const UNITS = ["year", "month", "day", "hour", "minute", "second"];
const KEYWORDS_AFTER_AS = ["select", "materialized", "not"];

function isForcedName(items: readonly Item[], index: number, inCast: boolean): boolean {
  const [previous, item, next] = [items[index - 1], items[index], items[index + 1]];
  if (is(previous, ".") || is(next, ".") || NEVER_KEYWORDS.has(spelling(item))) return true;
  if (is(previous, "as")) return !inCast && !is(item, ...KEYWORDS_AFTER_AS);
  if (is(item, ...UNITS)) return !is(previous, "interval", "to");
  if (is(item, "left", "right", "full")) return !is(next, "join", "outer");
  if (is(item, "isnull")) return isParenthesised(next);
  // A CTE may be named `all`.
  const namesTable = is(previous, "from", "join") || (is(previous, "with", ",") && is(next, "as"));
  return is(item, "all") && namesTable;
}

/** Rewrites the forms that only this dialect has. `owner` is the item before the bracket that holds the items. */
function inOwnSyntax(
  items: readonly Item[],
  owner: Item | undefined,
  text: string,
  { postgresRules, mysqlText, pinotFunctions }: Conventions,
): readonly Item[] {
  if (postgresRules) return rewriteDuckdbForms(items, owner);
  if (mysqlText)
    return rewriteMysqlOperators(
      bracketComparisons(rewriteJsonArrows(rewriteMysqlForms(items), text), true),
      text,
    );
  return bracketComparisons(
    pinotFunctions ? items : rewriteCollections(rewriteCalciteForms(items, text), text),
    false,
  );
}

export function prepass(statement: readonly Item[], text: string, conventions: Conventions): PreparedToken[] {
  const tokens: PreparedToken[] = [];
  const visit = (original: readonly Item[], owner?: Item): void => {
    const inCast = is(owner, "cast");
    const collected = inOwnSyntax(original, owner, text, conventions);
    refuseUnreadable(collected, owner, text, conventions);
    const listed = rewritePivots(unbracketTables(rewriteLists(collected)), text, conventions);
    const nested = conventions.postgresRules ? listed : nestOuterClauses(listed);
    const items = rewriteExpressions(rewriteJoins(rewriteClauses(nested)));
    items.forEach((item, index) => {
      if (item.kind !== "group") {
        const forcedName = item.kind === "word" && isForcedName(items, index, inCast);
        tokens.push(forcedName ? { ...item, forcedName } : item);
        return;
      }
      tokens.push({ kind: "symbol", text: item.text, offset: item.offset });
      visit(item.items, items[index - 1]);
      tokens.push({ kind: "symbol", text: CLOSERS[item.text], offset: item.closeOffset });
    });
  };
  visit(nameParameters(statement));
  return tokens;
}
