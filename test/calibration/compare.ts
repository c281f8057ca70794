/** Runs a recorded probe on the executor and the oracle, and says where they differ from the engine. */
import { assumeNullHandling } from "../../harness/verifier/null-handling.js";
import type { Original } from "../../harness/verifier/pair.js";
import { executor } from "../../reference-impl/executor/index.js";
import { tableKey, type Catalog } from "../../spec/model/catalog.js";
import type { Dialect } from "../../spec/model/dialect.js";
import { LocatedError } from "../../spec/model/errors.js";
import type { Statement } from "../../spec/model/query.js";
import { typeName } from "../../spec/model/types.js";
import type { ValueRules } from "../../spec/model/value-rules.js";
import { parseValue, valueText, type Row, type Value } from "../../spec/model/values.js";
import { RunAborted } from "../../spec/program/aborts.js";
import type { Oracle, OracleSession } from "../../spec/program/backend.js";
import { foreignCallsOf } from "../../spec/program/functions/calls.js";
import { prepare } from "../../spec/program/prepare/index.js";
import type { Program } from "../../spec/program/program.js";
import { Rows } from "../../spec/program/rows.js";
import { parseCatalog, parseStatement } from "../../spec/readers/sql/index.js";
import type { EdgeSets } from "./edges.js";
import { queryOf, samplesOf, tableOf, type Cell, type CalibrationProbe, type Sample } from "./probe.js";
import type { Answer, Recorded } from "./recording.js";
import { sameCell, sameType } from "./same-answer.js";

export interface Comparison {
  /** Absent if relcheck refuses the expression. */
  readonly program?: Program;
  /** Samples on which the executor, the oracle and the engine agree. */
  readonly agreed: number;
  /** Samples on which the model claims nothing: it has a doubt, or cannot hold a value. */
  readonly unclaimed: number;
  readonly differences: readonly string[];
  /** Some sample that agrees has a result other than NULL, or is all that there is. */
  readonly vouches?: boolean;
}

export interface Setting {
  readonly edges: EdgeSets;
  readonly dialect: Dialect;
  /** As in `Source`. */
  readonly isPartial?: boolean;
  readonly settings?: string;
  readonly oracle?: Oracle;
}

const TRIAL = { seed: 1, workers: 1 };
const catalogs = new Map<string, Catalog>();

function catalogOf(probe: CalibrationProbe, edges: EdgeSets, dialect: Dialect): Catalog {
  const table = tableOf(probe.columns.map((name) => edges[name]?.type ?? ""));
  const key = `${dialect.name} ${table}`;
  if (!catalogs.has(key)) catalogs.set(key, parseCatalog(table, dialect));
  return catalogs.get(key) as Catalog;
}

/** Undefined if the model's tables cannot hold them. */
function rowsOf(sample: Sample, catalog: Catalog, { nonFinite }: ValueRules): Row[] | undefined {
  const isNumeric = (index: number): boolean => catalog.tables[0].columns[index + 1].type.kind === "double";
  const isNonFinite = (cell: Cell, index: number): boolean => isNumeric(index) && /NaN|Inf/.test(cell ?? "");
  if (nonFinite === "absent" && sample.some((row) => row.some(isNonFinite))) return undefined;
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

/** Whether the mode that the statement sets leaves the model with a claim about these rows. */
function claimsUnder(original: Original, width: number): (rows: readonly Row[]) => boolean {
  const { catalog, dialect, doubts = [] } = assumeNullHandling(original);
  const { columns } = catalog.tables[0];
  const readings = doubts
    .flatMap((doubt) => doubt.readings ?? [])
    .map(({ left }) => onExecutor(prepare(left, dialect), width));
  return (rows) =>
    rows.every((row) => row.every((value, i) => value !== null || !columns[i].notNull)) &&
    readings.every((run) => run(rows) !== "error");
}

/** A scalar's samples are rows of one table, so that SQLite runs once. */
function onOracle(
  session: OracleSession,
  catalog: Catalog,
  probe: CalibrationProbe,
  tables: readonly Row[][],
): Value[][] {
  const run = (rows: readonly Row[]): Value[] => {
    session.load(new Map([[tableKey(catalog.tables[0]), rows.map((values) => ({ values, worker: 0 }))]]));
    return inOrderOfId(session.run(0, TRIAL));
  };
  if (probe.form !== "scalar") return tables.map(run);
  return run(tables.map(([row], id) => [id, ...row.slice(1)])).map((value) => [value]);
}

export function compare(recorded: Recorded, setting: Setting): Comparison {
  const { edges, isPartial, settings = "", oracle } = setting;
  const dialect = { ...setting.dialect, isBeingCalibrated: true };
  const { probe, answers } = recorded;
  const nothing = { agreed: 0, unclaimed: 0, differences: [] };
  if (!answers) return nothing;
  const catalog = catalogOf(probe, edges, dialect);
  let statement: Statement;
  let program: Program;
  try {
    statement = parseStatement(settings + queryOf(probe), catalog, dialect);
    if (foreignCallsOf(statement.plan).length > 0) return nothing;
    if (statement.doubts?.length) return { ...nothing, unclaimed: answers.length };
    program = prepare(statement, dialect);
  } catch (error) {
    if (error instanceof LocatedError) return nothing;
    throw error;
  }

  const { type } = program.output[0];
  const typing = { ours: type, theirs: recorded.type, dialect, isPartial };
  const differences: string[] = [];
  const samples = samplesOf(probe, edges);
  const shown = (answer: Answer): string =>
    answer === "error" ? "an error" : JSON.stringify(answer).slice(1, -1);
  const agrees = (index: number, backend: string, ours: readonly Value[] | "error"): boolean => {
    const theirs = answers[index];
    const same =
      ours === "error" || theirs === "error"
        ? ours === theirs
        : ours.length === theirs.length && ours.every((value, i) => sameCell(value, theirs[i], typing));
    if (same) return true;
    const texts =
      ours === "error" ? ours : ours.map((value) => (value === null ? null : valueText(value, type)));
    const sample = JSON.stringify(samples[index].flat());
    differences.push(`${sample}: the engine gives ${shown(theirs)}, the ${backend} ${shown(texts)}`);
    return false;
  };

  const width = catalog.tables[0].columns.length;
  const run = onExecutor(program, width);
  const claims = claimsUnder({ catalog, dialect, left: statement }, width);
  const valued: { index: number; rows: Row[] }[] = [];
  let [agreed, unclaimed] = [0, 0];
  samples.forEach((sample, index) => {
    const rows = rowsOf(sample, catalog, dialect.values);
    const ours = rows && claims(rows) && run(rows);
    if (!rows || !ours || (isPartial && ours !== "error" && answers[index] === "error")) unclaimed++;
    else if (!agrees(index, "executor", ours)) return;
    // The oracle is only ever given databases on which the executor raised no error.
    else if (ours === "error") agreed++;
    else valued.push({ index, rows });
  });
  const vouches = valued.some(({ index }) => answers[index][0] !== null || answers.length === 1);
  if (vouches && !sameType(typing)) {
    differences.unshift(`the engine's type is ${recorded.type}, the model's ${typeName(type)}`);
  }
  if (!oracle) agreed += valued.length;
  else if (valued.length > 0) {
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
  return { program, agreed, unclaimed, differences, vouches };
}
