import assert from "node:assert/strict";
import { planQuery } from "../../reference-impl/planner/index.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import { loadSqlParser, parseCatalog, parseStatement } from "../../spec/readers/sql/index.js";

describe("planning a CTE that is evaluated once", () => {
  before(loadSqlParser);

  function plan(condition: string, query: string) {
    const dialect = DIALECTS.standard;
    const catalog = parseCatalog("CREATE TABLE t (a INT)", dialect);
    const sql = `WITH c AS (SELECT a FROM t WHERE ${condition}) ${query}`;
    return planQuery(parseStatement(sql, catalog, dialect), catalog, dialect).text;
  }

  const twice = "SELECT a FROM c UNION ALL SELECT a FROM c";

  it("is refused if its copies would draw apart", () => {
    assert.throws(() => plan("random() < 0.5", twice), /volatile function once for several readers/);
  });

  it("succeeds with one reader, or with nothing to draw", () => {
    assert.match(plan("random() < 0.5", "SELECT a FROM c"), /RANDOM\(\)/);
    assert.match(plan("a > 1", twice), /Union/);
  });
});
