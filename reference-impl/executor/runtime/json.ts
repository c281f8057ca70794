/** The functions of JSON. */
import { doubtThat } from "../../../spec/model/doubt.js";
import { isJsonArray, isJsonObject, jsonText, type Json } from "../../../spec/model/json-values.js";
import type { ElementHolders, JsonFunction } from "../../../spec/model/library-functions.js";
import { noteDoubt } from "./doubts.js";
import type { Integer } from "./integers.js";
import type { Factory } from "./scalars.js";

const TRAILING_SPACE = doubtThat(
  "trailing spaces count in a text from JSON",
  "MySQL compares it without them",
);

/** A search draws from few documents, and asks for the same parts of them again and again. */
const MOST_REMEMBERED = 2000;

function remembered<T>(compute: (document: string) => T): (document: string) => T {
  const known = new Map<string, T>();
  return (document) => {
    if (known.size > MOST_REMEMBERED) known.clear();
    if (!known.has(document)) known.set(document, compute(document));
    return known.get(document) as T;
  };
}

const parsed = remembered((document) => JSON.parse(document) as Json);

const membersOf = remembered((document): ReadonlyMap<string, string> => {
  const json = parsed(document);
  return new Map(isJsonObject(json) ? Object.entries(json).map(([key, part]) => [key, jsonText(part)]) : []);
});

function elementAt(document: string, index: Integer, holders: ElementHolders): string | null {
  const json = parsed(document);
  const standsAlone = holders === "anything" || (holders === "scalars" && !isJsonObject(json));
  const element = (isJsonArray(json) ? json : standsAlone ? [json] : []).at(Number(index));
  return element === undefined ? null : jsonText(element);
}

export const JSON_RUNTIME: Readonly<Record<JsonFunction, Factory>> = {
  json_member: () => (document: string, key: string) => membersOf(document).get(key) ?? null,
  json_element: () => elementAt,
  json_unquoted:
    (_, { conventions }) =>
    (document: string) => {
      const json = parsed(document);
      if (typeof json !== "string") return document;
      if (conventions.mysqlText && json.endsWith(" ")) noteDoubt(TRAILING_SPACE);
      return json;
    },
  json_written: () => (document: string) => document,
  json_kind: () => (document: string) => {
    const json = parsed(document);
    return json === null ? "null" : isJsonArray(json) ? "array" : typeof json;
  },
};
