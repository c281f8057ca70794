import assert from "node:assert/strict";
import fc from "fast-check";
import { looksLikePlan, operatorLabels, planDialect, printPlan } from "../../spec/readers/explain/index.js";
import { LocatedError } from "../../spec/model/errors.js";
import { MAX_PLAN_DEPTH, MAX_PLAN_EXPRESSION_DEPTH } from "../../spec/model/limits.js";
import { SAMPLES } from "./samples.js";
import { DEPT, EMP, EMPTY, failure, over, read, reprinted } from "./support.js";

const project = (expr: string): string => over(`LogicalProject(x=[${expr}])`, EMP);

describe("plans as people paste them", () => {
  const clean = `LogicalProject(x=[||($1, '|')])
  LogicalFilter(condition=[EXISTS({
LogicalSort(fetch=[1])
  ${DEPT}
})])
    ${EMP}`;
  const eachLine = (change: (line: string) => string): string => clean.split("\n").map(change).join("\n");
  const border = `+${"-".repeat(62)}+`;
  const cost = ": rowcount = 14.0, cumulative cost = {14.0 rows, 15.0 cpu, 0.0 io}, id = 27";
  const pasted = {
    "with a BOM, CRLF and blank lines": `\ufeff\r\nExecution Plan\r\n${clean.replaceAll("\n", "\r\n\r\n")}\r\n`,
    indented: eachLine((line) => `\t    ${line}  `),
    "with costs": eachLine((line) => (line.endsWith("{") ? line : line + cost)),
    "with ids": eachLine((line) => (line.endsWith("{") ? line : `${line}, id = 4`)),
    "in MySQL's box": `${border}\n| Explain String |\n${border}\n${eachLine((line) => `| ${line.padEnd(60)} |`)}\n${border}\n6 rows in set (0.01 sec)`,
    "in one cell of a box": `${border}\n|   PLAN   |\n${border}\n| ${clean}\n |\n${border}\n1 row selected (0.3 seconds)`,
    "in a box of line-drawing characters": `┌────┐\n${eachLine((line) => `│ ${line} │`)}\n└────┘`,
    "from psql": `   QUERY PLAN\n-----------\n${eachLine((line) => ` ${line.padEnd(60)}+`)}\n(1 row)`,
    "after a log line": `2026-01-02 10:00:00,123 [main] DEBUG - Plan after trimming:\n${clean}`,
    "on a log line": `10:00:00.123 [main] INFO  planner - ${clean}`,
    "on many log lines": eachLine((line) => `[INFO] planner: ${line}`),
    "in a Markdown fence": `\`\`\`text\n-- before\n${clean}\n\`\`\``,
  };
  for (const [name, text] of Object.entries(pasted)) {
    it(`reads one ${name}`, () => {
      assert.ok(looksLikePlan(text));
      assert.equal(reprinted(text), clean);
    });
  }

  it("places an error in the text as it was pasted", () => {
    assert.match(
      failure(`+---+\n| LogicalProject(x=[$9]) |\n|   ${DEPT} |`),
      /^InvalidPlanError line 2, column 21:/,
    );
  });

  it("tells plans from SQL, and Pinot's from Calcite's", () => {
    const sql = [
      "",
      "SELECT\n  COUNT(a)\nFROM t",
      "Select(1)",
      "-- LogicalProject(a=[$0])\nVALUES (1)",
      "EXPLAIN\nSELECT 1",
    ];
    assert.deepEqual(sql.filter(looksLikePlan), []);
    assert.ok(looksLikePlan(over("Uncollect", EMP)));
    assert.deepEqual(
      SAMPLES.slice(-3).map(({ text }) => planDialect(text)),
      ["calcite", "pinot", "pinot"],
    );
  });
});

describe("plans that cannot be run", () => {
  const window = (body: string): string => over(`LogicalWindow(window#0=[window(${body})])`, EMP);
  const cases: [string, RegExp][] = [
    [
      project("+($0, $5)"),
      /^InvalidPlanError line 1, column 25: \$5 is out of range: the input has 5 columns/,
    ],
    [project("$cor0.id"), /^InvalidPlanError line 1, column 19: no operator binds the variable \$cor0/],
    [project(`$SCALAR_QUERY({\n${DEPT}\n})`), /^InvalidPlan.*returns 2 columns where 1/],
    [over("LogicalUnion(all=[true])", EMP, DEPT), /^InvalidPlan.*have 5 and 2 columns/],
    [over("LogicalJoin(condition=[true], joinType=[inner])", EMP), /^InvalidPlan.*takes 2 inputs but has 1/],
    [over("LogicalAggregate(group=[{0}], groups=[[{1}]])", EMP), /^InvalidPlan.*groups/],
    [over("LogicalCalc(expr#0..1=[{inputs}], x=[$t2])", DEPT), /^InvalidPlan.*\$t2 is used before/],
    [over("LogicalCalc(expr#0..2=[{inputs}], x=[$t0])", DEPT), /^InvalidPlan.*reads 3 columns/],
    ["LogicalValues(tuples=[[{ 1 }, { 1, 2 }]])", /^InvalidPlan.*differ in width/],
    [
      over("LogicalSort(fetch=[1])", over("LogicalMatch(all=[true])", EMP, EMP)),
      /^UnsupportedError line 2, column 3: the operator LogicalMatch/,
    ],
    [
      over("LogicalSort(fetch=[1], ties=[true])", EMP),
      /^UnsupportedError line 1, column 24: the attribute ties/,
    ],
    [
      over("LogicalJoin(condition=[true], joinType=[asof])", EMP, EMP),
      /^Unsupported.*"asof" of attribute joinType/,
    ],
    [over("LogicalFilter", EMP), /^Unsupported.*without the attribute condition/],
    [over("LogicalFilter(condition=[$0])", EMP), /^Unsupported.*condition of type INTEGER/],
    ["LogicalTableScan(table=[[sales, nope]])", /^UnsupportedError line 1, column 25: the table sales.nope/],
    [project("ABS(EXPLODE($1))"), /^UnsupportedError line 1, column 23: the function EXPLODE/],
    [project("+($4, 86400000)"), /^Unsupported.*unit the text does not show/],
    [project("+($4, true)"), /^Unsupported.*DATE \+ BOOLEAN/],
    [project("=($0, true)"), /^Unsupported.*cannot type/],
    [project("$1.STREET"), /^Unsupported.*the field STREET of VARCHAR/],
    [project("ABS((X) -> 1)"), /^Unsupported.*lambda/],
    [project("1E-2000:DECIMAL(19, 18)"), /^Unsupported.*the DECIMAL.* literal/],
    [project("SEARCH($0, Sarg[2, 1])"), /^Unsupported.*not ascending/],
    [over("LogicalSort(fetch=[-(?0, 1)])", EMP), /^Unsupported.*fetch is not a constant/],
    [over("LogicalSort(fetch=[RAND_INTEGER(2)])", EMP), /^Unsupported.*not a constant/],
    [
      over("LogicalAggregate(group=[{}], C=[COUNT(APPROXIMATE DISTINCT $0)])", EMP),
      /^Unsupported.*approximate COUNT/,
    ],
    [window("rows between $5 PRECEDING and CURRENT ROW aggs [COUNT()]"), /^Unsupported.*window constant/],
    [
      window("order by [4] range between 1 PRECEDING and CURRENT ROW aggs [COUNT()]"),
      /^Unsupported.*RANGE frame/,
    ],
    [window("aggs [LAG($0, $2)]"), /^Unsupported.*LAG with a count/],
    [over("LogicalUnion(all=[true])", project("$0"), project("$1")), /^Unsupported.*mixes text/],
    [over("EnumerableMergeUnion(all=[true])", DEPT, DEPT), /^Unsupported.*no common order/],
    [`${EMP}\n${DEPT}`, /^InputError line 2, column 1: a second plan/],
    ["LogicalProject(x=['a])", /^InputError line 1, column 19: .*never closed/],
    [
      `LogicalFilter(condition=[EXISTS({\n${EMP}`,
      /^InputError line 1, column 33: this subquery is never closed/,
    ],
    [`${EMP} and more`, /^InputError.*end of the operator's line/],
  ];
  for (const [text, expected] of cases) {
    it(`gives ${expected.source}`, () => assert.match(failure(text), expected));
  }
});

describe("limits of the EXPLAIN reader", () => {
  const tower = (height: number, top = "LogicalSort(fetch=[1])"): string =>
    Array.from(
      { length: height },
      (_, level) =>
        " ".repeat(level) + (level === 0 ? top : level < height - 1 ? "LogicalSort(fetch=[1])" : EMP),
    ).join("\n");
  const nested = (depth: number, core = "$0"): string =>
    `${"ABS(".repeat(depth - 1)}${core}${")".repeat(depth - 1)}`;

  it("reads up to the stated depths, and refuses more", () => {
    assert.equal(failure(tower(MAX_PLAN_DEPTH)), "no failure");
    assert.match(failure(tower(MAX_PLAN_DEPTH + 1)), /^InputError.*operators deep/);
    assert.equal(failure(project(nested(MAX_PLAN_EXPRESSION_DEPTH))), "no failure");
    assert.match(failure(project(nested(50_000))), /^InputError.*nests more than/);
  });

  it("counts an expression's depth through its subqueries", () => {
    let text = EMP;
    for (let level = 0; level < 100; level++)
      text = `LogicalProject(x=[${nested(150, `$SCALAR_QUERY({\n${text}\n})`)}])\n  ${EMP}`;
    assert.match(failure(text), /^InputError.*nests more than/);
  });

  it("refuses a Calc that doubles with each slot, and a huge hidden width", () => {
    const slots = Array.from({ length: 60 }, (_, i) => `expr#${i + 2}=[||($t${i + 1}, $t${i + 1})]`);
    assert.match(
      failure(over(`LogicalCalc(expr#0..1=[{inputs}], ${slots.join(", ")}, x=[$t61])`, DEPT)),
      /^InputError.*terms/,
    );
    assert.match(failure(over("LogicalAggregate(group=[{999999999}])", EMPTY)), /^Unsupported.*columns/);
  });

  it("gives a printable plan or a located error for any mutation of a plan", () => {
    const pieces = SAMPLES.flatMap(({ text }) => text.match(/[$\w.]+|\n *|\W/g) ?? []);
    const edit = fc.tuple(fc.nat(), fc.nat(3), fc.constantFrom("", ...new Set(pieces)));
    let accepted = 0;
    fc.assert(
      fc.property(
        fc.constantFrom(...SAMPLES),
        fc.array(edit, { minLength: 1, maxLength: 2 }),
        ({ text, style }, edits) => {
          const tokens: string[] = text.match(/[$\w.]+|\n *|\W/g) ?? [];
          for (const [at, removed, piece] of edits) tokens.splice(at % tokens.length, removed, piece);
          try {
            const { plan } = read(tokens.join(""), style === "calcite" ? "calcite" : "pinot");
            assert.doesNotMatch(printPlan(plan, style), /\$\?|undefined|NaN/);
            assert.ok(operatorLabels(plan, style).has(plan));
            accepted++;
          } catch (error) {
            if (!(error instanceof LocatedError)) throw error;
            assert.ok(error.position.line, error.message);
          }
        },
      ),
      { seed: 1, numRuns: 5000 },
    );
    assert.ok(accepted > 50, `only ${accepted} mutants were plans`);
  });
});
