/** The user's tables as SQLite holds them. Columns have no declared type, so that SQLite converts no value. */
import { tableKey, type Table } from "../spec/model/catalog.js";
import type { Program } from "../spec/program/program.js";
import { nodesOf } from "../spec/model/traverse.js";
import { oneLine, quoteName } from "./sql-text.js";

export interface StoredTable {
  readonly table: Table;
  /** Quoted, as are the columns. */
  readonly name: string;
  readonly columns: readonly string[];
  readonly worker: string;
  /** The positions of the columns that some program reads. */
  readonly read: Set<number>;
  /** Some program reads where its rows are. */
  placed: boolean;
}

/** SQLite ignores the case of names, so two that differ only in case need telling apart. */
function distinctName(wanted: string, taken: Set<string>): string {
  let name = oneLine(wanted);
  while (taken.has(name.toLowerCase())) name += "_";
  taken.add(name.toLowerCase());
  return quoteName(name);
}

/** The tables that some programs scan. */
export class StoredTables {
  /** In lower case. The first few are names that the printed SQL uses for itself. */
  readonly takenNames = new Set(["reversal", "folding", "json_each"]);
  private readonly tables = new Map<string, StoredTable>();

  constructor(programs: readonly Program[]) {
    for (const node of programs.flatMap((program) => nodesOf(program.plan))) {
      if (node.kind === "scan") this.of(node.table);
    }
  }

  get all(): StoredTable[] {
    return [...this.tables.values()];
  }

  of(table: Table): StoredTable {
    const key = tableKey(table);
    let stored = this.tables.get(key);
    if (stored === undefined) {
      const taken = new Set<string>();
      stored = {
        table,
        name: distinctName(/^sqlite_/i.test(key) ? `_${key}` : key, this.takenNames),
        columns: table.columns.map((column) => distinctName(column.name, taken)),
        worker: distinctName("worker", taken),
        read: new Set(),
        placed: false,
      };
      this.tables.set(key, stored);
    }
    return stored;
  }
}
