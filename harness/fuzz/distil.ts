/**
 * Cuts a query down to what makes a rule fire. A rare firing tends to come deep in a large query, whose other parts
 * hide what the rule did, and so do those of its variations.
 */
import { binds, smallerCases, type GeneratedCase } from "./generate/index.js";

/** Each costs one call of the optimizer, and no search. */
const MOST_TRIES = 80;

/** It keeps the whole schema and has no outline, so that it is varied as the user's own text is. */
export async function distilled(
  generated: GeneratedCase,
  fires: (smaller: GeneratedCase) => Promise<boolean>,
): Promise<GeneratedCase> {
  let tries = 0;
  async function cut(query: GeneratedCase): Promise<GeneratedCase> {
    for (const smaller of smallerCases(query)) {
      if (smaller.schema !== query.schema) continue;
      if (tries++ >= MOST_TRIES) break;
      if (binds(smaller) && (await fires(smaller))) return cut(smaller);
    }
    return query;
  }
  return { ...(await cut(generated)), outline: undefined };
}
