/** The values worth trying in a column, from what the plans do with it. */
import type { Literal } from "../../../spec/model/expr.js";
import { isJson } from "../../../spec/model/json-values.js";
import { isInterval, isNumeric, isReal, isUuid, TIMESTAMP, DOUBLE } from "../../../spec/model/types.js";
import { exactInteger, MS_PER_DAY, parseValue } from "../../../spec/model/values.js";
import type { Usage } from "./clues.js";
import { jsonCandidates } from "./json-space.js";
import { nestedCandidates } from "./nested-space.js";
import { textCandidates } from "./text-candidates.js";
import { BASE_DAY, type Present, type ValueSpace } from "./value-space.js";

/** Not all of them fit the column's type. */
export interface Candidates {
  /** The plans' constants. */
  readonly exact: readonly Present[];
  /** Just beside those, or derived from them. */
  readonly near: readonly Present[];
  /** Few and small, so that rows collide. Listed more than once to be drawn more often. */
  readonly plain: readonly Present[];
}

/** How many constants are combined in pairs. */
export const MOST_PAIRED = 6;

export function candidatesOf(space: ValueSpace, usage: Usage): Candidates {
  const constants = [...usage.constants];
  const { kind } = space.type;
  if (isUuid(space.type)) {
    const exact = constants.flatMap(({ value }) => (value === null ? [] : [value]));
    return { exact, near: [], plain: [0, 1, 2, 3].map((index) => space.simple(index)) };
  }
  if (space.type.members) return nestedCandidates(space, usage, candidatesOf);
  if (isJson(space.type)) return jsonCandidates(space, usage, candidatesOf);
  if (kind === "text") return textCandidates(usage);
  if (kind === "date" || kind === "timestamp") return datetimeCandidates(space, constants);
  if (space.isNumber) return numberCandidates(space, constants, usage);
  return { exact: [], near: [], plain: [0, 1, 2, 3].map((index) => space.simple(index)) };
}

export function pairsOf<T>(values: readonly T[]): [T, T][] {
  const few = [...new Set(values)].slice(0, MOST_PAIRED);
  return few.flatMap((a) => few.flatMap((b): [T, T][] => (a === b ? [] : [[a, b]])));
}

/** Removes the noise of binary arithmetic, as in 0.1 + 0.2. */
const tidy = (value: number): number => (Number.isInteger(value) ? value + 0 : Number(value.toPrecision(13)));

/** The two closest numbers whose product this is. */
function factorsOf(value: number): number[] {
  let factor = value > 1 && value < 1e9 && Number.isInteger(value) ? Math.floor(Math.sqrt(value)) : 0;
  while (factor > 1 && value % factor !== 0) factor--;
  return factor > 1 ? [factor, value / factor] : [];
}

function numberCandidates(space: ValueSpace, constants: readonly Literal[], usage: Usage): Candidates {
  const values = constants.flatMap(({ value, type }) => {
    const number = type.kind === "text" ? parseValue(String(value), DOUBLE) : value;
    return number === null || number === undefined || typeof number === "boolean" ? [] : [number];
  });
  const numbers = values
    .filter((value) => typeof value !== "bigint")
    .map(Number)
    .filter(Number.isFinite);
  const sorted = [...new Set(numbers)].sort((a, b) => a - b);
  const steps = space.step < 1 ? [1, 0.5, space.step, space.step / 100] : [space.step];
  const beside = (value: number): number[] => [
    Math.floor(value),
    Math.ceil(value),
    ...steps.flatMap((step) => [value - step, value + step]),
  ];
  const derived = [
    ...sorted.slice(1).map((value, i) => (value + sorted[i]) / 2),
    ...sorted.slice(0, MOST_PAIRED).flatMap((value) => [-value, 2 * value, value / 2]),
    ...(usage.functions.has("multiply") ? sorted.slice(-MOST_PAIRED).flatMap(factorsOf) : []),
    ...pairsOf(numbers).flatMap(([a, b]) => [a + b, a - b, a * b, a / b]),
  ];
  const near = [
    ...sorted.flatMap(beside).map(tidy),
    // Joined as text, 1 and 11 read as 11 and 1 do.
    ...(usage.functions.has("concat") || usage.functions.has("concat_operator") ? [1, 11] : []),
    ...derived.filter(Number.isFinite).map((value) => (space.step < 1 ? tidy(value) : space.snap(value))),
    ...values.flatMap((value) =>
      Number.isSafeInteger(Math.round(Number(value)) * 2) ||
      !(typeof value === "bigint" || Number.isInteger(value))
        ? []
        : [-1n, 1n].map((step) => exactInteger(BigInt(value) + step)),
    ),
  ];

  const whole = [0, 0, 1, 1, 1, 2, 2, 2, 3, 3, -1, -1, 4, 5, 7, 10, -2, -7, 100];
  const fractions =
    space.step < 1
      ? [
          0.5,
          1.5,
          2.5,
          -0.5,
          -1.5,
          0.25,
          1.75,
          ...(space.type.kind === "decimal" ? [0.1, 0.2, 0.3, 1.99, 0.005] : []),
        ]
      : [];
  const epochs =
    space.type.kind === "dayInterval" || usage.functions.has("date_trunc") || usage.functions.has("extract")
      ? [1, 1, 2, 31, 365].flatMap((days) => [
          days * MS_PER_DAY,
          days * MS_PER_DAY - 1,
          days * MS_PER_DAY + 3_600_000,
        ])
      : [];
  const days =
    epochs.length > 0
      ? sorted.flatMap((value) => [value - MS_PER_DAY, value + MS_PER_DAY - 1, value + MS_PER_DAY])
      : [];
  return {
    exact: isReal(space.type) ? numbers.map(Math.fround) : values,
    near: [...near, ...days],
    plain: [...whole.map((value) => value * Math.max(space.step, 1)), ...fractions, ...epochs],
  };
}

function datetimeCandidates(space: ValueSpace, constants: readonly Literal[]): Candidates {
  const instants = constants.flatMap(({ value, type }) => {
    if (type.kind === "date") return [Number(value) * MS_PER_DAY];
    const instant =
      type.kind === "text"
        ? parseValue(String(value), TIMESTAMP)
        : type.kind === "timestamp"
          ? value
          : undefined;
    return instant === undefined || instant === null ? [] : [Math.floor(Number(instant))];
  });
  const numbers = constants.flatMap(({ value, type }) => (isNumeric(type) ? [Number(value)] : []));
  const within = (low: number, high: number): number[] =>
    [...new Set(numbers.filter((n) => n >= low && n <= high))].slice(0, MOST_PAIRED);
  const years = within(1001, 9998);
  const anchors =
    instants.length + years.length > 0
      ? [...instants, ...years.map((year) => Date.UTC(year, 0))]
      : [BASE_DAY * MS_PER_DAY];

  // A small number may be a month, a quarter, a day or an hour.
  const named = anchors.slice(0, MOST_PAIRED).flatMap((anchor) => {
    const year = new Date(anchor).getUTCFullYear();
    const months = [...within(1, 12), ...within(1, 4).map((quarter) => 3 * quarter - 2)];
    return [1, ...months].flatMap((month) =>
      [1, ...within(2, 31)].map((day) => Date.UTC(year, month - 1, day)),
    );
  });
  const hours = within(1, 23).map((hour) => anchors[0] + hour * 3_600_000);
  const shifted = constants
    .filter(({ type }) => isInterval(type))
    .flatMap(({ value, type }) =>
      anchors.flatMap((anchor) =>
        [-1, 1].map((sign) =>
          type.kind === "dayInterval"
            ? anchor + sign * Number(value)
            : new Date(anchor).setUTCMonth(new Date(anchor).getUTCMonth() + sign * Number(value)),
        ),
      ),
    );
  const edges = [...anchors, ...(numbers.length > 0 ? named : []), ...hours, ...shifted].flatMap(
    (instant) => {
      const date = new Date(instant);
      const [year, month, day] = [date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate()];
      return [
        instant,
        Date.UTC(year, month, day),
        Date.UTC(year, month, day + 1),
        Date.UTC(year, month),
        Date.UTC(year, month + 1),
        Date.UTC(year + 1, 0),
      ];
    },
  );

  const unit = space.type.kind === "date" ? MS_PER_DAY : 1;
  const inUnits = (list: readonly number[]): number[] => list.map((instant) => Math.floor(instant / unit));
  const plain = [0, 0, 1, 1, 2, 0.5, 1.75, -1, 30, 31, 59, 60, 90, 365, 366].map(
    (days) => (BASE_DAY + days) * MS_PER_DAY,
  );
  return {
    exact: inUnits([...instants, ...(numbers.length > 0 ? named : [])]),
    near: inUnits(edges).flatMap((edge) => [edge, edge - space.step, edge + space.step]),
    plain: inUnits(plain),
  };
}
