/** `relcheck fuzz`: generates queries, optimizes them, checks them, and shrinks what fails. */
import type { Rule } from "../../../reference-impl/planner/index.js";
import { fuzzOptimizer } from "../../fuzz/index.js";
import type { FileSource } from "../../io/files.js";
import type { Source } from "../../io/source.js";
import { onThreads } from "../run/fuzz-threads.js";
import { openOptimizer, type Optimizer } from "../../optimizers/index.js";
import { Pool } from "../run/pool.js";
import type { AdapterOptions, Findings, Run } from "../run/command.js";
import { startFailure } from "./start-failure.js";

export interface FuzzCommandOptions extends AdapterOptions {
  readonly rule?: string;
  readonly queries?: number;
  readonly schema?: Source;
  readonly examples?: FileSource;
  /** Rules for the reference planner. They are code, so they keep the run on one thread. */
  readonly overrides?: readonly Rule[];
}

/** `--grep` and `--shard` choose among the rules. Undefined when they leave all of them. */
function selectedRules(rules: readonly string[], run: Run): string[] | undefined {
  if (rules.length === 0) return undefined;
  const selected = run.select(rules.map((id) => ({ id }))).map(({ id }) => id);
  return selected.length < rules.length ? selected : undefined;
}

export async function fuzzCommand(options: FuzzCommandOptions, run: Run): Promise<Findings> {
  const { adapter, adapterCmd, overrides, rule, queries, schema, examples } = options;
  const { jobs, ...checking } = run.options;
  let optimizer: Optimizer;
  try {
    optimizer = await openOptimizer({
      adapter,
      adapterCmd,
      overrides,
      timeoutSeconds: checking.timeoutSeconds,
    });
  } catch (error) {
    const reason = (error as Error).message;
    return startFailure(error, options, () => [
      { kind: "settled", id: rule ?? "adapter", verdict: "error", reason },
    ]);
  }
  const pool = jobs > 1 && overrides === undefined ? new Pool(jobs) : undefined;
  try {
    const selected = selectedRules(rule === undefined ? optimizer.rules : [rule], run);
    const { signal } = run;
    const kind = (adapter ?? adapterCmd) === undefined ? "reference" : "adapter";
    const progress: Run["progress"] = (...state) => run.progress(...state);
    const settings = { ...checking, rule, selected, queries, schema, examples, signal, progress };
    const workers = pool && onThreads(pool, { adapter, adapterCmd }, signal);
    // Each thread starts an optimizer of its own.
    if (workers) await optimizer.close();
    const found = await fuzzOptimizer(optimizer, kind, settings, workers);
    // A witness must be read with the names that it was found with.
    const { operators } = checking;
    const results = found.results.map((each) =>
      operators && each.case ? { ...each, case: { ...each.case, operators } } : each,
    );
    return { optimizer: optimizer.name, ...found, results };
  } finally {
    await Promise.all([pool?.close(), optimizer.close()]);
  }
}
