/** A rule is a shape, named preconditions and a replacement. */
import type { Catalog } from "../../../spec/model/catalog.js";
import type { Dialect } from "../../../spec/model/dialect.js";
import type { Plan } from "../../../spec/model/plan.js";

export interface RuleContext {
  readonly catalog: Catalog;
  readonly dialect: Dialect;
  /** The statement's `SET` options, with names in lower case. */
  readonly options: Readonly<Record<string, string>>;
}

export type Guards<Match> = Readonly<Record<string, (match: Match, context: RuleContext) => boolean>>;

/** Most rules turn a plan node into another that outputs the same columns, in the same order. */
export interface RuleDefinition<Match, Subject = Plan, Result = Plan> {
  readonly name: string;
  /** A list offers several candidates, of which the first to pass every check is rewritten. */
  readonly match: (subject: Subject, context: RuleContext) => Match | readonly Match[] | undefined;
  /** Soundness guards, tried in order. Dropping any one must give a wrong or malformed plan. */
  readonly requires?: Guards<Match>;
  /** Profitability and termination checks, tried after the guards. Results never depend on them. */
  readonly when?: Guards<Match>;
  readonly rewrite: (match: Match, context: RuleContext) => Result;
}

export type Attempt<Result> =
  | { readonly outcome: "unmatched" }
  /** `check` names what stopped the first candidate. */
  | { readonly outcome: "declined"; readonly check: string }
  | { readonly outcome: "fired"; readonly result: Result };

export interface Rule<Subject = Plan, Result = Plan> {
  readonly name: string;
  /** The names of its soundness guards. */
  readonly guards: readonly string[];
  readonly attempt: (subject: Subject, context: RuleContext) => Attempt<Result>;
  readonly withoutGuard: (guard: string) => Rule<Subject, Result>;
}

/** A rule of any subject and result, as lists of rules hold. */
export type AnyRule = Rule<never, unknown>;

/** Keeps its definition, so that a variant is `defineRule({ ...rule.definition, rewrite })`. */
export interface DefinedRule<Match, Subject = Plan, Result = Plan> extends Rule<Subject, Result> {
  readonly definition: RuleDefinition<Match, Subject, Result>;
}

const UNMATCHED = { outcome: "unmatched" } as const;

export function defineRule<Match, Subject = Plan, Result = Plan>(
  definition: RuleDefinition<Match, Subject, Result>,
): DefinedRule<Match, Subject, Result> {
  const { name, match, requires = {}, when = {}, rewrite } = definition;
  const checks = [...Object.entries(requires), ...Object.entries(when)];

  const attempt = (subject: Subject, context: RuleContext): Attempt<Result> => {
    const found = match(subject, context);
    if (found === undefined) return UNMATCHED;
    let check: string | undefined;
    for (const candidate of (Array.isArray(found) ? found : [found]) as readonly Match[]) {
      const failed = checks.find(([, holds]) => !holds(candidate, context));
      if (failed === undefined) return { outcome: "fired", result: rewrite(candidate, context) };
      check ??= failed[0];
    }
    return check === undefined ? UNMATCHED : { outcome: "declined", check };
  };

  const withoutGuard = (guard: string): Rule<Subject, Result> => {
    if (!Object.hasOwn(requires, guard)) throw new Error(`rule ${name} has no guard ${guard}`);
    const others = Object.entries(requires).filter(([other]) => other !== guard);
    return defineRule({ ...definition, requires: Object.fromEntries(others) });
  };

  return { name, guards: Object.keys(requires), attempt, withoutGuard, definition };
}

/** The same rule with one soundness guard dropped. */
export function withoutGuard<Subject, Result>(
  rule: Rule<Subject, Result>,
  guard: string,
): Rule<Subject, Result> {
  return rule.withoutGuard(guard);
}
