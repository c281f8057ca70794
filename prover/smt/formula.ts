/** Terms, each built once and simplified as it is built, so that what two plans compute alike is one term. */
import { compareExact, fromScaled, tenTo, toScaled, type Exact } from "../../spec/model/exact.js";
import { compareValues } from "../../spec/model/order.js";
import { TEXT } from "../../spec/model/types.js";

export type Sort = "Bool" | "Int" | "Real";

export interface Term {
  /** Greater than that of each argument. */
  readonly id: number;
  readonly sort: Sort;
  /** An SMT-LIB operator, a declared symbol, or `number`, `text` or `variable`. */
  readonly op: string;
  /** Those of `exists` are its variables, and then its body. */
  readonly args: readonly Term[];
  /** The variables in it that no quantifier binds yet. */
  readonly variables: readonly Term[];
  readonly number?: Exact;
  /** A text is a Real, of which only its place among the other texts matters. */
  readonly text?: string;
}

export interface Declaration {
  readonly name: string;
  readonly takes: readonly Sort[];
  readonly gives: Sort;
}

/** The conjecture is beyond the prover. The message says why, to the user. */
export class NoProof extends Error {}

/** Counts each operand of each term that is asked for, so it bounds both time and memory. */
const MOST_WORK = 1_500_000;
const MOST_TERMS = 40_000;
/** A longer conjunction stays one operand of another, or chains of joins would copy it over and over. */
const LONGEST_FLATTENED = 24;

const byId = (a: Term, b: Term): number => a.id - b.id;

function addExact(a: Exact, b: Exact): Exact {
  const [x, y] = [toScaled(a), toScaled(b)];
  return fromScaled(x.units * tenTo(y.scale) + y.units * tenTo(x.scale), x.scale + y.scale);
}

function multiplyExact(a: Exact, b: Exact): Exact {
  const [x, y] = [toScaled(a), toScaled(b)];
  return fromScaled(x.units * y.units, x.scale + y.scale);
}

export class Formula {
  readonly declarations = new Map<string, Declaration>();
  /** True of every database in question. */
  readonly facts = new Set<Term>();
  private readonly terms = new Map<string, Term>();
  private readonly counters = new Map<Term, boolean>();
  private work = 0;
  readonly true = this.make("Bool", "true");
  readonly false = this.make("Bool", "false");
  readonly zero = this.number(0);
  readonly one = this.number(1);

  spend(work: number): void {
    if ((this.work += work) > MOST_WORK || this.terms.size > MOST_TERMS)
      throw new NoProof("the formula is too large");
  }

  private make(sort: Sort, op: string, args: readonly Term[] = [], label = "", own?: Partial<Term>): Term {
    this.spend(1 + args.length);
    const key = `${sort} ${op} ${args.map(({ id }) => id).join()} ${label}`;
    let term = this.terms.get(key);
    if (term) return term;
    const variables = args.some((arg) => arg.variables.length > 0)
      ? [...new Set(args.flatMap((arg) => arg.variables))].sort(byId)
      : [];
    term = { id: this.terms.size, sort, op, args, variables, ...own };
    if (op === "variable") variables.push(term);
    this.terms.set(key, term);
    return term;
  }

  assume(fact: Term): void {
    this.facts.add(this.not(this.exists(fact.variables, this.not(fact))));
  }

  number(number: Exact, sort: Sort = toScaled(number).scale === 0 ? "Int" : "Real"): Term {
    const { units, scale } = toScaled(number);
    const canonical = fromScaled(units, scale);
    return this.make(sort, "number", [], String(canonical), { number: canonical });
  }

  text(text: string): Term {
    return this.make("Real", "text", [], text, { text });
  }

  boolean(value: boolean): Term {
    return value ? this.true : this.false;
  }

  /** An unknown function. `key` must tell it from every other, and never reaches the solver. */
  unknown(key: string, gives: Sort, args: readonly Term[] = []): Term {
    const takes = args.map(({ sort }) => sort);
    const signature = `${gives}(${takes.join()})${key}`;
    const name = this.declarations.get(signature)?.name ?? `u${this.declarations.size}`;
    this.declarations.set(signature, { name, takes, gives });
    return this.make(gives, name, args);
  }

  variable(index: number): Term {
    return this.make("Int", "variable", [], String(index));
  }

  exists(variables: readonly Term[], body: Term): Term {
    const bound = body.variables.filter((variable) => variables.includes(variable));
    if (bound.length === 0) return body;
    const free = body.variables.filter((variable) => !bound.includes(variable));
    return this.make("Bool", "exists", [...bound, body], "", { variables: free });
  }

  not(term: Term): Term {
    if (term === this.true || term === this.false) return this.boolean(term === this.false);
    return term.op === "not" ? term.args[0] : this.make("Bool", "not", [term]);
  }

  all(terms: readonly Term[]): Term {
    if (terms.includes(this.false)) return this.false;
    const parts = new Set<Term>();
    for (const term of terms) {
      if (term.op === "and" && term.args.length <= LONGEST_FLATTENED)
        for (const arg of term.args) parts.add(arg);
      else if (term !== this.true) parts.add(term);
    }
    const list = [...parts];
    if (list.some((part) => part.op === "not" && parts.has(part.args[0]))) return this.false;
    return list.length <= 1 ? (list[0] ?? this.true) : this.make("Bool", "and", list.sort(byId));
  }

  some(terms: readonly Term[]): Term {
    return this.not(this.all(terms.map((term) => this.not(term))));
  }

  and(...terms: Term[]): Term {
    return this.all(terms);
  }

  or(...terms: Term[]): Term {
    return this.some(terms);
  }

  implies(condition: Term, consequence: Term): Term {
    return this.or(this.not(condition), consequence);
  }

  real(term: Term): Term {
    if (term.sort === "Real") return term;
    if (term.sort === "Bool") throw new NoProof("a boolean stands for a number");
    return term.number === undefined
      ? this.make("Real", "to_real", [term])
      : this.number(term.number, "Real");
  }

  private alike(terms: readonly Term[]): readonly Term[] {
    return terms.every(({ sort }) => sort === terms[0].sort) ? terms : terms.map((term) => this.real(term));
  }

  ite(condition: Term, then: Term, otherwise: Term): Term {
    if (condition === this.true || then === otherwise) return then;
    if (condition === this.false) return otherwise;
    if (condition.op === "not") return this.ite(condition.args[0], otherwise, then);
    const [a, b] = this.alike([then, otherwise]);
    if (a === this.true || a === this.false || b === this.true || b === this.false)
      return this.or(this.and(condition, a), this.and(this.not(condition), b));
    return this.make(a.sort, "ite", [condition, a, b]);
  }

  /** The order of two constants. */
  private knownOrder(a: Term, b: Term): number | undefined {
    if (a === b) return 0;
    if (a.number !== undefined && b.number !== undefined) return compareExact(a.number, b.number);
    return a.text !== undefined && b.text !== undefined ? compareValues(a.text, b.text, TEXT) : undefined;
  }

  equal(left: Term, right: Term): Term {
    const [a, b] = this.alike([left, right]).toSorted(byId);
    if (a === this.true || a === this.false) return a === this.true ? b : this.not(b);
    const order = this.knownOrder(a, b);
    return order === undefined ? this.make("Bool", "=", [a, b]) : this.boolean(order === 0);
  }

  less(left: Term, right: Term): Term {
    const [a, b] = this.alike([left, right]);
    if (a.sort === "Bool") return this.and(this.not(a), b);
    const order = this.knownOrder(a, b);
    return order === undefined ? this.make("Bool", "<", [a, b]) : this.boolean(order < 0);
  }

  atMost(a: Term, b: Term): Term {
    return this.not(this.less(b, a));
  }

  /** From `low` up to, but short of, `end`. */
  within(term: Term, low: Term, end: Term): Term {
    return this.and(this.atMost(low, term), this.less(term, end));
  }

  sum(terms: readonly Term[]): Term {
    const parts = this.alike(terms).flatMap((term) => (term.op === "+" ? term.args : [term]));
    const constant = parts.reduce<Exact>((sum, { number }) => (number ? addExact(sum, number) : sum), 0);
    const rest = parts.filter(({ number }) => number === undefined);
    if (constant !== 0 || rest.length === 0) rest.push(this.number(constant, parts[0]?.sort));
    return rest.length === 1 ? rest[0] : this.make(rest[0].sort, "+", rest.sort(byId));
  }

  count(conditions: readonly Term[]): Term {
    return this.sum(conditions.map((condition) => this.ite(condition, this.one, this.zero)));
  }

  negate(term: Term): Term {
    return this.multiply(this.number(-1), term);
  }

  subtract(a: Term, b: Term): Term {
    return this.sum([a, this.negate(b)]);
  }

  /** Whether it only chooses among constants and adds them, as a count does. */
  private isCounter(term: Term): boolean {
    let known = this.counters.get(term);
    if (known === undefined) {
      const parts = term.op === "ite" ? term.args.slice(1) : term.args;
      known =
        ["number", "ite", "+", "to_real"].includes(term.op) && parts.every((part) => this.isCounter(part));
      this.counters.set(term, known);
    }
    return known;
  }

  multiply(left: Term, right: Term): Term {
    const [a, b] = this.alike([left, right]).toSorted(byId);
    if (a.number !== undefined && b.number !== undefined)
      return this.number(multiplyExact(a.number, b.number), a.sort);
    for (const [factor, other] of [
      [a, b],
      [b, a],
    ]) {
      if (factor.number === 0) return factor;
      if (factor.number === 1) return other;
    }
    const counter =
      a.number === undefined && b.number === undefined && [a, b].find((term) => this.isCounter(term));
    return counter ? this.spread(counter, counter === a ? b : a) : this.make(a.sort, "*", [a, b]);
  }

  /** A product with a count, case by case, so that it stays linear. */
  private spread(counter: Term, factor: Term): Term {
    const times = (part: Term): Term => this.multiply(part, factor);
    const [first, ...rest] = counter.args;
    if (counter.op === "to_real") return this.spread(first, factor);
    return counter.op === "+"
      ? this.sum(counter.args.map(times))
      : this.ite(first, times(rest[0]), times(rest[1]));
  }

  /** The quotient of two integers, toward zero, by a constant other than zero. */
  truncatedQuotient(dividend: Term, divisor: bigint): Term {
    if (divisor < 0n) return this.negate(this.truncatedQuotient(dividend, -divisor));
    if (dividend.number !== undefined) return this.number(BigInt(dividend.number) / divisor);
    const floored = (term: Term): Term => this.make("Int", "div", [term, this.number(divisor)]);
    const isNegative = this.less(dividend, this.zero);
    return this.ite(isNegative, this.negate(floored(this.negate(dividend))), floored(dividend));
  }
}
