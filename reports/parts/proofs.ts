/** How every format words a proof. */
import type { CaseResult, Proof } from "../../spec/model/verdict.js";
import { counted } from "./text.js";

const extentText = (rows: Proof["rows"]): string =>
  rows === "any" ? "for every database" : `up to ${counted(rows, "row")} a table`;

export function proofText({ rows, workers, steps }: Proof): string {
  const cluster = workers === undefined ? "" : ` on up to ${workers} workers`;
  return `proved ${extentText(rows)}${cluster}${steps === undefined ? "" : ` in ${counted(steps, "step")}`}`;
}

/** Such as "3 proved (2 for every database, 1 up to 3 rows a table), 1 not proved". Undefined if none was tried. */
export function proofCounts(results: readonly CaseResult[]): string | undefined {
  const extents = results.flatMap(({ proof }) => proof?.rows ?? []);
  const unproved = results.filter((result) => result.unproved !== undefined).length;
  if (extents.length + unproved === 0) return undefined;
  const reach = (rows: Proof["rows"]): number => (rows === "any" ? Number.MAX_SAFE_INTEGER : rows);
  const counts = [...new Set(extents)]
    .sort((a, b) => reach(b) - reach(a))
    .map((rows) => `${extents.filter((other) => other === rows).length} ${extentText(rows)}`);
  const proved = `${extents.length} proved${counts.length > 0 ? ` (${counts.join(", ")})` : ""}`;
  return unproved > 0 ? `${proved}, ${unproved} not proved` : proved;
}
