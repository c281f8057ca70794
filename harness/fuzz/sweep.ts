/**
 * Tries the edits of small queries on which the one rule under test fires, each in turn. A wrong rule is mostly right
 * but for an operator, a constant or a nullable column, and random variation can miss that one for a whole run.
 */
import type { Experiment, ExperimentResult, Origin } from "./experiment.js";
import type { Draw } from "./generate/draw.js";
import { editsOf, firstValid, type Edit, type GeneratedCase } from "./generate/index.js";

interface Parent extends Pick<Experiment, "rules"> {
  readonly query: GeneratedCase;
}

interface Waiting {
  readonly parent: Parent;
  readonly edit: Edit;
}

/** Distilling a query costs as much as some dozens of others. */
const MOST = { distilled: 16, reworded: 150, originals: 80 };
/** What a move's turn counts as. Rules mostly go wrong within the shape that they look for. */
const TURN = { sameShape: 1, otherShape: 3 };

/** The same for queries that differ only in their aliases and numbers. */
const skeletonOf = ({ sql }: GeneratedCase): string => sql.replace(/\w+\.|\d+/g, "");

/** Edits to be tried, in which every move gets its turn, however many places the others apply in. */
class Queue {
  private readonly moves = new Map<string, { turns: number; readonly waiting: Waiting[] }>();
  private readonly skeletons = new Set<string>();
  size = 0;

  /** `share` is its share of the sweep while no other is empty. */
  constructor(readonly share: number) {}

  add(parent: Parent, edits = editsOf(parent.query).flat()): void {
    for (const edit of edits) {
      const move = this.moves.get(edit.move) ?? { turns: 0, waiting: [] };
      move.waiting.push({ parent, edit });
      this.moves.set(edit.move, move);
    }
    this.size += edits.length;
  }

  addIfNew(parent: Parent): void {
    const skeleton = skeletonOf(parent.query);
    if (this.skeletons.has(skeleton) || this.skeletons.size >= MOST.originals) return;
    this.skeletons.add(skeleton);
    this.add(parent);
  }

  /** Short queries first, since more of their edits reach the rule. */
  take(draw: Draw): Waiting {
    const open = [...this.moves.values()].filter(({ waiting }) => waiting.length > 0);
    const fewest = Math.min(...open.map(({ turns }) => turns));
    const move = draw.pick(open.filter(({ turns }) => turns === fewest));
    const chosen = draw.weighted(move.waiting, ({ parent }) => 1 / parent.query.sql.length ** 2);
    move.waiting.splice(move.waiting.indexOf(chosen), 1);
    move.turns += chosen.edit.keepsShape ? TURN.sameShape : TURN.otherShape;
    this.size--;
    return chosen;
  }
}

export class Sweep {
  /** All of a distilled query is there for the rule, so each of its edits is likely to matter. */
  private readonly distilled = new Queue(10);
  /** Those with one word or constant changed. Many faults need two such changes. */
  private readonly reworded = new Queue(5);
  /** Small generated queries, the user's own, and the first on which each move made the rule fire. */
  private readonly others = new Queue(2);
  private readonly counts = { distilled: 0, reworded: 0 };
  private readonly firingMoves = new Set<string>();
  private readonly tried = new Set<string>();

  get wantsDistilled(): boolean {
    return this.counts.distilled < MOST.distilled;
  }

  record({ origin, rules, only }: Experiment, { fired, small, distilled, failure }: ExperimentResult): void {
    if (only === undefined || !fired.includes(only) || failure) return;
    if (distilled) {
      this.counts.distilled++;
      this.distilled.addIfNew({ query: distilled, rules });
    }
    const original = origin.kind === "written" ? origin.query : small;
    if (original) this.others.addIfNew({ query: original, rules });
    if (origin.kind !== "swept") return;
    const { query, move, rewords } = origin;
    if (rewords && this.counts.reworded++ < MOST.reworded) {
      const edits = editsOf(query).flat();
      this.reworded.add(
        { query, rules },
        edits.filter(({ keepsShape }) => keepsShape),
      );
    }
    if (!this.firingMoves.has(move)) this.others.add({ query, rules });
    this.firingMoves.add(move);
  }

  /** The edited query gets its parent's rules, so that nothing else changes. */
  next(draw: Draw): Pick<Experiment, "origin" | "rules"> | undefined {
    const open = [this.distilled, this.reworded, this.others].filter(({ size }) => size > 0);
    if (open.length === 0) return undefined;
    const queue = draw.weighted(open, ({ share }) => share);
    while (queue.size > 0) {
      const { parent, edit } = queue.take(draw);
      const query = firstValid(parent.query, () => edit.apply(draw), this.tried);
      if (!query) continue;
      const rewords = queue === this.distilled && edit.keepsShape === true;
      const origin: Origin = { kind: "swept", query, move: edit.move, rewords };
      return { origin, rules: parent.rules };
    }
    return this.next(draw);
  }
}
