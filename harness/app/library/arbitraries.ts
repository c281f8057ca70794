/** Schemas, queries and databases as fast-check arbitraries. All that they give, or shrink to, is valid. */
import fc from "fast-check";
import { tableKey, type Catalog } from "../../../spec/model/catalog.js";
import { DIALECTS, isDialectName, type Dialect, type DialectName } from "../../../spec/model/dialect.js";
import { InputError, LocatedError } from "../../../spec/model/errors.js";
import type { Plan } from "../../../spec/model/plan.js";
import type { Statement } from "../../../spec/model/query.js";
import { toJson } from "../../../spec/model/values.js";
import type { JsonRow } from "../../../spec/model/verdict.js";
import { prepare } from "../../../spec/program/prepare/index.js";
import type { Choice, Database } from "../../../spec/program/program.js";
import { parseStatement } from "../../../spec/readers/sql/index.js";
import { Databases } from "../../backends/databases.js";
import { catalogOf } from "../../cases/catalogs.js";
import { Draw } from "../../fuzz/generate/draw.js";
import {
  AMBIGUOUS,
  arbitraryCases,
  schemaOfCatalog,
  smallerCases,
  type GeneratedCase,
} from "../../fuzz/generate/index.js";
import { drawSchema, schemaText, type Schema } from "../../fuzz/generate/schema.js";
import { smallerSchemas } from "../../fuzz/generate/shrink.js";

export interface ArbitraryOptions {
  /** `standard` by default. */
  readonly dialect?: DialectName;
  /** Also give queries with several right answers, such as a LIMIT that cuts between tied rows. */
  readonly ambiguous?: boolean;
}

export interface GeneratedDatabase {
  /** Parents come before the tables that refer to them. Values are as in a witness. */
  readonly tables: readonly {
    readonly name: string;
    readonly columns: readonly string[];
    readonly rows: readonly JsonRow[];
  }[];
  /** Standard SQL that loads the rows. */
  readonly inserts: string;
}

export interface QueryCase {
  /** DDL. */
  readonly schema: string;
  readonly sql: string;
  readonly database: GeneratedDatabase;
}

const MOST_TRIES = 200;
const MAX_SEED = 0x7fffffff;

/** The user sees a value, and shrinking works on the state that it was made from. */
class Shown<State, Shape> extends fc.Arbitrary<Shape> {
  constructor(
    private readonly draw: (random: fc.Random) => State,
    private readonly smaller: (state: State) => IterableIterator<State>,
    private readonly show: (state: State) => Shape,
  ) {
    super();
  }

  generate(random: fc.Random): fc.Value<Shape> {
    const state = this.draw(random);
    return new fc.Value(this.show(state), state);
  }

  canShrinkWithoutContext(value: unknown): value is Shape {
    void value;
    return false;
  }

  shrink(_: Shape, context: unknown): fc.Stream<fc.Value<Shape>> {
    if (context === undefined) return fc.Stream.nil();
    return fc.stream(this.smaller(context as State)).map((state) => new fc.Value(this.show(state), state));
  }
}

function dialectOf({ dialect = "standard" }: ArbitraryOptions): Dialect {
  if (isDialectName(dialect)) return DIALECTS[dialect];
  throw new InputError(
    `there is no dialect named ${String(dialect)}`,
    {},
    `Give one of ${Object.keys(DIALECTS).join(", ")}`,
  );
}

function catalogFor(schema: string, dialect: Dialect): Catalog {
  if (typeof schema !== "string") throw new InputError("the schema must be DDL text");
  return catalogOf({ text: schema }, dialect);
}

interface Bound {
  readonly generated: GeneratedCase;
  readonly catalog: Catalog;
  readonly statement: Statement;
}

/** Rows that tie in every column that matters are one row to the answer. */
function isSettled([node, { columns }]: readonly [Plan, Choice]): boolean {
  if (node.kind !== "sort" && node.kind !== "window") return false;
  const order = node.kind === "sort" ? node.keys : node.orderBy;
  const keys = [...order.map(({ column }) => column), ...(node.kind === "window" ? node.partitionBy : [])];
  return columns.every((column) => keys.includes(column));
}

/** Undefined for a query that is wrong, that relcheck cannot run, or that is ambiguous against the options. */
function bound(generated: GeneratedCase, options: ArbitraryOptions): Bound | undefined {
  const dialect = dialectOf(options);
  try {
    const catalog = catalogFor(generated.schema, dialect);
    const statement = parseStatement(generated.sql, catalog, dialect);
    const { choices } = prepare(statement, dialect, { side: "left" });
    return options.ambiguous || [...choices].every(isSettled) ? { generated, catalog, statement } : undefined;
  } catch (error) {
    if (error instanceof LocatedError) return undefined;
    throw error;
  }
}

function queryDrawer(schema: string | undefined, options: ArbitraryOptions): (random: fc.Random) => Bound {
  const dialect = dialectOf(options);
  const cases = arbitraryCases({
    portable: true,
    dialect: dialect.name,
    avoid: options.ambiguous ? [] : AMBIGUOUS,
    schema: schema === undefined ? undefined : schemaOfCatalog(catalogFor(schema, dialect), schema),
  });
  return (random) => {
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const query = bound(cases.generate(random, undefined).value, options);
      if (query) return query;
    }
    throw new InputError(`none of ${MOST_TRIES} queries over this schema could be read`);
  };
}

function* smallerQueries({ generated }: Bound, options: ArbitraryOptions): Generator<Bound> {
  for (const smaller of smallerCases(generated)) {
    const query = bound(smaller, options);
    if (query) yield query;
  }
}

function shownDatabase(databases: Databases, database: Database): GeneratedDatabase {
  const tables = [...database].flatMap(([name, rows]) => {
    const { columns = [] } = databases.catalog.tables.find((table) => tableKey(table) === name) ?? {};
    const json = rows.map(({ values }) => values.map((value, at) => toJson(value, columns[at].type)));
    return [{ name, columns: columns.map((column) => column.name), rows: json }];
  });
  return { tables, inserts: databases.inserts(database) };
}

/** The rows without the tables and columns that a shrunk schema has lost. */
function restricted(database: Database, from: Catalog, to: Catalog): Database {
  return new Map(
    to.tables.flatMap((table) => {
      const rows = database.get(tableKey(table));
      const { columns = [] } = from.tables.find((other) => tableKey(other) === tableKey(table)) ?? {};
      const kept = table.columns.map(({ name }) => columns.findIndex((column) => column.name === name));
      const narrowed = rows?.map((row) => ({ ...row, values: kept.map((at) => row.values[at]) }));
      return narrowed ? [[tableKey(table), narrowed] as const] : [];
    }),
  );
}

/** DDL for two or three tables, with keys, foreign keys and CHECKs. */
export function arbitrarySchema(): fc.Arbitrary<string> {
  function* smaller(schema: Schema): Generator<Schema> {
    for (const each of smallerSchemas(schema, ""))
      if (schemaText(each).length < schemaText(schema).length) yield each;
  }
  return new Shown((random) => drawSchema(new Draw(random), false), smaller, schemaText);
}

/** A query over the tables of this DDL. */
export function arbitraryQuery(schema: string, options: ArbitraryOptions = {}): fc.Arbitrary<string> {
  catalogFor(schema, dialectOf(options));
  return new Shown(
    queryDrawer(schema, options),
    (query) => smallerQueries(query, options),
    (query) => query.generated.sql,
  );
}

/** Rows for the tables of this DDL. */
export function arbitraryDatabase(
  schema: string,
  options: Pick<ArbitraryOptions, "dialect"> = {},
): fc.Arbitrary<GeneratedDatabase> {
  const dialect = dialectOf(options);
  const databases = new Databases(catalogFor(schema, dialect), dialect);
  return new Shown(
    (random) => databases.draw(random.nextInt(0, MAX_SEED)),
    (database) => databases.smaller(database),
    (database) => shownDatabase(databases, database),
  );
}

/** All three, which shrink together. The rows suit the query. With `schema`, that stays as it is. */
export function arbitraryCase(
  options: ArbitraryOptions & { readonly schema?: string } = {},
): fc.Arbitrary<QueryCase> {
  type State = Bound & { readonly databases: Databases; readonly database: Database };
  const dialect = dialectOf(options);
  const drawQuery = queryDrawer(options.schema, options);
  const draw = (random: fc.Random): State => {
    const query = drawQuery(random);
    const databases = new Databases(query.catalog, dialect, query.statement);
    return { ...query, databases, database: databases.draw(random.nextInt(0, MAX_SEED)) };
  };
  function* smaller(state: State): Generator<State> {
    for (const query of smallerQueries(state, options)) {
      const databases = new Databases(query.catalog, dialect);
      const database = restricted(state.database, state.catalog, query.catalog);
      if (databases.allows(database)) yield { ...query, databases, database };
    }
    for (const database of state.databases.smaller(state.database)) yield { ...state, database };
  }
  return new Shown(draw, smaller, ({ generated: { schema, sql }, databases, database }) => ({
    schema,
    sql,
    database: shownDatabase(databases, database),
  }));
}
