import assert from "node:assert/strict";
import { check, inScratchFolder, QUICK, relcheck, write } from "../cli/support.js";

const filtered = (test, table = "shop, T") =>
  `EnumerableFilter(condition=[${test}])\n  EnumerableTableScan(table=[[${table}]])`;

const SCRIPT = `# A script;
!use shop
select *
from t where a > 1;
+---+
| A |
+---+

!ok
${filtered(">($0, 1)")}
!plan
!if (fixed.calcite1) {
select * from t;
${filtered("false")}
!plan
!}

# Wrong.
select * from t where a > 2;
${filtered(">=($0, 2)")}
!plan
create table u (b int not null);
(0 rows modified)

!update
select * from u;
${filtered("IS NOT NULL($0)", "SHOP, U")}
!plan
!use shop-mysql
select * from t;
${filtered("true")}
!plan
!use views
!set planner-rules "
+SOME_RULE"
select * from t;
EnumerableValues(tuples=[[{ 1 }]])
!plan
select 1;
EnumerableValues(tuples=[[{ 1 }]])
!plan
`;

const test = (name, resources) =>
  `<TestCase name="${name}">${Object.entries(resources)
    .map(([key, text]) => `<Resource name="${key}"><![CDATA[${text}]]></Resource>`)
    .join("")}</TestCase>`;

describe("audit", () => {
  inScratchFolder();
  const audit = async (file, text, ...flags) => {
    write("s.sql", "CREATE TABLE other.t (z INT); CREATE TABLE shop.t (a INT)");
    const { results } = await check(["audit", write(file, text), "--schema", "s.sql", ...QUICK, ...flags]);
    return results.map(({ id, verdict }) => `${id} ${verdict}`);
  };

  it("checks each query of an .iq script against its !plan", async () => {
    assert.deepEqual(await audit("a.iq", SCRIPT), [
      "a.iq:12 passed",
      "a.iq:17 skipped",
      "a.iq:24 refuted",
      "a.iq:32 passed",
      "a.iq:37 unsupported",
      "a.iq:43 unsupported",
      "a.iq:46 passed",
    ]);
  });

  it("compares the resources that it is told to, and by default Flink's in Flink's files", async () => {
    const xml = `<Root>${test("x", { ast: filtered("true"), mid: filtered("false"), "optimized rel plan": filtered("true") })}</Root>`;
    assert.deepEqual(await audit("a.xml", xml), ["x passed"]);
    assert.deepEqual(await audit("a.xml", xml, "--resources", "ast, mid"), ["x refuted"]);
    const { status, stderr } = await relcheck(["audit", "a.xml", "--schema", "s.sql", "--resources", "ast"]);
    assert.equal(status, 2);
    assert.match(stderr, /--resources must name two/);
  });

  it("with --sql, checks SQL against a resource named plan", async () => {
    const xml = `<Root>${test("x", { sql: "select * from t where a > 1", plan: filtered(">($0, 1)") })}</Root>`;
    assert.deepEqual(await audit("a.xml", xml, "--sql"), ["x:sql passed"]);
  });
});
