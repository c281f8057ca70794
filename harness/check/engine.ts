/** Checks an engine that returns rows. Each database is a round trip, so the executor picks the ones worth sending. */
import { Rows } from "../../reference-impl/executor/runtime/rows.js";
import type { Database } from "../../spec/model/program.js";
import { DOUBLE, isNumeric, TIMESTAMP, type SqlType } from "../../spec/model/types.js";
import { fromJson, MS_PER_DAY, type JsonValue, type Value } from "../../spec/model/values.js";
import { InvalidPlanError } from "../../spec/model/errors.js";
import type { JsonRow } from "../../spec/model/verdict.js";
import { crossCheck } from "./confirm.js";
import { RIGHT_RAISES, type Contest } from "./contest.js";
import { DIFFERENT, SAME, type Judgement } from "./judge.js";
import type { Check, CheckOptions } from "./lifecycle.js";
import { refute, type Checked } from "./refutation.js";
import { readFields, shrinkAndSift } from "./search.js";
import { MOST_ATTEMPTS_PER_DATABASE } from "./tally.js";

/** An `error` is the engine's refusal of this data, such as an overflow. */
export type Engine = (database: Database) => Promise<readonly JsonRow[] | { readonly error: string }>;

const DEFAULT_DATABASES = 60;
/** How many databases the executor may look through for one that reaches something new. */
const AUDITIONS = 40;
const MOST_ENGINE_WORK = 5000;
const ORACLE_SAMPLES = 8;

/** Engines choose their own result types. What cannot be read as the left side's type stays as it came, and so differs. */
function engineValue(json: JsonValue, type: SqlType): Value {
  if (type.kind === "date") {
    const instant = fromJson(json, TIMESTAMP);
    return typeof instant === "number" && instant % MS_PER_DAY === 0 ? instant / MS_PER_DAY : json;
  }
  if (type.kind === "boolean" && (json === 0 || json === 1)) return json === 1;
  const value = fromJson(json, type);
  return value !== undefined ? value : ((isNumeric(type) ? fromJson(json, DOUBLE) : undefined) ?? json);
}

export async function judgeEngine(contest: Contest, engine: Engine): Promise<Judgement> {
  const answer = await engine(contest.workspace.toDatabase());
  if ("error" in answer)
    return `${RIGHT_RAISES}: ${answer.error.split("\n")[0].replace(/\d+/g, "N").slice(0, 120)}`;
  const { output } = contest.left;
  const misfit = answer.find((row) => row.length !== output.length);
  if (misfit)
    throw new InvalidPlanError(
      `the engine returns ${misfit.length} columns where the query has ${output.length}`,
    );
  return contest.run(
    Rows.of(
      output.length,
      answer.map((row) => row.map((json, i) => engineValue(json, output[i].type))),
    ),
  );
}

/** Leaves in the workspace a database on which the left side runs, and returns SAME; or says why it could not. */
function audition(contest: Contest, preferRows: boolean): Judgement {
  const { explorer } = contest;
  let judgement = SAME;
  for (let tries = 1; tries <= 2 * AUDITIONS; tries++) {
    explorer.next();
    judgement = contest.run();
    const usable = judgement === SAME && contest.work <= MOST_ENGINE_WORK;
    const novel = explorer.observe(usable, contest.productive, contest.work);
    if (
      usable &&
      (novel || tries > AUDITIONS || (tries > AUDITIONS / 2 && (contest.productive || !preferRows)))
    )
      return SAME;
  }
  return judgement === SAME ? "too many intermediate rows" : judgement;
}

export async function searchEngine(check: Check, engine: Engine, options: CheckOptions): Promise<Checked> {
  const { contest, tally, sessions, deadline } = check;
  const wanted = options.databases ?? (contest.workspace.tables.length === 0 ? 1 : DEFAULT_DATABASES);
  let judgement = SAME;
  while (
    judgement !== DIFFERENT &&
    tally.databases < wanted &&
    tally.attempts < wanted * (options.databases ? MOST_ATTEMPTS_PER_DATABASE : 2)
  ) {
    judgement = deadline.run(() => audition(contest, tally.attempts % 4 !== 0));
    if (judgement === SAME) judgement = await judgeEngine(contest, engine);
    const compared = tally.count(judgement);
    if (
      judgement === SAME &&
      compared &&
      (tally.oracleDatabases < ORACLE_SAMPLES || (contest.productive && tally.productive <= ORACLE_SAMPLES))
    ) {
      deadline.run(() => crossCheck(contest, sessions.main));
      tally.oracleDatabases++;
    }
  }
  if (judgement !== DIFFERENT) return tally.withoutDifference(options.databases);
  tally.oracleDatabases++;
  check.found = deadline.run(() => refute(contest, sessions, readFields(contest)));
  if (options.shrink === false) return check.found;

  const steps = shrinkAndSift(contest, { trials: 1, leaps: 30, valueAttempts: 150 });
  let step = steps.next(true);
  while (!step.done) {
    const fails = contest.run() === SAME && (await judgeEngine(contest, engine)) === DIFFERENT;
    step = deadline.run(() => steps.next(fails));
  }
  const relevant = step.value;
  // An engine need not repeat itself, and then the first witness is the one that was seen.
  return (await judgeEngine(contest, engine)) === DIFFERENT
    ? deadline.run(() => refute(contest, sessions, relevant))
    : check.found;
}
