/** Makes a name of each parameter. Each `?` is numbered from 0, as in Calcite's plans. */
import { is, spelling, type Item } from "./tokens.js";

const touches = (item: Item | undefined, next: Item | undefined): boolean =>
  item !== undefined && next?.offset === item.offset + item.text.length;

/** Before a text or another parameter, `?` is PostgreSQL's operator on JSON. */
const isOperator = (next: Item | undefined): boolean =>
  next?.kind === "string" || /^(\$\d+|\()$/.test(spelling(next));

export function nameParameters(statement: readonly Item[]): Item[] {
  let count = 0;
  const visit = (items: readonly Item[], inSubscript: boolean): Item[] => {
    const startsNamed = (index: number): boolean =>
      !inSubscript &&
      is(items[index], ":") &&
      items[index + 1]?.kind === "word" &&
      touches(items[index], items[index + 1]) &&
      !(touches(items[index - 1], items[index]) && items[index - 1].kind !== "symbol");
    return items.flatMap((item, index): Item[] => {
      if (item.kind === "group") return [{ ...item, items: visit(item.items, item.text !== "(") }];
      const named = (text: string): Item[] => [{ kind: "name", text, offset: item.offset, backticked: true }];
      if (startsNamed(index - 1)) return [];
      if (startsNamed(index)) return named(`:${items[index + 1].text}`);
      return is(item, "?") && !isOperator(items[index + 1]) ? named(`?${count++}`) : [item];
    });
  };
  return visit(statement, false);
}
