/** MySQL's `column->'$.a'` and `column->>'$.a'`, which bind more tightly than any operator. */
import { positionAt, UnsupportedError } from "../../../model/errors.js";
import { groupOf, is, raw, type Item } from "./tokens.js";

const isName = (item: Item | undefined): boolean => item?.kind === "word" || item?.kind === "name";

export function rewriteJsonArrows(items: readonly Item[], text: string): Item[] {
  const out: Item[] = [];
  for (let index = 0; index < items.length; index++) {
    const [item, path] = [items[index], items[index + 1]];
    if (is(item, "->") && path?.kind !== "string")
      throw new UnsupportedError("a lambda expression", positionAt(text, item.offset));
    if (!is(item, "->", "->>") || path?.kind !== "string" || !isName(out.at(-1))) {
      out.push(item);
      continue;
    }
    let start = out.length - 1;
    while (is(out[start - 1], ".") && isName(out[start - 2])) start -= 2;
    const column = out.splice(start);
    const extracted = [raw("json_extract", column[0]), groupOf([...column, raw(",", item), path], item)];
    out.push(...(is(item, "->") ? extracted : [raw("json_unquote", column[0]), groupOf(extracted, item)]));
    index++;
  }
  return out;
}
