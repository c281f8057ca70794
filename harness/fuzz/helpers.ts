/** The rules that go with a target, when an adapter has too many to run them all. */
import type { Draw } from "./generate/draw.js";
import type { Style } from "./generate/index.js";
import { wordsOf } from "./generate/shapes.js";
import type { Example } from "./ledger.js";
import type { Situation } from "./strategy.js";

/** The odds of each helper's being chosen. A faulty rule is right on most queries, so it still serves. */
const ODDS = { described: 0.7, describedForStyle: 0.9, proven: 0.9, provenButFaulty: 0.5, targetFirst: 0.5 };
/** The most rules that are added on a guess, by what is known of the target. */
const GUESSES = { nothing: 6, something: 2 };
const BYSTANDERS = 10;
/** A rule that needs more queries than this for each firing is offered every query. */
const OFFERS_TO_FIRE = 40;
/** A bystander's share halves once it has fired in this many queries. */
const FAMILIAR = 10;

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

/** Those that the adapter names, or else those that the names suggest. */
export function helpersOf({ rules, ruleDetails }: Situation, target: string): string[] {
  const named = ruleDetails?.[target]?.helpers;
  const clearers = projectionClearers(target);
  const helpers = named ?? rules.filter((rule) => clearers.includes(wordsOf(rule).join(" ")));
  return helpers.filter((rule) => rule !== target && rules.includes(rule));
}

/** A rule that does not fire costs little, so a query also goes to others, above all to rare ones. */
function drawBystanders(draw: Draw, { rules, faulty, ledger }: Situation): string[] {
  const usable = rules.filter((rule) => !faulty.has(rule) && !ledger.of(rule).isOpaque);
  const elusive = new Set(
    usable.filter((rule) => ledger.of(rule).offered > OFFERS_TO_FIRE * (1 + ledger.of(rule).queries)),
  );
  const others = usable.filter((rule) => !elusive.has(rule));
  return [
    ...elusive,
    ...draw.sample(others, BYSTANDERS, (rule) => 1 / (1 + ledger.of(rule).queries / FAMILIAR)),
  ];
}

/** `producers` make the target's operands, and `example` is a query on which it fired. */
export function drawRules(
  draw: Draw,
  situation: Situation,
  target: string,
  producers: readonly string[],
  example?: Example,
  style?: Style,
): string[] {
  const { rules, ruleDetails, faulty, only } = situation;
  const proven = (example?.helpers ?? []).filter((rule) =>
    draw.chance(faulty.has(rule) ? ODDS.provenButFaulty : ODDS.proven),
  );
  const described = [...producers, target]
    .flatMap((rule) => helpersOf(situation, rule))
    .filter(() => draw.chance(style ? ODDS.describedForStyle : ODDS.described));
  const words = new Set(wordsOf(target));
  const sound = rules.filter((rule) => rule !== target && !faulty.has(rule));
  const most = example || ruleDetails?.[target]?.operands ? GUESSES.something : GUESSES.nothing;
  const guessed = draw.sample(sound, draw.integer(0, most), (rule) => helperWeight(rule, words));
  // The list repeats, so a target that comes early also sees what the rules after it have made.
  const early = draw.chance(ODDS.targetFirst) ? [target] : [];
  const bystanders = only === undefined ? drawBystanders(draw, situation) : [];
  const helping = example ? [...proven, ...early, ...producers] : [...producers, ...early];
  return [...new Set([...helping, ...described, ...guessed, target, ...bystanders])];
}
