/**
 * A cluster of any size up to the largest that the search simulates. A row's worker is one more column, and a
 * hash is an unknown function, so what is proved holds for every placement and every hash function.
 */
import { tableKey, type Table } from "../../spec/model/catalog.js";
import { hasOneTablet } from "../../spec/model/placement.js";
import { outputOf, type Column, type Exchange, type Plan } from "../../spec/model/plan.js";
import { MOST_WORKERS } from "../../spec/program/hints/lite-mode.js";
import { bucketingOf, GATHERER, layoutOf } from "../../spec/program/layouts.js";
import type { Conjecture } from "../../spec/program/prover.js";
import type { Formula, Term } from "../smt/formula.js";
import { cellOf, identityOf, type Cell } from "../values/cells.js";
import { keyOf } from "../values/context.js";
import { branch, type Place, type SymbolicRelation, type Side } from "./relation.js";

type Key = readonly [Column, Cell];

const HASH_FIELDS = ["kind", "columns", "buckets", "group", "stable"];

export class Cluster {
  readonly size: Term;

  constructor(
    private readonly f: Formula,
    private readonly conjecture: Pick<Conjecture, "right" | "shuffledLayouts">,
  ) {
    this.size = f.unknown("workers", "Int");
    f.assume(f.within(this.size, f.one, f.number(MOST_WORKERS + 1)));
  }

  private asWorker(term: Term): Term {
    this.f.assume(this.f.within(term, this.f.zero, this.size));
    return term;
  }

  /** Engines may hash equal numbers of two types apart. */
  private hashes(keys: readonly Key[]): Term[] {
    return keys.map(([{ type }, cell]) =>
      this.f.unknown(
        `hash ${keyOf([type.kind, type.bits, type.scale])}`,
        "Int",
        identityOf(this.f, cell, type),
      ),
    );
  }

  shuffled(keys: readonly Key[]): Term {
    const hashes = this.hashes(keys);
    const ignoresOrder = this.conjecture.right.dialect.sharedHash;
    return this.asWorker(this.f.unknown("shuffle", "Int", ignoresOrder ? [this.f.sum(hashes)] : hashes));
  }

  private bucketed(table: Table, keys: readonly Key[]): Term {
    const layout = keyOf([layoutOf(table), bucketingOf(table)]);
    return this.asWorker(this.f.unknown(`layout ${layout}`, "Int", this.hashes(keys)));
  }

  /** The worker of a node that runs on one alone. */
  homeOf(node: Plan | undefined): Term {
    const home = (node && this.conjecture.right.singleWorker.get(node)) ?? GATHERER;
    return home === GATHERER ? this.f.zero : this.asWorker(this.f.unknown(`home ${home}`, "Int"));
  }

  /** The worker that stores a row. `name` is the row's own. */
  storing(table: Table, name: string, cellAt: (position: number) => Cell): Term {
    const { placement } = table;
    // Any worker at all covers wherever a partition's buckets may be.
    const isHashed =
      placement.kind === "hash" &&
      Object.entries(placement).every(([field, value]) => !value || HASH_FIELDS.includes(field));
    if (!isHashed) return this.asWorker(this.f.unknown(`worker ${name}`, "Int"));
    if (hasOneTablet(placement)) {
      const singles = [...this.conjecture.right.singleWorker.keys()];
      return this.homeOf(
        singles.find((node) => node.kind === "scan" && tableKey(node.table) === tableKey(table)),
      );
    }
    const keys = placement.columns.map((position): Key => [table.columns[position], cellAt(position)]);
    return this.conjecture.shuffledLayouts.has(layoutOf(table))
      ? this.shuffled(keys)
      : this.bucketed(table, keys);
  }

  /** A copy of the rows on each worker that runs the node. */
  copies(node: Plan, rows: SymbolicRelation): SymbolicRelation {
    const { f } = this;
    if (this.conjecture.right.singleWorker.has(node)) return this.atHome(node, rows);
    return Array.from({ length: MOST_WORKERS }, (_, index) => {
      const worker = f.number(index);
      const runs = index === 0 ? f.true : f.less(worker, this.size);
      return branch(
        f,
        index,
        rows.map((row) => ({ ...row, worker, present: f.and(row.present, runs) })),
      );
    }).flat();
  }

  atHome(node: Plan, rows: SymbolicRelation): SymbolicRelation {
    return rows.map((row) => ({ ...row, worker: this.homeOf(node) }));
  }

  /** Whether every worker gets all the rows of the node's input. */
  replicates(node: Plan): node is Exchange {
    const copies = node.kind === "exchange" && (node.strategy === "broadcast" || node.strategy === "lookup");
    return copies && !this.conjecture.right.singleWorker.has(node);
  }

  exchange(side: Side, node: Exchange, place: Place): SymbolicRelation {
    const rows = side.rowsOf(node.input, place);
    switch (node.strategy) {
      case "identity":
        return rows;
      case "gather":
        return this.atHome(node, rows);
      case "broadcast":
      case "lookup":
        return this.copies(node, rows);
      case "random":
        return side.choice(rows).map((worker, index) => ({ ...rows[index], worker: this.asWorker(worker) }));
      case "hash": {
        const keys = node.keys.flatMap((id) => outputOf(node.input).filter((column) => column.id === id));
        return rows.map((row) => {
          const cells = keys.map((column): Key => [column, cellOf(row.cells, column.id)]);
          return {
            ...row,
            worker: node.bucketsOf ? this.bucketed(node.bucketsOf, cells) : this.shuffled(cells),
          };
        });
      }
    }
  }
}
