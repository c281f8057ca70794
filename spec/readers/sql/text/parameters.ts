/** Numbers the `?` of a statement from 0, as Calcite's plans do. */
import { is, type Item } from "./tokens.js";

export function numberParameters(statement: readonly Item[]): Item[] {
  let count = 0;
  const visit = (items: readonly Item[]): Item[] =>
    items.map((item, index) => {
      if (item.kind === "group") return { ...item, items: visit(item.items) };
      // Before a text, it is PostgreSQL's operator on JSON.
      const isParameter = is(item, "?") && items[index + 1]?.kind !== "string";
      return isParameter
        ? { kind: "name", text: `?${count++}`, offset: item.offset, backticked: true }
        : item;
    });
  return visit(statement);
}
