/**
 * Functions and casts of which the prover knows only that equal arguments give equal results. What holds for
 * every such function holds for the real one. Each is keyed by its name and all its types, since the scale of
 * a decimal or the length of a CHAR may decide a result.
 */
import { argsOf, subexpressions, type Call, type Cast } from "../../spec/model/expr.js";
import type { ScalarFunction } from "../../spec/model/scalar-functions.js";
import { constant, identityOf, nullCell, same, sortOf, valueAs, type Cell } from "./cells.js";
import { keyOf, type Context } from "./context.js";
import type { Hazard } from "./hazards.js";

export interface Behaviour {
  /** "propagates": NULL exactly when an argument is. "adds": at least then. "unknown": nothing is known. */
  readonly nulls: "propagates" | "adds" | "unknown";
  readonly raises?: Hazard["kind"];
}

export const TOTAL: Behaviour = { nulls: "propagates" };
export const OVERFLOWS: Behaviour = { nulls: "propagates", raises: "overflow" };
/** Outside its domain one dialect raises an error, and another gives NULL. */
export const PARTIAL: Behaviour = { nulls: "adds", raises: "error" };
const SEES_NULLS: Behaviour = { nulls: "unknown" };

/** Every deterministic function that is no control form. One that is not listed gives no proof. */
export const BEHAVIOURS: Readonly<Partial<Record<ScalarFunction, Behaviour>>> = {
  add: OVERFLOWS,
  subtract: OVERFLOWS,
  multiply: OVERFLOWS,
  divide: OVERFLOWS,
  mod: OVERFLOWS,
  negate: OVERFLOWS,
  abs: OVERFLOWS,
  sign: TOTAL,
  floor: TOTAL,
  ceil: TOTAL,
  round: OVERFLOWS,
  greatest: SEES_NULLS,
  least: SEES_NULLS,
  power: PARTIAL,
  sqrt: PARTIAL,
  ln: PARTIAL,
  log10: PARTIAL,
  exp: PARTIAL,
  concat_operator: TOTAL,
  concat: SEES_NULLS,
  upper: TOTAL,
  lower: TOTAL,
  length: TOTAL,
  substring: PARTIAL,
  substr_from_zero: PARTIAL,
  trim: TOTAL,
  ltrim: TOTAL,
  rtrim: TOTAL,
  replace: TOTAL,
  reverse: TOTAL,
  repeat: PARTIAL,
  lpad: PARTIAL,
  rpad: PARTIAL,
  position: TOTAL,
  like: { nulls: "propagates", raises: "error" },
  extract: TOTAL,
  date_trunc: TOTAL,
  datetime_add: OVERFLOWS,
  timestamp_diff: OVERFLOWS,
  readable: { nulls: "adds" },
  leading_number: OVERFLOWS,
  unknown: SEES_NULLS,
  sketch_estimate: { nulls: "adds" },
  sketch_percentile: { nulls: "adds" },
};

/** `args` are the cells of the expression's operands. */
export function uninterpreted(
  context: Context,
  expr: Call | Cast,
  args: readonly Cell[],
  { nulls, raises }: Behaviour,
): Cell {
  const { f, hazards } = context;
  const types = argsOf(expr).map(({ type }) => type);
  const skipped = nulls === "unknown" ? f.false : f.some(args.map(({ isNull }) => isNull));
  if (skipped === f.true) return nullCell(f);
  const terms = args.flatMap((cell, index) =>
    nulls === "unknown" ? identityOf(f, cell, types[index]) : [valueAs(f, cell, sortOf(types[index]))],
  );
  const key = keyOf([expr.kind === "call" ? expr.fn : "cast", expr.type, types]);
  const cell: Cell = {
    isNull: nulls === "propagates" ? skipped : f.or(skipped, f.unknown(`null ${key}`, "Bool", terms)),
    value: f.unknown(`value ${key}`, sortOf(expr.type), terms),
  };
  const fails = f.and(f.not(skipped), f.unknown(`fails ${key}`, "Bool", terms));

  const readsNothing = subexpressions(expr).every(
    (part) =>
      part.kind !== "column" && part.kind !== "subquery" && !(part.kind === "call" && part.fn === "unknown"),
  );
  const value = readsNothing ? context.valueOf(expr) : undefined;
  if (value === undefined) {
    if (raises) hazards.add(raises, fails);
    return cell;
  }
  // The other side may apply the function to a column that equals the constant.
  const folded = constant(f, value, expr.type);
  const areConstants = terms.every(({ op }) => ["number", "text", "true", "false"].includes(op));
  if (areConstants && !(value === null && nulls === "propagates"))
    f.assume(f.and(same(f, cell, folded), f.not(fails)));
  return folded;
}
