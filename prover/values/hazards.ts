/** The places where a side may raise an error. What it computes there is unknown, or for an overflow exact. */
import type { Formula, Term } from "../smt/formula.js";

export interface Hazard {
  readonly kind: "overflow" | "error";
  /** The expression fails on these values, in spite of its own guards. */
  readonly fails: Term;
  /** The row that holds them exists. */
  readonly reached: Term;
}

export class Hazards {
  readonly list: Hazard[] = [];

  constructor(private readonly f: Formula) {}

  add(kind: Hazard["kind"], fails: Term): void {
    if (fails !== this.f.false) this.list.push({ kind, fails, reached: this.f.true });
  }

  /** For what CASE or COALESCE evaluates only if `guard` holds. */
  guarded<T>(guard: Term, encode: () => T): T {
    return this.narrowed(encode, (hazard) => ({ ...hazard, fails: this.f.and(guard, hazard.fails) }));
  }

  onRow<T>(present: Term, encode: () => T): T {
    return this.narrowed(encode, (hazard) => ({ ...hazard, reached: this.f.and(present, hazard.reached) }));
  }

  /** For what is encoded only to state a fact, and is never run. */
  ignored<T>(encode: () => T): T {
    const start = this.list.length;
    try {
      return encode();
    } finally {
      this.list.length = start;
    }
  }

  private narrowed<T>(encode: () => T, narrow: (hazard: Hazard) => Hazard): T {
    const start = this.list.length;
    const result = encode();
    this.f.spend(this.list.length - start);
    for (let at = start; at < this.list.length; at++) this.list[at] = narrow(this.list[at]);
    return result;
  }
}

export function anyOf(f: Formula, hazards: readonly Hazard[]): Term {
  return f.some(
    hazards.map(({ fails, reached }) => f.and(fails, reached)).map((term) => f.exists(term.variables, term)),
  );
}

/**
 * That the right side raises an error which would refute it. Unless `strict`, that leaves out an overflow,
 * the left side's own expression on the same values, and a database on which the left side may fail too.
 */
export function newError(f: Formula, left: Hazards, right: Hazards, strict: boolean): Term {
  if (strict) return anyOf(f, right.list);
  const [own, others] = [left, right].map(({ list }) => list.filter(({ kind }) => kind === "error"));
  const moved = new Set(own.map(({ fails }) => fails));
  return f.and(
    anyOf(
      f,
      others.filter(({ fails }) => !moved.has(fails)),
    ),
    f.not(anyOf(f, own)),
  );
}
