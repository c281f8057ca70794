/** Sets of values as lists of intervals. The planner has its own, so that its slips cannot excuse its plans. */
import type { Bound, Expr, Range } from "../../../spec/model/expr.js";
import { hasPlainBounds, isPlainBound } from "../../../spec/model/order.js";
import { isComparison, MIRRORED } from "../../../spec/model/scalar-functions.js";
import { isNumeric } from "../../../spec/model/types.js";

type Side = "low" | "high";

function order({ value: a }: Bound, { value: b }: Bound): number {
  // UTF-8 sorts by code point.
  if (typeof a === "string" && typeof b === "string") return Buffer.compare(Buffer.from(a), Buffer.from(b));
  return Number(a > b) - Number(a < b);
}

/** The bound that lets fewer values in. */
function tighter(a: Bound | undefined, b: Bound | undefined, side: Side): Bound | undefined {
  if (!a || !b) return a ?? b;
  const inward = order(a, b) * (side === "low" ? 1 : -1);
  return inward > 0 || (inward === 0 && !a.closed) ? a : b;
}

function isInhabited({ low, high }: Range): boolean {
  return !low || !high || order(low, high) < (low.closed && high.closed ? 1 : 0);
}

export function overlap(a: readonly Range[], b: readonly Range[]): Range[] {
  return a
    .flatMap((x) =>
      b.map((y) => ({ low: tighter(x.low, y.low, "low"), high: tighter(x.high, y.high, "high") })),
    )
    .filter(isInhabited);
}

/** The values that are in none of the intervals. */
export function outside(ranges: readonly Range[]): Range[] {
  const flipped = ({ value, closed }: Bound): Bound => ({ value, closed: !closed });
  return ranges.reduce<Range[]>(
    (rest, { low, high }) =>
      overlap(rest, [...(low ? [{ high: flipped(low) }] : []), ...(high ? [{ low: flipped(high) }] : [])]),
    [{}],
  );
}

/** The values of its operand for which a test against constants is TRUE. It is FALSE for the others but NULL. */
export function valuesPassing(test: Expr): { operand: Expr; ranges: readonly Range[] } | undefined {
  if (test.kind === "search") return test.nullAs === null && hasPlainBounds(test) ? test : undefined;
  if (test.kind !== "call" || !isComparison(test.fn)) return undefined;
  const [first, second] = test.args;
  const [operand, constant, fn] =
    second.kind === "literal" ? [first, second, test.fn] : [second, first, MIRRORED[test.fn]];
  if (constant.kind !== "literal" || constant.value === null) return undefined;
  const comparable =
    constant.type.kind === operand.type.kind || (constant.type.kind === "integer" && isNumeric(operand.type));
  if (!comparable || !isPlainBound(constant.value, operand.type) || operand.type.kind === "boolean")
    return undefined;
  const [open, closed] = [false, true].map((closed) => ({ value: constant.value as Bound["value"], closed }));
  const ranges = {
    eq: [{ low: closed, high: closed }],
    ne: [{ high: open }, { low: open }],
    lt: [{ high: open }],
    le: [{ high: closed }],
    gt: [{ low: open }],
    ge: [{ low: closed }],
  }[fn];
  return { operand, ranges };
}
