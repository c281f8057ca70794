/** Moves some cells of a database to the edges of their types. Most databases have none, and so stay fast. */
import type { Clues } from "./clues.js";
import type { Draws } from "./draws.js";
import { edgesOf, paddedEdges, type Cluster } from "./edge-values.js";
import { rename } from "./mutations.js";
import type { Random } from "./random.js";
import type { StoredZeros } from "./stored-zeros.js";
import { cellOf, setCell, type Field } from "./workspace.js";

const MOST_CLUSTERS = 3;

/** The odds, in percent. */
const CHANCE = {
  /** One value is replaced wherever it stands, so that rows which joined still do. */
  rename: 35,
  /** Failing that, the cluster spreads over the columns that meet this one, or else over all of its type. */
  spreadOverClass: 60,
  cell: 55,
};

export class Edges {
  private readonly fields: readonly Field[];
  private readonly clusters = new Map<Field, readonly Cluster[]>();

  constructor(
    private readonly clues: Clues,
    private readonly draws: Draws,
    private readonly zeros: StoredZeros,
    /** Not that of the draws, so that the other databases are the same with edges and without. */
    readonly random: Random,
  ) {
    this.fields = [...clues.usage.keys()].filter(({ read, space }) => read && space.type.kind !== "boolean");
  }

  get exist(): boolean {
    return this.fields.length > 0;
  }

  private clustersOf(field: Field): readonly Cluster[] {
    let clusters = this.clusters.get(field);
    if (!clusters) {
      const usage = this.clues.usageOf(this.draws.classOf(field).fields);
      clusters = edgesOf(field.space, usage);
      if (this.zeros.isDrawn(field.data.table, field.position))
        clusters = [...clusters, ...paddedEdges(usage)];
      this.clusters.set(field, clusters);
    }
    return clusters;
  }

  sprinkle(): void {
    const { random } = this;
    for (let count = 1 + random.below(1 + random.below(MOST_CLUSTERS)); count > 0; count--) {
      const field = random.pick(this.fields);
      const clusters = this.clustersOf(field);
      if (clusters.length > 0 && field.data.rows.count > 0) this.spread(field, random.pick(clusters));
    }
  }

  private spread(field: Field, cluster: Cluster): void {
    const { random } = this;
    const { fields } = this.draws.classOf(field);
    const row = random.below(field.data.rows.count);
    if (random.percent(CHANCE.rename)) return rename(fields, cellOf(field, row), random.pick(cluster));
    for (const other of random.percent(CHANCE.spreadOverClass) ? fields : this.fields) {
      if (other.space.type.kind !== field.space.type.kind && !fields.includes(other)) continue;
      for (let at = 0; at < other.data.rows.count; at++) {
        const value = random.pick(cluster);
        if (random.percent(CHANCE.cell) && (other === field || other.space.holds(value)))
          setCell(other, at, value);
      }
    }
    setCell(field, row, random.pick(cluster));
  }
}
