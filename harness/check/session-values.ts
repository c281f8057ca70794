/** A planner may fold USER or the current time into a constant, and its value is not relcheck's. */
import type { Query } from "../../spec/model/query.js";
import { isSessionAssumption } from "../../spec/model/session.js";
import type { Checked } from "./refutation.js";

/** Withdraws a refutation that such a constant could explain. `right` is absent for an engine, which has its own clock. */
export function unlessSessionDiffers(checked: Checked, left: Query, right?: Query): Checked {
  if (checked.verdict !== "refuted" || right?.source === "sql") return checked;
  const unshared = left.assumptions?.find(
    (text) => isSessionAssumption(text) && !right?.assumptions?.includes(text),
  );
  if (unshared === undefined) return checked;
  return {
    verdict: "inconclusive",
    reason: `the results differ if ${unshared}, but the right side may hold its own session's value`,
    databases: checked.databases,
  };
}
