/** What a schema says and generated data does not follow: which of it a case touches, and which a database. */
import { tableKey, type SchemaGap, type Table } from "../../spec/model/catalog.js";
import type { Doubt } from "../../spec/model/doubt.js";
import type { Row } from "../../spec/model/values.js";
import type { Executor } from "../../spec/program/backend.js";
import type { Program } from "../../spec/program/program.js";
import { collationDoubts } from "./collation-doubts.js";
import type { DataDoubt } from "./pair.js";
import type { Constraints } from "./search/constraints.js";
import { compileIndex, UNINDEXABLE } from "./search/unique-index.js";
import type { TableData, Workspace } from "./search/workspace.js";

const OUTDATED_WITNESS: Doubt = {
  assumption: "the witness's rows may break a unique index, or fit no partition",
  reason: "the results differ, but the witness's rows break a unique index or fit no partition",
};

function suspectsTest(
  { suspects }: SchemaGap,
  table: Table,
  workspace: Workspace,
  executor: Executor,
): (rows: readonly Row[]) => boolean {
  if (suspects === undefined) return () => false;
  const index = "pair" in suspects ? suspects.pair : { parts: [], where: suspects.row, nullsCollide: true };
  const entryOf = compileIndex(index, table, workspace.dialect, executor);
  return (rows) => {
    const entries = rows.flatMap((row) => entryOf(row, 0) ?? []);
    if ("row" in suspects) return entries.length > 0;
    return entries.includes(UNINDEXABLE) || new Set(entries).size < entries.length;
  };
}

function gapDoubts(data: TableData, workspace: Workspace, executor: Executor): DataDoubt[] {
  return (data.table.gaps ?? []).flatMap((gap) => {
    const touched =
      gap.columns.length === 0 ? data.scanned : gap.columns.some((position) => data.fieldAt(position)?.read);
    if (gap.onlyIfRead && !touched) return [];
    const holdsSuspects = suspectsTest(gap, data.table, workspace, executor);
    const rows = (): Row[] =>
      (workspace.toDatabase().get(tableKey(data.table)) ?? []).map(({ values }) => values);
    return [{ doubt: gap.doubt, touched, applies: () => holdsSuspects(rows()) }];
  });
}

export class SchemaDoubts {
  private readonly doubts: readonly DataDoubt[];

  constructor(
    workspace: Workspace,
    programs: readonly Program[],
    private readonly executor: Executor,
    private readonly constraints: Constraints,
  ) {
    this.doubts = [
      ...workspace.tables.flatMap((data) => gapDoubts(data, workspace, executor)),
      ...collationDoubts(workspace, programs),
    ];
  }

  /** Those that the case's own plans touch. */
  get touched(): Doubt[] {
    return this.doubts.flatMap(({ doubt, touched }) => (touched ? [doubt] : []));
  }

  /** Why the workspace's database cannot be trusted as a witness, if it cannot. */
  onDatabase(): Doubt | undefined {
    let found: Doubt | undefined;
    // A constraint may hold only by a value that the engine computes otherwise.
    const noted = this.executor.doubtsDuring(() => {
      found = this.constraints.violation()
        ? OUTDATED_WITNESS
        : this.doubts.find((each) => each.applies())?.doubt;
    });
    return found ?? noted.at(0);
  }
}
