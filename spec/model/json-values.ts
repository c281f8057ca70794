/**
 * A JSON document is held as the text that PostgreSQL's JSONB and MySQL both write for it, so equal documents
 * are equal texts. Its numbers are short and have no trailing zeros, which engines keep in differing ways.
 */
import { compareValues } from "./order.js";
import { TEXT, type SqlType } from "./types.js";

export type Json = null | boolean | number | string | readonly Json[] | JsonObject;
export interface JsonObject {
  readonly [key: string]: Json;
}

/** The name of an object's member, or the index of an array's element. */
export type JsonStep = string | number;

const MAX_JSON_DEPTH = 32;
const TOKEN = /"(?:[^"\\]|\\.)*"|[-\d][\d.e+-]*|[[\]{}]/gis;

export function isJson({ kind, name }: SqlType): boolean {
  return kind === "opaque" && (name === "JSON" || name === "JSONB");
}

export const isJsonArray = (json: Json | undefined): json is readonly Json[] => Array.isArray(json);

export function isJsonObject(json: Json | undefined): json is JsonObject {
  return typeof json === "object" && json !== null && !isJsonArray(json);
}

const bytesOf = (text: string): number => new TextEncoder().encode(text).length;

export function jsonText(json: Json): string {
  if (isJsonArray(json)) return `[${json.map(jsonText).join(", ")}]`;
  if (!isJsonObject(json)) return JSON.stringify(json);
  const keys = Object.keys(json).sort((a, b) => bytesOf(a) - bytesOf(b) || compareValues(a, b, TEXT));
  return `{${keys.map((key) => `${JSON.stringify(key)}: ${jsonText(json[key])}`).join(", ")}}`;
}

function isPlainNumber(text: string): boolean {
  return /^-?[\d.]{1,15}$/.test(text) && String(Number(text)) === text;
}

/** The held form of a document. Undefined for a text that is no JSON, or one that the model cannot hold. */
export function heldJson(text: string): string | undefined {
  try {
    const json = JSON.parse(text) as Json;
    let depth = 0;
    const isHeld = (text.match(TOKEN) ?? []).every((token) => {
      if (/^[[\]{}]$/.test(token)) return (depth += "[{".includes(token) ? 1 : -1) <= MAX_JSON_DEPTH;
      if (token[0] !== '"') return isPlainNumber(token);
      const string = JSON.parse(token) as string;
      return string.isWellFormed() && !string.includes("\0");
    });
    return isHeld ? jsonText(json) : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
