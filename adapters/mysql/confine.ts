/** Keeps a query inside the scratch database. In MySQL, `sales.t` would read the server's own `sales`. */
import { UnsupportedError } from "../../spec/model/errors.js";
import { is, isParenthesised, startsQuery, type Item } from "../../spec/readers/sql/text/tokens.js";
import { queryItems } from "../shared/query-text.js";

const AFTER_FROM = ["where", "group", "having", "window", "qualify", "order", "limit", "select"];
const BEFORE_TABLE = ["from", "join", "straight_join", ",", "table"];

const isName = (item: Item | undefined): boolean => item?.kind === "word" || item?.kind === "name";

export interface Confined {
  /** With the qualifiers of its tables blanked out. */
  readonly sql: string;
  /** In lower case. */
  readonly tables: ReadonlySet<string>;
}

export function confine(sql: string): Confined {
  const blanks: [from: number, to: number][] = [];
  const tables = new Set<string>();
  const visit = (items: readonly Item[], startsInFrom: boolean): void => {
    let inFrom = startsInFrom;
    for (let i = 0; i < items.length; i++) {
      const [before, item]: (Item | undefined)[] = [items[i - 1], items[i]];
      const isTable = is(before, "table") || (inFrom && (i === 0 || is(before, ...BEFORE_TABLE)));
      if (item.kind === "group") visit(item.items, isTable && !startsQuery(item.items));
      else if (is(item, "from") && !is(before, "distinct"))
        inFrom = items.slice(0, i).some((word) => is(word, "select"));
      else if (is(item, ...AFTER_FROM) && !is(before, "for")) inFrom = false;
      else if (isName(item)) {
        const start = i;
        while (is(items[i + 1], ".") && (isName(items[i + 2]) || is(items[i + 2], "*"))) i += 2;
        const isCall = isParenthesised(items[i + 1]);
        if (isCall && (i > start || (isTable && !is(item, "lateral")))) {
          throw new UnsupportedError("a table function, or a function of another database");
        }
        // A column keeps the name of its table.
        const kept = isTable ? i : Math.max(start, i - 2);
        blanks.push([item.offset, items[kept].offset]);
        if (isTable) tables.add(items[i].text.toLowerCase());
      }
    }
  };
  if (/\/\*M?!/.test(sql)) throw new UnsupportedError("a comment that the server would run");
  visit(queryItems(sql, true), false);
  const blanked = blanks.reduce(
    (text, [from, to]) => text.slice(0, from) + " ".repeat(to - from) + text.slice(to),
    sql,
  );
  return { sql: blanked, tables };
}
