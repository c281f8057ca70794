/** The arbitrary choices of spec/program/program.ts, repeated from the trial. */
import { GATHERER } from "../spec/program/layouts.js";
import type { ColumnId, Plan } from "../spec/model/plan.js";
import type { Choice } from "../spec/program/program.js";
import { DOUBLE } from "../spec/model/types.js";
import { callDecimal } from "./decimals.js";
import type { HostArgument } from "./host-functions.js";
import { countsMicroseconds, exactDigits, type Operand } from "./operands.js";
import type { Printer, Site } from "./relation.js";
import { chunks, over } from "./sql-text.js";

const VALUES_PER_CALL = 16;

/** An atom as the argument of a hash, which takes every number as a double. */
export function hashed(site: Pick<Site, "tools">, operand: Operand): HostArgument {
  if (operand.type.kind !== "decimal" && !countsMicroseconds(operand.type)) return operand;
  const double = callDecimal(site.tools, "decimal_to_double", exactDigits(operand, site.tools));
  return { sql: site.tools.bind(double), type: DOUBLE };
}

/** Some columns of the site's rows, or correlated ones, as arguments of a hash. */
export function hashedColumns(site: Site, ids: readonly ColumnId[]): HostArgument[] {
  return ids.map((id) => hashed(site, { sql: site.column(id), type: site.printer.types.get(id) ?? DOUBLE }));
}

export function rowHash(site: Site, values: readonly HostArgument[]): string {
  return chunks(values, VALUES_PER_CALL).reduce(
    (hash, some) => site.bindings.define(site.printer.callHost("extend_hash", hash, ...some), "row_hash"),
    "0",
  );
}

/** The worker that a node runs on, if it runs on one alone. */
export function homeOf({ program, callHost }: Printer, node: Plan): string {
  const home = program.singleWorker.get(node) ?? GATHERER;
  return home === GATHERER ? "0" : `CAST(${callHost("bucket_worker", "1", String(home))} AS INTEGER)`;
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
export function tieBreak(site: Site, choice: Choice | undefined): string[] {
  if (choice === undefined) return [];
  const hash = rowHash(site, [...hashedColumns(site, choice.columns), ...workerOf(site)]);
  return [tieRankOf(site, choice.salt, hash, site.relation.scope.context)];
}
