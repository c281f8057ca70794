import type { Catalog } from "../../../spec/model/catalog.js";
import type { Dialect } from "../../../spec/model/dialect.js";
import type { Step, TraceEvent } from "./planned.js";
import type { AnyRule, Rule, RuleContext } from "./rule.js";

export interface PlanningOptions {
  /** Each stands in for the rule of its name. */
  readonly overrides?: readonly AnyRule[];
  /** The names of the rules that are switched off. */
  readonly disabled?: ReadonlySet<string>;
  readonly trace?: boolean;
}

/** The planning of one statement: which rules are in force, and what they have done so far. */
export class Planning implements RuleContext {
  /** The phase that trace events are filed under. */
  phase = "";
  readonly fired = new Set<string>();
  readonly steps: Step[] = [];
  private readonly events: TraceEvent[] = [];
  private readonly overrides: ReadonlyMap<string, AnyRule>;

  constructor(
    readonly catalog: Catalog,
    readonly dialect: Dialect,
    readonly options: Readonly<Record<string, string>>,
    private readonly settings: PlanningOptions = {},
  ) {
    this.overrides = new Map(settings.overrides?.map((rule) => [rule.name, rule]));
  }

  /**
   * Tries the rule, or its override, on one subject, and records the outcome.
   * Undefined when the rule is switched off, does not match or declines.
   */
  apply<Subject, Result>(
    rule: Rule<Subject, Result>,
    subject: Subject,
    describe?: () => string,
  ): Result | undefined {
    if (this.settings.disabled?.has(rule.name)) return undefined;
    // An override takes the subject and result of the rule that it is named after.
    const inForce = (this.overrides.get(rule.name) ?? rule) as Rule<Subject, Result>;
    const attempt = inForce.attempt(subject, this);
    if (attempt.outcome === "unmatched") return undefined;
    if (this.settings.trace) {
      const guard = attempt.outcome === "declined" ? attempt.check : undefined;
      this.record({ rule: rule.name, outcome: attempt.outcome, guard, at: describe?.() });
    }
    if (attempt.outcome === "declined") return undefined;
    this.fired.add(rule.name);
    return attempt.result;
  }

  /** Adds to the trace. A fixpoint retries rules, so a refusal that was already noted is dropped. */
  record(event: Omit<TraceEvent, "phase">): void {
    const repeated = ({ rule, guard, at }: TraceEvent): boolean =>
      rule === event.rule && guard === event.guard && at === event.at;
    if (!this.settings.trace || (event.outcome === "declined" && this.events.some(repeated))) return;
    this.events.push({ phase: this.phase, ...event });
  }

  get trace(): TraceEvent[] {
    return [...this.events];
  }
}

/** Whether an option or a hint says `true`. */
export function isOn(value: string | undefined): boolean {
  return value?.toLowerCase() === "true";
}
