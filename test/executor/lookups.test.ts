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

describe("the executor, on tables large enough to be hashed", () => {
  for (const sql of [
    "SELECT id, id IN (SELECT dept FROM emp) FROM dept",
    "SELECT id, (SELECT COUNT(*) FROM emp WHERE emp.name <> 'n1' AND emp.dept = dept.id) FROM dept",
    "SELECT id FROM dept WHERE NOT EXISTS (SELECT 1 FROM emp WHERE dept.id = emp.dept)",
    "SELECT e.id, d.name FROM dept c, emp e, dept d WHERE e.name <> 'n1' AND c.id = e.id AND e.dept = d.id",
    "SELECT name, dept, COUNT(*) FROM emp GROUP BY name, dept",
    "SELECT COUNT(DISTINCT dept), SUM(DISTINCT dept) FROM emp",
  ]) {
    it(`agrees with SQLite in linear time on ${sql}`, async () => {
      const program = await programOf(sql);
      const session = (await openOracle()).session([program]);
      for (const database of [databaseOf(null), databaseOf(1)]) {
        const compiled = executor.compile(program, {
          tableRows: tableRowsOf(database),
          workLimit: 10 * COUNT,
        });
        session.load(database);
        assert.deepEqual(sorted(compiled.run(TRIAL).toList()), sorted(session.run(0, TRIAL)));
      }
      session.close();
    });
  }
});
