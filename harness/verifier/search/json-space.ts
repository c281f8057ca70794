/** The documents worth trying in a JSON column, built along the paths that the plans read, and simpler ones. */
import type { Literal } from "../../../spec/model/expr.js";
import {
  heldJson,
  isJson,
  isJsonArray,
  isJsonObject,
  jsonText,
  type Json,
  type JsonStep,
} from "../../../spec/model/json-values.js";
import { isNumeric, type SqlType } from "../../../spec/model/types.js";
import { valueText } from "../../../spec/model/values.js";
import { mix } from "../../../spec/program/choices.js";
import type { Candidates } from "./candidates.js";
import type { Usage } from "./clues.js";
import type { Present, ValueSpace } from "./value-space.js";

/** The steps from a document to a part of it, as the text of a JSON list, so that equal paths are equal. */
export type JsonPath = string;
export const ROOT_PATH: JsonPath = "[]";

const stepsOf = (path: JsonPath): JsonStep[] => JSON.parse(path) as JsonStep[];
export const extendedPath = (path: JsonPath, step: JsonStep): JsonPath =>
  JSON.stringify([...stepsOf(path), step]);

const DOCUMENTS_PER_LIST = 64;
const LONGEST_ARRAY = 12;
const SCALARS: readonly Json[] = [0, 1, 2, "a", "b", "1"];
const ODDITIES: readonly Json[] = [
  null,
  null,
  null,
  true,
  false,
  "",
  "null",
  -1,
  1.5,
  {},
  [],
  [1, "a"],
  { a: 1 },
];
/** In percent: that a part is there at all, and that one on the way to another is overwritten. */
const CHANCES = { present: 80, blocked: 6 };

export const simpleJson = (index: number): string => jsonText(index === 0 ? {} : { a: index - 1 });

function simplerParts(json: Json): Json[] {
  const ladder: Json[] = [0, 1, "a"];
  const rung = ladder.indexOf(json);
  const scalars = rung < 0 ? ladder : ladder.slice(0, rung);
  if (isJsonArray(json)) {
    const plainer = json.flatMap((part, at) => simplerParts(part).map((each) => json.with(at, each)));
    return [...json.map((_, at) => json.toSpliced(at, 1)), ...plainer, ...scalars];
  }
  if (!isJsonObject(json)) return scalars;
  const entries = Object.entries(json);
  const plainer = entries.flatMap(([key, part]) =>
    simplerParts(part).map((each) => ({ ...json, [key]: each })),
  );
  return [...entries.map((_, at) => Object.fromEntries(entries.toSpliced(at, 1))), ...plainer, ...scalars];
}

/** With one part fewer, or one part simpler. An object stays one. */
export function simplerJson(document: string): string[] {
  const json = JSON.parse(document) as Json;
  return simplerParts(json)
    .filter((each) => isJsonObject(each) || !isJsonObject(json))
    .map(jsonText);
}

function withPart(parent: Json | undefined, [step, ...rest]: readonly JsonStep[], part: Json): Json {
  if (step === undefined) return part;
  if (typeof step === "string") {
    const members = new Map(isJsonObject(parent) ? Object.entries(parent) : []);
    return Object.fromEntries(members.set(step, withPart(members.get(step), rest, part)));
  }
  const elements = isJsonArray(parent) ? [...parent] : [];
  const length = Math.min(step < 0 ? -step : step + 1, LONGEST_ARRAY);
  while (elements.length < length) elements.push(elements.length);
  const at = step < 0 ? elements.length - length : length - 1;
  return elements.with(at, withPart(elements[at], rest, part));
}

/** The parts that give this value: a text may be that of a string or of a number, and so may a number. */
function partsFor(value: Present, type: SqlType): Json[] {
  const text = valueText(value, type);
  const read = heldJson(text) === undefined ? [] : [JSON.parse(text) as Json];
  if (isJson(type)) return read;
  return isNumeric(type) ? [...read, ...read, text] : [text, ...read];
}

/** Strings that a cast reads as this number and the next, though they are not their texts. */
const respelled = ({ value }: Literal): Json[] =>
  /^\d{1,9}$/.test(String(value)) ? [`0${value}`, `0${Number(value) + 1}`] : [];

export function jsonCandidates(
  space: ValueSpace,
  usage: Usage,
  candidatesOf: (space: ValueSpace, usage: Usage) => Candidates,
): Candidates {
  const nearParts = (constants: readonly Literal[]): Json[] => {
    const types = [...constants.map(({ type }) => type), ...usage.parsedAs].filter((type) => !isJson(type));
    return [...new Map(types.map((type) => [type.kind, { kind: type.kind }])).values()].flatMap((type) => {
      const own = new Set(constants.filter((each) => each.type.kind === type.kind));
      const { exact, near } = candidatesOf(space.of(type), { ...usage, constants: own });
      return [...exact, ...near].flatMap((value) => partsFor(value, type));
    });
  };
  const places = [...usage.paths]
    .map(([path, compared]) => {
      // PostgreSQL's `->>` compares every part with JSON's null.
      const constants = [...compared].filter(({ value, type }) => !isJson(type) || value !== "null");
      const exact = constants.flatMap(({ value, type }) => (value === null ? [] : partsFor(value, type)));
      const leadsOn = [...usage.paths.keys()].some(
        (other) => other !== path && (path === ROOT_PATH || other.startsWith(`${path.slice(0, -1)},`)),
      );
      return {
        steps: stepsOf(path),
        exact,
        near: [...nearParts(constants), ...(usage.parsedAs.size > 0 ? constants.flatMap(respelled) : [])],
        isWay: leadsOn && exact.length === 0,
      };
    })
    .sort((a, b) => b.steps.length - a.steps.length);
  let drawn = 0;
  const below = (count: number): number => mix(++drawn, count) % count;
  const pick = <T>(list: readonly T[]): T => list[below(list.length)];
  const documents = (pools: (place: (typeof places)[number]) => (readonly Json[])[]): string[] =>
    Array.from({ length: DOCUMENTS_PER_LIST }, () =>
      jsonText(
        places.reduce<Json>((document, place) => {
          if (below(100) >= (place.isWay ? CHANCES.blocked : CHANCES.present)) return document;
          return withPart(document, place.steps, pick(pick(pools(place).filter((pool) => pool.length > 0))));
        }, {}),
      ),
    );
  return {
    exact: documents(({ exact, near }) => [exact, exact, exact, exact, near, SCALARS]),
    near: documents(({ exact, near }) => [exact, near, near, SCALARS, ODDITIES]),
    plain: [...documents(({ exact }) => [exact, SCALARS, ODDITIES]), ...[0, 0, 1, 2].map(simpleJson)],
  };
}
