/** The values of unknown and volatile functions. See Draw in spec/model/expr.ts. */
import type { Call, Draw } from "../../../spec/model/expr.js";
import type { Value } from "../../../spec/model/values.js";
import { EQUAL_DRAWS } from "../../../spec/program/aborts.js";
import type { Coincidence } from "../../../spec/program/backend.js";
import { extendHash, rankKey, tieRank } from "../../../spec/program/choices.js";
import type { Evaluation, Run } from "./ties.js";

export function unknownValue({ trial }: Run, call: Call, args: readonly Value[]): Value {
  const { salt = 0, results } = call.draw ?? {};
  const rank = tieRank(trial, salt, args.reduce(extendHash, 0), 0);
  if (!results) return rank;
  return results[trial.interpret?.(call, args, rank % results.length) ?? rank % results.length];
}

export function coincidenceAmong(evaluations: readonly Evaluation[]): Coincidence {
  const values = new Set(evaluations.map(({ value }) => value)).size;
  if (evaluations.some(({ draw }) => draw.repeats)) return "possible";
  if (values === evaluations.length) return "none";
  const keys = new Set(evaluations.map(({ key }) => key)).size;
  return values < keys && evaluations.every(({ draw }) => keys <= (draw.spare ?? 0))
    ? "avoidable"
    : "possible";
}

function pickedValue(run: Run, draw: Draw, hash: number, key: string): Value {
  const { salt = 0, results = [null], distinct, repeats } = draw;
  const { chooser, drawn } = run;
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

export function volatileValue(run: Run, { draw = {} }: Call, args: readonly Value[]): Value {
  const hash = args.reduce(extendHash, 0);
  const key = rankKey(draw.salt ?? 0, hash, 0);
  run.chose = true;
  const value = pickedValue(run, draw, hash, key);
  if (draw.spare !== undefined) run.evaluations.push({ draw, key, value });
  return value;
}
