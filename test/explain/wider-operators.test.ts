import assert from "node:assert/strict";
import { expectPairs } from "../values/library-pairs.js";
import { pairOf } from "../verifier/pairs.js";

const SCHEMA = "CREATE TABLE t (a INT, xs INT ARRAY); CREATE TABLE u (a INT); CREATE TABLE v (a INT)";
const scan = (table: string) => `LogicalTableScan(table=[[${table}]])`;

describe("a HyperGraph with edges that are not inner", () => {
  const edge = (left: string, type: string, from: number, to: number) =>
    `{${left}}——[${type}, =(node(${from})_field(0), node(${to})_field(0))]——{${to}}`;
  const graph = (output: number, ...edges: string[]) =>
    [
      `LogicalProject(a=[$${output}])`,
      `  HyperGraph(edges=[${edges.join()}])`,
      ...["u", "v", "t"].map((table) => `    ${scan(table)}`),
    ].join("\n");
  const outer = graph(2, edge("0, 1", "LEFT", 1, 2), edge("0", "FULL", 0, 1));
  const joins = (type: string) => `SELECT t.a FROM u FULL JOIN v ON u.a = v.a ${type} JOIN t ON v.a = t.a`;
  const absent = graph(1, edge("1", "ANTI", 1, 2), edge("0", "LEFT", 0, 1));
  const lacking =
    "SELECT v.a FROM u LEFT JOIN v ON u.a = v.a WHERE NOT EXISTS (SELECT 1 FROM t WHERE t.a = v.a)";
  expectPairs(
    SCHEMA,
    "passed",
    [
      [joins("LEFT"), outer],
      [lacking, absent],
    ],
    "calcite",
  );
  expectPairs(SCHEMA, "refuted", [[joins("INNER"), outer]], "calcite");

  it("is unsupported if they are in no order of joins", () => {
    const plan = graph(0, edge("0", "FULL", 0, 1), edge("0, 1", "LEFT", 1, 2));
    return assert.rejects(pairOf(SCHEMA, plan, plan, "calcite"), /do not show the order/);
  });
});

describe("an INSERT's plan", () => {
  const insert = (table: string, value: string, operation = "INSERT") =>
    `LogicalTableModify(table=[[${table}]], operation=[${operation}], flattened=[false])\n  LogicalProject(a=[${value}])\n    ${scan("t")}`;
  expectPairs(SCHEMA, "passed", [[insert("u", "$0"), insert("u", "+($0, 0)")]], "calcite");
  expectPairs(
    SCHEMA,
    "refuted",
    [
      [insert("u", "$0"), insert("v", "$0")],
      [insert("u", "$0"), insert("u", "0")],
    ],
    "calcite",
  );

  it("is the only TableModify that is read", () => {
    const plan = insert("u", "$0", "DELETE");
    return assert.rejects(pairOf(SCHEMA, plan, plan, "calcite"), /that does DELETE/);
  });
});

describe("a lambda in EXISTS", () => {
  const exists = (body: string) => `LogicalProject(e=[EXISTS($1, (X) -> ${body})])\n  ${scan("t")}`;
  expectPairs(SCHEMA, "passed", [["a < ANY (xs)", exists(">(X, $0)")]], "calcite");
  expectPairs(SCHEMA, "inconclusive", [[exists(">(X, 1)"), exists(">(X, 2)")]], "calcite");
});

describe("a column of Values that only the projection above names", () => {
  const plan = (field: string) => `LogicalProject(P=[$0], Q=[$1])
  LogicalFilter(condition=[EXISTS({
LogicalFilter(condition=[=($0, $cor0.${field})])
  ${scan("u")}
})], variablesSet=[[$cor0]])
    LogicalValues(tuples=[[{ 1, 2 }]])`;
  const query = "SELECT 1, 2 WHERE 2 IN (SELECT a FROM u)";
  expectPairs(SCHEMA, "passed", [[query, plan("Q")]], "calcite");
  expectPairs(SCHEMA, "inconclusive", [[query, plan("P")]], "calcite");
});
