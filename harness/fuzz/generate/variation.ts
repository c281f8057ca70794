/**
 * Combinations of features. Rules go wrong on what their authors seldom saw, and often only on two such things at
 * once. So a query is drawn, and then a few of its choices are turned to other options, each as likely as the next
 * however rare it usually is. Every labelled choice of the generator takes part, so nothing here knows a rule or a bug.
 */
import type { Draw, Fidelity, Recipe } from "./draw.js";

/** How much the choices of each part of a case are varied. */
export const FOCUS = { aimedOperator: 1, schema: 0.2, otherOperator: 0.1 };

/** The share of queries whose aimed operators favour rare options from the start. */
export const EVEN_SHARE = 0.5;

const CHANGES = [0, 1, 1, 2, 2, 3, 4];

/** From the same outline over other columns and constants, to nearly the same query. */
const FIDELITIES: readonly Fidelity[] = [
  { choices: 0.9, numbers: 0 },
  { choices: 0.97, numbers: 0.7 },
  { choices: 1, numbers: 0.9 },
];

export const drawFidelity = (draw: Draw): Fidelity => draw.pick(FIDELITIES);
export const drawChangeCount = (draw: Draw): number => draw.pick(CHANGES);

export function withOneChoiceChanged(draw: Draw, recipe: Recipe): Recipe {
  const open = Object.entries(recipe).filter(([, { others, focus }]) => others.length > 0 && focus > 0);
  if (open.length === 0) return recipe;
  const [place, choice] = draw.weighted(open, ([, { others, focus }]) => focus * Math.sqrt(others.length));
  return { ...recipe, [place]: { ...choice, option: draw.pick(choice.others) } };
}
