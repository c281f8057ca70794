import assert from "node:assert/strict";
import { generateCases } from "../../harness/fuzz/generate/index.js";
import { admitExpr, admitType } from "../../prover/plans/admission.js";
import { Formula, NoProof } from "../../prover/smt/formula.js";
import { solve } from "../../prover/smt/solve.js";
import { load, openZ3 } from "../../prover/smt/z3.js";
import { TRUE, type Expr } from "../../spec/model/expr.js";
import { INTEGER, type SqlType } from "../../spec/model/types.js";
import { pin, type Pinning } from "./pinned.js";

const schema = "CREATE TABLE t (a INT, b INT, c DECIMAL(5, 2)); CREATE TABLE u (a INT, s VARCHAR(3))";

/** Each has one answer, and uses nothing uninterpreted. */
const DETERMINED = [
  "SELECT t.a, u.s FROM t FULL JOIN u ON t.a < u.a",
  "SELECT a NOT IN (SELECT a FROM u), b >= ALL (SELECT a FROM u WHERE u.a <> t.a), a / 2, MOD(b, -3), ABS(c * 1.5) FROM t",
  "SELECT a, GROUPING(a, b), COUNT(DISTINCT c), SUM(c) FILTER (WHERE b > 0), MAX(b), BOOL_AND(a < b) FROM t GROUP BY CUBE (a, b)",
  "(SELECT a FROM t EXCEPT ALL SELECT a FROM u) UNION ALL (SELECT b FROM t INTERSECT ALL SELECT a FROM u)",
  `SELECT a, RANK() OVER w, DENSE_RANK() OVER w, SUM(b) OVER (w RANGE BETWEEN 1 PRECEDING AND 2 FOLLOWING),
   COUNT(*) OVER (w GROUPS BETWEEN 1 PRECEDING AND CURRENT ROW EXCLUDE TIES) FROM t WINDOW w AS (ORDER BY a DESC)`,
];
const ARBITRARY = [
  `SELECT a, LAG(b, 1, 7) OVER w, LEAD(b, 2) OVER w, NTH_VALUE(b, 2) OVER w, LAST_VALUE(b) OVER w, NTILE(2) OVER w,
   SUM(b) OVER (w ROWS 1 PRECEDING) FROM t WINDOW w AS (ORDER BY a)`,
  "SELECT ANY_VALUE(b) FROM (SELECT b FROM t ORDER BY a LIMIT 2 OFFSET 1) x",
];

const newTally = (): Pinning => ({ allowed: 0, exact: 0, problems: [] });

describe("the prover's encoding", () => {
  it("allows the executor's answer, and no other where there is one", async () => {
    for (const sql of [...DETERMINED, ...ARBITRARY]) {
      const tally = newTally();
      await pin(tally, { schema, sql, dialect: "standard" }, false, 2);
      assert.deepEqual(tally, { allowed: 2, exact: DETERMINED.includes(sql) ? 2 : 0, problems: [] }, sql);
    }
  });

  it("allows the executor's answer to generated queries on a cluster", async () => {
    const tally = newTally();
    let count = 0;
    for (const drawn of generateCases({ seed: 1 })) {
      if (count++ === 8) break;
      await pin(tally, drawn, true, 1);
    }
    assert.deepEqual(tally.problems, []);
    assert.ok(tally.allowed >= 4);
  });

  it("refuses a field, a function or a type that it does not know", () => {
    const call = { kind: "call", fn: "not", args: [TRUE], type: TRUE.type };
    admitExpr(call as Expr);
    assert.throws(() => admitExpr({ ...call, fn: "novel" } as unknown as Expr), NoProof);
    assert.throws(() => admitExpr({ ...call, novel: true } as Expr), NoProof);
    assert.throws(() => admitType({ ...INTEGER, novel: true } as SqlType), NoProof);
    assert.throws(() => admitType({ kind: "opaque" }), NoProof);
  });
});

describe("the solver", () => {
  /** Twelve different numbers below eleven: false, and very hard to show. */
  function pigeonholes() {
    const f = new Formula();
    const pigeons = Array.from({ length: 12 }, (_, index) => f.unknown(`pigeon ${index}`, "Int"));
    const apart = pigeons.flatMap((a, index) => pigeons.slice(index + 1).map((b) => f.not(f.equal(a, b))));
    return { f, goal: f.all([...apart, ...pigeons.map((pigeon) => f.within(pigeon, f.zero, f.number(11)))]) };
  }

  it("gives up at its limit, and answers the next question", async () => {
    const [z3, { f, goal }] = [await openZ3(), pigeonholes()];
    assert.throws(() => solve(z3, f, { goal, effort: 5000 }), /reached its limit/);
    assert.ok(solve(z3, f, { goal: f.not(goal), effort: 100_000 }));
  });

  it("stops a run that has no limit", async () => {
    const [z3, { f, goal }] = [await load(0.2), pigeonholes()];
    assert.throws(() => solve(z3, f, { goal, effort: 0 }), /ran away/);
    assert.ok(solve(await openZ3(), f, { goal: f.not(goal), effort: 100_000 }));
  });

  it("gets no text that a user wrote", async () => {
    const f = new Formula();
    const hostile = "x)) (assert false) |";
    const goal = f.equal(f.unknown(hostile, "Real"), f.text(hostile));
    assert.ok(solve(await openZ3(), f, { goal, effort: 100_000 }));
  });
});
