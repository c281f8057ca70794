import { readFileSync } from "node:fs";
import { checkPair } from "../../harness/backends/index.js";
import { loadPair } from "../../harness/cases/load-pair.js";
import { packageFile } from "../../harness/io/package-root.js";
import { failureOutcome } from "../../harness/verifier/index.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";

export const SCHEMA = readFileSync(packageFile("examples/doris/schema.sql"), "utf8");

/** With no dialect given: the plan's text must give it away. */
export async function check(left: string, right: string, schema = SCHEMA, options = {}) {
  await loadSqlParser();
  try {
    const pair = loadPair({ schema: { text: schema }, left: { text: left }, right: { text: right } });
    return await checkPair(pair, { seed: 1, databases: 300, shrink: false, ...options });
  } catch (error) {
    return failureOutcome(error);
  }
}
