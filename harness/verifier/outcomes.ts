import { InvalidPlanError, LocatedError, UnsupportedError } from "../../spec/model/errors.js";
import type { Outcome } from "../../spec/model/verdict.js";
import { Disagreement } from "./cross-check.js";
import { OutOfTime } from "./deadline.js";

/** The verdict for a case that threw. */
export function failureOutcome(error: unknown): Outcome {
  if (error instanceof LocatedError) {
    const verdict =
      error instanceof UnsupportedError
        ? "unsupported"
        : error instanceof InvalidPlanError
          ? "invalid"
          : "error";
    return { verdict, reason: error.describe(), databases: 0 };
  }
  if (error instanceof OutOfTime)
    return { verdict: error.isHang ? "error" : "inconclusive", reason: error.message, databases: 0 };
  if (error instanceof RangeError && /call stack/.test(error.message)) {
    return { verdict: "unsupported", reason: "the plan is nested too deeply to compile", databases: 0 };
  }
  const message = error instanceof Error ? error.message : String(error);
  return {
    verdict: "error",
    reason: error instanceof Disagreement ? message : `relcheck failed: ${message}`,
    databases: 0,
  };
}
