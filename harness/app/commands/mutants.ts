/** `relcheck mutants`: breaks the reference rules one way at a time, and shows that each break is caught. */
import { OPT_IN_RULES } from "../../../reference-impl/planner/phases.js";
import { DIALECTS } from "../../../spec/model/dialect.js";
import type { Finding, FixtureCase } from "../../cases/case.js";
import { catalogOf } from "../../cases/catalogs.js";
import { failureOutcome } from "../../verifier/index.js";
import { generateCases, knownFeatures, schemaOfCatalog } from "../../fuzz/generate/index.js";
import { fixturesFor } from "../../mutants/fixture-order.js";
import { hunt, type Hunt } from "../../mutants/hunt.js";
import { findMutant, MUTANTS } from "../../mutants/index.js";
import type { Mutant } from "../../mutants/mutant.js";
import { reported } from "../run/golden.js";
import { runTasks } from "../run/pool.js";
import { loadEngines } from "../run/run-case.js";
import type { CheckingOptions, Findings, Run } from "../run/command.js";

type Hunter = "queries" | "fixtures";

export interface MutantsOptions {
  /** What must catch each mutant. By default, both. */
  readonly by?: Hunter;
  /** The most queries to generate for one mutant. */
  readonly queries?: number;
}

const DEFAULT_QUERIES = 20_000;
/** Another query is a better bet than a long search on this one. */
const QUICK_DATABASES = 200;

interface MutantInput extends MutantsOptions, CheckingOptions {
  readonly id: string;
}

function* generatedQueries(mutant: Mutant, input: MutantInput): Generator<FixtureCase> {
  const { seed, queries = DEFAULT_QUERIES } = input;
  const { name } = mutant.rule;
  const switchOn = OPT_IN_RULES.some((rule) => rule.name === name) ? `SET usePlannerRules='${name}'; ` : "";
  const { tables, operands, features } = mutant.habitat ?? {};
  let count = 0;
  for (const { schema, sql, dialect } of generateCases({
    seed,
    rule: name,
    dialect: input.dialect ?? tables?.dialect,
    operands,
    features: knownFeatures(features),
    featureShare: 1,
    schema: tables && schemaOfCatalog(catalogOf({ text: tables.ddl }, DIALECTS[tables.dialect]), tables.ddl),
  })) {
    yield {
      kind: "fixture",
      id: `generated query ${++count}`,
      schema: { text: schema },
      sql: switchOn + sql,
      dialect,
    };
    if (count === queries) return;
  }
}

async function huntBy(hunter: Hunter, mutant: Mutant, input: MutantInput): Promise<Hunt> {
  const { seed, databases, timeoutSeconds, dialect } = input;
  const quick = { seed, timeoutSeconds, databases: databases ?? QUICK_DATABASES };
  // Where a fixture must catch the mutant too, its witness is the one that is shown.
  if (hunter === "queries")
    return hunt(mutant, generatedQueries(mutant, input), { ...quick, shrink: input.by !== undefined });
  const fixtures = fixturesFor(mutant).map((fixture) => ({
    ...fixture,
    dialect: dialect ?? fixture.dialect,
  }));
  const first = await hunt(mutant, fixtures, quick);
  return first.caught || databases !== undefined ? first : hunt(mutant, fixtures, { seed, timeoutSeconds });
}

function account(hunter: Hunter, { caught, tried, changed }: Hunt): string {
  if (caught) return `caught by ${hunter === "fixtures" ? "fixture " : ""}${caught.query.id}`;
  return `survived ${tried} ${hunter === "fixtures" ? "fixtures" : "generated queries"}, of which it changed ${changed}`;
}

/** A caught mutant expects the verdict that it got, and a survivor expects `refuted`, so only survivors fail the run. */
export async function runMutant(input: MutantInput): Promise<Finding> {
  const mutant = findMutant(input.id) as Mutant;
  await loadEngines();
  const start = performance.now();
  const hunters: Hunter[] = input.by ? [input.by] : ["fixtures", "queries"];
  const hunts: Hunt[] = [];
  for (const hunter of hunters) hunts.push(await huntBy(hunter, mutant, input));

  const head = {
    id: mutant.id,
    description: mutant.upstream ? `${mutant.description} (${mutant.upstream})` : mutant.description,
    rule: mutant.rule.name,
    reason: hunts.map((each, index) => account(hunters[index], each)).join("; "),
    databases: hunts.reduce((sum, each) => sum + each.databases, 0),
    ms: Math.round(performance.now() - start),
  };
  const catches = hunts.flatMap(({ caught }) => (caught ? [caught] : []));
  if (catches.length < hunts.length) return { ...head, verdict: "inconclusive", expect: "refuted" };

  const { query, check } = catches[0];
  const { kind, id, schema, sql, dialect } = query;
  return {
    ...reported(check),
    ...head,
    notes: [...(check.reason ? [check.reason] : []), ...(check.notes ?? [])],
    expect: check.verdict,
    sql,
    case: { kind, id, schema, sql, dialect, mutant: mutant.id },
  };
}

export async function mutantsCommand(options: MutantsOptions, run: Run): Promise<Findings> {
  const inputs = run.select(MUTANTS).map(({ id }): MutantInput => ({ ...run.options, ...options, id }));
  const recover = (error: unknown, { id }: MutantInput): Finding => ({
    id,
    ...failureOutcome(error),
    ms: 0,
    expect: "refuted",
  });
  const task = { module: import.meta.url, run: runMutant };
  const results: Finding[] = [];
  for await (const result of runTasks(task, inputs, {
    jobs: run.options.jobs,
    signal: run.signal,
    recover,
  })) {
    run.progress(results.push(result), inputs.length, result.id);
  }
  return { optimizer: "mutants of the reference planner", results };
}
