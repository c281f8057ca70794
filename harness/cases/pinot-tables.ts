/** Reads Pinot's schemas and table configs, and writes the tables that they describe as DDL. */
import { InputError, type Position } from "../../spec/model/errors.js";
import { partitionGroup } from "../../spec/model/pinot-storage.js";
import { validated } from "../io/formats.js";
import { parseJsonLines, type JsonDocument, type JsonPath } from "../io/json.js";
import type { Source } from "../io/source.js";
import { needsQuotes } from "../verifier/witness-data.js";

/** Pinot's reader takes either. */
type Flag = boolean | "true" | "false" | null;

interface Field {
  readonly name: string;
  readonly dataType: string;
  readonly singleValueField?: Flag;
  readonly notNull?: Flag;
}

const FIELD_LISTS = [
  "dimensionFieldSpecs",
  "metricFieldSpecs",
  "dateTimeFieldSpecs",
  "complexFieldSpecs",
] as const;

interface PinotSchema extends Readonly<
  Partial<Record<(typeof FIELD_LISTS)[number], readonly Field[] | null>>
> {
  readonly schemaName: string;
  readonly enableColumnBasedNullHandling?: Flag;
  readonly timeFieldSpec?: {
    readonly incomingGranularitySpec: Field;
    readonly outgoingGranularitySpec?: Field;
  } | null;
  readonly primaryKeyColumns?: readonly string[] | null;
}

interface Partitioning {
  readonly functionName: string;
  readonly numPartitions: number | string;
}

interface TableConfig {
  readonly tableName: string;
  readonly segmentsConfig?: { readonly schemaName?: string | null } | null;
  /** A key is forgotten after `metadataTTL`, and may then come again. */
  readonly upsertConfig?: { readonly mode?: string; readonly metadataTTL?: unknown } | null;
  readonly dedupConfig?: { readonly dedupEnabled?: Flag; readonly metadataTTL?: unknown } | null;
  readonly tableIndexConfig?: {
    readonly segmentPartitionConfig?: {
      readonly columnPartitionMap: Readonly<Record<string, Partitioning>>;
    } | null;
  } | null;
}

interface Found<T> {
  readonly value: T;
  readonly at: (...path: JsonPath) => Position;
}

interface Definitions {
  readonly schemas: Found<PinotSchema>[];
  readonly configs: Found<TableConfig>[];
}

const SQL_TYPES = new Map([
  ["INT", "INTEGER"],
  ["LONG", "BIGINT"],
  ["FLOAT", "REAL"],
  ["DOUBLE", "DOUBLE PRECISION"],
  ["BIG_DECIMAL", "DECIMAL(2000, 1000)"],
  ["BOOLEAN", "BOOLEAN"],
  ["TIMESTAMP", "TIMESTAMP(3)"],
  ["STRING", "VARCHAR"],
  ["JSON", "VARCHAR"],
  ["BYTES", "VARBINARY"],
  ["UUID", "UUID"],
  ["MAP", "MAP"],
]);
/** The keys under which Pinot's REST API wraps a schema and configs. */
const WRAPPERS = ["schema", "offline", "realtime", "OFFLINE", "REALTIME"];
/** Words that would begin a constraint where a column's name is due. */
const DDL_WORDS = /^(constraint|primary|unique|foreign|like|exclude|fulltext|spatial|period)$/i;

const isTrue = (flag: Flag | undefined): boolean => String(flag) === "true";

function collect(document: JsonDocument, path: JsonPath, found: Definitions): void {
  const node = document.nodeAt(path);
  if (node?.type === "array")
    node.children?.forEach((_, index) => collect(document, [...path, index], found));
  if (node?.type !== "object") return;
  const has = (key: string): boolean => document.nodeAt([...path, key]) !== undefined;
  const read = <T>(): Found<T> => ({
    value: validated<T>(document, "pinot-table", path),
    at: (...inner) => document.positionOf([...path, ...inner]),
  });
  if (has("schemaName")) found.schemas.push(read());
  else if (FIELD_LISTS.some(has))
    throw new InputError('the schema lacks "schemaName"', document.positionOf(path));
  else if (WRAPPERS.some(has)) for (const key of WRAPPERS) collect(document, [...path, key], found);
  else if (has("tableName")) found.configs.push(read());
}

function identifier(name: string): string {
  return needsQuotes(name) || DDL_WORDS.test(name) ? `"${name.replaceAll('"', '""')}"` : name;
}

interface Column {
  readonly name: string;
  readonly type: string;
  readonly notNull: boolean;
}

/** In Pinot's order, which is by name. */
function columnsOf({ value: schema, at }: Found<PinotSchema>): Column[] {
  const time = schema.timeFieldSpec?.outgoingGranularitySpec ?? schema.timeFieldSpec?.incomingGranularitySpec;
  const fields = [
    ...FIELD_LISTS.flatMap((list) =>
      (schema[list] ?? []).map((field, index) => ({ field, path: [list, index] })),
    ),
    ...(time ? [{ field: time, path: ["timeFieldSpec"] }] : []),
  ];
  if (fields.length === 0) throw new InputError(`the schema ${schema.schemaName} has no field`, at());
  const columns = fields.map(({ field, path }, index): Column => {
    const { name, dataType, singleValueField } = field;
    const type = SQL_TYPES.get(dataType.trim().toUpperCase());
    if (type === undefined) {
      const remedy = `Use one of ${[...SQL_TYPES.keys()].join(", ")}`;
      throw new InputError(`${name} has the data type ${dataType}`, at(...path, "dataType"), remedy);
    }
    if (fields.slice(0, index).some((earlier) => earlier.field.name.toLowerCase() === name.toLowerCase()))
      throw new InputError(`the schema ${schema.schemaName} has two fields named ${name}`, at(...path));
    return {
      name,
      type: isTrue(singleValueField ?? true) ? type : `ARRAY<${type}>`,
      // Without this setting the planner takes no column to be nullable, whatever the table config says.
      notNull: isTrue(field.notNull) || !isTrue(schema.enableColumnBasedNullHandling),
    };
  });
  return columns.sort((a, b) => (a.name < b.name ? -1 : 1));
}

function columnNamed(columns: readonly Column[], name: string, position: Position): Column {
  const column = columns.find((each) => each.name === name);
  if (column) return column;
  throw new InputError(
    `the schema has no field ${name}`,
    position,
    `Use one of ${columns.map((each) => each.name).join(", ")}`,
  );
}

/** Pinot keeps one row for each primary key only under upsert or dedup, and only within one table. */
function keyOf(
  schema: Found<PinotSchema>,
  columns: readonly Column[],
  configs: readonly Found<TableConfig>[],
): string[] {
  const key = (schema.value.primaryKeyColumns ?? []).map((name, index) =>
    columnNamed(columns, name, schema.at("primaryKeyColumns", index)),
  );
  if (key.length === 0 || configs.length !== 1) return [];
  const { upsertConfig: upsert, dedupConfig: dedup } = configs[0].value;
  const upserts = upsert && upsert.mode?.toUpperCase() !== "NONE" && !Number(upsert.metadataTTL);
  const dedups = dedup && isTrue(dedup.dedupEnabled ?? true) && !Number(dedup.metadataTTL);
  if (!upserts && !dedups) return [];
  const kind = key.every(({ notNull }) => notNull) ? "PRIMARY KEY" : "UNIQUE";
  return [`${kind} (${key.map(({ name }) => identifier(name)).join(", ")})`];
}

/** The planner uses partitions only on one column, and only if both halves of a hybrid table agree. */
function placementOf(
  columns: readonly Column[],
  configs: readonly Found<TableConfig>[],
  groupTypes: Map<string, string>,
): string {
  const clauses = configs.map(({ value, at }) => {
    const entries = Object.entries(value.tableIndexConfig?.segmentPartitionConfig?.columnPartitionMap ?? {});
    if (entries.length !== 1) return "";
    const [[name, { functionName, numPartitions }]] = entries;
    const { type } = columnNamed(
      columns,
      name,
      at("tableIndexConfig", "segmentPartitionConfig", "columnPartitionMap", name),
    );
    // The segments of a single partition may lie on any server, where one bucket would mean one server.
    if (Number(numPartitions) === 1) return "";
    const shared = partitionGroup(functionName, Number(numPartitions));
    if (!groupTypes.has(shared)) groupTypes.set(shared, type);
    // The keys of one colocate group must have one type.
    const group = groupTypes.get(shared) === type ? shared : `${shared} ${type}`;
    return ` DISTRIBUTED BY HASH(${identifier(name)}) BUCKETS ${numPartitions} PROPERTIES("colocate_with"="${group}")`;
  });
  return new Set(clauses).size === 1 ? clauses[0] : "";
}

const rawName = ({ tableName }: TableConfig): string => tableName.replace(/_(OFFLINE|REALTIME)$/, "");

/** A table for each config, and one for each schema that no config uses. */
function tablesOf({
  schemas,
  configs,
}: Definitions): Map<string, { schema: Found<PinotSchema>; configs: Found<TableConfig>[] }> {
  const byName = new Map<string, Found<PinotSchema>>();
  for (const schema of schemas) {
    const { schemaName } = schema.value;
    const earlier = byName.get(schemaName);
    if (earlier && JSON.stringify(earlier.value) !== JSON.stringify(schema.value))
      throw new InputError(`two different schemas are named ${schemaName}`, schema.at(), "Keep one");
    byName.set(schemaName, schema);
  }
  const tables: ReturnType<typeof tablesOf> = new Map();
  for (const config of configs) {
    const name = rawName(config.value);
    const schema = byName.get(name) ?? byName.get(config.value.segmentsConfig?.schemaName ?? name);
    if (schema === undefined) {
      const remedy =
        "Give the table's schema too: name a folder that holds both files, or both with a comma between";
      throw new InputError(`the table config of ${name} has no schema`, config.at("tableName"), remedy);
    }
    tables.set(name, { schema, configs: [...(tables.get(name)?.configs ?? []), config] });
  }
  const used = new Set([...tables.values()].map(({ schema }) => schema));
  for (const [name, schema] of byName) if (!used.has(schema)) tables.set(name, { schema, configs: [] });
  return tables;
}

/** The DDL of all that the sources define. Other JSON among them, such as a table's rows, is passed over. */
export function pinotDdl(sources: readonly Source[]): string {
  const found: Definitions = { schemas: [], configs: [] };
  for (const source of sources) for (const document of parseJsonLines(source)) collect(document, [], found);
  const groupTypes = new Map<string, string>();
  const statements = [...tablesOf(found)].map(([name, { schema, configs }]) => {
    const columns = columnsOf(schema);
    const elements = [
      ...columns.map(
        (column) => `${identifier(column.name)} ${column.type}${column.notNull ? " NOT NULL" : ""}`,
      ),
      ...keyOf(schema, columns, configs),
    ];
    const table = name.split(".").map(identifier).join(".");
    return `CREATE TABLE ${table} (\n  ${elements.join(",\n  ")}\n)${placementOf(columns, configs, groupTypes)};\n`;
  });
  if (statements.length > 0) return statements.join("");
  const remedy = 'Give CREATE TABLE statements, or a Pinot schema, which has a "schemaName"';
  throw new InputError("this JSON holds no schema of Pinot's", { file: sources[0].file }, remedy);
}
