/**
 * Dense queries. A rule's operands name its operators, but not the expression that it looks for, such as a quotient
 * compared with a constant. Ordinary queries keep their expressions plain, so such a rule may wait thousands of
 * queries for one. Dense ones have more expressions, more of them computed, and over columns of every type.
 */
import { isTerm, type Field, type Term } from "./tree.js";

/** What the weights of these options are multiplied by. */
export const DENSE_FACTORS: ReadonlyMap<string, number> = new Map([
  ["computedSubject:yes", 8],
  ["argument:computed", 16],
  ["item:computed", 2],
  ["term:literal", 3],
  ["computed:function", 2],
]);

/** Whether the term can stand again wherever these fields can be read. */
export function readsOnly(term: Term, fields: readonly Field[]): boolean {
  if (term.form === "field") return fields.includes(term);
  return term.parts.every((part) => typeof part === "string" || (isTerm(part) && readsOnly(part, fields)));
}
