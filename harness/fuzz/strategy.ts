/** Chooses what the next queries aim at, and which rules they are given to, from what has fired so far. */
import type { Draw } from "./generate/draw.js";
import { shapeSuggestedBy, wordsOf } from "./generate/shapes.js";
import { hasCombinedTwist } from "./generate/twists.js";
import type { Recipe } from "./generate/index.js";
import type { Example, Ledger } from "./ledger.js";

export interface Aim {
  readonly rule?: string;
  readonly recipe?: Recipe;
  /** Absent for the optimizer's defaults. */
  readonly rules?: readonly string[];
}

/**
 * - planner: the reference planner, whose phases run its rules.
 * - pipeline: an adapter whose rules all run, in the order that it lists them.
 * - library: an adapter with too many rules for that. Each query gets a few.
 */
export type RuleUse = "planner" | "pipeline" | "library";

export interface Situation {
  readonly use: RuleUse;
  readonly rules: readonly string[];
  /** Those of `rules` to aim at. */
  readonly targets: readonly string[];
  /** The one rule under test. */
  readonly only?: string;
  /** Rules already shown to be wrong. Left in, they would hide the failures of others. */
  readonly faulty: ReadonlySet<string>;
  readonly ledger: Ledger;
}

const MOST_PIPELINE_RULES = 60;
/** After this many queries aimed at a rule in vain, it gets a smaller share. */
const PATIENCE = 10;
const UNAIMED_SHARE = 0.2;
const BYSTANDERS = 10;
/** A rule that needs more queries than this for each firing is offered every query. */
const OFFERS_TO_FIRE = 40;

export function adapterRuleUse(rules: readonly string[]): RuleUse {
  return rules.length > MOST_PIPELINE_RULES ? "library" : "pipeline";
}

/** It fires, but gives plans that cannot be checked. */
function isOpaque({ ledger }: Situation, rule: string): boolean {
  const { queries, passed } = ledger.of(rule);
  return queries >= 4 && passed === 0;
}

function drawTarget(draw: Draw, situation: Situation): string | undefined {
  const { targets, faulty, ledger, use, only } = situation;
  if (only !== undefined) return only;
  const open = targets.filter((rule) => !faulty.has(rule));
  if (open.length === 0 || (use !== "library" && draw.chance(UNAIMED_SHARE))) return undefined;
  return draw.weighted(open, (rule) => {
    const { passed, aimedAt } = ledger.of(rule);
    if (passed === 0)
      return (aimedAt < PATIENCE ? 1 : PATIENCE / aimedAt) ** 2 / (isOpaque(situation, rule) ? 4 : 1);
    // A pattern of two operators has more combinations of features to get wrong.
    const breadth = use === "library" && hasCombinedTwist(shapeSuggestedBy(rule)) ? 3 : 1;
    return breadth / Math.sqrt(1 + passed / PATIENCE);
  });
}

/** Rules that share words with the target's name tend to build its pattern, above all when those name their result. */
function helperWeight(helper: string, target: ReadonlySet<string>): number {
  const words = wordsOf(helper);
  const results = words.includes("to") ? words.slice(words.indexOf("to") + 1) : [];
  const shared = (some: readonly string[]): number =>
    some.filter((word) => word !== "to" && target.has(word)).length;
  return 1 + shared(words) + 12 * shared(results) ** 2;
}

/** SQL puts a projection between most operators. Rules such as AGGREGATE_PROJECT_MERGE take it out of the way. */
function projectionClearers(target: string): string[] {
  const [top, ...below] = wordsOf(target).map((word) =>
    /^(union|intersect|minus|except)$/.test(word) ? "set op" : word,
  );
  if (below.includes("project")) return [];
  return [
    ...["project merge", "project remove", `${top} project merge`, `${top} project transpose`],
    ...below.map((operator) => `project ${operator} transpose`),
  ];
}

/** A rule that does not fire costs little, so a query also goes to others, above all to rare ones. */
function drawBystanders(draw: Draw, situation: Situation): string[] {
  const { rules, faulty, ledger } = situation;
  const usable = rules.filter((rule) => !faulty.has(rule) && !isOpaque(situation, rule));
  const elusive = new Set(
    usable.filter((rule) => ledger.of(rule).offered > OFFERS_TO_FIRE * (1 + ledger.of(rule).queries)),
  );
  const others = usable.filter((rule) => !elusive.has(rule));
  return [
    ...elusive,
    ...draw.sample(others, BYSTANDERS, (rule) => 1 / (1 + ledger.of(rule).queries / PATIENCE)),
  ];
}

function drawRules(draw: Draw, situation: Situation, target: string, example?: Example): string[] {
  const { rules, faulty, only } = situation;
  const others = rules.filter((rule) => rule !== target);
  const words = new Set(wordsOf(target));
  const clearers = projectionClearers(target);
  // A faulty rule is right on most queries, so it still serves where it is needed.
  const clearing = others.filter((rule) => clearers.includes(wordsOf(rule).join(" ")) && draw.chance(0.75));
  const proven = example?.helpers.filter((rule) => draw.chance(faulty.has(rule) ? 0.5 : 0.85)) ?? [];
  const sound = others.filter((rule) => !faulty.has(rule));
  const guessed = draw.sample(sound, draw.integer(0, example ? 2 : 6), (rule) => helperWeight(rule, words));
  const early = draw.chance(0.5) ? [target] : [];
  const bystanders = only === undefined ? drawBystanders(draw, situation) : [];
  return [...new Set([...clearing, ...proven, ...early, ...guessed, target, ...bystanders])];
}

export function drawAim(draw: Draw, situation: Situation): Aim {
  const { use, rules, faulty, ledger, only } = situation;
  const rule = drawTarget(draw, situation);
  const examples = rule === undefined ? [] : ledger.of(rule).examples;
  const example = examples.length > 0 && draw.chance(0.65) ? draw.pick(examples) : undefined;
  const aim = { rule, recipe: example?.recipe };
  if (use === "planner") return { ...aim, rules: only === undefined ? undefined : [only] };
  if (use === "library")
    return { ...aim, rules: drawRules(draw, situation, rule ?? draw.pick(rules), example) };
  return {
    ...aim,
    rules: rules.length > 0 ? rules.filter((name) => name === only || !faulty.has(name)) : undefined,
  };
}
