/** Runs a recorded probe on the executor and the oracle, and says where they differ from the engine. */
import { executor } from "../../reference-impl/executor/index.js";
import { tableKey, type Catalog } from "../../spec/model/catalog.js";
import type { Dialect } from "../../spec/model/dialect.js";
import { LocatedError } from "../../spec/model/errors.js";
import { typeName, type SqlType } from "../../spec/model/types.js";
import type { ValueRules } from "../../spec/model/value-rules.js";
import { parseValue, valueText, type Row, type Value } from "../../spec/model/values.js";
import { RunAborted } from "../../spec/program/aborts.js";
import type { Oracle, OracleSession } from "../../spec/program/backend.js";
import { prepare } from "../../spec/program/prepare/index.js";
import type { Program } from "../../spec/program/program.js";
import { Rows } from "../../spec/program/rows.js";
import { parseCatalog, parseStatement } from "../../spec/readers/sql/index.js";
import type { EdgeSets } from "./edges.js";
import { queryOf, samplesOf, tableOf, type Cell, type Probe, type Sample } from "./probe.js";
import type { Answer, Recorded } from "./recording.js";

export interface Comparison {
  /** Absent if relcheck refuses the expression. */
  readonly program?: Program;
  /** Samples on which the executor, the oracle and the engine agree. */
  readonly agreed: number;
  /** Samples on which the model claims nothing: it has a doubt, or cannot hold a value. */
  readonly unclaimed: number;
  readonly differences: readonly string[];
}

const TRIAL = { seed: 1, workers: 1 };
/** Libraries of mathematics differ in the last digits of a double. */
const DOUBLE_TOLERANCE = 1e-13;

const catalogs = new Map<string, Catalog>();

function catalogOf(probe: Probe, edges: EdgeSets, dialect: Dialect): Catalog {
  const table = tableOf(probe.columns.map((name) => edges[name]?.type ?? ""));
  const key = `${dialect.name} ${table}`;
  if (!catalogs.has(key)) catalogs.set(key, parseCatalog(table, dialect));
  return catalogs.get(key) as Catalog;
}

const withoutZeroFraction = (text: string): string => text.replace(/(\.\d*[1-9])0+$|\.0+$/, "$1");

function sameCell(
  ours: Value,
  theirs: Cell,
  type: SqlType,
  { blankPadded }: ValueRules,
  theirType?: string,
): boolean {
  if (ours === null || theirs === null) return ours === theirs;
  if (typeof ours === "boolean") return theirs === String(ours) || theirs === String(Number(ours));
  const text = valueText(ours, type);
  // The model holds a CHAR without the padding that only LIKE and CONCAT see. Those are probed.
  if (type.kind === "text") return text === (type.fixed && blankPadded ? theirs.replace(/ +$/, "") : theirs);
  if (type.kind !== "double") return withoutZeroFraction(text) === withoutZeroFraction(theirs);
  const [a, b] = [text, theirs].map((each) =>
    theirType === "REAL" ? Math.fround(Number(each)) : Number(each),
  );
  return Object.is(a, b) || Math.abs(a - b) <= DOUBLE_TOLERANCE * Math.min(Math.abs(a), Math.abs(b));
}

/** Lengths and precisions show in values. A scale counts where both state one. */
function sameType(ours: SqlType, theirs: string, dialect: Dialect): boolean {
  const [a, b] = [ours.forDecimal ? "DECIMAL" : typeName(ours), theirs].map(
    (name) => /^(\w+)(?:\(\d+, (\d+)\))?/.exec(name) ?? [],
  );
  if (ours.kind === "boolean" && dialect.booleanIsInteger) return /INT|BOOLEAN/.test(theirs);
  return a[1] === b[1] && (a[2] === undefined || b[2] === undefined || a[2] === b[2]);
}

function rowsOf(sample: Sample, catalog: Catalog): Row[] | undefined {
  const { columns } = catalog.tables[0];
  const rows = sample.map((row, id) => [
    id,
    ...row.map((cell, index) => (cell === null ? null : parseValue(cell, columns[index + 1].type))),
  ]);
  return rows.flat().includes(undefined) ? undefined : (rows as Row[]);
}

const inOrderOfId = (rows: readonly Row[]): Value[] =>
  rows.toSorted((a, b) => Number(a[1]) - Number(b[1])).map(([value]) => value);

/** Gives a function that runs the program on the rows. It returns undefined where the model claims nothing. */
function onExecutor(
  program: Program,
  width: number,
): (rows: readonly Row[]) => Value[] | "error" | undefined {
  const table = new Rows(width + 1);
  const compiled = executor.compile(program, { tableRows: () => table });
  return (rows) => {
    table.count = 0;
    for (const row of rows) table.cells.splice(table.add(), width + 1, ...row, 0);
    try {
      const values = inOrderOfId(compiled.run(TRIAL).toList());
      return compiled.doubts.length > 0 ? undefined : values;
    } catch (error) {
      if (!(error instanceof RunAborted)) throw error;
      return error.isDataError && compiled.doubts.length === 0 ? "error" : undefined;
    }
  };
}

/** A scalar's samples are rows of one table, so that SQLite runs once. */
function onOracle(
  session: OracleSession,
  catalog: Catalog,
  probe: Probe,
  tables: readonly Row[][],
): Value[][] {
  const run = (rows: readonly Row[]): Value[] => {
    session.load(new Map([[tableKey(catalog.tables[0]), rows.map((values) => ({ values, worker: 0 }))]]));
    return inOrderOfId(session.run(0, TRIAL));
  };
  if (probe.form !== "scalar") return tables.map(run);
  return run(tables.map(([row], id) => [id, ...row.slice(1)])).map((value) => [value]);
}

export function compare(recorded: Recorded, edges: EdgeSets, dialect: Dialect, oracle: Oracle): Comparison {
  const { probe, answers } = recorded;
  const nothing = { agreed: 0, unclaimed: 0, differences: [] };
  if (!answers) return nothing;
  const catalog = catalogOf(probe, edges, dialect);
  let program: Program;
  try {
    const statement = parseStatement(queryOf(probe), catalog, dialect);
    if (statement.doubts?.length) return { ...nothing, unclaimed: answers.length };
    program = prepare(statement, dialect);
  } catch (error) {
    if (error instanceof LocatedError) return nothing;
    throw error;
  }

  const { type } = program.output[0];
  const differences: string[] = [];
  const samples = samplesOf(probe, edges);
  const shown = (answer: Answer): string =>
    answer === "error" ? "an error" : JSON.stringify(answer).slice(1, -1);
  const agrees = (index: number, backend: string, ours: readonly Value[] | "error"): boolean => {
    const theirs = answers[index];
    const same =
      ours === "error" || theirs === "error"
        ? ours === theirs
        : ours.length === theirs.length &&
          ours.every((value, i) => sameCell(value, theirs[i], type, dialect.values, recorded.type));
    if (same) return true;
    const texts =
      ours === "error" ? ours : ours.map((value) => (value === null ? null : valueText(value, type)));
    const sample = JSON.stringify(samples[index].flat());
    differences.push(`${sample}: the engine gives ${shown(theirs)}, the ${backend} ${shown(texts)}`);
    return false;
  };

  const run = onExecutor(program, catalog.tables[0].columns.length);
  const valued: { index: number; rows: Row[] }[] = [];
  let [agreed, unclaimed] = [0, 0];
  samples.forEach((sample, index) => {
    const rows = rowsOf(sample, catalog);
    const ours = rows && run(rows);
    if (!rows || !ours) unclaimed++;
    else if (!agrees(index, "executor", ours)) return;
    // The oracle is only ever given databases on which the executor raised no error.
    else if (ours === "error") agreed++;
    else valued.push({ index, rows });
  });
  if (recorded.type && unclaimed < samples.length && !sameType(type, recorded.type, dialect)) {
    differences.unshift(`the engine's type is ${recorded.type}, the model's ${typeName(type)}`);
  }
  if (valued.length > 0) {
    const session = oracle.session([program]);
    try {
      const results = onOracle(
        session,
        catalog,
        probe,
        valued.map(({ rows }) => rows),
      );
      agreed += valued.filter(({ index }, i) => agrees(index, "oracle", results[i])).length;
    } catch (error) {
      differences.push(`the oracle fails: ${String(error)}`);
    } finally {
      session.close();
    }
  }
  return { program, agreed, unclaimed, differences };
}
