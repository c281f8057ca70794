import assert from "node:assert/strict";
import { exprText, operatorLabels, printPlan } from "../../spec/readers/explain/index.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import { outputOf, type Plan } from "../../spec/model/plan.js";
import { exprsOf, nodesOf } from "../../spec/model/traverse.js";
import { parseStatement } from "../../spec/readers/sql/index.js";
import { SAMPLES } from "./samples.js";
import { catalog, DEPT, EMP, over, read, reprinted } from "./support.js";

describe("printing plans", () => {
  for (const { name, text, style } of SAMPLES) {
    it(`gives back the text of ${name}`, () => assert.equal(reprinted(text, style), text));
  }

  it("labels every node with one line", () => {
    for (const { text, style } of SAMPLES) {
      const { plan } = read(text, style === "calcite" ? "calcite" : "pinot");
      const labels = operatorLabels(plan, style);
      for (const node of nodesOf(plan)) assert.match(labels.get(node) ?? "", /^[A-Z][^\n]+$/);
    }
  });

  it("restores the order of an aggregate's keys with a Project, only where order shows", () => {
    const input = read(EMP).plan;
    const [id, name] = outputOf(input);
    const aggregate: Plan = { kind: "aggregate", input, keys: [name.id, id.id], calls: [] };
    const sorted: Plan = {
      kind: "sort",
      input: aggregate,
      keys: [{ column: name.id, descending: false, nullsFirst: false }],
    };
    const expected = over(
      "LogicalProject(name=[$1], id=[$0])",
      over("LogicalSort(sort0=[$1], dir0=[ASC])", over("LogicalAggregate(group=[{0, 1}])", EMP)),
    );
    assert.equal(printPlan(sorted, "calcite"), `${expected}\n`);
  });

  it("writes Calcite's own exchanges", () => {
    const text = over(
      "LogicalSortExchange(distribution=[single], collation=[[1]])",
      over("LogicalExchange(distribution=[hash[0]])", DEPT),
    );
    assert.equal(printPlan(read(text, "doris").plan, "calcite"), `${text}\n`);
  });

  it("keeps hostile names and text from breaking the layout", () => {
    const sql = `SELECT 'x\n])' AS "a=[1], b", name AS "it's)" FROM emp`;
    const { plan } = parseStatement(sql, catalog, DIALECTS.calcite);
    const back = read(printPlan(plan, "calcite")).plan;
    assert.deepEqual(
      outputOf(back).map(({ name }) => name),
      ["$f0", "it's)"],
    );
    assert.equal(exprText(exprsOf(back)[0], String), "'x\n])'");
  });
});

describe("exprText", () => {
  const cases = {
    "AND(OR(>(+($0, 1), 2), IS NULL($2)), NOT(LIKE($1, 'a%')))":
      "(((id + 1) > 2) OR (dept IS NULL)) AND (NOT (name LIKE 'a%'))",
    "CASE(<($0, 0), -($0), ABS(CAST($3):INTEGER))":
      "CASE WHEN id < 0 THEN -id ELSE ABS(CAST(pay AS INTEGER)) END",
    "SEARCH($2, Sarg[1, (5..+∞); NULL AS TRUE])": "dept IN {1, (5..+∞), NULL}",
    "<(RAND(), 1)": "RAND() < 1",
    [`IN($0, $1, {\n${DEPT}\n})`]: "(id, name) IN (subquery)",
    [`EXISTS({\n${DEPT}\n})`]: "EXISTS (subquery)",
  };
  for (const [prefix, infix] of Object.entries(cases)) {
    it(`writes ${infix}`, () => {
      const [project, ...below] = nodesOf(read(over(`LogicalProject(x=[${prefix}])`, EMP)).plan);
      const columns = below.flatMap(outputOf);
      assert.equal(
        exprText(exprsOf(project)[0], (id) => columns.find((column) => column.id === id)?.name ?? "?"),
        infix,
      );
    });
  }
});
