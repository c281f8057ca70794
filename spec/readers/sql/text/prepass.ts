/** Brings a statement's tokens into the grammar that PostgreSQL's parser accepts. */
import type { Conventions } from "../../../model/dialect.js";
import { unbracketTables } from "./bracketed-tables.js";
import { rewriteCalciteForms } from "./calcite-syntax.js";
import { nestOuterClauses, rewriteClauses } from "./clause-syntax.js";
import { rewriteCollections } from "./collection-syntax.js";
import { rewriteExpressions } from "./expression-syntax.js";
import { rewriteJoins } from "./join-syntax.js";
import { rewriteJsonArrows } from "./json-syntax.js";
import { rewriteLists } from "./list-syntax.js";
import { rewriteMysqlOperators } from "./mysql-operators.js";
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

export function prepass(statement: readonly Item[], text: string, conventions: Conventions): PreparedToken[] {
  const tokens: PreparedToken[] = [];
  const visit = (original: readonly Item[], inCast: boolean): void => {
    const spelled = conventions.mysqlText
      ? rewriteMysqlOperators(rewriteJsonArrows(original, text), text)
      : original;
    const collected =
      conventions.calciteShapes && !conventions.pinotFunctions
        ? rewriteCollections(rewriteCalciteForms(spelled, text), text)
        : spelled;
    refuseUnreadable(collected, text);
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
      visit(item.items, is(items[index - 1], "cast"));
      tokens.push({ kind: "symbol", text: CLOSERS[item.text], offset: item.closeOffset });
    });
  };
  visit(nameParameters(statement), false);
  return tokens;
}
