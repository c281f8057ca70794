/** Checks JSON against the schemas in spec/schemas, and words the first fault with its line. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Ajv, ErrorObject, ValidateFunction } from "ajv";
import { InputError } from "../../spec/model/errors.js";
import { packageFile } from "./package-root.js";
import type { JsonDocument, JsonPath } from "./json.js";

export type Format = "fixture" | "pair" | "baseline" | "config" | "witness" | "report" | "pinot-table";

/** The other schemas that each one refers to. */
const REFERENCES: Readonly<Partial<Record<Format, readonly Format[]>>> = { witness: ["report"] };

const TITLES: Readonly<Record<Format, string>> = {
  fixture: "a fixture file",
  pair: "a pair",
  baseline: "a baseline",
  config: "a configuration",
  witness: "a witness",
  report: "a report",
  "pinot-table": "a schema or table config of Pinot's",
};

let ajv: Ajv | undefined;

function validatorOf(format: Format): ValidateFunction {
  // Loaded on first use, so that a command that reads no JSON does not wait for it.
  ajv ??= new (createRequire(import.meta.url)("ajv") as typeof import("ajv")).Ajv({
    allowUnionTypes: true,
    meta: false,
    validateSchema: false,
    verbose: true,
  });
  const id = `${format}.json`;
  if (ajv.schemas[id] === undefined) {
    REFERENCES[format]?.forEach(validatorOf);
    ajv.addSchema(JSON.parse(readFileSync(packageFile(`spec/schemas/${id}`), "utf8")) as object, id);
  }
  return ajv.getSchema(id) as ValidateFunction;
}

function pathOf(document: JsonDocument, start: JsonPath, pointer: string): JsonPath {
  const path = [...start];
  for (const part of pointer.split("/").slice(1)) {
    const key = part.replaceAll("~1", "/").replaceAll("~0", "~");
    path.push(document.nodeAt(path)?.type === "array" ? Number(key) : key);
  }
  return path;
}

function pathText(path: JsonPath): string {
  const parts = path.map((part) => (typeof part === "number" ? `[${part}]` : `.${part}`));
  return path.length === 0 ? "the value" : parts.join("").replace(/^\./, "");
}

function faultText({ keyword, params, message, parentSchema }: ErrorObject): string {
  switch (keyword) {
    case "required":
      return `lacks "${params.missingProperty}"`;
    case "additionalProperties": {
      const known = Object.keys(parentSchema?.properties as object).filter((key) => key !== "$schema");
      return `has the unknown key ${JSON.stringify(params.additionalProperty)}. Its keys are ${known.join(", ")}`;
    }
    case "enum":
      return `must be one of ${(params.allowedValues as unknown[]).filter((value) => value !== null).join(", ")}`;
    case "const":
      return `must be ${JSON.stringify(params.allowedValue)} for this version of relcheck`;
    case "type": {
      const types = [params.type as string | string[]].flat().filter((type) => type !== "null");
      return `must be ${types.map((type) => `${/^[aeiou]/.test(type) ? "an" : "a"} ${type}`).join(" or ")}`;
    }
    default:
      return message ?? "is malformed";
  }
}

type Container = Record<string | number, unknown>;

function valueAt(document: JsonDocument, path: JsonPath): unknown {
  return path.reduce((value: unknown, key) => (value as Container)[key], document.value);
}

/** Mends a name such as a dialect's that is right but for its case or the spaces around it. */
function respell(document: JsonDocument, path: JsonPath, { keyword, data, params }: ErrorObject): boolean {
  const name = keyword === "enum" && typeof data === "string" ? data.trim().toLowerCase() : undefined;
  if (name === undefined || !(params.allowedValues as unknown[]).includes(name)) return false;
  (valueAt(document, path.slice(0, -1)) as Container)[path[path.length - 1]] = name;
  return true;
}

/** The value at `at`, which `T` must describe as the format's schema does. */
export function validated<T>(document: JsonDocument, format: Format, at: JsonPath = []): T {
  const validate = validatorOf(format);
  const value = valueAt(document, at);
  while (!validate(value)) {
    const [fault] = validate.errors as ErrorObject[];
    const path = pathOf(document, at, fault.instancePath);
    if (!respell(document, path, fault)) refuse(document, format, path, fault);
  }
  return value as T;
}

function refuse(document: JsonDocument, format: Format, path: JsonPath, fault: ErrorObject): never {
  const unknownKey = fault.params.additionalProperty as string | undefined;
  const position = document.positionOf(unknownKey === undefined ? path : [...path, unknownKey]);
  const message = `not ${TITLES[format]}: ${pathText(path)} ${faultText(fault)}`;
  throw new InputError(message, position, "See docs/formats.md");
}
