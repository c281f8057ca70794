/** The edges of each type, in clusters of neighbours that differ only where some conversion cannot see. */
import {
  exactInteger,
  exactText,
  fromScaled,
  parseExact,
  tenTo,
  toScaled,
  type Exact,
} from "../../../spec/model/exact.js";
import { fromMicroseconds, MS_PER_DAY, parseDate, toMicroseconds } from "../../../spec/model/instants.js";
import { isNumeric, isReal, isUuid } from "../../../spec/model/types.js";
import { NAN } from "../../../spec/model/values.js";
import { MOST_PAIRED } from "./candidates.js";
import type { Usage } from "./clues.js";
import { FIRST_DAY, LAST_DAY, wholeDigitsOf, type Present, type ValueSpace } from "./value-space.js";

export type Cluster = readonly Present[];

/** The longest text that the search builds. */
export const LONGEST_TEXT = 70_000;
/** What a column gets at most, unless a cast asks for more. */
const LONG_TEXT = 2100;
/** The digits that an edge has on either side of the point, where its type sets no limit. */
const OPEN_DIGITS = 19;

const around = (value: bigint): bigint[] => [value - 1n, value, value + 1n];

function numericConstants({ constants }: Usage): Exact[] {
  const values = [...constants].flatMap(({ value, type }) =>
    isNumeric(type) && value !== null && Number.isFinite(Number(value))
      ? [parseExact(String(value)) ?? 0]
      : [],
  );
  return [...new Set(values)].slice(0, MOST_PAIRED);
}

/** Where a narrower type ends, a float stops counting, or a square overflows. */
function wholeEdges({ castTo }: Usage): bigint[][] {
  const powers = [7n, 15n, 24n, 31n, 53n, 63n].map((bits) => 1n << bits);
  const tens = [...castTo].flatMap((type) =>
    type.kind === "decimal" && type.precision ? [tenTo(wholeDigitsOf(type))] : [],
  );
  return [
    ...[...powers, ...tens].flatMap((edge) => [around(edge), around(-edge)]),
    [46_340n, 46_341n, -46_341n],
    [3_037_000_499n, 3_037_000_500n],
  ];
}

function integerEdges({ type }: ValueSpace, usage: Usage): Cluster[] {
  const most = (1n << BigInt((type.bits ?? 32) - 1)) - 1n;
  const steps = numericConstants(usage).flatMap((value) =>
    Number.isInteger(value) && value !== 0 ? [BigInt(Math.abs(Number(value)))] : [],
  );
  const clusters = [
    [most, 1n, -1n],
    [-most - 1n, -1n, 1n],
    [most, -most - 1n, -most],
    ...steps.flatMap((step) => [
      [most - step, most - step + 1n, -step, -2n * step],
      [step - most - 1n, step - most - 2n, step, 2n * step],
      [most / step, most / step + 1n],
    ]),
    ...wholeEdges(usage),
  ];
  return clusters.map((cluster) => cluster.map(exactInteger));
}

function decimalEdges({ type }: ValueSpace, usage: Usage): Cluster[] {
  const scale = type.scale ?? OPEN_DIGITS;
  const digits = scale + (type.precision === undefined ? OPEN_DIGITS : wholeDigitsOf(type));
  const [one, most] = [tenTo(scale), tenTo(digits) - 1n];
  const unitsOf = (value: Exact): bigint => (toScaled(value).units * one) / tenTo(toScaled(value).scale);
  const counting = (length: number): bigint =>
    BigInt("1234567890".repeat(Math.ceil(length / 10)).slice(0, length));
  const cuts = [
    0,
    ...[...usage.castTo].map((target) => target.scale ?? 0),
    ...numericConstants(usage).map(Number),
  ];
  const halves = [...new Set(cuts)].flatMap((cut) =>
    Number.isInteger(cut) && cut >= 0 && cut < scale ? [5n * tenTo(scale - cut - 1)] : [],
  );
  const clusters = [
    [0n, 1n, 2n, -1n],
    [1n, 3n, 7n],
    around(one),
    [most, most - 1n, 1n],
    [-most, most, -1n],
    around(counting(digits)),
    around(counting(Math.min(digits, scale + 3))),
    ...halves.map((half) => [...around(half), -half, 5n * half, 9n * (half / 5n), one - half]),
    ...numericConstants(usage).map((value) => around(unitsOf(value))),
    ...wholeEdges(usage).map((edges) => [...edges.map((edge) => edge * one), edges[1] * one - 1n]),
  ];
  return clusters.map((cluster) => cluster.map((units) => fromScaled(units, scale)));
}

function floatEdges({ type }: ValueSpace, usage: Usage): Cluster[] {
  const largest = isReal(type) ? 3e38 : 1.5e308;
  const numbers = [
    [0.1, 0.2, 0.3],
    [1.1, 2.675, 1.005, 1e-7],
    [123_456_789.125, 123_456_789.25],
    [2 ** 53, 2 ** 53 + 2, 1],
    [2 ** 31 - 0.5, 2 ** 31 - 1, -(2 ** 31) - 0.5],
    [1e15, 1e20, 1e39],
    ...numericConstants(usage).map((value) =>
      [1 - 1e-8, 1, 1 + 1e-8].map((factor) => Number(value) * factor),
    ),
    ...wholeEdges(usage).map((edges) => edges.map(Number)),
  ];
  const isWritten = [...usage.castTo].some(({ kind }) => kind === "text");
  return [
    ...numbers.map((cluster) => (isReal(type) ? cluster.map(Math.fround) : cluster)),
    ...(isWritten ? [[0, -0]] : []),
    // A type that has no infinity drops these, as the engine's overflow is not modelled.
    ...[[NAN], [NAN, Infinity, -Infinity], [Infinity], [-Infinity, Infinity]],
    [Infinity, ...[largest, -largest].map((value) => (isReal(type) ? Math.fround(value) : value))],
  ];
}

const DAYS = [
  "1900-02-28 1900-03-01 1896-02-29 1899-03-01",
  "2100-02-28 2100-03-01 2096-02-29 2099-01-01",
  "2000-02-28 2000-02-29 2000-03-01 1999-12-31",
  "1969-12-31 1970-01-01",
  "2038-01-19 2038-01-20",
  "2021-01-03 2021-01-04 2024-12-30",
].map((days) => days.split(" ").map((day) => parseDate(day) as number));
const DAY_EDGES = [...DAYS, [FIRST_DAY, FIRST_DAY + 1], [LAST_DAY - 1, LAST_DAY]];

function instantEdges({ type, scale }: ValueSpace, { constants }: Usage): Cluster[] {
  const [tick, day] = [tenTo(3 - scale), BigInt(MS_PER_DAY) * 1000n];
  const named = [...constants].flatMap(({ value, type: { kind } }) => {
    if (value === null || typeof value === "boolean") return [];
    return kind === "date" ? [BigInt(value) * day] : kind === type.kind ? [toMicroseconds(value)] : [];
  });
  const midnights =
    type.kind === "time"
      ? [0n, day / 2n]
      : [18_262n * day, ...DAY_EDGES.map(([first]) => BigInt(first) * day)];
  const clusters = [...named.slice(0, MOST_PAIRED), ...midnights].flatMap((instant) => [
    [instant - tick, instant, instant + tick],
    [
      instant + day - tick,
      instant + day - 500n,
      instant + day - 500_000n,
      instant + 500n,
      instant + 500_000n,
    ],
  ]);
  const days =
    type.kind === "time" ? [] : DAY_EDGES.map((cluster) => cluster.map((each) => each * MS_PER_DAY));
  return [...clusters.map((cluster) => cluster.map(fromMicroseconds)), ...days];
}

/** Texts that a cast reads in another spelling, or only just. */
const NUMERALS = [
  ["1", "01", "+1", " 1", "1 "],
  ["1.5", "1.50", "1.0", "1", "0.05"],
  ["2147483647", "2147483648", "9007199254740993", "16777217"],
  ["x", "", "1x"],
];
const MOMENTS = [
  ["2020-1-2", "2020-01-02", " 2020-01-02", "2020-01-02 23:59:59.999999"],
  ["2100-02-29", "x", ""],
];
const TRUTHS = [
  ["TRUE", "true", " true", "t", "1"],
  ["f", "0", "x"],
];

function textEdges({ type }: ValueSpace, usage: Usage): Cluster[] {
  if (isUuid(type)) return [["00000000-0000-0000-0000-000000000000", "ffffffff-ffff-ffff-ffff-ffffffffffff"]];
  const texts = [...usage.constants].flatMap(({ value, type }) =>
    type.kind === "text" ? [String(value)] : [],
  );
  const cuts = numericConstants(usage).map((length) => Number(length) + 1);
  const lengths = [Math.min(type.length ?? Infinity, LONG_TEXT), ...cuts].filter(
    (length) => Number.isInteger(length) && length > 0 && length <= LONGEST_TEXT,
  );
  return [
    ...lengths.map((length) => ["a", "b", ""].map((last) => "a".repeat(length - 1) + last)),
    ...["a", ...texts.slice(0, MOST_PAIRED)].map((text) => [text, `${text} `, ` ${text}`]),
    ["", " ", "a b"],
    ["a\\b", "\\\\", "ab"],
    ["%", "_", "a%", "a_", "a'"],
    ["é", "É", "e", "😀", "a😀"],
    ["ß", "ss", "SS"],
    ["σ", "ς", "Σ", "ı", "I", "i", "İ"],
    ...[...usage.parsedAs].flatMap((target) =>
      isNumeric(target) ? NUMERALS : target.kind === "boolean" ? TRUTHS : MOMENTS,
    ),
  ];
}

function allEdges(space: ValueSpace, usage: Usage): Cluster[] {
  switch (space.type.kind) {
    case "integer":
      return integerEdges(space, usage);
    case "decimal":
      return decimalEdges(space, usage);
    case "double":
      return floatEdges(space, usage).filter(
        (cluster) => !cluster.includes(Infinity) || space.holds(Infinity),
      );
    case "date":
      return DAY_EDGES;
    case "time":
    case "timestamp":
      return instantEdges(space, usage);
    case "text":
      return textEdges(space, usage);
    default:
      return [];
  }
}

/** Each holds at least one value, and only values of the space. */
export function edgesOf(space: ValueSpace, usage: Usage): Cluster[] {
  return allEdges(space, usage)
    .map((cluster) => cluster.filter((value) => space.holds(value)))
    .filter((cluster) => cluster.length > 0);
}

/** Decimals beside themselves with trailing zeros: one, and more than a quotient has digits. */
export function paddedEdges(usage: Usage): Cluster[] {
  return [0, 1, 1.5, ...numericConstants(usage)].map((value) => {
    const { scale } = toScaled(value);
    return [value, exactText(value, scale + 1), exactText(value, scale + 2 * OPEN_DIGITS)];
  });
}
