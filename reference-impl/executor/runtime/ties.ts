/** Arbitrary choices at run time: by the trial's seed, or dictated so as to list every answer. */
import type { Draw } from "../../../spec/model/expr.js";
import { TOO_CLOSE } from "../../../spec/program/aborts.js";
import { extendHash, rankKey, tieRank, type Chooser, type Trial } from "../../../spec/program/choices.js";
import type { Value } from "../../../spec/model/values.js";
import type { Rows } from "../../../spec/program/rows.js";

/** The state of one run that its operators share. */
export interface Run {
  trial: Trial;
  chooser: Chooser | undefined;
  /** Some choice had options that differ. */
  chose: boolean;
  /** The evaluation that drew each volatile value that may not repeat. */
  readonly drawn: Map<Value, string>;
  readonly evaluations: Evaluation[];
}

/** One evaluation of a call whose Draw has a `spare`. */
export interface Evaluation {
  readonly draw: Draw;
  readonly key: string;
  readonly value: Value;
}

/** A row's hash covers its first `columns` cells, then the worker, unless that is -1. */
export interface ChoicePoint {
  readonly salt: number;
  readonly columns: number;
}

export const NO_WORKER = -1;

export function hashRow(rows: Rows, row: number, columns: number, worker: number): number {
  let hash = 0;
  for (let column = 0; column < columns; column++)
    hash = extendHash(hash, rows.cells[row * rows.width + column]);
  return worker === NO_WORKER ? hash : extendHash(hash, worker);
}

interface Member {
  readonly row: number;
  readonly hash: number;
  readonly occurrence: number;
  rank: number;
}

/** Positions within a tie, where all that matters is which rows land on them. */
export interface Kept {
  readonly from: number;
  readonly to: number;
}

function allAlike(
  { cells, width }: Rows,
  columns: number,
  order: readonly number[],
  start: number,
  end: number,
): boolean {
  for (let i = start + 1; i < end; i++) {
    for (let column = 0; column < columns; column++) {
      if (cells[order[i] * width + column] !== cells[order[start] * width + column]) return false;
    }
  }
  return true;
}

/** Orders the tied rows `order[start]` to `order[end - 1]`. */
export function breakTie(
  run: Run,
  point: ChoicePoint,
  worker: number,
  rows: Rows,
  order: number[],
  start: number,
  end: number,
  kept?: Kept,
): void {
  if (allAlike(rows, point.columns, order, start, end)) return;
  run.chose = true;
  const latest = new Map<number, Member>();
  const members: Member[] = [];
  for (let i = start; i < end; i++) {
    const hash = hashRow(rows, order[i], point.columns, worker);
    const twin = latest.get(hash);
    // A hash covers a number's first digits only, and rows that share one are taken to be interchangeable.
    if (twin && !allAlike(rows, point.columns, [twin.row, order[i]], 0, 2)) throw TOO_CLOSE;
    const member = { row: order[i], hash, occurrence: (twin?.occurrence ?? 0) + 1, rank: 0 };
    latest.set(hash, member);
    members.push(member);
  }
  rankMembers(run, point.salt, members, kept);
  members.sort((a, b) => a.rank - b.rank).forEach((member, i) => (order[start + i] = member.row));
}

/** ANY_VALUE of one group. `prefix` is the hash of the group's keys. */
export function pickValue(
  run: Run,
  salt: number,
  prefix: number,
  worker: number,
  values: Value[] | null,
): Value {
  if (values === null) return null;
  const options = [...new Set(values)];
  if (options.length === 1) return options[0];
  run.chose = true;
  const members = options.map((value, row): Member => {
    const hash = extendHash(prefix, value);
    return { row, hash: worker === NO_WORKER ? hash : extendHash(hash, worker), occurrence: 1, rank: 0 };
  });
  if (new Set(members.map(({ hash }) => hash)).size < members.length) throw TOO_CLOSE;
  rankMembers(run, salt, members, { from: 0, to: 1 });
  return options[members.reduce((best, member) => (member.rank < best.rank ? member : best)).row];
}

function rankMembers({ trial, chooser }: Run, salt: number, members: Member[], kept?: Kept): void {
  if (chooser) {
    const keyOf = (member: Member): string => rankKey(salt, member.hash, member.occurrence);
    if (members.some((member) => chooser.ranks.has(keyOf(member)))) chooser.repeated = true;
    else arrange(chooser, members, kept).forEach((member, rank) => chooser.ranks.set(keyOf(member), rank));
  }
  const dictated = chooser ? { ...trial, ranks: chooser.ranks } : trial;
  for (const member of members) member.rank = tieRank(dictated, salt, member.hash, member.occurrence);
}

/** Reaches each arrangement that differs in effect exactly once, since duplicates are interchangeable. */
function arrange(chooser: Chooser, members: readonly Member[], kept?: Kept): Member[] {
  const byHash = new Map<number, Member[]>();
  for (const member of members) {
    if (!byHash.has(member.hash)) byHash.set(member.hash, []);
    byHash.get(member.hash)?.push(member);
  }
  const piles = [...byHash.values()];
  const chosen: Member[] = [];
  if (!kept) {
    while (piles.length > 0) {
      const index = chooser.pick(piles.length);
      chosen.push(...piles[index].splice(0, 1));
      if (piles[index].length === 0) piles.splice(index, 1);
    }
    return chosen;
  }
  let later = members.length;
  for (const pile of piles) {
    later -= pile.length;
    const missing = kept.to - kept.from - chosen.length;
    const least = Math.max(0, missing - later);
    for (const member of pile.splice(0, least + chooser.pick(Math.min(missing, pile.length) - least + 1)))
      chosen.push(member);
  }
  const others = piles.flat();
  return [...others.slice(0, kept.from), ...chosen, ...others.slice(kept.from)];
}

/** Writes the receiver of each row of a random exchange into its last cell. */
export function scatter({ trial }: Run, point: ChoicePoint, rows: Rows): void {
  const occurrences = new Map<number, number>();
  for (let row = 0; row < rows.count; row++) {
    const hash = hashRow(rows, row, point.columns, NO_WORKER);
    const occurrence = (occurrences.get(hash) ?? 0) + 1;
    occurrences.set(hash, occurrence);
    rows.cells[(row + 1) * rows.width - 1] = tieRank(trial, point.salt, hash, occurrence) % trial.workers;
  }
}
