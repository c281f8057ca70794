/** Rewrites MySQL's operators into those of PostgreSQL's grammar that bind as tightly. */
import { positionAt, UnsupportedError } from "../../../model/errors.js";
import { PIPES_SPELLING, XOR_SPELLING } from "./library-syntax.js";
import { is, isParenthesised, raw, spelling, type Item, type Token } from "./tokens.js";

/** After one of these an operand begins, so that a word there is a name. */
const BEFORE_OPERAND = [
  ...["select", "distinct", "from", "join", "where", "on", "by", "having", "as", "and", "or", "not"],
  ...["case", "when", "then", "else", "between", "like", "interval", "div", "mod", "xor", "regexp", "rlike"],
];

const PREFIXES: ReadonlyMap<string, readonly Token["mark"][]> = new Map([
  ["~", ["complement"]],
  ["~~", ["complement", "complement"]],
  ["!~", ["not", "complement"]],
  ["!", ["not"]],
  ["binary", ["binary"]],
]);

function endsOperand(item: Item | undefined): boolean {
  return item !== undefined && item.kind !== "symbol" && !is(item, ...BEFORE_OPERAND);
}

function prefixAt(items: readonly Item[], index: number): Item[] | undefined {
  const [previous, item, next] = [items[index - 1], items[index], items[index + 1]];
  const isName =
    is(item, "binary") && (is(previous, "as", ".") || next?.kind === "symbol" || is(next, "from", "as"));
  return next === undefined || isName
    ? undefined
    : PREFIXES.get(spelling(item))?.map((mark) => ({ ...raw("+", item), mark }));
}

function infixAt(items: readonly Item[], index: number): Item[] | undefined {
  const [item, next] = [items[index], items[index + 1]];
  switch (spelling(item)) {
    case "div":
      return [{ ...raw("/", item), mark: "integerDivision" }];
    case "mod":
      return [raw("%", item)];
    case "&&":
      return [raw("and", item)];
    case "||":
      return [raw(PIPES_SPELLING, item)];
    case "xor":
      return [raw(XOR_SPELLING, item)];
    case "regexp":
    case "rlike":
      return [raw("~", item)];
    case "not":
      return is(next, "regexp", "rlike") ? [raw("!~", item)] : undefined;
    default:
      return undefined;
  }
}

/** `CONVERT(x, type)` is a CAST. */
function asCast(items: readonly Item[], index: number): Item[] | undefined {
  const at = is(items[index], "convert") ? index : index - 1;
  const args = items[at + 1];
  if (!is(items[at], "convert") || !isParenthesised(args)) return undefined;
  const comma = args.items.findIndex((item) => is(item, ","));
  if (comma < 0) return undefined;
  return [
    at === index ? raw("cast", items[at]) : { ...args, items: args.items.with(comma, raw("as", args)) },
  ];
}

export function rewriteMysqlOperators(items: readonly Item[], text: string): Item[] {
  const isVariable = (index: number): boolean => is(items[index], "@") && items[index + 1]?.kind === "word";
  return items.flatMap((item, index): Item[] => {
    const [previous, next] = [items[index - 1], items[index + 1]];
    if (isVariable(index - 1) || (is(item, "regexp", "rlike") && is(previous, "not"))) return [];
    if (isVariable(index) && is(items[index + 2], ":"))
      throw new UnsupportedError("an assignment to a variable", positionAt(text, item.offset));
    if (isVariable(index))
      return [{ kind: "name", text: `@${spelling(next)}`, offset: item.offset, backticked: true }];
    const operator = endsOperand(previous) ? next && infixAt(items, index) : prefixAt(items, index);
    return operator ?? asCast(items, index) ?? [item];
  });
}
