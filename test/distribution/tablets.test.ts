import assert from "node:assert/strict";
import { checkPair } from "../../harness/backends/index.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { over } from "../explain/support.js";
import { check } from "../verifier/pairs.js";
import { planPhysical } from "./support.js";

const scan = (table) => `LogicalTableScan(table=[[${table}]])`;
const moved = (distribution, input) => over(`LogicalExchange(distribution=[${distribution}])`, input);
const joined = (left, right) => over("LogicalJoin(condition=[=($0, $1)], joinType=[inner])", left, right);
const table = (name, buckets, group = "", type = "INT") =>
  `CREATE TABLE ${name} (x ${type}) DISTRIBUTED BY HASH(x) BUCKETS ${buckets} ${group && `PROPERTIES("colocate_with"="${group}")`};`;
const JOIN = "SELECT * FROM a JOIN b ON a.x = b.x";
const IN_PLACE = joined(scan("a"), scan("b"));

const verdict = async (schema, sql, plan, dialect = "doris") =>
  (await check(schema, sql, plan, { dialect, databases: 200 })).verdict;
const gathered = (plan) => over("PhysicalExchange(exchangeStrategy=[SINGLETON_EXCHANGE])", plan);

describe("Doris's placement", () => {
  before(loadSqlParser);
  it("puts one-bucket tables of no common group on any workers", async () => {
    assert.equal(await verdict(table("a", 1) + table("b", 1), JOIN, gathered(IN_PLACE)), "refuted");
    assert.equal(await verdict(table("a", 1, "g") + table("b", 1, "g"), JOIN, gathered(IN_PLACE)), "passed");
    assert.equal(
      await verdict(table("a", 1) + table("b", 4), JOIN, joined(scan("a"), gathered(scan("b")))),
      "refuted",
    );
    assert.equal(await verdict(table("a", 1) + table("b", 1), JOIN, gathered(IN_PLACE), "pinot"), "passed");
  });

  it("runs what reads such a table on its worker alone", async () => {
    const counted = (input) => over("LogicalAggregate(group=[{}], n=[COUNT()])", input);
    const withConstant = over("LogicalUnion(all=[true])", scan("a"), "LogicalValues(tuples=[[{ 1 }]])");
    const withCopy = over(
      "LogicalJoin(condition=[true], joinType=[right])",
      scan("b"),
      moved("broadcast", scan("a")),
    );
    const plan = over("LogicalUnion(all=[true])", counted(withConstant), counted(withCopy));
    const sql = "SELECT COUNT(*) + 1 FROM a UNION ALL SELECT COUNT(*) FROM b RIGHT JOIN a ON TRUE";
    assert.equal(await verdict(table("a", 1) + table("b", 1), sql, gathered(plan)), "passed");
  });

  it("keeps a colocate group within its database, unless it is global", async () => {
    const apart = (group) => table("d.a", 4, group) + table("e.b", 4, group);
    assert.equal(await verdict(apart("g"), JOIN, gathered(IN_PLACE)), "refuted");
    assert.equal(
      await verdict(`USE d; ${table("a", 4, "g")} USE e; ${table("b", 8, "g")}`, JOIN, gathered(IN_PLACE)),
      "refuted",
    );
    assert.equal(await verdict(apart("__global__g"), JOIN, gathered(IN_PLACE)), "passed");
    assert.equal(
      await verdict(table("d.a", 4, "g") + table("b", 4, "g"), JOIN, gathered(IN_PLACE)),
      "passed",
    );
  });

  const partitioned = (partitions, rest = "BUCKETS 4") =>
    `CREATE TABLE p (k INT NOT NULL, x INT) PARTITION BY RANGE(k) (${partitions}) DISTRIBUTED BY HASH(x) ${rest}`;
  const TWO = 'PARTITION p1 VALUES LESS THAN ("5"), PARTITION p2 VALUES LESS THAN (MAXVALUE)';

  it("gives each partition buckets of its own, outside a stable colocate group", async () => {
    const grouped = (schema, where = "TRUE", condition = "true") =>
      verdict(
        schema,
        `SELECT x FROM p WHERE ${where} GROUP BY x`,
        gathered(
          over("LogicalAggregate(group=[{1}])", over(`LogicalFilter(condition=[${condition}])`, scan("p"))),
        ),
      );
    assert.equal(await grouped(partitioned(TWO)), "refuted");
    assert.equal(await grouped(partitioned(TWO, "BUCKETS 1")), "refuted");
    assert.equal(await grouped(partitioned(TWO), "k < 5", "<($0, 5)"), "passed");
    assert.equal(await grouped(partitioned(TWO.split(",")[0])), "passed");
    assert.equal(await grouped(partitioned(TWO, 'BUCKETS 4 PROPERTIES("colocate_with"="g")')), "passed");
  });

  it("hashes equal values of unlike types apart, where the types are stated", async () => {
    const shuffled = (left) => joined(moved("hash[0]", left), moved("hash[0]", scan("b")));
    const computed = (expr) => over(`LogicalProject(x=[${expr}])`, scan("a"));
    const schema = table("a", 4) + table("b", 4, "", "BIGINT");
    assert.equal(await verdict(schema, JOIN, shuffled(scan("a"))), "refuted");
    assert.equal(await verdict(schema, JOIN, shuffled(computed("CAST($0):BIGINT"))), "passed");
    assert.equal(await verdict(schema, JOIN, shuffled(computed("+($0, 0)"))), "passed");
  });

  const PLANNED = [
    [table("a", 4) + table("b", 4, "", "BIGINT"), "SELECT * FROM a FULL JOIN b ON a.x = b.x"],
    [table("a", 4) + table("b", 4, "", "DOUBLE"), "SELECT x FROM a INTERSECT SELECT x FROM b"],
    [table("a", 1) + table("b", 1), JOIN],
    [partitioned(TWO), "SELECT x, COUNT(*) FROM p GROUP BY x"],
  ];
  for (const [schema, sql] of PLANNED) {
    it(`is known to the reference planner: ${sql}`, async () => {
      const { pair } = planPhysical(sql, "doris", schema);
      assert.equal((await checkPair(pair, { seed: 1, databases: 200 })).verdict, "passed");
    });
  }
});
