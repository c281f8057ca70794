/** Arrays and structs as text, in PostgreSQL's form: `{1,NULL,3}` and `(Ulm,,"a b")`. A map is a JSON object. */
import { entryTypes, isNested, memberAt } from "./nested-types.js";
import { pack, unpack } from "./nested-values.js";
import type { SqlType } from "./types.js";
import { parseValue, toJson, valueText, type Value } from "./values.js";

/** Undefined if a key is NULL, which JSON cannot say. */
function mapText(map: string, type: SqlType): string | undefined {
  const [keyType, valueType] = entryTypes(type);
  const entries = unpack(map, type).map((entry) => unpack(String(entry), memberAt(type).type));
  const texts = entries.map(([key, value]) =>
    key === null
      ? undefined
      : [valueText(key, keyType), toJson(value, valueType)].map((part) => JSON.stringify(part)).join(":"),
  );
  return texts.includes(undefined) ? undefined : `{${texts.join()}}`;
}

export function nestedText(nested: string, type: SqlType): string {
  const object = type.form === "map" ? mapText(nested, type) : undefined;
  if (object) return object;
  const isArray = type.kind === "array";
  const texts = unpack(nested, type).map((value, index) => {
    if (value === null) return isArray ? "NULL" : "";
    const member = memberAt(type, index).type;
    const text = typeof value === "boolean" ? String(value)[0] : valueText(value, member);
    if (!isArray) return /^$|[\s,()"\\]/.test(text) ? `"${text.replace(/["\\]/g, "$&$&")}"` : text;
    const needsQuotes = (member.kind !== "array" || member.form) && /^(null)?$|[\s,{}"\\]/i.test(text);
    return needsQuotes ? `"${text.replace(/["\\]/g, "\\$&")}"` : text;
  });
  return isArray ? `{${texts.join()}}` : `(${texts.join()})`;
}

const ELEMENT = /\s*(?:"((?:[^"\\]|\\.)*)"\s*|((?:[^",{}\\]|\\.)+)),/sy;
const FIELD = /((?:"(?:[^"\\]|\\.)*"|[^",()\\]|\\.)*),/sy;
const unescaped = (text: string): string => text.replace(/\\(.)/gs, "$1");

/** Where the braces that open at `start` close. */
function endOfBraces(list: string, start: number): number {
  const tokens = /"(?:[^"\\]|\\.)*"|[{}]/gs;
  tokens.lastIndex = start;
  for (let depth = 0, token; (token = tokens.exec(list));) {
    depth += token[0] === "{" ? 1 : token[0] === "}" ? -1 : 0;
    if (depth === 0) return tokens.lastIndex;
  }
  return list.length;
}

/** `list` ends each member with a comma. */
function memberTexts(list: string, type: SqlType): (string | null)[] | undefined {
  const texts: (string | null)[] = [];
  const pattern = type.kind === "array" ? ELEMENT : FIELD;
  for (let at = 0; at < list.length;) {
    if (type.kind === "array" && memberAt(type).type.kind === "array" && list[at] === "{") {
      const end = endOfBraces(list, at);
      if (list[end] !== ",") return undefined;
      texts.push(list.slice(at, end));
      at = end + 1;
      continue;
    }
    pattern.lastIndex = at;
    const [whole, first, bare] = pattern.exec(list) ?? [];
    if (whole === undefined || bare?.trim() === "") return undefined;
    at += whole.length;
    if (pattern === FIELD) texts.push(first === "" ? null : fieldText(first));
    else if (bare === undefined) texts.push(unescaped(first));
    else texts.push(/^null\s*$/i.test(bare) ? null : unescaped(bare.trimEnd()));
  }
  return texts;
}

function fieldText(written: string): string {
  return written.replace(/"((?:[^"\\]|\\.|"")*)"|\\(.)/gs, (_, quoted?: string, escaped?: string) =>
    quoted === undefined ? (escaped ?? "") : quoted.replace(/\\(.)|"(")/gs, "$1$2"),
  );
}

function memberOfText(text: string | null, type: SqlType): Value | undefined {
  if (text === null) return null;
  if (type.kind === "boolean" && /^[tf]$/i.test(text)) return text.toLowerCase() === "t";
  return type.kind === "null" ? undefined : parseValue(text, type);
}

function packed(members: readonly (Value | undefined)[] | undefined, type: SqlType): string | undefined {
  if (!members || members.includes(undefined)) return undefined;
  return type.kind === "array" || members.length === type.members?.length
    ? pack(members as Value[], type)
    : undefined;
}

function fromParsedJson(json: unknown, type: SqlType): Value | undefined {
  if (json === null) return null;
  if (typeof json !== "object") return memberOfText(String(json), type);
  const parts = type.form === "map" && !Array.isArray(json) ? Object.entries(json) : Object.values(json);
  if (!isNested(type) || (type.kind === "struct" && parts.length !== type.members?.length)) return undefined;
  return packed(
    parts.map((part, index) => fromParsedJson(part, memberAt(type, index).type)),
    type,
  );
}

function fromJsonText(text: string, type: SqlType): Value | undefined {
  try {
    const json: unknown = JSON.parse(text);
    return typeof json === "object" ? fromParsedJson(json, type) : undefined;
  } catch {
    return undefined;
  }
}

/** Reads what `nestedText` writes. Undefined when the text is no value of the type. */
export function parseNested(text: string, type: SqlType): Value | undefined {
  const map = type.form === "map" ? fromJsonText(text, type) : undefined;
  if (typeof map === "string") return map;
  const [, inner] = (type.kind === "array" ? /^\{(.*)\}$/s : /^\((.*)\)$/s).exec(text.trim()) ?? [];
  if (inner === undefined) return undefined;
  const texts = type.kind === "array" && inner.trim() === "" ? [] : memberTexts(`${inner},`, type);
  if (type.kind === "struct" && texts?.length !== type.members?.length) return undefined;
  return packed(
    texts?.map((member, index) => memberOfText(member, memberAt(type, index).type)),
    type,
  );
}

/** A witness of format 1 may hold a numbered token, `3` or `[3]`, in place of a nested value. */
function valueOfToken(token: number, type: SqlType): Value {
  if (!isNested(type)) return parseValue(String(token), type) ?? token;
  const first = valueOfToken(token, memberAt(type).type);
  return pack(type.members?.map((_, index) => (index === 0 ? first : null)) ?? [], type);
}

/** Also reads JSON, in which engines other than PostgreSQL answer. */
export function nestedFromJson(text: string, type: SqlType): Value | undefined {
  const token = /^\[?(\d{1,9})\]?$/.exec(text);
  return (
    parseNested(text, type) ??
    fromJsonText(text, type) ??
    (token ? valueOfToken(Number(token[1]), type) : undefined)
  );
}
