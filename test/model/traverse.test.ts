import assert from "node:assert/strict";
import { DIALECTS } from "../../spec/model/dialect.js";
import { mapArgs, type Expr } from "../../spec/model/expr.js";
import { outputIds } from "../../spec/model/plan.js";
import {
  freeColumnsOf,
  mapExprs,
  nodesOf,
  transformUp,
  withColumnIds,
  withFreshColumns,
} from "../../spec/model/traverse.js";
import { loadSqlParser, parseCatalog, parseStatement } from "../../spec/readers/sql/index.js";

const SQL = `SELECT a, SUM(b) FILTER (WHERE b > 1), RANK() OVER (PARTITION BY a ORDER BY MAX(b))
  FROM t WHERE EXISTS (SELECT 1 FROM t u JOIN t v ON u.a = v.b WHERE u.a = t.a) GROUP BY ROLLUP (a)
  UNION ALL SELECT 1, 2, 3 ORDER BY 1 LIMIT 2`;

describe("walks of a plan", () => {
  before(loadSqlParser);
  const read = () =>
    parseStatement(SQL, parseCatalog("CREATE TABLE t (a INT, b INT)", DIALECTS.standard), DIALECTS.standard)
      .plan;

  it("return the plan itself when they change nothing", () => {
    const plan = read();
    const visit = (expr: Expr): Expr => mapArgs(expr, visit);
    assert.equal(
      transformUp(plan, (node) => mapExprs(node, visit)),
      plan,
    );
  });

  it("replace an id wherever it stands, and keep the parts that lack it", () => {
    const plan = read();
    const nodes = nodesOf(plan);
    const scans = nodes.filter(({ kind }) => kind === "scan");
    for (const id of new Set(nodes.flatMap(outputIds))) {
      const changed = withColumnIds(plan, new Map([[id, -1]]));
      assert.deepEqual(freeColumnsOf(changed), []);
      assert.ok(!nodesOf(changed).flatMap(outputIds).includes(id));
      for (const scan of scans) assert.equal(nodesOf(changed).includes(scan), !outputIds(scan).includes(id));
    }
  });

  it("share no node between a plan and its fresh copy", () => {
    const plan = read();
    assert.deepEqual(
      nodesOf(withFreshColumns(plan)).filter((node) => nodesOf(plan).includes(node)),
      [],
    );
  });
});
