import assert from "node:assert/strict";
import fc from "fast-check";
import initSqlJs from "sql.js";
import { Contest } from "../../harness/verifier/contest.js";
import { insertsOf } from "../../harness/verifier/witness-data.js";
import { executor } from "../../reference-impl/executor/index.js";
import { pairOf } from "../verifier/pairs.js";

const SCHEMA = `
  CREATE TABLE team (org SMALLINT NOT NULL, no INT NOT NULL, tag VARCHAR(2) UNIQUE CHECK (LENGTH(tag) <= 2), lead INT REFERENCES member (id), PRIMARY KEY (org, no));
  CREATE TABLE member (id INT NOT NULL PRIMARY KEY, org SMALLINT NOT NULL CHECK (org BETWEEN -32768 AND 32767), no INT NOT NULL, mentor INT REFERENCES member (id),
    pay DECIMAL(3,1) CHECK (pay > 1 AND pay < 100), active BOOLEAN NOT NULL, UNIQUE (active, mentor), CHECK (mentor <> id),
    FOREIGN KEY (org, no) REFERENCES team (org, no))`;
const QUERIES = [
  "SELECT pay FROM member WHERE pay * 3 > 250 AND no > 40000",
  "SELECT * FROM member m JOIN team t ON t.lead = m.mentor WHERE tag LIKE 'abc%'",
  "SELECT org FROM team GROUP BY org HAVING COUNT(*) > 40",
];

describe("generated databases", () => {
  it("load into SQLite with every constraint enforced", async () => {
    const sqlite = new (await initSqlJs({ useOldExtensionFunctions: false })).Database();
    sqlite.exec(`PRAGMA foreign_keys = ON; ${SCHEMA}`);
    let rows = 0;
    const property = fc.asyncProperty(fc.nat(), fc.constantFrom(...QUERIES), async (seed, query) => {
      const contest = new Contest(executor, await pairOf(SCHEMA, query, query), { seed: seed });
      for (let i = 0; i < 150; i++) {
        contest.explorer.next();
        contest.explorer.observe(contest.run() === "same", contest.productive, contest.work);
        rows += contest.workspace.rowCount;
        sqlite.exec(`BEGIN; PRAGMA defer_foreign_keys = ON; ${insertsOf(contest.workspace)}`);
        assert.deepEqual(sqlite.exec("PRAGMA foreign_key_check"), []);
        sqlite.exec("ROLLBACK");
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 9 });
    assert.ok(rows > 2000, `only ${rows} rows were generated`);
  });

  it("hold at most one NULL in a UNIQUE key only where the dialect says so", async () => {
    const verdictOf = async (dialect) => {
      const contest = new Contest(
        executor,
        await pairOf("CREATE TABLE t (a INT UNIQUE)", "SELECT DISTINCT a FROM t", "SELECT a FROM t", dialect),
        { seed: 1 },
      );
      return Array.from({ length: 500 }, () => (contest.explorer.next(), contest.run().kind)).includes(
        "different",
      );
    };
    assert.deepEqual([await verdictOf("standard"), await verdictOf("calcite")], [true, false]);
  });
});
