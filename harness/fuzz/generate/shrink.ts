/** Generated cases as text, and the cases that are one step simpler: in settings, query or schema. */
import { DIALECTS, type DialectName } from "../../../spec/model/dialect.js";
import { inMysqlSpelling } from "./mysql-spelling.js";
import { printQuery } from "./print.js";
import { rebind } from "./rebind.js";
import { schemaText, type Schema, type SchemaTable } from "./schema.js";
import { smallerRelations, withoutEach } from "./smaller.js";
import { binds, smallerTexts } from "./text-edits.js";
import { fieldsOf, passOn, type QueryNode } from "./tree.js";

export interface Outline {
  readonly schema: Schema;
  /** As in `usePhysicalOptimizer=true`. */
  readonly settings: readonly string[];
  readonly query: QueryNode;
  /** It is for an engine that reads only its own dialect's SQL, not for relcheck's own planner. */
  readonly portable?: boolean;
}

export interface GeneratedCase {
  /** DDL. */
  readonly schema: string;
  /** Any `SET` options, then the query. */
  readonly sql: string;
  readonly dialect: DialectName;
  /** The schema is the user's, and stays as it is. */
  readonly ownSchema?: boolean;
  /** What the text was printed from. A case without it shrinks as text. */
  readonly outline?: Outline;
  /** For a case without an outline: the generated tables that `schema` was printed from, which may be changed. */
  readonly drawnSchema?: Schema;
}

/** The case, to be edited and shrunk as text. */
export function asText({ outline, ...text }: GeneratedCase): GeneratedCase {
  const isDrawn = outline && outline.schema.ddl === undefined && schemaText(outline.schema) === text.schema;
  return isDrawn ? { ...text, drawnSchema: outline.schema } : text;
}

export function caseOf(outline: Outline, dialect: DialectName): GeneratedCase {
  const settings = outline.settings.map((setting) => `SET ${setting}; `).join("");
  const { schema, query } = outline;
  const { sql, views } = printQuery(query);
  const ownSchema = schema.ddl !== undefined && views.length === 0;
  const respelled = outline.portable && DIALECTS[dialect].conventions.mysqlText;
  const spelled = (text: string): string => (respelled ? inMysqlSpelling(text, DIALECTS[dialect]) : text);
  const ddl = [schemaText(schema), ...views.map(spelled)].join("\n");
  return { schema: ddl, sql: settings + spelled(sql), dialect, ownSchema, outline };
}

/** A copy of the query in which every table has only the columns that the schema still gives it. */
function restricted(query: QueryNode, { tables }: Schema): QueryNode {
  return JSON.parse(JSON.stringify(query), (_, value: QueryNode | null) => {
    if (value?.form !== "table") return value;
    const columns = tables.find((table) => table.name === value.name)?.columns ?? [];
    return {
      ...value,
      fields: value.fields.filter((field) => columns.some(({ name }) => name === field.name)),
    };
  }) as QueryNode;
}

function* smallerTables(table: SchemaTable): Generator<SchemaTable> {
  for (const constraints of withoutEach(table.constraints)) yield { ...table, constraints };
  yield { ...table, placement: undefined };
  const constrained = [...table.constraints, table.placement].flatMap(
    (constraint) => constraint?.columns ?? [],
  );
  for (const [position, columns] of [...withoutEach(table.columns, 1).entries()].toReversed()) {
    if (!constrained.includes(table.columns[position].name)) yield { ...table, columns };
  }
  for (const [position, column] of table.columns.entries()) {
    yield { ...table, columns: table.columns.with(position, { ...column, notNull: false }) };
  }
}

/** Each foreign key still has its parent, and the parent its key. */
function isWhole({ tables }: Schema): boolean {
  const has = (table: SchemaTable | undefined, text: string): boolean =>
    table?.constraints.some((constraint) => constraint.text.includes(text)) === true;
  return tables.every((table) =>
    table.references.every(
      ({ parent }) =>
        !has(table, `REFERENCES ${parent} `) ||
        has(
          tables.find(({ name }) => name === parent),
          "PRIMARY KEY",
        ),
    ),
  );
}

/** Each keeps the tables that `sql` names. */
export function* smallerSchemas(schema: Schema, sql: string): Generator<Schema> {
  for (const smaller of cutSchemas(schema, sql)) if (isWhole(smaller)) yield smaller;
}

function* cutSchemas(schema: Schema, sql: string): Generator<Schema> {
  if (schema.ddl !== undefined) return;
  const words = new Set(sql.split(/\W+/));
  for (const [position, tables] of withoutEach(schema.tables, 1).entries()) {
    if (!words.has(schema.tables[position].name)) yield { ...schema, tables };
  }
  for (const [position, table] of schema.tables.entries()) {
    for (const smaller of smallerTables(table))
      yield { ...schema, tables: schema.tables.with(position, smaller) };
  }
}

function* smallerOutlines(outline: Outline, sql: string): Generator<Outline> {
  const { query } = outline;
  for (const settings of withoutEach(outline.settings)) yield { ...outline, settings };
  for (const smaller of smallerRelations(query)) yield { ...outline, query: rebind(smaller) };
  for (const fields of withoutEach(fieldsOf(query), 1)) {
    yield { ...outline, query: { form: "project", input: query, items: fields.map(passOn) } };
  }
  for (const schema of smallerSchemas(outline.schema, sql)) {
    yield { ...outline, schema, query: rebind(restricted(query, schema)) };
  }
}

function* smallerTextCases(query: GeneratedCase): Generator<GeneratedCase> {
  yield* smallerTexts(query);
  for (const drawnSchema of query.drawnSchema ? smallerSchemas(query.drawnSchema, query.sql) : []) {
    const smaller = { ...query, schema: schemaText(drawnSchema), drawnSchema };
    if (smaller.schema.length < query.schema.length && binds(smaller)) yield smaller;
  }
}

/** Each is shorter as text, so shrinking ends. A few are not valid SQL, which the caller finds on binding them. */
export function* smallerCases(generated: GeneratedCase): Generator<GeneratedCase> {
  const { outline, dialect, sql, schema } = generated;
  if (outline === undefined) return yield* smallerTextCases(generated);
  const seen = new Set<string>();
  for (const candidate of smallerOutlines(outline, [sql, ...printQuery(outline.query).views].join(" "))) {
    const smaller = caseOf(candidate, dialect);
    const text = smaller.schema + smaller.sql;
    if (text.length >= schema.length + sql.length || seen.has(text)) continue;
    seen.add(text);
    yield smaller;
  }
}
