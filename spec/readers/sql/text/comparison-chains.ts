/** Brackets `a > b > 0` from the left, as every engine but PostgreSQL reads it. There `<=>` binds as `=` does. */
import { groupOf, is, raw, type Item } from "./tokens.js";

const COMPARISONS = ["=", "==", "<>", "!=", "<", "<=", ">", ">=", "<=>"];
/** What follows one of these is no part of a comparison that began before it. */
const LOOSER = [
  ...[",", "select", "distinct", "distinctrow", "from", "join", "on", "where", "by", "having", "qualify"],
  ...["match_condition", "as", "or", "xor", "when", "then", "else", "values"],
];
const MYSQL_CONNECTIVES = ["&&", "||"];

interface Chain {
  start: number;
  compares: boolean;
  /** BETWEENs that wait for their AND. */
  open: number;
}

const chainFrom = (start: number): Chain => ({ start, compares: false, open: 0 });

export function bracketComparisons(items: readonly Item[], mysqlText: boolean): Item[] {
  const out: Item[] = [];
  const aroundCase: Chain[] = [];
  let chain = chainFrom(0);
  items.forEach((item, index) => {
    const previous = items[index - 1];
    if (is(item, ...COMPARISONS)) {
      if (chain.compares && chain.open === 0) out.push(groupOf(out.splice(chain.start), item));
      chain.compares = true;
    }
    out.push(is(item, "<=>") ? { ...raw("=", item), mark: "nullSafe" } : item);
    if (is(previous, ".") || (is(previous, "is", "not", "distinct") && is(item, "distinct", "from"))) return;
    if (is(item, "case")) aroundCase.push(chain);
    if (is(item, "between")) chain.open++;
    else if (is(item, "and") && chain.open > 0) chain.open--;
    else if (is(item, "end")) chain = aroundCase.pop() ?? chain;
    else if (is(item, "not") && chain.start === out.length - 1) chain.start++;
    else if (is(item, "and", "case", ...LOOSER) || (mysqlText && is(item, ...MYSQL_CONNECTIVES)))
      chain = chainFrom(out.length);
  });
  return out;
}
