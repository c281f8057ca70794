/** A schema for the query generator with a column of every calibrated type, and every function that has a meaning. */
import { schemaOfCatalog, type Schema } from "../../harness/fuzz/generate/index.js";
import type { ListedFunction } from "../../harness/fuzz/generate/listed.js";
import { NESTED_COLUMNS, STRUCT_TYPE } from "../../harness/fuzz/generate/schema.js";
import type { Kind } from "../../harness/fuzz/generate/tree.js";
import type { Dialect } from "../../spec/model/dialect.js";
import { LocatedError } from "../../spec/model/errors.js";
import { outputOf } from "../../spec/model/plan.js";
import type { SqlType } from "../../spec/model/types.js";
import { foreignCallsOf } from "../../spec/program/functions/calls.js";
import { parseCatalog, parseStatement } from "../../spec/readers/sql/index.js";
import type { EdgeSets } from "./edges.js";
import { COLUMN_NAMES, queryOf, tableOf } from "./probe.js";
import { readRecording, type Recorded } from "./recording.js";

const STORED = "small big dec fine wide real double text char date stamp milli micro bool".split(" ");

/** Operands that must be of a certain form, which `$` is brought into. */
const SHAPED: Readonly<Record<string, readonly [Kind, string]>> = {
  count: ["integer", "CAST(MOD($, 7) AS INTEGER)"],
  numeral: ["decimal", "CAST($ AS VARCHAR(60))"],
  moment: ["timestamp", "CAST($ AS VARCHAR(60))"],
  truth: ["boolean", "CAST($ AS VARCHAR(60))"],
  time: ["timestamp", "CAST($ AS TIME)"],
};

function kindOf({ kind, forDecimal }: SqlType): Kind | undefined {
  if (kind === "double") return forDecimal ? "approximate" : "ratio";
  return (["integer", "decimal", "text", "boolean", "date", "timestamp"] as const).find(
    (each) => each === kind,
  );
}

function listedOf({ probe, type: answered }: Recorded, edges: EdgeSets, dialect: Dialect): ListedFunction[] {
  if (!answered || probe.form === "window") return [];
  const catalog = parseCatalog(tableOf(probe.columns.map((name) => edges[name]?.type ?? "")), dialect);
  let type: SqlType;
  try {
    const { plan } = parseStatement(queryOf(probe), catalog, dialect);
    if (foreignCallsOf(plan).length > 0) return [];
    type = outputOf(plan)[0].type;
  } catch (error) {
    if (error instanceof LocatedError) return [];
    throw error;
  }
  const asText = type.kind === "time" && probe.form === "scalar";
  const result = asText ? "text" : kindOf(type);
  const columns = catalog.tables[0].columns.slice(1);
  const operands = probe.columns.flatMap((name, i) => SHAPED[name]?.[0] ?? kindOf(columns[i].type) ?? []);
  if (!result || operands.length < columns.length) return [];
  const expression = asText ? `CAST(${probe.expression} AS VARCHAR(60))` : probe.expression;
  const parts = expression.split(/('[^']*'|\b[abc]\b)/).flatMap((piece) => {
    const at = COLUMN_NAMES.indexOf(piece);
    if (at < 0) return [piece];
    const [before, after] = (SHAPED[probe.columns[at]]?.[1] ?? "$").split("$");
    return [before, at, after];
  });
  // Its words, less constants and operands: `CAST AS DATE`, or `+`.
  const name = probe.expression
    .replace(/'[^']*'|\b[abc]\b|\b[\d.]+\b|[(),]/g, " ")
    .replace(/\s+/g, " ")
    .trim();
  return [{ name, form: probe.form, result, operands, parts }];
}

/** The SQL parser must be loaded. */
export function calibratedSchema(dialect: Dialect): Schema {
  const { edges, probes } = readRecording(dialect.name);
  const nested = dialect.conventions.postgresRules ? NESTED_COLUMNS : [];
  const columns = [
    ...["a", "b"].map((name) => `${name} INTEGER`),
    ...STORED.flatMap((name) => (edges[name] ? [`c_${name} ${edges[name].type}`] : [])),
    ...(dialect.values.scalePerValue ? ["c_open DECIMAL", "c_short VARCHAR(3)"] : []),
    ...nested.map(({ name, type }) => `${name} ${type}`),
  ].join(", ");
  const tables = [
    `t1 (id INTEGER NOT NULL PRIMARY KEY, ${columns})`,
    `t2 (id INTEGER NOT NULL, ${columns})`,
  ].map(
    (table) =>
      `CREATE TABLE ${table}${dialect.conventions.defaultCharacterSet ? " COLLATE=utf8mb4_0900_bin" : ""};`,
  );
  const ddl = [...(nested.length > 0 ? [STRUCT_TYPE] : []), ...tables].join("\n");
  const schema = schemaOfCatalog(parseCatalog(ddl, dialect), ddl);
  const nestedColumns = nested.map((column) => ({ ...column, notNull: false }));
  return {
    ...schema,
    tables: schema.tables.map((table) => ({ ...table, columns: [...table.columns, ...nestedColumns] })),
    extensible: true,
    favoured: [],
    functions: probes.flatMap((recorded) => listedOf(recorded, edges, dialect)),
  };
}
