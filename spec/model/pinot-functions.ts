/** The functions that are Pinot's own, or that mean something else there. SQL and its plans spell them alike. */
import { cast } from "./casts.js";
import { taking, type Derivation } from "./derived-functions.js";
import type { Dialect } from "./dialect.js";
import { literal, type Expr } from "./expr.js";
import { BIGINT, DOUBLE, INTEGER } from "./types.js";
import { call } from "./typing.js";
import { MS_PER_DAY } from "./values.js";

const asLong = (value: Expr, dialect: Dialect): Expr =>
  value.type.kind === "integer" ? value : cast(value, BIGINT, dialect);

function joined(parts: readonly Expr[], dialect: Dialect): Expr {
  return parts.reduce((whole, part) => call("concat_operator", [whole, part], dialect));
}

/** A third argument goes between the other two. */
const concat: Derivation = (args, dialect) =>
  args.length === 3 ? joined([args[0], args[2], args[1]], dialect) : call("concat", args, dialect);

/** ROUND(x, n) is the multiple of n next to x, toward zero. */
const roundToMultiple: Derivation = (args, dialect) => {
  const [value, step] = [cast(args[0], BIGINT, dialect), asLong(args[1], dialect)];
  return call("subtract", [value, call("mod", [value, step], dialect)], dialect);
};

const toEpoch = (milliseconds: number): Derivation =>
  taking([1], ([value], dialect) => {
    const args = [asLong(value, dialect), literal(milliseconds, BIGINT)];
    // Unlike `/`, it drops the remainder in every stage.
    return { kind: "call", fn: "divide", args, type: BIGINT, cautions: [] };
  });

const fromEpoch = (milliseconds: number): Derivation =>
  taking([1], ([value], dialect) => call("multiply", [value, literal(milliseconds, BIGINT)], dialect));

const EPOCH_UNITS = Object.entries({ seconds: 1000, minutes: 60_000, hours: 3_600_000, days: MS_PER_DAY });

/** Other engines have no function of these names. */
export const EPOCH_FUNCTIONS: readonly (readonly [name: string, derive: Derivation])[] = [
  ...EPOCH_UNITS.map(([unit, size]) => [`toepoch${unit}`, toEpoch(size)] as const),
  ...EPOCH_UNITS.map(([unit, size]) => [`fromepoch${unit}`, fromEpoch(size)] as const),
];

const PINOT_FUNCTIONS: ReadonlyMap<string, Derivation> = new Map([
  ...EPOCH_FUNCTIONS,
  ["concat", concat],
  ["concatws", taking([3], ([separator, a, b], dialect) => joined([a, separator, b], dialect))],
  ["round", taking([2], roundToMultiple)],
  [
    "div",
    taking([2], ([a, b], dialect) =>
      call("divide", [a.type.kind === "integer" ? cast(a, DOUBLE, dialect) : a, b], dialect),
    ),
  ],
  [
    "strpos",
    taking([2], (args, dialect) =>
      call("subtract", [call("position", args.toReversed(), dialect), literal(1, INTEGER)], dialect),
    ),
  ],
]);

/** By a name in any case, whose underscores do not count. Undefined in any other dialect. */
export function pinotFunction(name: string, { conventions }: Dialect): Derivation | undefined {
  return conventions.pinotFunctions ? PINOT_FUNCTIONS.get(name.toLowerCase().replaceAll("_", "")) : undefined;
}
