/**
 * Draws cells. Columns that meet in a plan form a class, and each database favours two values of
 * each class, so that long chains of joins and filters match together.
 */
import { typeName, isReal } from "../../../spec/model/types.js";
import type { Value } from "../../../spec/model/values.js";
import { candidatesOf } from "./candidates.js";
import type { Clues } from "./clues.js";
import type { Random } from "./random.js";
import type { Present } from "./value-space.js";
import { setCell, type Field, type TableData } from "./workspace.js";

export interface ValueClass {
  readonly fields: readonly Field[];
  /** The length of each member's pool. A position means the same value in all that it fits. */
  readonly size: number;
  favourite: number;
  runnerUp: number;
}

interface Pool {
  readonly field: Field;
  readonly valueClass: ValueClass;
  readonly values: readonly Present[];
}

/** A multiple of every number of workers, so that its remainders are even. */
export const WORKER_DRAWS = 12;

/** Out of 256. */
const NULL_CHANCES = [0, 0, 25, 25, 80];
const FAVOURITE_CHANCES = [0, 90, 150, 210, 245];

/** Repeats each list until the three have about these shares of the whole. */
function weighted(exact: readonly Present[], near: readonly Present[], plain: readonly Present[]): Present[] {
  const length = Math.max(exact.length, near.length, plain.length);
  const stretched = (list: readonly Present[], share: number): Present[] =>
    list.length === 0
      ? []
      : Array.from({ length: Math.ceil(length * share) }, (_, i) => list[i % list.length]);
  return [...stretched(exact, 1.3), ...stretched(near, 1), ...stretched(plain, 1.1)];
}

export class Draws {
  readonly classes: ValueClass[] = [];
  private readonly pools = new Map<Field, Pool>();
  private readonly byTable = new Map<TableData, Pool[]>();
  private nullChance = 0;
  private favouriteChance = 0;

  constructor(
    clues: Clues,
    readonly random: Random,
  ) {
    for (const fields of clues.classes()) {
      const usage = clues.usageOf(fields);
      const spaces = new Map(
        fields.map(({ space }) => [
          `${space.type.kind} ${space.type.members ? typeName(space.type) : space.type.name} ${isReal(space.type)} ${space.step}`,
          space,
        ]),
      );
      const lists = [...spaces.values()].map((space) => candidatesOf(space, usage));
      const fitting = (values: readonly Present[]): Present[] =>
        values.filter((value) => fields.some(({ space }) => space.holds(value)));
      const values = weighted(
        fitting([...new Set(lists.flatMap((list) => list.exact))]),
        fitting([...new Set(lists.flatMap((list) => list.near))]),
        fitting(lists.flatMap((list) => list.plain)),
      );
      if (values.length === 0) values.push(fields[0].space.simple(0));
      const valueClass = { fields, size: values.length, favourite: 0, runnerUp: 0 };
      this.classes.push(valueClass);
      for (const field of fields) {
        const { space, data } = field;
        const pool = {
          field,
          valueClass,
          values: values.map((value, i) => (space.holds(value) ? value : space.after(null, i % 3))),
        };
        this.pools.set(field, pool);
        this.byTable.set(data, [...(this.byTable.get(data) ?? []), pool]);
      }
    }
  }

  classOf(field: Field): ValueClass {
    return this.poolOf(field).valueClass;
  }

  private poolOf(field: Field): Pool {
    return this.pools.get(field) as Pool;
  }

  /** Picks what the next rows favour. */
  shuffle(): void {
    const { random, classes } = this;
    this.nullChance = random.pick(NULL_CHANCES);
    this.favouriteChance = random.pick(FAVOURITE_CHANCES);
    for (let i = 0; i < classes.length; i++) {
      const bits = random.bits();
      classes[i].favourite = (bits & 0x7fff) % classes[i].size;
      classes[i].runnerUp = (bits >> 15) % classes[i].size;
    }
  }

  private draw({ field, valueClass, values }: Pool): Value {
    const bits = this.random.bits();
    if ((bits & 0xff) < this.nullChance && field.nullable) return null;
    const choice = (bits >> 8) & 0xff;
    if (choice >= this.favouriteChance) return values[(bits >> 16) % valueClass.size];
    return values[
      choice % 4 === 0 && this.favouriteChance < 240 ? valueClass.runnerUp : valueClass.favourite
    ];
  }

  /** Any value of the field's pool, with no favourite. */
  anyValue(field: Field): Present {
    return this.random.pick(this.poolOf(field).values);
  }

  /** Appends a row, and returns its position. */
  addRow(data: TableData): number {
    const { rows } = data;
    const pools = this.byTable.get(data) ?? NO_POOLS;
    const at = rows.add();
    for (let i = 0; i < pools.length; i++) rows.cells[at + pools[i].field.position] = this.draw(pools[i]);
    rows.cells[at + rows.width - 1] = this.random.below(WORKER_DRAWS);
    return rows.count - 1;
  }

  redraw(field: Field, row: number): void {
    setCell(field, row, field.nullable && this.random.percent(15) ? null : this.anyValue(field));
  }
}

const NO_POOLS: readonly Pool[] = [];
