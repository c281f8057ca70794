/**
 * Tries every single edit of the small queries on which the one rule under test fires. A wrong rule is mostly right
 * but for one operator, constant or nullable column, and random variation can miss that one for a whole run.
 */
import type { Experiment, ExperimentResult } from "./experiment.js";
import type { Draw } from "./generate/draw.js";
import { editsOf, firstValid, type Edit, type GeneratedCase } from "./generate/index.js";

interface Parent extends Pick<Experiment, "rules"> {
  readonly query: GeneratedCase;
  /** How many edits it is from a generated query, or from one of the user's. */
  readonly generation: number;
}

/** One kind of change, such as from `<` to `<=`. */
interface Move {
  tries: number;
  /** The rule has fired on a query that this made. */
  fired: boolean;
  readonly waiting: { readonly parent: Parent; readonly edit: Edit }[];
}

/** Distilling a query costs as much as some dozens of others. */
const MOST = { distilled: 16, originals: 80 };
/** What a move's turn counts as. Rules mostly go wrong within the shape that they look for. */
const TURN = { sameShape: 1, otherShape: 3, noQuery: 0.5 };

/** The same for queries that differ only in their aliases and numbers. */
const skeletonOf = ({ sql }: GeneratedCase): string => sql.replace(/\w+\.|\d+/g, "");

function drawLeast<T>(draw: Draw, items: readonly T[], measure: (item: T) => number): T {
  const least = items.reduce((lowest, item) => Math.min(lowest, measure(item)), Infinity);
  return draw.pick(items.filter((item) => measure(item) === least));
}

export class Sweep {
  private readonly moves = new Map<string, Move>();
  private readonly skeletons = new Set<string>();
  private readonly tried = new Set<string>();
  private distilled = 0;

  get wantsMore(): boolean {
    return this.distilled < MOST.distilled;
  }

  /** The first query that a move makes the rule fire on is swept in its turn, for faults that need two changes. */
  record({ origin, rules, only, distils }: Experiment, { fired, small, failure }: ExperimentResult): void {
    if (only === undefined || !fired.includes(only) || failure) return;
    if (origin.kind === "swept") {
      const move = this.moveNamed(origin.move);
      if (!move.fired) this.add({ query: origin.query, rules, generation: origin.generation });
      move.fired = true;
    } else if (origin.kind !== "varied") {
      this.distilled += Number(distils === true);
      for (const query of origin.kind === "written" ? [origin.query] : small) {
        if (this.skeletons.has(skeletonOf(query)) || this.skeletons.size >= MOST.originals) continue;
        this.skeletons.add(skeletonOf(query));
        this.add({ query, rules, generation: 0 });
      }
    }
  }

  /** An edit by the move that has been tried least. It gets its parent's rules, so that nothing else changes. */
  next(draw: Draw): Pick<Experiment, "origin" | "rules"> | undefined {
    for (;;) {
      const open = [...this.moves.values()].filter(({ waiting }) => waiting.length > 0);
      if (open.length === 0) return undefined;
      const move = drawLeast(draw, open, ({ tries }) => tries);
      const chosen = drawLeast(draw, move.waiting, ({ parent }) => parent.generation);
      move.waiting.splice(move.waiting.indexOf(chosen), 1);
      const { parent, edit } = chosen;
      const query = firstValid(parent.query, () => edit.apply(draw));
      if (query === undefined || this.tried.has(query.schema + query.sql)) {
        move.tries += TURN.noQuery;
        continue;
      }
      this.tried.add(query.schema + query.sql);
      move.tries += edit.keepsShape ? TURN.sameShape : TURN.otherShape;
      const origin = { kind: "swept" as const, query, move: edit.move, generation: parent.generation + 1 };
      return { origin, rules: parent.rules };
    }
  }

  private moveNamed(name: string): Move {
    const move = this.moves.get(name) ?? { tries: 0, fired: false, waiting: [] };
    this.moves.set(name, move);
    return move;
  }

  private add(parent: Parent): void {
    for (const edit of editsOf(parent.query).flat()) this.moveNamed(edit.move).waiting.push({ parent, edit });
  }
}
