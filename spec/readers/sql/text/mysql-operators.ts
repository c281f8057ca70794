/** Rewrites MySQL's infix operators into those of PostgreSQL's grammar that bind as tightly. */
import { positionAt, UnsupportedError } from "../../../model/errors.js";
import { XOR_SPELLING } from "./library-syntax.js";
import { is, raw, spelling, type Item } from "./tokens.js";

/** After one of these an operand begins, so that a word there is a name. */
const BEFORE_OPERAND = [
  ...["select", "distinct", "from", "join", "where", "on", "by", "having", "as", "and", "or", "not"],
  ...["case", "when", "then", "else", "between", "like", "interval", "div", "mod"],
];

function endsOperand(item: Item | undefined): boolean {
  return item !== undefined && item.kind !== "symbol" && !is(item, ...BEFORE_OPERAND);
}

export function rewriteMysqlOperators(items: readonly Item[], text: string): Item[] {
  return items.map((item, index) => {
    if (is(item, "~") && !endsOperand(items[index - 1]))
      throw new UnsupportedError("~, whose result may be unsigned", positionAt(text, item.offset));
    if (!endsOperand(items[index - 1]) || index === items.length - 1) return item;
    switch (spelling(item)) {
      case "div":
        return { ...raw("/", item), mark: "integerDivision" };
      case "mod":
        return raw("%", item);
      case "&&":
        return raw("and", item);
      case "||":
        throw new UnsupportedError(
          "||, whose meaning depends on sql_mode",
          positionAt(text, item.offset),
          "Write OR or CONCAT",
        );
      case "xor":
        return raw(XOR_SPELLING, item);
      default:
        return item;
    }
  });
}
