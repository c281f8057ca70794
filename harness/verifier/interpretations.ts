/** Runs a database under every meaning of the unknown functions that it evaluates. */
import type { Trial } from "../../spec/program/choices.js";
import { tupleKey } from "../../spec/program/rows.js";
import { Alternatives } from "./judging/alternatives.js";

/** Fewer than four evaluations have, which is as many as their results can tell apart (analysis/influence.ts). */
const MOST_INTERPRETATIONS = 250;

/** Whether `holds` does so under all of them. False if they are too many to try. */
export function underEveryInterpretation(trial: Trial, holds: (trial: Trial) => boolean): boolean {
  const alternatives = new Alternatives();
  const interpret: Trial["interpret"] = ({ draw }, args) => {
    const key = tupleKey(draw?.salt ?? 0, ...args);
    const position = alternatives.ranks.get(key) ?? alternatives.pick(draw?.results?.length ?? 1);
    alternatives.ranks.set(key, position);
    return position;
  };
  let tried = 0;
  do {
    if (!holds({ ...trial, interpret }) || Math.max(++tried, alternatives.estimate) > MOST_INTERPRETATIONS)
      return false;
  } while (alternatives.advance());
  return true;
}
