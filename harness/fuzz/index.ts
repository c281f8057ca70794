/** Fuzzes an optimizer, with defaults for whatever the caller leaves open. */
import { setImmediate } from "node:timers/promises";
import { DIALECTS, type DialectName } from "../../spec/model/dialect.js";
import { located } from "../../spec/model/errors.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { catalogOf } from "../cases/catalogs.js";
import { readExamples } from "../cases/examples.js";
import type { FileSource } from "../io/files.js";
import type { Source } from "../io/source.js";
import type { Optimizer } from "../optimizers/index.js";
import { DEFAULT_SEED } from "../verifier/options.js";
import { runCampaign, type CampaignOptions, type CampaignResults, type Workers } from "./campaign.js";
import { knownFeatures, schemaOfCatalog } from "./generate/index.js";
import { runExperiment } from "./experiment.js";
import { reduceFailure } from "./reduce.js";
import { adapterRuleUse } from "./strategy.js";

export type { CampaignResults } from "./campaign.js";

export interface FuzzOptions extends Pick<CampaignOptions, "rule" | "selected" | "signal" | "progress"> {
  readonly seed?: number;
  readonly queries?: number;
  /** For each query. */
  readonly databases?: number;
  readonly timeoutSeconds?: number;
  readonly strict?: boolean;
  readonly confirm?: string;
  readonly dialect?: DialectName;
  /** DDL. By default each query has a generated schema. */
  readonly schema?: Source;
  /** The user's own queries, to be varied. */
  readonly examples?: FileSource;
}

const DEFAULT_QUERIES = { oneRule: 500, perRule: 15, least: 1000, most: 5000 };
/** A query on which the one rule does not fire costs little and shows nothing, so the default budget stretches. */
const EXTENSION = { decided: 600, queries: 6000 };
/** A wrong rule is wrong on many queries, so a budget buys more as queries than as databases. */
const DEFAULT_DATABASES = 200;

/** An engine runs every database itself, in another process. */
const ENGINE_BUDGET = { queries: 400, databases: 30 };

function defaultQueries({ rules, executes }: Optimizer, rule: string | undefined): number {
  if (executes) return ENGINE_BUDGET.queries;
  const { oneRule, perRule, least, most } = DEFAULT_QUERIES;
  return rule === undefined ? Math.min(Math.max(perRule * rules.length, least), most) : oneRule;
}

function onThisThread(optimizer: Optimizer, signal?: AbortSignal): Workers {
  async function* each<Input, Output>(
    inputs: readonly Input[],
    action: (input: Input) => Promise<Output>,
  ): AsyncGenerator<Output> {
    for (const input of inputs) {
      // The turn of the event loop lets Ctrl-C in.
      await setImmediate();
      if (signal?.aborted) return;
      yield await action(input);
    }
  }
  return {
    experiment: (experiments) => each(experiments, (experiment) => runExperiment(optimizer, experiment)),
    reduce: (reductions) => each(reductions, (reduction) => reduceFailure(optimizer, reduction, signal)),
  };
}

/** An adapter gets portable SQL. The reference planner and Pinot get their options, hints and placement as well. */
export async function fuzzOptimizer(
  optimizer: Optimizer,
  kind: "reference" | "adapter",
  options: FuzzOptions = {},
  workers: Workers = onThisThread(optimizer, options.signal),
): Promise<CampaignResults> {
  await loadSqlParser();
  const external = kind === "adapter";
  const { optionalRules, storage } = optimizer;
  const pinot = storage === "pinot" ? { optionalRules: optionalRules ?? [] } : undefined;
  const source = options.schema;
  const dialect = options.dialect ?? (external || source ? optimizer.dialect.name : undefined);
  const catalog = source && catalogOf(source, DIALECTS[dialect ?? optimizer.dialect.name]);
  const schema =
    source && catalog && located({ file: source.file }, () => schemaOfCatalog(catalog, source.text));
  const examples =
    options.examples &&
    readExamples(options.examples, source, { chosen: options.dialect, usual: optimizer.dialect.name });
  const written = (examples?.queries ?? []).map((query) => ({ ...query, ownSchema: true }));
  const stretches = options.queries === undefined && !optimizer.executes;
  const { results, notes } = await runCampaign(optimizer, workers, {
    ...options,
    use: external && optionalRules === undefined ? adapterRuleUse(optimizer.rules) : "planner",
    generator: {
      portable: external && !pinot,
      pinot,
      dialect,
      schema,
      features: knownFeatures(optimizer.features),
    },
    written,
    seed: options.seed ?? DEFAULT_SEED,
    queries: options.queries ?? written.length + defaultQueries(optimizer, options.rule),
    extension: stretches ? { ...EXTENSION, queries: written.length + EXTENSION.queries } : undefined,
    databases: options.databases ?? (optimizer.executes ? ENGINE_BUDGET.databases : DEFAULT_DATABASES),
  });
  return { results, notes: [...notes, ...(examples?.notes ?? [])] };
}
