/** Chooses what the next queries aim at, and which rules they are given to, from what has fired so far. */
import type { Operand, Optimizer } from "../optimizers/index.js";
import type { Draw } from "./generate/draw.js";
import type { GeneratedCase, Style } from "./generate/index.js";
import { canSpell } from "./generate/operands.js";
import type { Origin } from "./experiment.js";
import { drawRules, helpersOf } from "./helpers.js";
import { LEAST_DECIDED, type Example, type Ledger, type RuleRecord } from "./ledger.js";
import type { Sweep } from "./sweep.js";

export interface Aim {
  readonly target?: string;
  readonly origin: Origin;
  /** Absent for the optimizer's defaults. */
  readonly rules?: readonly string[];
  readonly distils?: boolean;
}

/**
 * - planner: the reference planner, whose phases run its rules.
 * - pipeline: an adapter whose rules all run, in the order that it lists them.
 * - library: an adapter with too many rules for that. Each query gets a few.
 */
export type RuleUse = "planner" | "pipeline" | "library";

export interface Situation extends Pick<Optimizer, "rules" | "ruleDetails"> {
  readonly use: RuleUse;
  /** Those of `rules` to aim at. */
  readonly targets: readonly string[];
  /** The one rule under test. */
  readonly only?: string;
  /** Rules already shown to be wrong. Beside another target, they would hide its failures. */
  readonly faulty: ReadonlySet<string>;
  /** The user's own queries. */
  readonly written: readonly GeneratedCase[];
  readonly ledger: Ledger;
  readonly sweep: Sweep;
}

const MOST_PIPELINE_RULES = 60;
/** After this many queries aimed at a rule in vain, it gets a smaller share. */
const PATIENCE = 10;
const UNAIMED_SHARE = 0.2;
/** A rule's share of the queries is multiplied by these. */
const WEIGHTS = { opaque: 0.25, faulty: 0.5, tooFewDecided: 2 };
/** The odds of varying a query on which the target fired, by whether new queries make it fire easily. */
const EXAMPLE_SHARE = { easy: 0.45, hard: 0.75, spent: 0.2 };
const EASY_FIRING_RATE = 0.6;
/** The odds of starting from one of the user's queries, where there are any. */
const WRITTEN_SHARE = 0.7;
/** The odds of having another rule make an operand that SQL could spell, since that may give it other forms. */
const PRODUCED_SHARE = 0.15;

/** The one rule under test is elusive while it fires on a smaller share of new queries than this. */
const ELUSIVE_FIRING_RATE = 0.05;
/** For the one rule under test: the odds that a new query has a style, and that this is the dense one. */
const STYLED_SHARE = { usual: 0.3, elusive: 0.85 };
const DENSE_SHARE = { usual: 0.8, plainFirst: 0.4 };
const PLAIN_SPENT_AFTER = 600;
/** The share of its queries that are swept, while there are edits left, and about the share that is distilled. */
const SWEPT_SHARE = { usual: 0.35, elusive: 0.55 };
const DISTILLED_SHARE = 0.04;
/** An elusive rule's examples stem from a few lucky queries. After this many passes, other such queries promise more. */
const SPENT_AFTER = 60;

export function adapterRuleUse(rules: readonly string[]): RuleUse {
  return rules.length > MOST_PIPELINE_RULES ? "library" : "pipeline";
}

function operandCount(operand: Operand | undefined): number {
  if (operand === undefined) return 0;
  return (operand.inputs ?? []).reduce(
    (sum, input) => sum + operandCount(input),
    operand.operator === "any" ? 0 : 1,
  );
}

function drawTarget(
  draw: Draw,
  { targets, faulty, ledger, use, only, ruleDetails }: Situation,
): string | undefined {
  if (only !== undefined) return only;
  if (targets.length === 0 || (use !== "library" && draw.chance(UNAIMED_SHARE))) return undefined;
  return draw.weighted(targets, (rule) => {
    const { passed, aimedAt, isOpaque, distinctPassed } = ledger.of(rule);
    const share = faulty.has(rule) ? WEIGHTS.faulty : 1;
    if (passed === 0) return share * Math.min(1, PATIENCE / aimedAt) ** 2 * (isOpaque ? WEIGHTS.opaque : 1);
    if (distinctPassed < LEAST_DECIDED) return share * WEIGHTS.tooFewDecided;
    // A pattern of two operators has more combinations of features to get wrong.
    const breadth = operandCount(ruleDetails?.[rule]?.operands) > 1 ? 2 : 1;
    return (share * breadth) / Math.sqrt(1 + passed / PATIENCE);
  });
}

/** Puts in place of some operands those of a rule that makes them, and adds that rule to `producers`. */
function reachable(
  draw: Draw,
  situation: Situation,
  operand: Operand,
  target: string,
  producers: string[],
): Operand {
  const { rules, ruleDetails = {} } = situation;
  const inputs = operand.inputs?.map((input) => reachable(draw, situation, input, target, producers));
  const makers = rules.filter(
    (rule) => rule !== target && ruleDetails[rule]?.produces?.includes(operand.operator),
  );
  if (makers.length === 0 || (canSpell(operand.operator) && !draw.chance(PRODUCED_SHARE)))
    return { ...operand, inputs };
  const maker = draw.pick(makers);
  const source = ruleDetails[maker].operands ?? operand;
  producers.push(maker);
  return operandCount(source) > 1 ? source : { operator: source.operator, inputs };
}

function drawOrigin(draw: Draw, situation: Situation, target: string | undefined): Origin {
  const { written, ruleDetails } = situation;
  if (written.length > 0 && draw.chance(WRITTEN_SHARE)) return { kind: "varied", parent: draw.pick(written) };
  const described = target === undefined ? undefined : ruleDetails?.[target]?.operands;
  if (target === undefined || described === undefined) return { kind: "generated", rule: target };
  const producers: string[] = [];
  const operands = reachable(draw, situation, described, target, producers);
  return { kind: "generated", rule: target, operands, producers };
}

/** The record of the one rule under test, if it is elusive. */
function elusiveRule({ only, ledger }: Situation): RuleRecord | undefined {
  const record = only === undefined ? undefined : ledger.of(only);
  return record && record.aimedAt > 2 * PATIENCE && record.firingRate < ELUSIVE_FIRING_RATE
    ? record
    : undefined;
}

function drawExample(draw: Draw, situation: Situation, target: string | undefined): Example | undefined {
  const record = target === undefined ? undefined : situation.ledger.of(target);
  if (!record || record.examples.length === 0) return undefined;
  const share = record.firingRate > EASY_FIRING_RATE ? EXAMPLE_SHARE.easy : EXAMPLE_SHARE.hard;
  const isSpent = elusiveRule(situation) && record.passed > SPENT_AFTER;
  return draw.chance(isSpent ? EXAMPLE_SHARE.spent : share)
    ? draw.weighted(record.examples, (example) => record.rarityOf(example))
    : undefined;
}

/** For an optimizer that is not a library of rules. */
function fixedRules(
  { use, rules, faulty, only }: Situation,
  target: string | undefined,
): string[] | undefined {
  if (use === "planner") return only === undefined ? undefined : [only];
  return rules.length > 0 ? rules.filter((name) => name === target || !faulty.has(name)) : undefined;
}

/** A pattern of one operator must be about its expressions. For one of several, plain queries come first. */
function drawStyle(draw: Draw, situation: Situation, only: string): Style | undefined {
  if (!draw.chance(elusiveRule(situation) ? STYLED_SHARE.elusive : STYLED_SHARE.usual)) return undefined;
  const plainFirst =
    operandCount(situation.ruleDetails?.[only]?.operands) > 1 && situation.ledger.queries < PLAIN_SPENT_AFTER;
  return draw.chance(plainFirst ? DENSE_SHARE.plainFirst : DENSE_SHARE.usual) ? "dense" : "plain";
}

/** The rarer a firing, the more it is worth distilling. */
function drawsDistillation(draw: Draw, { only, ledger, sweep }: Situation, origin: Origin): boolean {
  if (only === undefined || origin.kind !== "generated" || !sweep.wantsDistilled) return false;
  return draw.chance(DISTILLED_SHARE / (origin.recipe ? 1 : ledger.of(only).firingRate));
}

export function drawAim(draw: Draw, situation: Situation): Aim {
  const { only, sweep } = situation;
  const swept =
    only !== undefined && draw.chance(SWEPT_SHARE[elusiveRule(situation) ? "elusive" : "usual"])
      ? sweep.next(draw)
      : undefined;
  if (swept) return { target: only, ...swept };
  const target = drawTarget(draw, situation);
  const example = drawExample(draw, situation, target);
  const drawn = example?.origin ?? drawOrigin(draw, situation, target);
  const isStyled = only !== undefined && !example && drawn.kind === "generated";
  const style = isStyled ? drawStyle(draw, situation, only) : undefined;
  const origin = isStyled ? { ...drawn, style } : drawn;
  const aim = { target, origin, distils: drawsDistillation(draw, situation, origin) };
  if (situation.use !== "library") return { ...aim, rules: fixedRules(situation, target) };
  const producers = origin.kind === "generated" ? (origin.producers ?? []) : [];
  const rules = drawRules(draw, situation, target ?? draw.pick(situation.rules), producers, example, style);
  return { ...aim, rules };
}

/** For one of the user's queries, as it stands. The rules that it is meant for get the first turn. */
export function aimOfWritten(situation: Situation, query: GeneratedCase): Aim {
  const { use, only, targets, rules } = situation;
  const origin: Origin = { kind: "written", query };
  if (use !== "library") return { origin, rules: fixedRules(situation, only) };
  if (only !== undefined) return { origin, rules: [only, ...helpersOf(situation, only)] };
  return { origin, rules: targets.length < rules.length ? targets : undefined };
}

/** The target, whose firing steers later queries, and the rules that have yet to pass. */
export function rulesToWatch({ only, targets, ledger }: Situation, { target }: Aim): string[] {
  if (only !== undefined) return [only];
  const wanting = targets.filter((rule) => rule !== target && ledger.of(rule).distinctPassed < LEAST_DECIDED);
  return target === undefined ? wanting : [target, ...wanting];
}
