/**
 * Takes a database on which a large plan returns rows, cuts it to the rows that it needs, and adds near copies of
 * them one by one. What a rewrite does to duplicates, ties and aggregates shows only among such twins.
 */
import { SAW_FALSE, SAW_TRUE, type Probes } from "../../../spec/program/probes.js";
import { isOrdering, type Changes } from "./aims.js";
import type { Draws } from "./draws.js";
import type { Groundwork } from "./focus.js";
import { addLinkedRow, allows, fill, rename } from "./mutations.js";
import type { Steering, Target } from "./steering.js";
import { addCopies } from "./stretching.js";
import { cellOf, setCell, type Field, type Snapshot, type Workspace } from "./workspace.js";

const MOST_BASE_ROWS = 150;
const MOST_BASES = 8;
/** Cutting a database takes a run for each row, so each serves this many series of twins. */
const SERIES_PER_BASE = 12;
const MOST_MOVES = 8;
const COPIES = [1, 1, 1, 1, 2, 3];
const VALUE_RANGES = [3, 4, 12, 40];
const LONGEST_PREFIX = 120;
/** In percent. */
const CHANCE = {
  drawnValue: 40,
  loneConstant: 10,
  level: 10,
  link: 10,
  reassign: 25,
  exactTwin: 30,
  longPrefix: 40,
  withPartners: 60,
  nullInTwin: 20,
  shift: 25,
  keepBarren: 10,
  solve: 60,
};

export class Twinning {
  private readonly workspace: Workspace;
  private readonly draws: Draws;
  private readonly probes: Probes;
  private readonly steering: Steering;
  private readonly ranAway: () => boolean;
  private readonly bases: Snapshot[] = [];
  /** Each is as likely as the others to supply the field of a move. */
  private readonly fieldLists: readonly (readonly Field[])[];
  /** The numbers behind the change that no test reads as they are stored. */
  private readonly amounts: readonly Field[];
  private readonly constants: Changes["constants"];
  private readonly targets: readonly Target[];
  private readonly rowProbes: readonly number[];
  private readonly changedProbes: readonly number[];
  /** What the next base should have reached, until one has. */
  private aim?: { readonly probe: number; readonly outcome: number };
  /** The next base, before it is cut. */
  private offered?: Snapshot;
  private seriesLeft = 0;
  private isBusy = false;
  private returnedRows = false;

  constructor(
    { clues: { workspace }, draws, probes, steering, firstProductive, ranAway }: Groundwork,
    { tests, fields, constants }: Changes,
    sortedBy: readonly Field[],
  ) {
    this.workspace = workspace;
    this.draws = draws;
    this.probes = probes;
    this.steering = steering;
    this.ranAway = ranAway;
    this.constants = constants;
    if (firstProductive && firstProductive.rowCount <= MOST_BASE_ROWS) this.offered = firstProductive;
    const read = workspace.fields.filter((field) => field.read);
    this.fieldLists = [fields, fields, sortedBy, read].filter(({ length }) => length > 0);
    const tested = new Set(tests.flatMap((test) => (test.readsChange ? [] : test.fields)));
    this.amounts = fields.filter((field) => field.space.isNumber && !tested.has(field));
    this.targets = tests
      .filter(({ expr, isChanged, readsChange }) => (isChanged || readsChange) && isOrdering(expr))
      .map(({ probe, fields }) => ({ probe, fields: fields.filter(({ space }) => space.isNumber) }))
      .filter(({ fields }) => fields.length > 0);
    this.changedProbes = tests.flatMap(({ isChanged, probe }) => (isChanged ? [probe] : []));
    this.rowProbes = probes.list.flatMap(({ kind }, at) => (kind === "rows" ? [at] : []));
  }

  get hasBase(): boolean {
    return this.fieldLists.length > 0 && (this.offered !== undefined || this.bases.length > 0);
  }

  /** Call after a run that returned rows. */
  consider(): void {
    this.returnedRows = true;
    if (this.isBusy || this.workspace.rowCount > MOST_BASE_ROWS || this.ranAway()) return;
    const { aim } = this;
    if (this.offered && (!aim || (this.probes.readings[aim.probe] & aim.outcome) === 0)) return;
    this.offered = this.workspace.snapshot();
    if (aim && this.probes.readings[aim.probe] & aim.outcome) this.aim = undefined;
  }

  /** Each `yield` has the database run. */
  *twin(): Generator<void> {
    const { workspace, bases, offered } = this;
    const { random } = this.draws;
    this.isBusy = true;
    if (offered && this.seriesLeft <= 0) {
      workspace.restore(offered);
      yield* this.cut();
      if (bases.push(workspace.snapshot()) > MOST_BASES) bases.shift();
      [this.offered, this.seriesLeft] = [undefined, SERIES_PER_BASE];
      if (this.changedProbes.length > 0)
        this.aim = { probe: random.pick(this.changedProbes), outcome: random.pick([SAW_TRUE, SAW_FALSE]) };
    }
    this.seriesLeft--;
    workspace.restore(random.pick(bases));
    for (let moves = 1 + random.below(MOST_MOVES); moves > 0; moves--) {
      const before = workspace.snapshot();
      this.move();
      if (!(yield* this.returnsRows()) && !random.percent(CHANCE.keepBarren)) workspace.restore(before);
      if (this.ranAway()) break;
    }
    while (this.targets.length > 0 && !this.ranAway() && random.percent(CHANCE.solve))
      yield* this.solve(random.pick(this.targets));
    this.isBusy = false;
  }

  private *returnsRows(): Generator<void, boolean> {
    this.returnedRows = false;
    yield;
    return this.returnedRows;
  }

  /** Removes each row without which the plans still return rows, as many operators yield some, and as many changed tests hold. */
  private *cut(): Generator<void> {
    const { workspace, probes } = this;
    const yielding = (): number =>
      this.rowProbes.filter((at) => probes.readings[at] > 0).length +
      this.changedProbes.filter((at) => probes.readings[at] & SAW_TRUE).length;
    if (!(yield* this.returnsRows())) return;
    const wanted = yielding();
    for (const data of workspace.tables.toReversed()) {
      for (let row = data.rows.count - 1; row >= 0 && data.rows.count > 1; row--) {
        if (row >= data.rows.count) continue;
        const before = workspace.snapshot();
        data.removeRow(row);
        if (!(yield* this.returnsRows()) || yielding() < wanted) workspace.restore(before);
      }
    }
  }

  private move(): void {
    const { draws } = this;
    const { random } = draws;
    if (this.constants.length > 0 && random.percent(CHANCE.loneConstant))
      return this.plant(random.pick(this.constants));
    if (random.percent(CHANCE.level)) {
      // Sums and products of different columns are then equal too.
      const shared = 1 + random.below(VALUE_RANGES[0]);
      return this.amounts.forEach((field) => fill(field, () => shared));
    }
    const field = random.pick(random.pick(this.fieldLists));
    if (field.data.rows.count === 0 || random.percent(CHANCE.link)) return addLinkedRow(field.data, draws);
    const row = random.below(field.data.rows.count);
    if (random.percent(CHANCE.reassign)) {
      const value = random.percent(CHANCE.drawnValue)
        ? draws.anyValue(field)
        : field.space.simple(random.below(random.pick(VALUE_RANGES)));
      if (allows(field, value)) setCell(field, row, value);
      return;
    }
    this.copy(field, row);
  }

  private copy(field: Field, row: number): void {
    const { workspace, draws } = this;
    const { random } = draws;
    const shifted = random.pick(random.pick(this.fieldLists));
    const [added, firstShifted] = [field, shifted].map(({ data }) => data.rows.count);
    const varied = random.percent(CHANCE.exactTwin) ? [] : [field];
    if (varied.length > 0 && random.percent(CHANCE.longPrefix)) this.lengthen(field, row);
    const withPartners = random.percent(CHANCE.withPartners);
    addCopies(workspace, draws, { data: field.data, row, varied }, random.pick(COPIES), withPartners);
    if (field.nullable && added < field.data.rows.count && random.percent(CHANCE.nullInTwin))
      setCell(field, added, null);
    // The twins' values then differ from their originals', and the differences between them do not.
    if (random.percent(CHANCE.shift))
      for (let twin = firstShifted; twin < shifted.data.rows.count; twin++)
        setCell(shifted, twin, shifted.space.after(cellOf(shifted, twin), 1));
  }

  /** Rows that join on the value go on joining. */
  private plant({ value, fields }: Changes["constants"][number]): void {
    const { draws } = this;
    const field = draws.random.pick(fields);
    const { count } = field.data.rows;
    if (count > 0) rename(draws.classOf(field).fields, cellOf(field, draws.random.below(count)), value);
  }

  /** A twin's text is its original's and a letter more, so two long ones agree wherever a plan cuts them. */
  private lengthen(field: Field, row: number): void {
    const text = cellOf(field, row);
    const { kind, length = Infinity } = field.space.type;
    if (kind !== "text" || typeof text !== "string") return;
    rename(this.draws.classOf(field).fields, text, text.padEnd(Math.min(length - 2, LONGEST_PREFIX), "x"));
  }

  /** Where a comparison is on its boundary on one side, a changed value takes it across on the other. */
  private *solve(target: Target): Generator<void> {
    const { random } = this.draws;
    const field = random.pick(target.fields);
    yield;
    if (field.data.rows.count === 0) return;
    const row = random.below(field.data.rows.count);
    yield* this.steering.solve(target, field, row, false);
    const root = cellOf(field, row);
    if (typeof root !== "number" || row >= field.data.rows.count) return;
    const beside = field.space.snap(root + random.pick([-1, 1]) * field.space.step);
    if (!allows(field, beside)) return;
    setCell(field, row, beside);
    yield;
  }
}
