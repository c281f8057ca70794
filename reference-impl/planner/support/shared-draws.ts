/** The planner's plans are trees, so it cannot evaluate a CTE once for several readers. */
import { UnsupportedError } from "../../../spec/model/errors.js";
import type { Statement } from "../../../spec/model/query.js";
import { foreignCallsOf } from "../../../spec/program/functions/calls.js";

/** Copies of a volatile call in such a CTE have one salt. */
export function refuseSharedDraws({ plan }: Statement): void {
  const salts = foreignCallsOf(plan).flatMap(({ fn, draw }) => (fn === "volatile" ? (draw?.salt ?? []) : []));
  if (new Set(salts).size < salts.length)
    throw new UnsupportedError("a CTE that calls a volatile function once for several readers");
}
