/** The tables that queries are generated over: drawn at random, or taken from a user's catalog. */
import { tableKey, type Catalog, type Table } from "../../../spec/model/catalog.js";
import { InputError } from "../../../spec/model/errors.js";
import { typeName, type TypeKind } from "../../../spec/model/types.js";
import type { Draw } from "./draw.js";
import type { ListedFunction } from "./listed.js";
import type { Kind } from "./tree.js";

export interface SchemaColumn {
  readonly name: string;
  readonly kind: Kind;
  readonly type: string;
  readonly notNull: boolean;
}

export interface Constraint {
  readonly text: string;
  /** The table's own columns that it names. */
  readonly columns: readonly string[];
}

export interface SchemaTable {
  readonly name: string;
  readonly columns: readonly SchemaColumn[];
  readonly constraints: readonly Constraint[];
  readonly placement?: Constraint;
  readonly references: readonly { column: string; parent: string; parentColumn: string }[];
}

export interface Schema {
  readonly tables: readonly SchemaTable[];
  /** Names of the columns that rows are bucketed or keyed by. Queries favour them. */
  readonly favoured: readonly string[];
  /** A user's DDL, which is passed on as it stands. */
  readonly ddl?: string;
  /** The DDL has the type of structs, and may gain views. */
  readonly extensible?: boolean;
  /** With these, most computed values are calls of them. */
  readonly functions?: readonly ListedFunction[];
}

const OPTIONAL_COLUMNS: readonly (readonly [name: string, kind: Kind, type: string, probability: number])[] =
  [
    ["flag", "boolean", "BOOLEAN", 0.8],
    ["tag", "text", "VARCHAR(10)", 0.6],
    ["price", "decimal", "DECIMAL(6, 2)", 0.25],
    ["big", "integer", "BIGINT", 0.15],
    ["born", "date", "DATE", 0.15],
    ["seen", "timestamp", "TIMESTAMP", 0.1],
    ["weight", "ratio", "DOUBLE PRECISION", 0.1],
  ];

/** The columns that features ask for. */
export const NESTED_COLUMNS: readonly Omit<SchemaColumn, "notNull">[] = [
  { name: "xs", kind: "array", type: "INTEGER ARRAY" },
  { name: "duo", kind: "struct", type: "pair" },
];

export const STRUCT_TYPE = "CREATE TYPE pair AS (n INTEGER, s VARCHAR(10));";

const CHECKS: readonly Constraint[] = [
  { text: "CHECK (b >= 0)", columns: ["b"] },
  { text: "CHECK (a <= b)", columns: ["a", "b"] },
  { text: "CHECK (a IN (0, 1, 2))", columns: ["a"] },
];

const BUCKET_KEYS = [["id"], ["a"], ["a"], ["a", "b"]];

function bucketed(columns: readonly string[], buckets: number, group?: string, stable = true): Constraint {
  const stability = stable ? "" : `, "colocate_stable"="false"`;
  const properties = group === undefined ? "" : ` PROPERTIES("colocate_with"="${group}"${stability})`;
  return { text: `DISTRIBUTED BY HASH(${columns.join(", ")}) BUCKETS ${buckets}${properties}`, columns };
}

interface Layout {
  readonly key: readonly string[];
  readonly buckets: number;
  readonly stable: boolean;
}

/** Mostly the schema's one colocate group, and otherwise a layout that differs from it in one respect. */
function drawPlacement(draw: Draw, { key, buckets, stable }: Layout): Constraint | undefined {
  const otherKey = key.length > 1 ? key.toReversed() : ["b"];
  return draw.build<Constraint | undefined>("placement", {
    colocated: [14, () => bucketed(key, buckets, "g", stable)],
    otherColumns: [2, () => bucketed(otherKey, buckets, "g", stable)],
    otherGroup: [2, () => bucketed(key, buckets, "h")],
    otherBuckets: [1, () => bucketed(key, 3, "i")],
    ungrouped: [1.5, () => bucketed(key, draw.pick([buckets, buckets, 2, 1]))],
    random: [1, () => undefined],
  });
}

function drawTable(
  draw: Draw,
  shared: readonly Omit<SchemaColumn, "notNull">[],
  earlier: readonly SchemaTable[],
): SchemaTable {
  const keyed = draw.decide("primaryKey", 0.45);
  const columns = shared.map((column, position) => ({
    ...column,
    notNull:
      (keyed && column.name === "id") || draw.chance(earlier.at(-1)?.columns[position].notNull ? 0.3 : 0.5),
  }));
  const constraints: Constraint[] = keyed ? [{ text: "PRIMARY KEY (id)", columns: ["id"] }] : [];
  if (draw.decide("uniqueKey", 0.15)) {
    const key = draw.pick([["a"], ["a", "b"]]);
    constraints.push({ text: `UNIQUE (${key.join(", ")})`, columns: key });
  }
  if (draw.decide("check", 0.1)) constraints.push(draw.pick(CHECKS));
  const parents = earlier.filter((table) => table.constraints[0]?.text.startsWith("PRIMARY"));
  const references = draw
    .sample(parents, draw.decide("foreignKey", 0.3) ? 1 : 0)
    .map((parent) => ({ column: "a", parent: parent.name, parentColumn: "id" }));
  for (const { parent } of references) {
    constraints.push({ text: `FOREIGN KEY (a) REFERENCES ${parent} (id)`, columns: ["a"] });
  }
  return { name: `t${earlier.length + 1}`, columns, constraints, references };
}

/** Two or three tables with the same columns, which differ in nullability, constraints and placement. */
export function drawSchema(draw: Draw, placed: boolean, nested: readonly Kind[] = []): Schema {
  const shared = [
    ...["id", "a", "b"].map((name) => ({ name, kind: "integer" as const, type: "INTEGER" })),
    ...OPTIONAL_COLUMNS.filter(
      ([name, , , probability]) => draw.dense || draw.decide(`column.${name}`, probability),
    ).map(([name, kind, type]) => ({ name, kind, type })),
    ...NESTED_COLUMNS.filter(({ kind }) => nested.includes(kind)),
  ];
  const key = draw.pick(BUCKET_KEYS);
  const stable = !(placed && draw.decide("rebalancing", 0.1));
  const buckets = placed && draw.decide("oneBucket", 0.06) ? 1 : 4;
  const tables: SchemaTable[] = [];
  for (let count = draw.integer(2, 3); count > 0; count--) {
    const table = drawTable(draw, shared, tables);
    tables.push(placed ? { ...table, placement: drawPlacement(draw, { key, buckets, stable }) } : table);
  }
  return { tables, favoured: key };
}

export function schemaText({ tables, ddl }: Schema): string {
  if (ddl !== undefined) return ddl;
  const statements = tables.map(({ name, columns, constraints, placement }) => {
    const elements = [
      ...columns.map((column) => `${column.name} ${column.type}${column.notNull ? " NOT NULL" : ""}`),
      ...constraints.map((constraint) => constraint.text),
    ];
    return `CREATE TABLE ${name} (${elements.join(", ")})${placement ? ` ${placement.text}` : ""};`;
  });
  const hasStructs = tables.some(({ columns }) => columns.some(({ kind }) => kind === "struct"));
  return [...(hasStructs ? [STRUCT_TYPE] : []), ...statements].join("\n");
}

const KINDS: Readonly<Partial<Record<TypeKind, Kind>>> = {
  integer: "integer",
  decimal: "decimal",
  text: "text",
  boolean: "boolean",
  date: "date",
  timestamp: "timestamp",
  double: "ratio",
};

/** Words that DDL accepts as names, but that some engine reserves in a query. */
const RESERVED = new Set(
  `all any asc both case cast check column count current date day default desc end except fetch filter from full
   group hour in inner is join key leading left limit match max min minute month not null offset on or order over
   partition position range rank right row rows second select sum table time timestamp to union user using value
   values when where window with year`.split(/\s+/),
);

function identifier(name: string, table: Table): string {
  const plain = /^[A-Za-z_]\w*$/.test(name) && !RESERVED.has(name.toLowerCase());
  return plain && !table.quotedNames?.includes(name) ? name : `"${name.replaceAll('"', '""')}"`;
}

function qualifiedName(table: Table): string {
  const path = table.schema === undefined ? [table.name] : [table.schema, table.name];
  return path.map((name) => identifier(name, table)).join(".");
}

function tableOfCatalog(table: Table, catalog: Catalog): SchemaTable {
  const columns = table.columns.flatMap(({ name, type, notNull }) => {
    const kind = KINDS[type.kind];
    return kind === undefined ? [] : [{ name: identifier(name, table), kind, type: typeName(type), notNull }];
  });
  const references = table.foreignKeys.flatMap((key) =>
    catalog.tables
      .filter((parent) => tableKey(parent) === key.parent)
      .map((parent) => ({
        column: identifier(table.columns[key.columns[0]].name, table),
        parent: qualifiedName(parent),
        parentColumn: identifier(parent.columns[key.parentColumns[0]].name, parent),
      })),
  );
  return { name: qualifiedName(table), columns, constraints: [], references };
}

/** A user's tables, less their views and the columns of types that the generator has no expressions for. */
export function schemaOfCatalog(catalog: Catalog, ddl: string): Schema {
  const stored = catalog.tables.filter((table) => table.view === undefined);
  const tables = stored
    .map((table) => tableOfCatalog(table, catalog))
    .filter((table) => table.columns.length > 0);
  if (tables.length === 0) {
    throw new InputError(
      "the schema has no table with a number, text, boolean, date or timestamp column",
      {},
      "Add one, or leave out --schema to generate schemas",
    );
  }
  const favoured = stored.flatMap((table) => {
    const key = table.placement.kind === "hash" ? table.placement.columns : (table.keys[0] ?? []);
    return key.map((position) => identifier(table.columns[position].name, table));
  });
  return { tables, favoured: [...new Set(favoured)], ddl };
}
