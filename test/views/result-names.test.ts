import assert from "node:assert/strict";
import { outputOf } from "../../spec/model/plan.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { planned } from "./support.js";

const SCHEMA = `CREATE TABLE t (k INT, x INT);
  CREATE MATERIALIZED VIEW v AS SELECT k, MAX(x) AS m FROM t GROUP BY k;`;

describe("a query that a view serves", () => {
  before(loadSqlParser);

  for (const physical of [false, true]) {
    for (const tail of ["", " ORDER BY top LIMIT 3", " HAVING MAX(x) > 1"]) {
      it(`keeps its result names${physical ? ", physical" : ""}${tail}`, () => {
        const options = `SET enableMaterializedViewRewrite=true; SET usePhysicalOptimizer=${physical};`;
        const { view, query } = planned(
          SCHEMA,
          `${options} SELECT k AS kind, MAX(x) AS top FROM t GROUP BY k${tail}`,
        );
        assert.equal(view?.materializedViewQueried, "v");
        assert.deepEqual(
          outputOf(query.plan).map(({ name }) => name),
          ["kind", "top"],
        );
      });
    }
  }
});
