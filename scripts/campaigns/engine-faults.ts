/** Tells an engine's wrong rows from a false alarm, by evidence that does not rest on relcheck's model alone. */
import { readFileSync } from "node:fs";
import { quoteName } from "../../adapters/shared/tables.js";
import type { WitnessFile } from "../../harness/app/run/witness-file.js";
import {
  checkOptimized,
  EXECUTION,
  openOptimizer,
  type OptimizerCase,
} from "../../harness/optimizers/index.js";
import { DIALECTS, type Dialect } from "../../spec/model/dialect.js";
import { typeName } from "../../spec/model/types.js";
import type { CaseResult, WitnessData } from "../../spec/model/verdict.js";
import { loadSqlParser, parseCatalog } from "../../spec/readers/sql/index.js";
import type { KnownBug } from "./engine-bugs.js";

const SECOND_ENGINE = "postgres";

/** Whether the adapter's rows on the witness are those that relcheck expects. */
async function agreesWithModel(adapter: string, input: OptimizerCase, replay: WitnessData): Promise<boolean> {
  const engine = await openOptimizer({ adapter });
  try {
    return (await checkOptimized(engine, input, { seed: 1, replay, blame: false })).verdict === "passed";
  } finally {
    await engine.close();
  }
}

/** On the same rows, constraints cannot change a query's result. */
function withoutConstraints(schema: string, dialect: Dialect): string {
  const quoted = (name: string): string => quoteName(name, dialect.conventions.mysqlText ? "`" : '"');
  const tables = parseCatalog(schema, dialect).tables.map(({ name, columns }) => {
    const elements = columns.map((column) => `${quoted(column.name)} ${typeName(column.type)}`);
    return `CREATE TABLE ${quoted(name)} (${elements.join(", ")});`;
  });
  return tables.join("\n");
}

/**
 * Undefined if the finding may be a false alarm. A second engine may share the model's ignorance of a dialect,
 * so its word counts only for a query that looks like a known bug.
 */
export async function evidenceAgainst(
  adapter: string,
  { verdict, rule, witness }: CaseResult,
  knownBug?: KnownBug,
): Promise<string | undefined> {
  if (verdict !== "refuted" || witness?.file === undefined) return undefined;
  if (rule !== undefined && !rule.endsWith(EXECUTION)) return `it gives relcheck's rows without ${rule}`;

  const saved = (JSON.parse(readFileSync(witness.file, "utf8")) as WitnessFile).case;
  if (saved.kind !== "fixture" || !("text" in saved.schema)) return undefined;
  await loadSqlParser();
  const input = { sql: saved.sql, schema: saved.schema.text, dialect: DIALECTS[saved.dialect ?? "standard"] };
  const unconstrained = {
    ...input,
    rules: saved.rules,
    schema: withoutConstraints(input.schema, input.dialect),
  };
  if (await agreesWithModel(adapter, unconstrained, witness))
    return "it gives relcheck's rows once the tables have no constraints";
  const bug = knownBug?.({ generated: input, result: { witness } });
  if (bug !== undefined && (await agreesWithModel(SECOND_ENGINE, input, witness)))
    return `${bug}, and ${SECOND_ENGINE} gives relcheck's rows`;
  return undefined;
}
