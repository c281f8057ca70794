/** A query as a flat chain of named steps, so that no plan is too deep for SQLite's parser. */
import { namesIn } from "./sql-text.js";
import { flatMap } from "../spec/model/lists.js";

/** Gives every step and column a name of its own. The numeric suffix keeps it clear of keywords. */
export class Names {
  private readonly counts = new Map<string, number>();

  /** `reserved` holds the user's table names, in lower case, which a step would hide. */
  constructor(private readonly reserved: ReadonlySet<string>) {}

  fresh(hint: string): string {
    const word = hint.toLowerCase().replace(/[^a-z0-9]+/g, "_");
    const stem =
      /^[a-z]/.test(word) && !word.startsWith("sqlite") ? word.slice(0, 30) : `c${word.slice(0, 30)}`;
    const count = (this.counts.get(stem) ?? 0) + 1;
    this.counts.set(stem, count);
    return this.reserved.has(`${stem}_${count}`) ? this.fresh(hint) : `${stem}_${count}`;
  }
}

interface Step {
  readonly name: string;
  readonly sql: string;
  /** Once for each mention. */
  readonly reads: readonly Step[];
  /** SQLite computes it once, instead of pasting it into its readers. */
  materialized: boolean;
  /** Pasting it would paste expressions, not only names. */
  readonly computed: boolean;
  /** How many steps would be pasted along with it. */
  readonly inlined: number;
  /** The size and depth of the tree that SQLite expands it into. */
  readonly size: number;
  readonly depth: number;
}

/** What to run, in order: fill each table from its query, then ask `query`. */
export interface Statements {
  readonly tables: readonly { readonly name: string; readonly query: string }[];
  readonly query: string;
}

const MOST_INLINED = 12;
const LARGEST_STATEMENT = 400;
const DEEPEST_STATEMENT = 40;

export class Chain {
  private readonly steps = new Map<string, Step>();

  constructor(readonly names: Names) {}

  /** Adds a step that passes on the columns of the steps that it names. Returns its name. */
  add(hint: string, sql: string): string {
    return this.push(hint, sql, false);
  }

  /** Adds a step with new columns. Pasting those into each other would grow exponentially. */
  compute(hint: string, sql: string): string {
    return this.push(hint, sql, true);
  }

  materialize(name: string): string {
    const step = this.steps.get(name);
    if (step) step.materialized = true;
    return name;
  }

  /**
   * The statements that answer `query`. SQLite copies a step for each mention of it, so a large
   * chain keeps its shared steps in tables instead. `materializeAll` leaves its optimizer nothing to do.
   */
  render(query: string, materializeAll: boolean): Statements {
    const roots = this.stepsIn(query);
    const needed = this.reachedFrom(roots, new Set());
    const mentioned = new Set<Step>();
    for (const step of [...roots, ...flatMap(needed, ({ reads }) => reads)]) {
      step.materialized ||= mentioned.has(step);
      mentioned.add(step);
    }
    const large = roots.some(({ size, depth }) => size > LARGEST_STATEMENT || depth > DEEPEST_STATEMENT);
    const stored = new Set(large ? needed.filter((step) => step.materialized) : []);
    const statement = (sql: string): string => {
      const parts = this.reachedFrom(this.stepsIn(sql), stored).map(
        (step) =>
          `${step.name} AS ${step.materialized || materializeAll ? "MATERIALIZED " : ""}(${step.sql})`,
      );
      return parts.length === 0 ? sql : `WITH\n  ${parts.join(",\n  ")}\n${sql}`;
    };
    return {
      tables: [...stored].map(({ name, sql }) => ({ name, query: statement(sql) })),
      query: statement(query),
    };
  }

  private push(hint: string, sql: string, computes: boolean): string {
    const reads = this.stepsIn(sql);
    for (const step of reads) step.materialized ||= computes && step.computed;
    const pasted = reads.filter((step) => !step.materialized);
    const inlined = pasted.reduce((total, step) => total + step.inlined, 1);
    const name = this.names.fresh(hint);
    this.steps.set(name, {
      name,
      sql,
      reads,
      materialized: inlined > MOST_INLINED,
      computed: computes || pasted.some((step) => step.computed),
      inlined,
      size: reads.reduce((total, step) => total + step.size, 1),
      depth: reads.reduce((deepest, step) => Math.max(deepest, step.depth), 0) + 1,
    });
    return name;
  }

  private stepsIn(sql: string): Step[] {
    return namesIn(sql)
      .map((name) => this.steps.get(name))
      .filter((step) => step !== undefined);
  }

  /** Readers come after what they read. */
  private reachedFrom(roots: readonly Step[], stops: ReadonlySet<Step>): Step[] {
    const reached = new Set(roots.filter((step) => !stops.has(step)));
    for (const step of reached) {
      for (const read of step.reads) if (!stops.has(read)) reached.add(read);
    }
    return [...this.steps.values()].filter((step) => reached.has(step));
  }
}
