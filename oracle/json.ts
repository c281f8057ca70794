/** JSON, which SQLite takes apart itself. Only the spacing of a part is left to JavaScript. */
import type { JsonFunction } from "../spec/model/library-functions.js";
import { strict, wordAt } from "./nested.js";
import type { Invocation, Lowering } from "./scalar-functions.js";

/** The document's member or element whose `key` passes the test. */
function partOf(document: string, test: string, { bind, callHost }: Invocation): string {
  const written = `CASE WHEN type = 'text' THEN json_quote(value) WHEN type IN ('true', 'false', 'null') THEN type ELSE CAST(value AS TEXT) END`;
  return callHost("json_spaced", bind(`(SELECT ${written} FROM json_each(${document}) WHERE ${test})`));
}

const STANDS_ALONE: Readonly<Record<string, string>> = {
  scalars: "NOT IN ('array', 'object')",
  anything: "<> 'array'",
};

export const JSON_LOWERINGS: Readonly<Record<JsonFunction, Lowering>> = {
  json_member: strict(([document, key], invocation) =>
    partOf(document, `typeof(key) = 'text' AND key = ${key}`, invocation),
  ),
  json_element: strict(([document, index], invocation) => {
    const place = invocation.bind(`iif(${index} < 0, json_array_length(${document}) + ${index}, ${index})`);
    const element = partOf(document, `typeof(key) = 'integer' AND key = ${place}`, invocation);
    const alone = STANDS_ALONE[wordAt(invocation, 2)];
    return alone
      ? `iif(json_type(${document}) ${alone} AND ${index} IN (0, -1), ${document}, ${element})`
      : element;
  }),
  json_unquoted: strict(
    ([document]) => `iif(json_type(${document}) = 'text', json_extract(${document}, '$'), ${document})`,
  ),
  json_written: ([document]) => document,
  json_kind: strict(
    ([document]) =>
      `CASE json_type(${document}) WHEN 'text' THEN 'string' WHEN 'integer' THEN 'number' WHEN 'real' THEN 'number' WHEN 'true' THEN 'boolean' WHEN 'false' THEN 'boolean' ELSE json_type(${document}) END`,
  ),
};
