/** From what a user gives as a schema to DDL: a file of it, a built-in one, or Pinot's JSON. */
import { existsSync } from "node:fs";
import { InputError } from "../../spec/model/errors.js";
import { expandFolders, readFile, relativeTo, type ReadFile } from "../io/files.js";
import { packageFile } from "../io/package-root.js";
import type { Source } from "../io/source.js";
import { pinotDdl } from "./pinot-tables.js";

const BUILT_IN = /^builtin:(.*)$/is;
const BUILT_IN_NAMES = ["calcite", "pinot"];
/** No DDL begins with a bracket, or with a comment of JSON's. */
const JSON_TEXT = /^\s*(?:[[{]|\/\/)/;

/** Undefined if `name` does not ask for one. */
function builtInSchema(name: string): Source | undefined {
  const wanted = BUILT_IN.exec(name.trim())?.[1].toLowerCase();
  if (wanted === undefined) return undefined;
  if (BUILT_IN_NAMES.includes(wanted))
    return {
      file: `builtin:${wanted}`,
      text: readFile(packageFile(`spec/fixtures/catalogs/${wanted}.sql`)).text,
    };
  const remedy = `Use ${BUILT_IN_NAMES.map((each) => `builtin:${each}`).join(" or ")}`;
  throw new InputError(`there is no schema ${name.trim()}`, {}, remedy);
}

/** A schema that is given in place, as a pair's is. */
export function inlineSchema(text: string): Source {
  return builtInSchema(text) ?? { text: JSON_TEXT.test(text) ? pinotDdl([{ text }]) : text };
}

/** Pinot keeps a table in two files, so a name may also be a folder, or a list with commas. */
export function readSchema(name: string, read: ReadFile = readFile): Source {
  const builtIn = builtInSchema(name);
  if (builtIn) return builtIn;
  const isList = !existsSync(name) && /\.json,/i.test(name);
  const files = expandFolders(isList ? name.split(",").map((part) => part.trim()) : [name], [".json"]);
  const sources = files.map((file) => read(file));
  if (files[0] === name && !JSON_TEXT.test(sources[0].text)) return sources[0];
  return { file: name, text: pinotDdl(sources) };
}

/** The name of a schema that `file` holds, as seen from the current folder. */
export function schemaRelativeTo(file: string, name: string): string {
  if (BUILT_IN.test(name)) return name;
  return name
    .split(/(?<=\.json),/i)
    .map((part) => relativeTo(file, part.trim()))
    .join(",");
}
