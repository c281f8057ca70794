/** Reads a file of pairs: JSON Lines, one rewrite on each. */
import type { DialectName } from "../../spec/model/dialect.js";
import { InputError, located } from "../../spec/model/errors.js";
import type { Verdict } from "../../spec/model/verdict.js";
import { validated } from "../io/formats.js";
import { parseJsonLines, type JsonDocument, type JsonPath } from "../io/json.js";
import type { Source } from "../io/source.js";
import { inlineSchema } from "./schemas.js";
import type { PairCase } from "./case.js";

interface PairLine {
  readonly id: string | number;
  readonly schema?: string | null;
  readonly left: string;
  readonly right: string;
  readonly dialect?: DialectName | null;
  readonly expect?: Verdict | null;
}

/** Only the format's own keys are kept, so a recorded witness cannot reach the search. */
function pairAt(document: JsonDocument, path: JsonPath, fallback?: Source): PairCase {
  const pair = validated<PairLine>(document, "pair", path);
  const { file, line } = document.positionOf(path);
  const ddl = pair.schema;
  const schema = typeof ddl === "string" ? located({ file, line }, () => inlineSchema(ddl)) : fallback;
  if (schema === undefined) {
    throw new InputError('the pair lacks "schema"', { file, line }, "Give it its DDL, or pass --schema FILE");
  }
  return {
    kind: "pair",
    id: String(pair.id),
    file,
    line,
    schema,
    left: { text: pair.left },
    right: { text: pair.right },
    dialect: pair.dialect ?? undefined,
    expect: pair.expect ?? undefined,
  };
}

/** An array of pairs is read as its elements. */
export function readPairs(source: Source, fallback?: Source): PairCase[] {
  return Array.from(parseJsonLines(source), (document) => {
    const paths = Array.isArray(document.value) ? document.value.map((_, index) => [index]) : [[]];
    return paths.map((path) => pairAt(document, path, fallback));
  }).flat();
}
