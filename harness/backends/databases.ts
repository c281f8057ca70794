/** Databases for a schema, drawn and shrunk outside a check. Every one satisfies the schema's constraints. */
import { executor } from "../../reference-impl/executor/index.js";
import { tableKey, type Catalog } from "../../spec/model/catalog.js";
import type { Dialect } from "../../spec/model/dialect.js";
import { scanOf } from "../../spec/model/plan.js";
import type { Query } from "../../spec/model/query.js";
import { prepare } from "../../spec/program/prepare/index.js";
import { Probes } from "../../spec/program/probes.js";
import type { Database, Program, StoredRow } from "../../spec/program/program.js";
import { Constraints } from "../verifier/search/constraints.js";
import { Explorer } from "../verifier/search/explorer.js";
import { Workspace, type TableData } from "../verifier/search/workspace.js";
import { insertsOf } from "../verifier/witness-data.js";

const ONE_WORKER = { seed: 1, workers: 1 };
/** A search begins with the smallest databases, which would otherwise be all that is drawn. */
const OPENING_DRAWS = 4;

export class Databases {
  private readonly programs: readonly Program[];
  private readonly workspace: Workspace;
  private readonly constraints: Constraints;

  /** With a query, values are drawn near its constants, and so that its joins match. */
  constructor(
    readonly catalog: Catalog,
    dialect: Dialect,
    query?: Query,
  ) {
    const tables = catalog.tables.filter((table) => table.view === undefined);
    const scans = tables.map((table): Query => ({ plan: scanOf(table), source: "sql" }));
    this.programs = [...scans, ...(query ? [query] : [])].map((each) =>
      prepare(each, dialect, { side: "left" }),
    );
    this.workspace = new Workspace(executor, catalog, dialect, this.programs, true);
    this.constraints = new Constraints(this.workspace);
  }

  draw(seed: number): Database {
    // The explorer takes two programs for the sides of a pair, so it gets one: the query, if there is any.
    const explorer = new Explorer(this.workspace, this.programs.slice(-1), new Probes(), seed);
    for (let draws = 0; draws <= OPENING_DRAWS; draws++) explorer.next();
    return this.workspace.toDatabase();
  }

  allows(database: Database): boolean {
    this.workspace.load(database, ONE_WORKER);
    return this.constraints.violation() === undefined;
  }

  inserts(database: Database): string {
    this.workspace.load(database, ONE_WORKER);
    return insertsOf(this.workspace);
  }

  /** With fewer rows, and then with simpler values. */
  *smaller(database: Database): Generator<Database> {
    for (const change of [fewerRows, simplerValues]) {
      for (const data of this.workspace.tables) {
        const key = tableKey(data.table);
        for (const rows of change(database.get(key) ?? [], data)) {
          const candidate = new Map(database).set(key, rows);
          if (this.allows(candidate)) yield candidate;
        }
      }
    }
  }
}

function* fewerRows(rows: readonly StoredRow[]): Generator<StoredRow[]> {
  if (rows.length > 1) yield [];
  for (const at of rows.keys()) yield rows.toSpliced(at, 1);
}

/** NULL is the simplest value, and the first of the column's type comes next. */
function* simplerValues(rows: readonly StoredRow[], { table, spaces }: TableData): Generator<StoredRow[]> {
  // A generated column would have to change with the columns that it reads.
  if (table.columns.some((column) => column.generated)) return;
  for (const [at, row] of rows.entries()) {
    for (const [position, value] of row.values.entries()) {
      const simplest = [null, spaces[position].simple(0)];
      for (const simpler of simplest.slice(0, simplest.includes(value) ? simplest.indexOf(value) : undefined))
        yield rows.with(at, { ...row, values: row.values.with(position, simpler) });
    }
  }
}
