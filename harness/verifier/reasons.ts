/** Says in words what a witness shows. */
import type { Witness } from "../../spec/model/verdict.js";
import type { ErrorCause } from "./right-errors.js";

const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

function where({ rowCount, trial }: Witness): string {
  return `on a database of ${plural(rowCount, "row")}${trial.workers > 1 ? ` over ${trial.workers} workers` : ""}`;
}

export function differenceIn(witness: Witness): string {
  const { typesOnly, orderOnly, left, right } = witness;
  if (typesOnly) return `the rows differ only in type: ${typesOnly}`;
  if (orderOnly)
    return `the right side may return its rows in an order that the left side forbids, ${where(witness)}`;
  if (left.length === right.length) return `the two sides return different rows ${where(witness)}`;
  return `the left side returns ${plural(left.length, "row")} and the right side ${right.length} ${where(witness)}`;
}

export function errorIn(witness: Witness, cause: ErrorCause): string {
  const raises = `the right side raises an error (${witness.rightError}) ${where(witness)}`;
  return {
    lostGuard: `${raises}, which the left side could not raise in any order of evaluation`,
    movedError: `${raises}, which the left side avoids only by its order of evaluation`,
    overflow: `the right side alone overflows a type ${where(witness)}`,
  }[cause];
}
