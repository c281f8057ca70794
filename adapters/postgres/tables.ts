/** Makes a request's tables, from the user's own DDL where PostgreSQL can run it, and fills them. */
import type { Request, WireTable } from "../../harness/optimizers/protocol.js";
import { LocatedError } from "../../spec/model/errors.js";
import { quoteText } from "../../spec/model/values.js";
import type { JsonRow } from "../../spec/model/verdict.js";
import { keysSql, quoteName } from "../shared/tables.js";
import { isRecoverable, type Link } from "./link.js";
import { definitionsOf, type Definition } from "./user-ddl.js";
import { literal } from "./values.js";

interface StoredTable {
  /** Its position in the request. */
  readonly index: number;
  readonly wire: WireTable;
  /** Quoted and qualified. */
  readonly name: string;
  readonly columns: readonly string[];
}

const DROP_SCHEMAS = `DO $$ DECLARE found name; BEGIN
  FOR found IN SELECT nspname FROM pg_namespace WHERE nspname !~ '^pg_' AND nspname <> 'information_schema'
  LOOP EXECUTE format('DROP SCHEMA %I CASCADE', found); END LOOP; END $$`;

const STANDARD_TYPE =
  /^(BOOLEAN|SMALLINT|INTEGER|BIGINT|REAL|DATE|UUID|(TIME|TIMESTAMP|(VAR)?CHAR|DECIMAL)(\(\d+(, -?\d+)?\))?)$/;
const RENAMED_TYPES: Readonly<Record<string, string>> = {
  TINYINT: "SMALLINT",
  DOUBLE: "DOUBLE PRECISION",
  "INTERVAL DAY": "INTERVAL",
  "INTERVAL MONTH": "INTERVAL",
};

const columnType = (type: string): string =>
  RENAMED_TYPES[type] ?? (STANDARD_TYPE.test(type) ? type : "TEXT");

function storedTables({ tables, schema: ddl, dialect }: Request): StoredTable[] {
  // A name keeps its case only if the DDL quotes it.
  const identifier = (name: string): string =>
    quoteName(
      dialect === "standard" && ddl.includes(quoteName(name))
        ? name
        : name.replace(/[A-Z]/g, (letter) => letter.toLowerCase()),
    );
  return tables.flatMap((wire, index) => {
    const name = `${identifier(wire.schema ?? "public")}.${identifier(wire.name)}`;
    return wire.view
      ? []
      : [{ index, wire, name, columns: wire.columns.map((column) => identifier(column.name)) }];
  });
}

function createTableSql({ wire, name, columns }: StoredTable): string {
  const named = wire.columns.map(({ nullable }, i) => ({ sql: columns[i], notNull: !nullable }));
  const elements = [
    ...wire.columns.map(
      ({ type, nullable }, i) => `${columns[i]} ${columnType(type)}${nullable ? "" : " NOT NULL"}`,
    ),
    ...keysSql(wire.keys, named),
  ];
  return `CREATE TABLE ${name} (${elements.join(", ")})`;
}

async function succeeds(action: Promise<unknown>): Promise<boolean> {
  try {
    await action;
    return true;
  } catch (error) {
    if (isRecoverable(error)) return false;
    throw error;
  }
}

function userDefinitions({ schema, dialect }: Request): Definition[] {
  try {
    return dialect === "standard" ? definitionsOf(schema) : [];
  } catch (error) {
    if (error instanceof LocatedError) return [];
    throw error;
  }
}

export class Tables {
  private readonly tables: readonly StoredTable[];
  /** The quoted names of the columns that PostgreSQL computes, each after its table's. */
  private generated = new Set<string>();
  usesUserDdl = false;

  constructor(
    private readonly link: Link,
    private readonly request: Request,
  ) {
    this.tables = storedTables(request);
  }

  async create(tryUserDdl: boolean): Promise<void> {
    const definitions = userDefinitions(this.request);
    this.generated.clear();
    this.usesUserDdl = tryUserDdl && definitions.length > 0 && (await this.runUserDdl(definitions));
    if (this.usesUserDdl) return;
    await this.emptyDatabase();
    await this.link.script(this.tables.map(createTableSql).join(";"));
    for (const { sql, shapesTables } of definitions) if (!shapesTables) await succeeds(this.link.query(sql));
  }

  /** Rows that were rolled back still fill pages, and the planner counts pages. */
  truncateSql(): string {
    return this.tables.length === 0 ? "" : `TRUNCATE ${this.tables.map(({ name }) => name)} CASCADE`;
  }

  /** One statement, so that foreign keys are checked once all tables are filled. */
  insertSql(data: readonly (readonly JsonRow[])[]): string {
    const inserts = this.tables.flatMap(({ index, wire, name, columns }) => {
      const cell = (row: JsonRow, i: number): string =>
        this.generated.has(name + columns[i]) ? "DEFAULT" : literal(row[i], wire.columns[i].type);
      const tuples = (data[index] ?? []).map((row) => `(${columns.map((_, i) => cell(row, i))})`);
      const insert = `INSERT INTO ${name} (${columns}) OVERRIDING SYSTEM VALUE VALUES ${tuples}`;
      return tuples.length === 0 ? [] : [`_${index} AS (${insert})`];
    });
    return inserts.length === 0 ? "" : `WITH ${inserts} SELECT`;
  }

  /** Throws a RangeError if a generated column holds other values than were sent. */
  async checkGenerated(data: readonly (readonly JsonRow[])[]): Promise<void> {
    for (const { index, wire, name, columns } of this.tables) {
      const rows = data[index] ?? [];
      if (rows.length === 0 || !columns.some((column) => this.generated.has(name + column))) continue;
      const sent = rows.map((row) => row.map((value, i) => literal(value, wire.columns[i].type)));
      const holds = (cells: readonly string[]): string =>
        `EXISTS (SELECT FROM ${name} WHERE ${columns.map((column, i) => `${column} IS NOT DISTINCT FROM ${cells[i]}`).join(" AND ")})`;
      const { rows: answer } = await this.link.query(`SELECT ${sent.map(holds).join(" AND ")}`);
      if (answer[0][0] !== "t") throw new RangeError(`PostgreSQL generates other values for ${wire.name}`);
    }
  }

  private async emptyDatabase(): Promise<void> {
    const schemas = new Set(['"public"', ...this.tables.map(({ name }) => /^("[^"]*")+/.exec(name)?.[0])]);
    const creates = [...schemas].map((schema) => `CREATE SCHEMA ${schema}`);
    await this.link.script([DROP_SCHEMAS, ...creates, `SET search_path = ${[...schemas]}`].join(";"));
  }

  /** Whether it ran, and made the tables and columns that relcheck read in it. */
  private async runUserDdl(definitions: readonly Definition[]): Promise<boolean> {
    await this.emptyDatabase();
    for (const { sql, shapesTables } of definitions) {
      if (!(await succeeds(this.link.query(sql))) && shapesTables) return false;
    }
    const { rows } = await this.link.query(
      `SELECT name, attname, attgenerated FROM unnest(ARRAY[${this.tables.map(({ name }) => quoteText(name))}]::text[]) AS name
       JOIN pg_attribute ON attrelid = to_regclass(name) AND attnum > 0 AND NOT attisdropped`,
    );
    const found = new Map(rows.map(([name, column, how]) => [name + quoteName(column ?? ""), Boolean(how)]));
    const wanted = this.tables.flatMap(({ name, columns }) => columns.map((column) => name + column));
    if (found.size !== wanted.length || !wanted.every((column) => found.has(column))) return false;
    this.generated = new Set(wanted.filter((column) => found.get(column)));
    return true;
  }
}
