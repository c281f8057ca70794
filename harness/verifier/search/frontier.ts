/** For each comparison that has not yet flipped, the database that came closest. Varying those climbs toward thresholds. */
import type { Probes } from "../../../spec/program/probes.js";
import { isComparison } from "../../../spec/model/scalar-functions.js";
import type { Coverage } from "./coverage.js";
import type { Random } from "./random.js";
import type { Snapshot, Workspace } from "./workspace.js";

interface Approach {
  readonly probe: number;
  distance: number;
  closest: Snapshot | undefined;
  /** How often it was varied since it last came closer. */
  stalls: number;
}

/** A climb that has stalled this long starts again from elsewhere. */
const PATIENCE = 150;

export class Frontier {
  private readonly open: Approach[];

  constructor(
    probes: Probes,
    private readonly coverage: Coverage,
    private readonly workspace: Workspace,
  ) {
    this.open = probes.list.flatMap((probe, index) =>
      probe.kind === "predicate" && probe.expr.kind === "call" && isComparison(probe.expr.fn)
        ? [{ probe: index, distance: Infinity, closest: undefined, stalls: 0 }]
        : [],
    );
  }

  /** Call after each run that was compared. */
  update(): void {
    const { open, coverage } = this;
    let snapshot: Snapshot | undefined;
    for (let i = open.length - 1; i >= 0; i--) {
      const approach = open[i];
      const distance = Math.abs(coverage.gap(approach.probe));
      if (coverage.isSettled(approach.probe)) open.splice(i, 1);
      else if (distance < (approach.stalls > PATIENCE ? Infinity : approach.distance)) {
        approach.distance = distance;
        approach.closest = snapshot ??= this.workspace.snapshot();
        approach.stalls = 0;
      }
    }
  }

  pick(random: Random): Snapshot | undefined {
    if (this.open.length === 0) return undefined;
    const approach = random.pick(this.open);
    if (approach.closest) approach.stalls++;
    return approach.closest;
  }
}
