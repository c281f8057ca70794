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
  readonly position: number;
  /** All ones if the field may be NULL. */
  readonly nullMask: number;
  readonly valueClass: ValueClass;
  /** NULL comes last, after `valueClass.size` others. */
  readonly values: readonly Value[];
}

/** A multiple of every number of workers, so that its remainders are even. */
export const WORKER_DRAWS = 12;

/** Out of 256. */
const NULL_CHANCES = [0, 0, 25, 25, 80];
const FAVOURITE_CHANCES = [0, 90, 150, 210, 245];
/** From this chance on, the runner-up is not drawn. */
const SOLE_FAVOURITE = 240;

/** A mask: all ones, or none. */
const isBelow = (a: number, b: number): number => (a - b) >> 31;
const select = (mask: number, ifSet: number, ifClear: number): number => ifClear ^ (mask & (ifSet ^ ifClear));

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
  private readonly pools: Pool[];
  private readonly byTable: Pool[][];
  private nullChance = 0;
  private favouriteChance = 0;

  constructor(
    clues: Clues,
    readonly random: Random,
  ) {
    this.pools = new Array<Pool>(clues.workspace.fields.length);
    this.byTable = clues.workspace.tables.map(() => []);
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
          position: field.position,
          nullMask: field.nullable ? -1 : 0,
          valueClass,
          values: [
            ...values.map((value, i) => (space.holds(value) ? value : space.after(null, i % 3))),
            null,
          ],
        };
        this.pools[field.index] = pool;
        this.byTable[data.index].push(pool);
      }
    }
  }

  classOf(field: Field): ValueClass {
    return this.pools[field.index].valueClass;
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

  /** Any value of the field's pool, with no favourite. */
  anyValue(field: Field): Present {
    const { values, valueClass } = this.pools[field.index];
    return values[this.random.below(valueClass.size)] as Present;
  }

  /** Appends a row, and returns its position. */
  addRow(data: TableData): number {
    this.addRows(data, 1);
    return data.rows.count - 1;
  }

  /** Chance decides by masks, not by branches: a wrong guess of the processor costs more than the whole draw. */
  addRows({ rows, index }: TableData, count: number): void {
    const { random, nullChance, favouriteChance } = this;
    const { cells, width } = rows;
    const pools = this.byTable[index];
    const hasRunnerUp = favouriteChance < SOLE_FAVOURITE ? -1 : 0;
    for (let row = 0; row < count; row++) {
      const at = rows.add();
      for (let i = 0; i < pools.length; i++) {
        const { position, nullMask, valueClass, values } = pools[i];
        const { size, favourite, runnerUp } = valueClass;
        const bits = random.bits();
        const choice = (bits >> 8) & 0xff;
        const favoured = select(isBelow(choice & 3, 1) & hasRunnerUp, runnerUp, favourite);
        const present = select(isBelow(choice, favouriteChance), favoured, (bits >> 16) % size);
        cells[at + position] = values[select(isBelow(bits & 0xff, nullChance) & nullMask, size, present)];
      }
      cells[at + width - 1] = random.bits() % WORKER_DRAWS;
    }
  }

  redraw(field: Field, row: number): void {
    setCell(field, row, field.nullable && this.random.percent(15) ? null : this.anyValue(field));
  }
}
