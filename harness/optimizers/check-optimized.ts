/** Optimizes one query, checks the answer, and blames a rule for a failure. */
import { printPlan } from "../../spec/readers/explain/index.js";
import { InputError, InvalidPlanError, UnsupportedError } from "../../spec/model/errors.js";
import type { Query } from "../../spec/model/query.js";
import type { CaseResult, Verdict, WitnessData } from "../../spec/model/verdict.js";
import { loadSqlParser, parseStatement } from "../../spec/readers/sql/index.js";
import { checkEngine, checkPair, replayEngine, replayPair } from "../backends/index.js";
import { readingDeadline } from "../verifier/deadline.js";
import { failureOutcome, type Checked, type ProvingOptions } from "../verifier/index.js";
import { blameEngine, blameInvalid, blameStep, type Blame, type LeftSide } from "./blame.js";
import { answerConfirmer } from "./confirmers.js";
import { copiesChoice, COPIES_AGREE } from "./copied-choices.js";
import { dialectDoubts } from "./foreign-dialect.js";
import { storedCatalog } from "./stored-catalog.js";
import {
  OptimizerError,
  Rejection,
  type Optimized,
  type OptimizeRequest,
  type Optimizer,
  type OptimizerCase,
  type Rewrite,
  type Stage,
} from "./types.js";

/** A plan that is misprinted is wrong on most data. */
const PRINTED_DATABASES = 100;
const WITHOUT_FAULT: readonly Verdict[] = ["passed", "inconclusive"];

export interface OptimizedOptions extends ProvingOptions {
  /** Also check the plan as read back from its text, since that is what a golden file keeps. */
  readonly checkText?: boolean;
  /** Compare with the optimizer's own plan before any rule, if it gives one, rather than with the SQL. */
  readonly rulesOnly?: boolean;
  /** A step that copies an arbitrary choice is `inconclusive`, with the reason COPIES_AGREE, and not `refuted`. */
  readonly excuseCopies?: boolean;
  /** Default true. False saves the work of finding the rule at fault. */
  readonly blame?: boolean;
  /** An answer for which this holds is `skipped` unchecked. */
  readonly skipIf?: (answer: Optimized) => boolean;
  /** Unless the case fails, an optimizer that `watches` is asked only whether these rules fired. */
  readonly watch?: readonly string[];
  /** The case expects an error, so an adapter is asked even about a query that relcheck finds wrong. */
  readonly expectsError?: boolean;
  /** The adapter on which to try a witness. By default it is the optimizer's own engine, if it has one. */
  readonly confirm?: string;
  /** Run this database alone instead of searching. */
  readonly replay?: WitnessData;
}

export interface OptimizedCheck extends Checked, Pick<CaseResult, "rule" | "rulesFired" | "plans"> {
  /** What to compare with a golden. Absent under `rulesOnly`, or if the optimizer prints none or gave no answer. */
  readonly text?: string;
  /** The bare message of the error that refused the query, to compare with an expected one. */
  readonly rejection?: string;
  /** `rule` threw, and so gave no plan. */
  readonly ruleThrew?: boolean;
}

export async function readCase(
  optimizer: Optimizer,
  input: OptimizerCase & { readonly timeoutSeconds?: number },
): Promise<OptimizeRequest> {
  await loadSqlParser();
  const dialect = input.dialect ?? optimizer.dialect;
  const catalog = storedCatalog(optimizer, input, dialect);
  const statement = readingDeadline(input.timeoutSeconds).run(() =>
    parseStatement(input.sql, catalog, dialect),
  );
  return { ...input, dialect, catalog, statement };
}

function failed(error: unknown): OptimizedCheck {
  if (!(error instanceof OptimizerError)) return failureOutcome(error);
  const thrower = error.rule === undefined ? {} : { rule: error.rule, ruleThrew: true };
  return { verdict: "error", reason: error.message, databases: 0, ...thrower };
}

async function checkRewrite(side: LeftSide, rewrite: Rewrite, options: OptimizedOptions): Promise<Checked> {
  const stages = (): Query[] => [rewrite.initial ?? [], rewrite.steps].flat().map((stage) => stage.query());
  const check = async (right: () => Query, budget: Partial<ProvingOptions> = {}): Promise<Checked> => {
    try {
      const pair = { ...side, right: right(), stages };
      return await (options.replay
        ? replayPair(pair, options.replay, options)
        : checkPair(pair, { ...options, ...budget }));
    } catch (error) {
      if (options.replay && error instanceof InputError) throw error;
      return failureOutcome(error);
    }
  };
  const checked = await check(rewrite.query);
  if (checked.verdict !== "passed" || !options.checkText || !rewrite.printed) return checked;

  const printed = await check(rewrite.printed, { databases: PRINTED_DATABASES, prove: false });
  if (printed.verdict === "refuted" || printed.verdict === "invalid") {
    return { ...printed, reason: `the plan passed, but not as it is printed: ${printed.reason}` };
  }
  if (["passed", "inconclusive", "mismatch"].includes(printed.verdict)) return checked;
  const note = `the plan was checked, but not its printed text: ${printed.reason}`;
  return { ...checked, notes: [...(checked.notes ?? []), note] };
}

function checkAnswer(side: LeftSide, answer: Optimized, options: OptimizedOptions): Promise<Checked> {
  if (answer.kind === "rewrite") return checkRewrite(side, answer, options);
  if (options.replay) return replayEngine(side, answer.run, options.replay, options);
  return checkEngine(side, answer.run, options);
}

async function findBlame(
  optimizer: Optimizer,
  request: OptimizeRequest,
  side: LeftSide,
  first: Optimized,
  { verdict, witness }: Checked,
): Promise<Blame | undefined> {
  if (verdict !== "invalid" && !witness) return undefined;
  const lacksSteps = first.kind === "rewrite" && first.steps.length === 0 && !request.steps;
  const answer = lacksSteps ? await optimizer.optimize({ ...request, steps: true }) : first;
  if (answer.kind === "engine") {
    return witness && blameEngine(side, answer, request.rules ?? optimizer.rules, witness);
  }
  return witness ? blameStep(side, answer, witness) : blameInvalid(side, answer);
}

/** A malformed first plan cannot stand for the query. Against the SQL, the translation gets the blame. */
function startOf(answer: Optimized, { rulesOnly }: OptimizedOptions): Stage | undefined {
  const stage = rulesOnly && answer.kind === "rewrite" ? answer.initial : undefined;
  try {
    stage?.query();
    return stage;
  } catch (error) {
    if (error instanceof InvalidPlanError) return undefined;
    throw error;
  }
}

/** Adds to a witness what it took to make it. */
function withProvenance(
  checked: Checked,
  optimizer: Optimizer,
  request: OptimizeRequest,
  answer: Optimized,
): Checked {
  if (!checked.witness) return checked;
  const used = new Set([...(request.rules ?? []), ...answer.rulesFired]);
  const given = {
    rules: optimizer.rules.filter((rule) => used.has(rule)),
    variables: optimizer.variables ?? [],
  };
  // An engine's wrong rows were seen on the engine itself.
  const seen = answer.kind === "engine" && checked.verdict === "refuted" && { reproducedOn: optimizer.name };
  return { ...checked, witness: { ...seen, ...checked.witness, given } };
}

async function checkRequest(
  optimizer: Optimizer,
  request: OptimizeRequest,
  answer: Optimized,
  inFull: () => Promise<Optimized>,
  options: OptimizedOptions,
): Promise<OptimizedCheck> {
  const initial = startOf(answer, options);
  const left = initial?.query() ?? request.statement;
  const doubts = await dialectDoubts(optimizer, request, async () => {
    const input = { ...request, catalog: undefined, dialect: optimizer.dialect };
    const native = await readCase(optimizer, input);
    const own = answer.kind === "rewrite" ? await optimizer.optimize(native) : answer;
    const right = own.kind === "rewrite" ? own.query() : undefined;
    return { ...native, left: startOf(own, options)?.query() ?? native.statement, right };
  });
  const side = { catalog: request.catalog, dialect: request.dialect, left, doubts };
  // A witness that is not shrunk is not yet the one that will be shown.
  const confirmer =
    options.shrink === false ? undefined : answerConfirmer(optimizer, request, answer, options.confirm);
  const searched = await checkAnswer({ ...side, confirmer }, answer, options);
  const described = searched.witness || !WITHOUT_FAULT.includes(searched.verdict) ? await inFull() : answer;
  const checked = withProvenance(searched, optimizer, request, described);
  if (checked.verdict === "passed") return checked;

  const plans = { left: initial?.text() ?? printPlan(left.plan, "calcite"), right: described.text() };
  if (options.blame === false) return { ...checked, plans };
  try {
    const blame = await findBlame(optimizer, request, side, described, checked);
    if (options.excuseCopies && checked.verdict === "refuted" && blame?.before && blame.after) {
      if (copiesChoice(blame.before.query(), blame.after.query(), side.dialect))
        return { verdict: "inconclusive", reason: COPIES_AGREE, databases: 0, rule: blame.rule };
    }
    return { ...checked, plans, ...(blame && { rule: blame.rule }) };
  } catch (error) {
    const note = `the rule at fault could not be found: ${failed(error).reason}`;
    return { ...checked, plans, notes: [...(checked.notes ?? []), note] };
  }
}

/** A query that got no plan. relcheck's own complaint counts as a rejection only by the reference planner. */
async function unplanned(
  optimizer: Optimizer,
  input: OptimizerCase,
  error: unknown,
  { expectsError, checkText, timeoutSeconds }: OptimizedOptions,
): Promise<OptimizedCheck> {
  const unbound = (): Omit<OptimizeRequest, "statement"> => {
    const dialect = input.dialect ?? optimizer.dialect;
    return { ...input, dialect, catalog: storedCatalog(optimizer, input, dialect), timeoutSeconds };
  };
  const rejected = (rejection: string): OptimizedCheck => {
    const reason = `${optimizer.name} rejected the query: ${rejection}`;
    return { verdict: "error", reason, databases: 0, rejection };
  };
  if (error instanceof UnsupportedError && checkText && optimizer.goldenOf) {
    try {
      const refusal = expectsError ? await optimizer.refusal?.(unbound()) : undefined;
      return refusal === undefined
        ? { ...failed(error), text: await optimizer.goldenOf(unbound()) }
        : rejected(refusal);
    } catch (failure) {
      return failed(failure);
    }
  }
  if (!(error instanceof InputError)) return failed(error);
  if (error instanceof Rejection) return rejected(error.message);
  if (!expectsError || !optimizer.refusal) return { ...failed(error), rejection: error.message };
  try {
    const refusal = await optimizer.refusal(unbound());
    if (refusal !== undefined) return rejected(refusal);
    const reason = `${optimizer.name} accepted a query that relcheck finds wrong: ${error.describe()}`;
    return { verdict: "inconclusive", reason, databases: 0 };
  } catch (failure) {
    return failed(failure);
  }
}

/** Gives a verdict for whatever the optimizer does. Throws only if `options.replay` does not fit the schema. */
export async function checkOptimized(
  optimizer: Optimizer,
  input: OptimizerCase,
  options: OptimizedOptions,
): Promise<OptimizedCheck> {
  const watch = optimizer.watches ? options.watch : undefined;
  let request: OptimizeRequest;
  let answer: Optimized;
  try {
    const read = await readCase(optimizer, { ...input, timeoutSeconds: options.timeoutSeconds });
    request = {
      ...read,
      steps: options.rulesOnly || options.prove,
      expectsError: options.expectsError,
      timeoutSeconds: options.timeoutSeconds,
    };
    answer = await optimizer.optimize({ ...request, watch });
  } catch (error) {
    return unplanned(optimizer, input, error, options);
  }
  if (options.skipIf?.(answer)) return { verdict: "skipped", databases: 0, rulesFired: answer.rulesFired };
  const golden = answer.kind === "rewrite" ? answer.golden : undefined;
  const text = !options.rulesOnly && optimizer.golden && { text: golden ?? answer.text() };
  let described = answer;
  /** Asks again, about every rule. If that fails, the failure that was found stands. */
  const inFull = async (): Promise<Optimized> =>
    (described = watch ? await optimizer.optimize(request).catch(() => answer) : answer);
  try {
    const checked = await checkRequest(optimizer, request, answer, inFull, options);
    return { ...checked, rulesFired: described.rulesFired, ...text };
  } catch (error) {
    // Rows that do not fit the schema are a fault of the witness file, not of this case.
    if (options.replay && error instanceof InputError) throw error;
    return { ...failed(error), rulesFired: (await inFull()).rulesFired, ...text };
  }
}
