/**
 * Queries for a rule that waits for one pattern. An ordinary query buries its aimed operators among others, and its
 * expressions are seldom the one that the rule looks for. Both styles have the aimed operators and little else.
 *
 * - plain: their expressions are those of a textbook, such as a column against a constant.
 * - dense: they have many expressions, most of them one function of a column, and every function comes up often.
 */
import { isTerm, type Field, type Term } from "./tree.js";

export type Style = "plain" | "dense";

const FEW_OPERATORS = {
  "above:nothing": 20,
  "depth:0": 8,
  "depth:2": 0,
  "leaf:table": 5,
  "features:yes": 0.3,
  "secondWindow:yes": 0.5,
  "subqueryInJoin:yes": 0.3,
};

/** What the weights of these options are multiplied by. */
const FACTORS: Readonly<Record<Style, Readonly<Record<string, number>>>> = {
  plain: {
    ...FEW_OPERATORS,
    "predicate:constantComparison": 3,
    "computedSubject:yes": 0.3,
    "term:computed": 0.3,
    "filter:any": 2,
  },
  dense: {
    ...FEW_OPERATORS,
    "predicate:constantComparison": 2,
    "computedSubject:yes": 16,
    "argument:computed": 16,
    "item:computed": 2,
    "term:literal": 4,
    "term:computed": 0.4,
    "computed:function": 2.5,
    "computed:subquery": 0.25,
  },
};

/** The choices among functions. A dense query takes rare ones nearly as often as common ones. */
const VOCABULARY = new Set(["integer", "decimal", "text", "date", "timestamp", "call", "window"]);
/** Many rules look for a function of itself, such as a cast of a cast. */
const NESTING_FACTOR = 5;

/** `enclosing` are the options within which this choice is made. */
export function styledWeight(
  style: Style,
  label: string,
  name: string,
  weight: number,
  enclosing: readonly string[],
): number {
  if (style !== "dense" || !VOCABULARY.has(label)) return weight * (FACTORS[style][name] ?? 1);
  return Math.sqrt(weight) * (enclosing.includes(name) ? NESTING_FACTOR : 1);
}

/** Whether the term can stand again wherever these fields can be read. */
export function readsOnly(term: Term, fields: readonly Field[]): boolean {
  if (term.form === "field") return fields.includes(term);
  return term.parts.every((part) => typeof part === "string" || (isTerm(part) && readsOnly(part, fields)));
}
