/** Joins the verdict on a plan's results with the comparison of its text. */
import { InputError } from "../../../spec/model/errors.js";
import type { CaseResult } from "../../../spec/model/verdict.js";
import type { FixtureCase } from "../../cases/case.js";
import { Deadline } from "../../verifier/deadline.js";
import type { Checked } from "../../verifier/index.js";
import type { GoldenForm, OptimizedCheck } from "../../optimizers/index.js";

export type Judged = Checked & Pick<CaseResult, "rule" | "rulesFired" | "plans" | "golden">;

export interface GoldenPolicy {
  /** What the optimizer prints. */
  readonly form?: GoldenForm;
  /** The case is one of relcheck's own, whose goldens are the reference planner's. */
  readonly builtIn?: boolean;
  readonly update?: boolean;
}

/** A regular expression can backtrack without end. */
const PATTERN_SECONDS = 2;

/** Java's regular expression as JavaScript's: matched from the start, with any tail. */
function expectedPattern(source: string): RegExp {
  const [, flags = "", body] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(source) as string[];
  const escaped = (text: string): string => text.replace(/[^\w\s]/g, "\\$&");
  const plain = body.replace(/\\Q(.*?)(?:\\E|$)|\\./gs, (all, quoted?: string) =>
    quoted === undefined ? all : escaped(quoted),
  );
  try {
    return new RegExp(plain, [...new Set(`${flags}sy`)].join(""));
  } catch (error) {
    throw new InputError(`expectedException is no regular expression: ${(error as Error).message}`);
  }
}

function judgeException(expected: string, checked: Judged, own: boolean, rejection?: string): Judged {
  const pattern = expectedPattern(expected);
  const matches = (text: string): boolean => new Deadline(PATTERN_SECONDS).run(() => pattern.test(text));
  if (rejection !== undefined && matches(rejection)) {
    return { verdict: "passed", reason: "the query was refused with the expected error", databases: 0 };
  }
  if (rejection === undefined && !["passed", "inconclusive"].includes(checked.verdict)) return checked;
  if (!own) {
    const reason = "the case expects an error in another optimizer's words";
    return { verdict: "skipped", reason, databases: checked.databases };
  }
  return {
    verdict: "mismatch",
    reason: `${rejection === undefined ? "the query was planned" : "another error was raised"}, where the golden expects an error matching ${expected}`,
    databases: checked.databases,
    golden: { expected: `${expected}\n`, actual: `${rejection ?? "(no error)"}\n` },
  };
}

function judgeText(expected: string | undefined, actual: string, checked: Judged, update?: boolean): Judged {
  if (expected === actual) return checked;
  const golden = { expected: expected ?? "", actual };
  const fault = expected === undefined ? "the case has no golden" : "the plan differs from its golden";
  if (checked.verdict === "passed") {
    if (update) return { ...checked, golden: { ...golden, updated: true } };
    const reason = `${fault}; its results agree, so \`verify --update\` will accept the plan`;
    return { ...checked, verdict: "mismatch", reason, golden };
  }
  // A changed plan must fail the run even where its results cannot be checked.
  if (checked.verdict === "inconclusive" || checked.verdict === "unsupported") {
    const reason = `${fault}, and --update refuses it since the check was ${checked.verdict}: ${checked.reason}`;
    return { ...checked, verdict: "mismatch", reason, golden };
  }
  const refusal = update ? [`${fault}, and --update refuses a plan that did not pass`] : [];
  return { ...checked, golden, ...(update && { notes: [...(checked.notes ?? []), ...refusal] }) };
}

/** What is reported of a check, leaving out what only the comparison with a golden needs. */
export function reported(check: OptimizedCheck): Judged {
  const judged = { ...check };
  delete judged.text;
  delete judged.rejection;
  delete judged.ruleThrew;
  return judged;
}

export function judgeFixture(fixture: FixtureCase, check: OptimizedCheck, policy: GoldenPolicy): Judged {
  const checked = reported(check);
  const pinotGolden = policy.builtIn || (!policy.update && fixture.output?.startsWith("Execution Plan"));
  const own = policy.form === "pinot" || (policy.form !== undefined && !pinotGolden);
  if (fixture.expectedException !== undefined) {
    return judgeException(fixture.expectedException, checked, own, check.rejection);
  }
  if (own && check.text !== undefined) return judgeText(fixture.output, check.text, checked, policy.update);
  if (own || fixture.output === undefined || checked.verdict !== "passed") return checked;
  const note = "the golden was not compared, since this optimizer does not print plans in its form";
  return { ...checked, notes: [...(checked.notes ?? []), note] };
}
