/** One case, from its text to its result, on whichever thread. */
import { openOracle } from "../../../oracle/index.js";
import type { ColumnOrder } from "../../../spec/model/catalog.js";
import { DIALECTS, type Dialect } from "../../../spec/model/dialect.js";
import { InputError } from "../../../spec/model/errors.js";
import type { Outcome, Verdict, WitnessData } from "../../../spec/model/verdict.js";
import { loadSqlParser } from "../../../spec/readers/sql/index.js";
import { checkPair, replayPair } from "../../backends/index.js";
import type { Case, Finding, FixtureCase, PairCase, PinotAuditCase, RunnableCase } from "../../cases/case.js";
import { catalogOf } from "../../cases/catalogs.js";
import { columnOrdersOf, ORDER_ASSUMPTIONS } from "../../cases/column-order.js";
import { caseKey } from "../../cases/key.js";
import { loadPair, pairDialect, within } from "../../cases/load-pair.js";
import { readingDeadline } from "../../verifier/deadline.js";
import { failureOutcome, type Pair, type ProvingOptions } from "../../verifier/index.js";
import type { AdapterOptions } from "./command.js";
import type { Optimizer } from "../../optimizers/index.js";
import { judgeFixture, reported, type Judged } from "./golden.js";
import type { Task } from "./pool.js";

export interface CaseSettings extends ProvingOptions, AdapterOptions {
  /** The adapter on which to try each witness. */
  readonly confirm?: string;
  readonly builtIn?: boolean;
  readonly update?: boolean;
  /** Run this database alone, and compare no golden. */
  readonly replay?: WitnessData;
}

/** A plan that is malformed in one order of columns is not meant in that order. */
const LENIENCE: readonly Verdict[] = [
  "invalid",
  "unsupported",
  "refuted",
  "mismatch",
  "inconclusive",
  "passed",
];

export async function loadEngines(): Promise<void> {
  await Promise.all([loadSqlParser(), openOracle()]);
}

function dialectOf(testCase: PairCase | PinotAuditCase): Dialect {
  return testCase.kind === "pair" ? pairDialect(testCase) : DIALECTS[testCase.dialect ?? "pinot"];
}

function textsOf(testCase: PairCase | PinotAuditCase): [left: string, right: string] {
  return testCase.kind === "pair" ? [testCase.left.text, testCase.right.text] : [testCase.sql, testCase.plan];
}

async function pairOf(
  testCase: PairCase | PinotAuditCase,
  settings: CaseSettings,
  order?: ColumnOrder,
): Promise<Pair | Outcome> {
  const timed = <T>(read: () => T): T => readingDeadline(settings.timeoutSeconds).run(read);
  if (testCase.kind === "pair") return timed(() => loadPair(testCase, order));
  const { pinotAuditPair } = await import("../../cases/pinot-audit.js");
  const dialect = dialectOf(testCase);
  return timed(() => pinotAuditPair(testCase, catalogOf(testCase.schema, dialect, order), dialect));
}

async function judgeInOrder(
  testCase: PairCase | PinotAuditCase,
  settings: CaseSettings,
  order?: ColumnOrder,
): Promise<Judged> {
  const read = await pairOf(testCase, settings, order);
  if ("verdict" in read) return read;
  const { seed, databases, timeoutSeconds, strict, prove, confirm, replay } = settings;
  const [left, right] = textsOf(testCase);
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
    : checkPair(pair, { seed, databases, timeoutSeconds, strict, prove }));
  return checked.verdict === "passed" ? checked : { ...checked, plans: { left, right } };
}

/** Where a plan of Pinot's does not show how it orders columns, it is wrong only if it is so in both orders. */
async function judgePair(testCase: PairCase | PinotAuditCase, settings: CaseSettings): Promise<Judged> {
  const { schema } = testCase;
  const dialect = dialectOf(testCase);
  const orders = within("schema", schema, () =>
    columnOrdersOf(textsOf(testCase), schema, dialect, settings.replay),
  );
  if (orders.length === 0) return judgeInOrder(testCase, settings);
  const judged = async (order: ColumnOrder): Promise<Judged> => {
    const result = await judgeInOrder(testCase, settings, order).catch((error: unknown) => {
      if (error instanceof InputError) throw error;
      return failureOutcome(error);
    });
    const shown = orders.length === 1 && order === "declared";
    if (result.verdict !== "passed" || shown) return result;
    return { ...result, assumptions: [...(result.assumptions ?? []), ORDER_ASSUMPTIONS[order]] };
  };
  const first = await judged(orders[0]);
  if (orders.length === 1 || first.verdict === "passed") return first;
  const second = await judged(orders[1]);
  return LENIENCE.indexOf(second.verdict) > LENIENCE.indexOf(first.verdict) ? second : first;
}

async function judgeQuery(
  fixture: FixtureCase,
  settings: CaseSettings,
  optimizer: Optimizer,
): Promise<Judged> {
  const { checkOptimized } = await import("../../optimizers/index.js");
  const { seed, databases, timeoutSeconds, strict, prove, confirm, replay, builtIn, update } = settings;
  const dialect = fixture.dialect ? DIALECTS[fixture.dialect] : optimizer.dialect;
  const catalog = within("schema", fixture.schema, () => catalogOf(fixture.schema, dialect));
  const input = {
    schema: fixture.schema.text,
    catalog,
    dialect,
    sql: fixture.sql,
    rules: fixture.rules,
    operators: fixture.operators,
  };
  const expectsError = fixture.expectedException !== undefined;
  const options = {
    seed,
    databases,
    timeoutSeconds,
    strict,
    prove,
    confirm,
    replay,
    expectsError,
    checkText: true,
  };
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
