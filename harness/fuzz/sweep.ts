/**
 * Tries every single edit of the small queries on which the one rule under test fires. A wrong rule is mostly right
 * but for one operator, constant or nullable column, and random variation can miss that one for a whole run.
 */
import type { Experiment, ExperimentResult } from "./experiment.js";
import type { Draw } from "./generate/draw.js";
import { editsOf, firstValid, type Edit, type GeneratedCase } from "./generate/index.js";

interface Parent extends Pick<Experiment, "rules"> {
  readonly query: GeneratedCase;
  /** All of it is there for the rule, so each of its edits is likely to matter. */
  readonly isDistilled?: boolean;
}

/** One kind of change, such as from `<` to `<=`. */
interface Move {
  turns: number;
  /** The rule has fired on a query that this made. */
  fired: boolean;
  readonly waiting: { readonly parent: Parent; readonly edit: Edit }[];
}

/** Distilling a query costs as much as some dozens of others. */
const MOST = { distilled: 16, originals: 80 };
/** What a move's turn counts as. Rules mostly go wrong within the shape that they look for. */
const TURN = { sameShape: 1, otherShape: 3, noQuery: 0.5, factorIfDistilled: 0.2 };
const DISTILLED_WEIGHT = 50;

/** The same for queries that differ only in their aliases and numbers. */
const skeletonOf = ({ sql }: GeneratedCase): string => sql.replace(/\w+\.|\d+/g, "");

const weightOf = ({ query, isDistilled }: Parent): number =>
  (isDistilled ? DISTILLED_WEIGHT : 1) / query.sql.length ** 2;

export class Sweep {
  private readonly moves = new Map<string, Move>();
  private readonly skeletons = new Set<string>();
  private readonly tried = new Set<string>();
  private distilled = 0;

  get wantsDistilled(): boolean {
    return this.distilled < MOST.distilled;
  }

  /** The first query that a move makes the rule fire on is swept in its turn, for faults that need two changes. */
  record({ origin, rules, only }: Experiment, { fired, small, distilled, failure }: ExperimentResult): void {
    if (only === undefined || !fired.includes(only) || failure) return;
    if (origin.kind === "swept") {
      const move = this.moveNamed(origin.move);
      if (!move.fired) this.add({ query: origin.query, rules });
      move.fired = true;
    }
    if (distilled) {
      this.distilled++;
      this.addIfNew({ query: distilled, rules, isDistilled: true });
    }
    const original = origin.kind === "written" ? origin.query : small;
    if (original && this.skeletons.size < MOST.originals) this.addIfNew({ query: original, rules });
  }

  /** An edit by the move that has had the fewest turns. It gets its parent's rules, so that nothing else changes. */
  next(draw: Draw): Pick<Experiment, "origin" | "rules"> | undefined {
    for (;;) {
      const open = [...this.moves.values()].filter(({ waiting }) => waiting.length > 0);
      if (open.length === 0) return undefined;
      const fewest = Math.min(...open.map(({ turns }) => turns));
      const move = draw.pick(open.filter(({ turns }) => turns === fewest));
      const chosen = draw.weighted(move.waiting, ({ parent }) => weightOf(parent));
      move.waiting.splice(move.waiting.indexOf(chosen), 1);
      const { parent, edit } = chosen;
      const query = firstValid(parent.query, () => edit.apply(draw));
      const isNew = query !== undefined && !this.tried.has(query.schema + query.sql);
      const turn = isNew ? TURN[edit.keepsShape ? "sameShape" : "otherShape"] : TURN.noQuery;
      move.turns += turn * (parent.isDistilled ? TURN.factorIfDistilled : 1);
      if (!isNew) continue;
      this.tried.add(query.schema + query.sql);
      return { origin: { kind: "swept", query, move: edit.move }, rules: parent.rules };
    }
  }

  private moveNamed(name: string): Move {
    const move = this.moves.get(name) ?? { turns: 0, fired: false, waiting: [] };
    this.moves.set(name, move);
    return move;
  }

  private addIfNew(parent: Parent): void {
    const skeleton = skeletonOf(parent.query) + (parent.isDistilled ? " distilled" : "");
    if (!this.skeletons.has(skeleton)) this.add(parent);
    this.skeletons.add(skeleton);
  }

  private add(parent: Parent): void {
    for (const edit of editsOf(parent.query).flat()) this.moveNamed(edit.move).waiting.push({ parent, edit });
  }
}
