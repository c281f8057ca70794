/** Asks the solver whether a goal can be true, given a formula's facts. */
import { NoProof, type Formula, type Term } from "./formula.js";
import { scriptOf } from "./script.js";
import type { Send, Z3 } from "./z3.js";

export interface Fraction {
  readonly numerator: bigint;
  readonly denominator: bigint;
}

export interface Model {
  /** An irrational number is absent. */
  readonly values: ReadonlyMap<Term, boolean | Fraction | undefined>;
  /** The text constants, each at the position that stands for it. */
  readonly texts: readonly string[];
}

export interface Question {
  readonly goal: Term;
  /** z3's `rlimit`: a count of its own steps. */
  readonly effort: number;
  readonly wanted?: readonly Term[];
  /** What the model should also satisfy, if one can. */
  readonly preferred?: Term;
}

/** The default strategy gives some of its parts a time limit, so its outcome would depend on the machine. */
const CHECK = "(check-sat-using (then simplify propagate-values solve-eqs smt))";
const OPTIONS = "(set-option :smt.mbqi.max_iterations 12)";

type Expression = string | Expression[];

function parse(text: string): Expression {
  const open: Expression[][] = [[]];
  for (const token of text.match(/[()]|[^\s()]+/g) ?? []) {
    if (token === "(") open.push([]);
    else {
      const item = token === ")" ? (open.pop() ?? []) : token;
      open[open.length - 1].push(item);
    }
  }
  return open[0][0];
}

function fractionOf(value: Expression): Fraction | undefined {
  if (typeof value === "string")
    return /^\d+(\.0)?$/.test(value)
      ? { numerator: BigInt(value.split(".")[0]), denominator: 1n }
      : undefined;
  const [a, b] = value.slice(1).map(fractionOf);
  if (value[0] === "-") return a && { ...a, numerator: -a.numerator };
  if (value[0] !== "/" || !a || !b) return undefined;
  return { numerator: a.numerator * b.denominator, denominator: a.denominator * b.numerator };
}

/** After an error the solver goes on, and still prints a verdict, which must not be believed. */
function checked(send: Send, commands: string): "sat" | "unsat" | "unknown" {
  const printed = send(`${commands}\n${CHECK}`).trim();
  if (printed === "sat" || printed === "unsat" || printed === "unknown") return printed;
  if (/resource limit|canceled|out of memory/.test(printed)) return "unknown";
  throw new Error(`the solver refused a formula: ${printed.split("\n")[0]}`);
}

/** Undefined if the goal cannot be true. Throws NoProof if the solver cannot tell. */
export function solve(z3: Z3, formula: Formula, question: Question): Model | undefined {
  const { goal, effort, wanted = [], preferred = formula.true } = question;
  if (goal === formula.false) return undefined;
  const asserted = [...formula.facts, goal];
  const script = scriptOf(formula, [...asserted, preferred, ...wanted]);
  const assertion = (term: Term): string => `(assert ${script.nameOf(term)})`;

  return z3.withContext((send) => {
    const model = (): Model => {
      const names = wanted.map((term) => script.nameOf(term));
      const pairs =
        wanted.length > 0 ? parse(send(`(set-option :rlimit 0)(get-value (${names.join(" ")}))`)) : [];
      const values = wanted.map((term, index): [Term, boolean | Fraction | undefined] => {
        const value = pairs[index][1];
        return [term, term.sort === "Bool" ? value === "true" : fractionOf(value)];
      });
      return { values: new Map(values), texts: script.texts };
    };
    // The limit outlives a context, and would stop the reading of the next script.
    const limit = `(set-option :rlimit ${effort})`;
    const setting = [
      "(set-option :rlimit 0)",
      OPTIONS,
      script.definitions,
      ...asserted.map(assertion),
      limit,
    ];
    const verdict = checked(send, setting.join("\n"));
    if (verdict === "unknown") throw new NoProof("the solver reached its limit");
    if (verdict === "unsat") return undefined;
    const first = model();
    return preferred !== formula.true && checked(send, assertion(preferred) + limit) === "sat"
      ? model()
      : first;
  });
}
