/** Runs the one database of a saved witness. */
import { tableKey } from "../../spec/model/catalog.js";
import type { WitnessData } from "../../spec/model/verdict.js";
import type { Engine } from "../../spec/program/backend.js";
import { crossCheck } from "./cross-check.js";
import type { Ending } from "./decide.js";
import { judgeEngine } from "./engine-search.js";
import { DIFFERENT } from "./judging/judgement.js";
import type { Check } from "./lifecycle.js";
import { errorWitnesses, readFields, suspectWitness } from "./shrinking.js";
import { counterexampleOf } from "./refutation.js";
import { loadWitness } from "./witness-data.js";

/** Throws InputError if the rows do not fit the schema. */
export async function replayWitness(check: Check, data: WitnessData, engine?: Engine): Promise<Ending> {
  const { contest, session, tally, deadline } = check;
  loadWitness(contest, data);
  const judgement = engine ? await judgeEngine(contest, engine) : deadline.run(() => contest.run());
  if (!tally.count(judgement))
    return {
      kind: "replayed",
      errors: deadline.run(() => errorWitnesses(check, { shrink: false })),
      suspect: deadline.run(() => suspectWitness(check)),
    };
  tally.oracleDatabases++;
  if (judgement !== DIFFERENT) {
    deadline.run(() => crossCheck(contest, session));
    return { kind: "replayed" };
  }
  const shown = [...readFields(contest)].filter(({ data: { table }, position }) =>
    data.tables.some(({ name, relevant }) => name === tableKey(table) && relevant.includes(position)),
  );
  return { kind: "counterexample", found: deadline.run(() => counterexampleOf(check, new Set(shown))) };
}
