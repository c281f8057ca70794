/** Prints terms as SMT-LIB. Every name is generated and every text is a number, so nothing that a user wrote gets in. */
import { exactText } from "../../spec/model/exact.js";
import { compareValues } from "../../spec/model/order.js";
import { TEXT } from "../../spec/model/types.js";
import type { Formula, Term } from "./formula.js";

export interface Script {
  /** Declares and defines all that `nameOf` may be asked for. */
  readonly definitions: string;
  /** The text constants in order. Each stands as its position here. */
  readonly texts: readonly string[];
  nameOf(term: Term): string;
}

export function reachableFrom(roots: readonly Term[]): Term[] {
  const found = new Set(roots);
  for (const term of found) for (const arg of term.args) found.add(arg);
  return [...found].sort((a, b) => a.id - b.id);
}

export function scriptOf(formula: Formula, roots: readonly Term[]): Script {
  const terms = reachableFrom(roots);
  const texts = terms.flatMap(({ text }) => text ?? []).sort((a, b) => compareValues(a, b, TEXT));
  const nameOf = ({ id, op, sort, args, variables, number, text }: Term): string => {
    if (text !== undefined) return `${texts.indexOf(text)}.0`;
    if (number !== undefined) {
      const digits = exactText(number, sort === "Real" ? 1 : 0);
      return digits.startsWith("-") ? `(- ${digits.slice(1)})` : digits;
    }
    if (op === "variable") return `v${id}`;
    if (args.length === 0) return op;
    return variables.length === 0 ? `t${id}` : `(t${id} ${variables.map(nameOf).join(" ")})`;
  };
  const binders = (variables: readonly Term[]): string =>
    `(${variables.map((variable) => `(${nameOf(variable)} Int)`).join(" ")})`;
  const bodyOf = ({ op, args }: Term): string =>
    op === "exists"
      ? `(exists ${binders(args.slice(0, -1))} ${nameOf(args[args.length - 1])})`
      : `(${op} ${args.map(nameOf).join(" ")})`;

  const used = new Set(terms.map(({ op }) => op));
  const lines = [
    ...[...formula.declarations.values()]
      .filter(({ name }) => used.has(name))
      .map(({ name, takes, gives }) => `(declare-fun ${name} (${takes.join(" ")}) ${gives})`),
    ...terms
      .filter(({ args }) => args.length > 0)
      .map((term) => `(define-fun t${term.id} ${binders(term.variables)} ${term.sort} ${bodyOf(term)})`),
  ];
  return { definitions: lines.join("\n"), texts, nameOf };
}
