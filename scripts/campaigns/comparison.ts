/** Compares the model with an engine on one generated query, and cuts a disagreement down to what it needs. */
import { checkEngine, replayEngine } from "../../harness/backends/index.js";
import { smallerCases, type GeneratedCase } from "../../harness/fuzz/generate/index.js";
import type { Optimizer } from "../../harness/optimizers/index.js";
import { failureOutcome, type Checked } from "../../harness/verifier/index.js";
import type { Catalog } from "../../spec/model/catalog.js";
import type { WitnessData } from "../../spec/model/verdict.js";
import { parseCatalog, parseStatement } from "../../spec/readers/sql/index.js";

export interface Bench {
  readonly engine: Optimizer;
  readonly catalog: Catalog;
  /** The adapter's rules to apply, in place of its defaults. */
  readonly rules?: readonly string[];
}

export interface Compared {
  readonly generated: GeneratedCase;
  readonly result: Checked;
}

const SEARCH = { databases: 2, edges: "mostly", timeoutSeconds: Infinity } as const;
const MOST_CUTS_TRIED = 300;

/** On the databases that a seed gives, or on a witness's. */
export async function compareWithEngine(
  { engine, catalog: tables, rules }: Bench,
  generated: GeneratedCase,
  data: number | WitnessData,
): Promise<Compared> {
  const { dialect } = engine;
  const { schema, sql } = generated;
  try {
    const catalog = generated.ownSchema ? tables : parseCatalog(schema, dialect);
    const statement = parseStatement(sql, catalog, dialect);
    const answer = await engine.optimize({ schema, sql, catalog, dialect, statement, rules, rowsOnly: true });
    if (answer.kind !== "engine") throw new Error(`${engine.name} does not execute queries`);
    const original = { catalog, dialect, left: statement };
    const result = await (typeof data === "number"
      ? checkEngine(original, answer.run, { ...SEARCH, seed: data })
      : replayEngine(original, answer.run, data));
    return { generated, result };
  } catch (error) {
    return { generated, result: failureOutcome(error) };
  }
}

export function disagrees({ verdict, reason = "" }: Checked): boolean {
  return (
    ["refuted", "mismatch", "invalid"].includes(verdict) || /fault in relcheck|^relcheck failed/i.test(reason)
  );
}

/** What is left of the query is what the disagreement needs, so its form says which bug it is. */
export async function cutDown(bench: Bench, found: Compared): Promise<Compared> {
  const { witness, verdict } = found.result;
  if (!witness) return found;
  let best = found;
  let budget = MOST_CUTS_TRIED;
  const advance = async (start: number): Promise<number | undefined> => {
    let position = -1;
    for (const smaller of smallerCases(best.generated)) {
      if (++position < start) continue;
      if (budget-- <= 0) return undefined;
      const compared = await compareWithEngine(bench, smaller, witness);
      if (compared.result.verdict !== verdict) continue;
      best = compared;
      return position;
    }
    return undefined;
  };
  for (let swept: Compared | undefined; swept !== best;) {
    swept = best;
    for (let position: number | undefined = 0; position !== undefined;) position = await advance(position);
  }
  return best;
}
