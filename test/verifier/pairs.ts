import { checkPair } from "../../harness/backends/index.js";
import { looksLikePlan, parsePlan } from "../../spec/readers/explain/index.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import { loadSqlParser, parseCatalog, parseStatement } from "../../spec/readers/sql/index.js";

export async function pairOf(schema, left, right, dialectName = "standard") {
  await loadSqlParser();
  const dialect = DIALECTS[dialectName];
  const catalog = parseCatalog(schema, dialect);
  const read = (text, other?) =>
    looksLikePlan(text)
      ? parsePlan(text, catalog, dialect, { other })
      : parseStatement(text, catalog, dialect);
  const original = read(left);
  return {
    catalog,
    dialect,
    left: original,
    right: read(right, right.includes("Collect(") ? original.plan : undefined),
  };
}

export async function check(schema, left, right, options = {}) {
  return checkPair(await pairOf(schema, left, right, options.dialect), {
    seed: 1,
    databases: 600,
    ...options,
  });
}
