import assert from "node:assert/strict";
import { tableRowsOf } from "../../harness/verifier/trace.js";
import { openOracle } from "../../oracle/index.js";
import { executor } from "../../reference-impl/executor/index.js";
import { programOf, sorted, TRIAL } from "../oracle/support.js";

const COUNT = 300;
const tableOf = (row: (at: number) => unknown[]) =>
  Array.from({ length: COUNT }, (_, at) => ({ values: row(at), worker: 0 }));
const databaseOf = (lastDept: number | null) =>
  new Map([
    ["emp", tableOf((at) => [at, `n${at % 7}`, at === COUNT - 1 ? lastDept : 2 * (at % 100), null, null])],
    ["dept", tableOf((at) => [at === 0 ? null : at, `n${at % 9}`])],
  ]);

async function agree(sql: string, stepsPerRow: number) {
  const program = await programOf(sql);
  const session = (await openOracle()).session([program]);
  for (const database of [databaseOf(null), databaseOf(1)]) {
    const compiled = executor.compile(program, {
      tableRows: tableRowsOf(database),
      workLimit: stepsPerRow * COUNT,
    });
    session.load(database);
    assert.deepEqual(sorted(compiled.run(TRIAL).toList()), sorted(session.run(0, TRIAL)));
  }
  session.close();
}

describe("the executor, on tables large enough to be hashed", () => {
  for (const sql of [
    "SELECT id, id IN (SELECT dept FROM emp) FROM dept",
    "SELECT id, (SELECT COUNT(*) FROM emp WHERE emp.name <> 'n1' AND emp.dept = dept.id) FROM dept",
    "SELECT id FROM dept WHERE NOT EXISTS (SELECT 1 FROM emp WHERE dept.id = emp.dept)",
    "SELECT e.id, d.name FROM dept c, emp e, dept d WHERE e.name <> 'n1' AND c.id = e.id AND e.dept = d.id",
    "SELECT id FROM dept c WHERE EXISTS (SELECT 1 FROM dept d JOIN emp e ON e.dept = d.id WHERE e.id = c.id)",
    "SELECT id, (SELECT MAX(n) FROM (SELECT name, COUNT(*) n FROM emp GROUP BY name) g WHERE g.name < c.name) FROM dept c WHERE id < 100",
    "SELECT id, (SELECT MAX(n) FROM (SELECT dept AS d, COUNT(*) n FROM emp GROUP BY dept) g WHERE g.d = c.id) FROM dept c",
    "SELECT id FROM dept c WHERE EXISTS (SELECT 1 FROM dept d, emp e WHERE d.id = c.id AND e.id = c.id)",
    "SELECT c.id FROM dept c, (SELECT e.id AS x, d.id AS y FROM emp e JOIN dept d ON e.dept = d.id) j WHERE c.id = x",
    "SELECT name, dept, COUNT(*) FROM emp GROUP BY name, dept",
    "SELECT COUNT(DISTINCT dept), SUM(DISTINCT dept) FROM emp",
  ]) {
    it(`agrees with SQLite in linear time on ${sql}`, () => agree(sql, 10));
  }

  it("answers a subquery once for outer rows that are alike", () =>
    agree("SELECT id, (SELECT COUNT(*) FROM emp WHERE emp.name < dept.name) FROM dept", 40));

  for (const frame of [
    "ORDER BY id",
    "ORDER BY id ROWS BETWEEN 2 PRECEDING AND 1 FOLLOWING EXCLUDE CURRENT ROW",
    "ORDER BY id ROWS 70 PRECEDING",
    "ORDER BY id ROWS BETWEEN 3 FOLLOWING AND 90 FOLLOWING",
    "ORDER BY id ROWS BETWEEN 120 PRECEDING AND 60 PRECEDING",
    "ORDER BY dept RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING",
    "ORDER BY dept GROUPS BETWEEN 30 PRECEDING AND 1 FOLLOWING EXCLUDE TIES",
    "PARTITION BY id % 2 ORDER BY id ROWS BETWEEN 40 PRECEDING AND 40 FOLLOWING",
    "PARTITION BY dept",
    "",
  ]) {
    it(`agrees with SQLite over (${frame})`, () =>
      agree(
        `SELECT id, COUNT(dept) OVER w, SUM(dept) OVER w, MIN(dept) OVER w, MAX(name) OVER w, AVG(dept * 0.5) OVER w,
          SUM(CAST(dept AS DOUBLE PRECISION)) OVER w, SUM(dept * -0.25) FILTER (WHERE id > 100) OVER w,
          LAST_VALUE(dept) OVER w, NTH_VALUE(dept, 60) OVER w FROM emp WINDOW w AS (${frame})`,
        20,
      ));
  }
});
