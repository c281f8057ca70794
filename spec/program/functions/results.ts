/** The values that an unknown or a volatile function may return in a search. */
import { literal, subexpressions, type Call, type Literal } from "../../model/expr.js";
import { isJson } from "../../model/json-values.js";
import { memberAt } from "../../model/nested-types.js";
import { pack } from "../../model/nested-values.js";
import type { Plan } from "../../model/plan.js";
import { exprsOf, nodesOf } from "../../model/traverse.js";
import { TEXT, type SqlType } from "../../model/types.js";
import { nameOfCall } from "../../model/unknown-functions.js";
import { MS_PER_DAY, type Value } from "../../model/values.js";
import { volatileType } from "../../model/volatile-functions.js";
import { isForeign } from "./calls.js";

const MOST_CONSTANTS = 4;
const SMALL_FRACTIONS = [0, 0.5, 1.5];
/** From a constant to a value on either side of it. */
const STEPS: Readonly<Partial<Record<SqlType["kind"], number>>> = {
  date: 1,
  timestamp: 1000,
  dayInterval: 1000,
  monthInterval: 1,
};
const ALMOST_ONE = 0.999999;
/** The volatile functions that give a fraction below 1. */
export const FRACTION = /^RAND(OM)?$/;
/** Those of which no two real values are equal. */
export const NEVER_REPEATS = /^(RAND(OM)?|NEXTVAL|\w*UUID\w*)$/;

/** Three values of the type, in ascending order. The numbers lie so far apart that a sum gives away its terms. */
export function samplesOf(type: SqlType): Value[] {
  const { kind, name } = type;
  if (isJson(type)) return ["1", "[1]", '{"a": 1}'];
  if (kind === "array" && !type.form)
    return samplesOf(memberAt(type).type).map((value) => pack([value], type));
  if (kind === "boolean") return [false, true];
  if (name === "UUID") return [1, 2, 3].map((last) => `00000000-0000-4000-8000-00000000000${last}`);
  if (kind === "text" || kind === "opaque" || kind === "sketch") return ["a", "b", "c"];
  if (kind === "timestamp") return [0, MS_PER_DAY, 2 * MS_PER_DAY];
  return kind === "time" ? [0, 1000, 2000] : kind === "null" ? [] : [1, 10, 100];
}

/** The constants of the plans, but for the names of their functions. */
export function constantsOf(plans: readonly Plan[]): Literal[] {
  const parts = plans
    .flatMap((plan) => nodesOf(plan))
    .flatMap(exprsOf)
    .flatMap((expr) => subexpressions(expr));
  const given = new Set(parts.filter(isForeign).flatMap(({ args }) => args));
  return parts.flatMap((part): Literal[] => {
    if (part.kind === "literal") return part.value === null || given.has(part) ? [] : [part];
    if (part.kind !== "search") return [];
    const bounds = part.ranges.flatMap(({ low, high }) => [low ?? [], high ?? []].flat());
    return bounds.map(({ value }) => ({ kind: "literal", value, type: part.operand.type }));
  });
}

function fits({ value, type: own }: Literal, type: SqlType): boolean {
  if (own.kind !== type.kind || type.name !== own.name) return false;
  if (type.kind === "integer")
    return Math.abs(Number(value)) < 2 ** ((type.bits ?? 32) - 1) - 1 && Number.isSafeInteger(value);
  if (type.kind === "text")
    return String(value).length <= (type.length ?? Infinity) && !String(value).endsWith(" ");
  return type.precision === undefined && type.bits === undefined;
}

/** The fractions that the plans name, and one on each side of each. */
export function fractionsBetween(constants: readonly Literal[]): number[] {
  const named = constants.flatMap(({ value }) =>
    typeof value === "number" && value > 0 && value < ALMOST_ONE ? [value] : [],
  );
  const points = named.length === 0 ? [0.5] : [...new Set(named)].sort((a, b) => a - b);
  return [
    0,
    ...points.flatMap((point, at) => (at === 0 ? [point] : [(points[at - 1] + point) / 2, point])),
    ALMOST_ONE,
  ];
}

/** With no element, one, two, a repeated one and a NULL. */
function arraysOf(type: SqlType, constants: readonly Literal[]): Value[] {
  const element = { fn: "volatile", args: [literal("element", TEXT)], type: memberAt(type).type };
  const elements = resultsOf(element, constants).filter((value) => value !== null);
  const [first, second] = elements;
  const lists = [[], ...elements.map((value) => [value]), [first, second], [first, first], [first, null]];
  return lists.map((list) => pack(list, type));
}

/** Both sides of a check must be given the same constants, so that a function is the same on both. */
export function resultsOf(
  call: Pick<Call, "args" | "type" | "converts"> & { readonly fn: string },
  constants: readonly Literal[],
): Value[] {
  const { type } = call;
  const name = nameOfCall(call);
  if (call.fn === "volatile" && FRACTION.test(name)) return fractionsBetween(constants);
  if (type.kind === "array") return [null, ...arraysOf(type, constants)];
  const named = [
    ...new Set(constants.filter((constant) => fits(constant, type)).map(({ value }) => value)),
  ].slice(0, MOST_CONSTANTS);
  const near =
    type.kind === "integer"
      ? [0, 1, 2, ...named.flatMap((value) => [Number(value) - 1, Number(value) + 1])]
      : undefined;
  const bounded = type.kind === "decimal" && type.precision !== undefined;
  // A parameter may be a pattern.
  const wild =
    type.kind === "text" && !type.name && call.args.length === 1 && call.fn === "unknown" ? ["%"] : [];
  const fractions = !bounded && (type.kind === "decimal" || type.kind === "double") ? SMALL_FRACTIONS : [];
  const plain = near ?? (bounded ? [0, 10 ** -(type.scale ?? 0)] : samplesOf(type));
  const step = STEPS[type.kind];
  const beside = named.flatMap((value) =>
    step && typeof value === "number" ? [value - step, value + step] : [],
  );
  const values = [...new Set([...plain, ...named, ...beside, ...wild, ...fractions])];
  const isEngines = call.fn === "volatile" && (NEVER_REPEATS.test(name) || volatileType(name));
  return isEngines || call.converts ? values : [null, ...values];
}
