/** The arbitrary choices of spec/program/program.ts, repeated from the trial. */
import { outputOf, type ColumnId, type Plan } from "../spec/model/plan.js";
import type { Choice } from "../spec/program/program.js";
import { DOUBLE } from "../spec/model/types.js";
import type { HostArgument } from "./host-functions.js";
import type { Site } from "./relation.js";
import { chunks, over } from "./sql-text.js";

const VALUES_PER_CALL = 16;

/** Some columns of `input`, or correlated ones, as arguments of a hash. */
export function hashedColumns(site: Site, input: Plan, ids: readonly ColumnId[]): HostArgument[] {
  return ids.map((id) => ({
    sql: site.column(id),
    type: outputOf(input).find((column) => column.id === id)?.type ?? DOUBLE,
  }));
}

export function rowHash(site: Site, values: readonly HostArgument[]): string {
  return chunks(values, VALUES_PER_CALL).reduce(
    (hash, some) => site.bindings.define(site.printer.callHost("extend_hash", hash, ...some), "row_hash"),
    "0",
  );
}

export function workerOf(site: Site): string[] {
  const { worker } = site.relation.scope;
  return worker === undefined ? [] : [worker];
}

/** The rank of each row among those that share `evaluation`, with duplicates told apart. */
export function tieRankOf(site: Site, salt: number, hash: string, evaluation: readonly string[]): string {
  const occurrence = site.bindings.define(`row_number() ${over([...evaluation, hash])}`, "occurrence");
  return site.bindings.define(site.printer.callHost("tie_rank", String(salt), hash, occurrence), "tie_rank");
}

/** The ORDER BY term, if any, that settles the ties of a sort or a window. */
export function tieBreak(site: Site, input: Plan, choice: Choice | undefined): string[] {
  if (choice === undefined) return [];
  const hash = rowHash(site, [...hashedColumns(site, input, choice.columns), ...workerOf(site)]);
  return [tieRankOf(site, choice.salt, hash, site.relation.scope.context)];
}
