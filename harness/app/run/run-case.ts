/** One case, from its text to its result, on whichever thread. */
import { openOracle } from "../../../oracle/index.js";
import { DIALECTS } from "../../../spec/model/dialect.js";
import type { Outcome, WitnessData } from "../../../spec/model/verdict.js";
import { loadSqlParser } from "../../../spec/readers/sql/index.js";
import { checkPair, replayPair } from "../../backends/index.js";
import type { Case, Finding, FixtureCase, PairCase, PinotAuditCase, RunnableCase } from "../../cases/case.js";
import { catalogOf } from "../../cases/catalogs.js";
import { caseKey } from "../../cases/key.js";
import { loadPair, within } from "../../cases/load-pair.js";
import { readingDeadline } from "../../verifier/deadline.js";
import { failureOutcome, type CheckOptions, type Pair } from "../../verifier/index.js";
import type { AdapterOptions } from "./command.js";
import type { Optimizer } from "../../optimizers/index.js";
import { judgeFixture, reported, type Judged } from "./golden.js";
import type { Task } from "./pool.js";

export interface CaseSettings extends CheckOptions, AdapterOptions {
  /** The adapter on which to try each witness. */
  readonly confirm?: string;
  readonly builtIn?: boolean;
  readonly update?: boolean;
  /** Run this database alone, and compare no golden. */
  readonly replay?: WitnessData;
}

export async function loadEngines(): Promise<void> {
  await Promise.all([loadSqlParser(), openOracle()]);
}

async function pairOf(testCase: PairCase | PinotAuditCase, settings: CaseSettings): Promise<Pair | Outcome> {
  const timed = <T>(read: () => T): T => readingDeadline(settings.timeoutSeconds).run(read);
  if (testCase.kind === "pair") return timed(() => loadPair(testCase));
  const { pinotAuditPair } = await import("../../cases/pinot-audit.js");
  const dialect = DIALECTS[testCase.dialect ?? "pinot"];
  return timed(() => pinotAuditPair(testCase, catalogOf(testCase.schema, dialect), dialect));
}

async function judgePair(testCase: PairCase | PinotAuditCase, settings: CaseSettings): Promise<Judged> {
  const read = await pairOf(testCase, settings);
  if ("verdict" in read) return read;
  const { seed, databases, timeoutSeconds, strict, confirm, replay } = settings;
  const [left, right] =
    testCase.kind === "pair" ? [testCase.left.text, testCase.right.text] : [testCase.sql, testCase.plan];
  const texts = {
    left: read.left.source === "sql" ? left : undefined,
    right: read.right.source === "sql" ? right : undefined,
    plannedBy: testCase.kind === "pinot-audit" ? "pinot" : undefined,
  };
  const setting = {
    schema: testCase.schema.text,
    catalog: read.catalog,
    dialect: read.dialect,
    timeoutSeconds,
  };
  const confirmer =
    confirm === undefined
      ? undefined
      : (await import("../../optimizers/index.js")).textConfirmer(confirm, setting, texts);
  const pair = { ...read, confirmer };
  const checked = await (replay
    ? replayPair(pair, replay, { timeoutSeconds, strict })
    : checkPair(pair, { seed, databases, timeoutSeconds, strict }));
  return checked.verdict === "passed" ? checked : { ...checked, plans: { left, right } };
}

async function judgeQuery(
  fixture: FixtureCase,
  settings: CaseSettings,
  optimizer: Optimizer,
): Promise<Judged> {
  const { checkOptimized } = await import("../../optimizers/index.js");
  const { seed, databases, timeoutSeconds, strict, confirm, replay, builtIn, update } = settings;
  const dialect = fixture.dialect ? DIALECTS[fixture.dialect] : optimizer.dialect;
  const catalog = within("schema", fixture.schema, () => catalogOf(fixture.schema, dialect));
  const input = { schema: fixture.schema.text, catalog, dialect, sql: fixture.sql, rules: fixture.rules };
  const expectsError = fixture.expectedException !== undefined;
  const options = { seed, databases, timeoutSeconds, strict, confirm, replay, expectsError, checkText: true };
  const check = await checkOptimized(optimizer, input, options);
  return replay ? reported(check) : judgeFixture(fixture, check, { form: optimizer.golden, builtIn, update });
}

const optimizers = new Map<string, Promise<Optimizer>>();

/** A worker thread's own optimizer, which ends with the thread. */
export function threadOptimizer({ adapter, adapterCmd }: AdapterOptions): Promise<Optimizer> {
  const key = JSON.stringify([adapter, adapterCmd]);
  const opened =
    optimizers.get(key) ??
    import("../../optimizers/index.js").then(({ openOptimizer }) => openOptimizer({ adapter, adapterCmd }));
  optimizers.set(key, opened);
  return opened;
}

/** Throws a located error for text that cannot be read. */
export async function judgeCase(
  testCase: RunnableCase,
  settings: CaseSettings,
  optimizer?: Optimizer,
): Promise<Judged> {
  await loadEngines();
  if (testCase.kind !== "fixture") return judgePair(testCase, settings);
  return judgeQuery(testCase, settings, optimizer ?? (await threadOptimizer(settings)));
}

export function findingOf(testCase: Case, { verdict, reason, ...rest }: Judged, ms: number): Finding {
  const { id, description, file, line, expect } = testCase;
  const sql = "sql" in testCase && verdict !== "passed" ? testCase.sql : undefined;
  const where = { description, file, line, expect, sql, key: caseKey(testCase) };
  return { id, verdict, reason, ...rest, ms: Math.round(ms * 10) / 10, ...where };
}

export interface CaseInput {
  readonly testCase: Case;
  readonly settings: CaseSettings;
}

/** Gives a result whatever the case holds. */
export async function runCase({ testCase, settings }: CaseInput, optimizer?: Optimizer): Promise<Finding> {
  if (testCase.kind === "settled") {
    return findingOf(testCase, { verdict: testCase.verdict, reason: testCase.reason, databases: 0 }, 0);
  }
  await loadEngines();
  const start = performance.now();
  const judged = await judgeCase(testCase, settings, optimizer).catch(failureOutcome);
  return findingOf(testCase, judged, performance.now() - start);
}

export const CASE_TASK: Task<CaseInput, Finding> = { module: import.meta.url, run: runCase };
