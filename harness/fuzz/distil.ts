/**
 * Cuts a query down to what makes a rule fire. A rare firing tends to come deep in a large query, whose other parts
 * hide what the rule did, and so do those of its variations.
 */
import { asText, binds, smallerCases, type GeneratedCase } from "./generate/index.js";

/** Each costs one call of the optimizer, and no search. */
const MOST_TRIES = 80;

/** It keeps the whole schema, and is text to be edited. */
export async function distilled(
  generated: GeneratedCase,
  fires: (smaller: GeneratedCase) => Promise<boolean>,
): Promise<GeneratedCase> {
  const refused = new Set<string>();
  let tries = 0;
  /** Resuming where the last cut succeeded saves trying the earlier cuts again. */
  async function cut(query: GeneratedCase, start: number): Promise<GeneratedCase> {
    let position = -1;
    for (const smaller of smallerCases(query)) {
      if (smaller.schema !== query.schema || ++position < start || refused.has(smaller.sql)) continue;
      if (tries++ >= MOST_TRIES) return query;
      if (binds(smaller) && (await fires(smaller))) return cut(smaller, position);
      refused.add(smaller.sql);
    }
    return start > 0 ? cut(query, 0) : query;
  }
  return asText(await cut(generated, 0));
}
