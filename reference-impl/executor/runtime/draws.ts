/** The values of unknown and volatile functions. See Draw in spec/model/expr.ts. */
import type { Call } from "../../../spec/model/expr.js";
import type { Value } from "../../../spec/model/values.js";
import { EQUAL_DRAWS } from "../../../spec/program/aborts.js";
import { extendHash, rankKey, tieRank } from "../../../spec/program/choices.js";
import type { Run } from "./ties.js";

export function unknownValue({ trial }: Run, call: Call, args: readonly Value[]): Value {
  const { salt = 0, results } = call.draw ?? {};
  const rank = tieRank(trial, salt, args.reduce(extendHash, 0), 0);
  if (!results) return rank;
  return results[trial.interpret?.(call, args, rank % results.length) ?? rank % results.length];
}

export function volatileValue(run: Run, call: Call, args: readonly Value[]): Value {
  const { salt = 0, results = [null], distinct, repeats } = call.draw ?? {};
  const hash = args.reduce(extendHash, 0);
  const key = rankKey(salt, hash, 0);
  const { chooser, drawn } = run;
  run.chose = true;
  if (chooser) {
    if (!chooser.ranks.has(key)) chooser.ranks.set(key, chooser.pick(results.length));
    else if (repeats) chooser.repeated = true;
    return results[chooser.ranks.get(key) ?? 0];
  }
  const value = results[tieRank(run.trial, salt, hash, 0) % results.length];
  if (!distinct) return value;
  if ((drawn.get(value) ?? key) !== key) throw EQUAL_DRAWS;
  drawn.set(value, key);
  return value;
}
