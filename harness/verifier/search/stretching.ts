/** Repeats rows of a small database, so that it does at wide thresholds what it did at narrow ones. */
import { WORKER_DRAWS, type Draws } from "./draws.js";
import { Random } from "./random.js";
import { cellOf, setCell, type Field, type TableData, type Workspace } from "./workspace.js";

const MOST_ROWS = 350_000;
/** The chance, in percent, that a column of the repeated row takes a new value in each copy. */
const VARYING_CHANCES = [0, 0, 25, 50, 100];
/** The other odds, in percent. */
const CHANCE = {
  fromLowestGap: 70,
  descending: 25,
  makeRoom: 65,
  withPartners: 50,
  scatter: 30,
  varyTwin: 50,
  wholeTable: 25,
};

/** One way to repeat rows. It picks the same rows and columns whatever the gaps' widths. */
export interface Recipe {
  readonly seed: number;
  /** How many rows are picked to be repeated. */
  readonly stretches: number;
  /** The copies for each row that the gaps have gained. */
  readonly factors: readonly number[];
}

/** How the values of one class of columns change from copy to copy. */
interface Course {
  readonly direction: 1 | -1;
  /** Greater values move up, so that the copies sort right after their original. */
  readonly makesRoom: boolean;
  /** Every row that has the value is copied along, so that the copies join as the originals do. */
  readonly withPartners: boolean;
}

/** A row to copy, and its columns that change. */
interface Template {
  readonly data: TableData;
  readonly row: number;
  readonly varied: Set<Field>;
}

class Stretch {
  private readonly templates = new Map<string, Template>();
  private readonly courses: ReadonlyMap<readonly Field[], Course>;
  /** The part of each key that changes if no other does. */
  private readonly keyParts: ReadonlyMap<readonly Field[], Field>;
  private readonly scatters: boolean;

  constructor(
    private readonly workspace: Workspace,
    private readonly draws: Draws,
    random: Random,
    partnerChance = CHANCE.withPartners,
  ) {
    const drawCourse = (): Course => ({
      direction: random.percent(CHANCE.descending) ? -1 : 1,
      makesRoom: random.percent(CHANCE.makeRoom),
      withPartners: random.percent(partnerChance),
    });
    this.courses = new Map(draws.classes.map(({ fields }) => [fields, drawCourse()]));
    this.keyParts = new Map(
      workspace.tables.flatMap(({ keys }) => keys.map((key) => [key, random.pick(key)])),
    );
    this.scatters = random.percent(CHANCE.scatter);
  }

  private courseOf(field: Field): Course {
    return this.courses.get(this.draws.classOf(field).fields) as Course;
  }

  private templateOf(data: TableData, row: number): Template {
    const key = `${this.workspace.tables.indexOf(data)}:${row}`;
    const template = this.templates.get(key) ?? { data, row, varied: new Set() };
    this.templates.set(key, template);
    return template;
  }

  /** Takes the row, and the rows without which its copies would break a key or lose a parent. */
  choose(data: TableData, row: number, varied: readonly Field[]): void {
    const followed = new Map<Field, Set<unknown>>(this.workspace.fields.map((field) => [field, new Set()]));
    const vary = (field: Field, at: number): void => {
      this.templateOf(field.data, at).varied.add(field);
      const value = cellOf(field, at);
      const seen = followed.get(field) as Set<unknown>;
      if (value === null || seen.size === seen.add(value).size) return;
      const partners = this.courseOf(field).withPartners
        ? this.draws.classOf(field).fields
        : field.data.references.flatMap(
            ({ fields, parentFields }) => parentFields[fields.indexOf(field)] ?? [],
          );
      for (const partner of partners)
        for (let other = 0; other < partner.data.rows.count; other++)
          if (cellOf(partner, other) === value) vary(partner, other);
    };
    this.templateOf(data, row);
    for (const field of varied) vary(field, row);
    for (const template of this.templates.values())
      for (const key of template.data.keys)
        if (!key.some((part) => template.varied.has(part)))
          vary(this.keyParts.get(key) as Field, template.row);
  }

  /** Returns false if that would be too many rows. */
  repeat(copies: number): boolean {
    const templates = [...this.templates.values()];
    if (this.workspace.rowCount + copies * templates.length > MOST_ROWS) return false;
    this.makeRoom(templates, copies);
    for (const { data, row, varied } of templates) {
      const changes = [...varied].map((field) => ({
        field,
        start: cellOf(field, row),
        ...this.courseOf(field),
      }));
      for (let copy = 1; copy <= copies; copy++) {
        const added = data.copyRow(row);
        if (this.scatters) data.rows.cells[(added + 1) * data.rows.width - 1] = copy % WORKER_DRAWS;
        for (const { field, start, direction } of changes)
          setCell(field, added, field.space.after(start, direction * copy));
      }
    }
    return true;
  }

  private makeRoom(templates: readonly Template[], copies: number): void {
    for (const [fields, { direction, makesRoom }] of this.courses) {
      const [start] = templates.flatMap(({ row, varied }) =>
        fields.filter((field) => varied.has(field)).map((field) => cellOf(field, row)),
      );
      if (!makesRoom || typeof start !== "number") continue;
      for (const field of fields) {
        for (let row = 0; row < field.data.rows.count; row++) {
          const value = cellOf(field, row);
          if (typeof value === "number" && Math.sign(value - start) === direction)
            setCell(field, row, field.space.after(value, direction * copies));
        }
      }
    }
  }
}

/** `gains` are the rows that each gap between thresholds has gained. Returns false if it would take too many rows. */
export function stretch(
  workspace: Workspace,
  draws: Draws,
  recipe: Recipe,
  gains: readonly number[],
): boolean {
  const random = new Random(recipe.seed);
  const originals = workspace.tables.flatMap((data) =>
    Array.from({ length: data.rows.count }, (_, row) => ({ data, row })),
  );
  for (let done = 0; done < recipe.stretches && originals.length > 0; done++) {
    const { data, row } = random.pick(originals);
    const to = 1 + random.below(gains.length);
    const from = random.percent(CHANCE.fromLowestGap) ? 0 : random.below(to);
    const gained = gains.slice(from, to).reduce((sum, gain) => sum + gain, 0);
    const chance = random.pick(VARYING_CHANCES);
    const step = new Stretch(workspace, draws, random);
    const varied = data.fields.filter((field) => random.percent(chance) && field.read);
    // Under a second threshold, every group may have to grow.
    const isWhole = gains.length > 1 && random.percent(CHANCE.wholeTable);
    for (const other of originals)
      if (other.data === data && (isWhole || other.row === row)) step.choose(data, other.row, varied);
    if (!step.repeat(gained * random.pick(recipe.factors))) return false;
  }
  return true;
}

/** Copies a row with another value of this field, perhaps of one more, and with the rows that its keys then need. */
export function addTwin(workspace: Workspace, draws: Draws, field: Field, row: number): void {
  const step = new Stretch(workspace, draws, draws.random);
  const varies = draws.random.percent(CHANCE.varyTwin);
  step.choose(field.data, row, varies ? [draws.random.pick(field.data.fields)] : []);
  const added = field.data.rows.count;
  step.repeat(1);
  if (added < field.data.rows.count) setCell(field, added, field.space.after(cellOf(field, row), 1));
}

/** Copies a row with new values in some fields, and with the rows that its keys then need. */
export function addCopies(
  workspace: Workspace,
  draws: Draws,
  {
    data,
    row,
    varied,
  }: { readonly data: TableData; readonly row: number; readonly varied: readonly Field[] },
  copies: number,
  withPartners: boolean,
): void {
  const step = new Stretch(workspace, draws, draws.random, withPartners ? 100 : 0);
  step.choose(data, row, varied);
  step.repeat(copies);
}
