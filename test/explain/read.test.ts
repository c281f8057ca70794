import assert from "node:assert/strict";
import { hidesWidth, parsePlan, printPlan } from "../../spec/readers/explain/index.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import { outputOf } from "../../spec/model/plan.js";
import { typeName } from "../../spec/model/types.js";
import { catalog, DEPT, EMP, EMPTY, failure, LOG, over, read, reprinted } from "./support.js";

const same = (text: string, expected: string): void => assert.equal(reprinted(text), reprinted(expected));
const project = (expr: string, input = EMP): string => over(`LogicalProject(x=[${expr}])`, input);
const filter = (condition: string, input: string): string =>
  over(`LogicalFilter(condition=[${condition}])`, input);
const join = (type: string, condition: string, left: string, right: string): string =>
  over(`LogicalJoin(condition=[${condition}], joinType=[${type}])`, left, right);
const sortBy = (ordinal: number, input: string): string =>
  over(`LogicalSort(sort0=[$${ordinal}], dir0=[ASC])`, input);
const types = (text: string, dialect?: "pinot"): string[] =>
  outputOf(read(text, dialect).plan).map(({ type }) => typeName(type));

describe("reading expressions", () => {
  const ONE = "{\nLogicalValues(tuples=[[{ 1 }]])\n}";
  const spellings = {
    'CAST($1):VARCHAR(10) CHARACTER SET "ISO-8859-1" COLLATE "ISO-8859-1$en_US$primary"':
      "CAST($1):VARCHAR(10)",
    "SEARCH($2, Sarg[(1‥5]])": "SEARCH($2, Sarg[(1..5]])",
    "SEARCH($2, Sarg[10L:BIGINT OR NULL]:BIGINT)": "SEARCH($2, Sarg[10; NULL AS TRUE])",
    "SEARCH($2, Sarg[NOT NULL])": "SEARCH($2, Sarg[IS NOT NULL])",
    "u&'caf\\00e9'": "'café'",
    "1E2:DECIMAL(5, 0)": "100:DECIMAL(5, 0)",
    "FLOOR($4, FLAG(MONTH))": "DATETRUNC('MONTH', $4)",
    "NOT IN($0, 1, 2)": "NOT(OR(=($0, 1), =($0, 2)))",
    "NOT LIKE($1, SPACE(2))": "NOT(LIKE($1, REPEAT(' ', 2)))",
    "%(+($0), CEILING($2))": "MOD($0, CEIL($2))",
    "LEFT($1, 2)": "SUBSTRING($1, 1, 2)",
    "ILIKE($1, 'A%')": "LIKE(LOWER($1), 'a%')",
    "<=>(IFNULL($2, 0), $0)": "IS NOT DISTINCT FROM(COALESCE($2, 0), $0)",
    "/INT($0, 2)": "/($0, 2)",
    "/INT(Reinterpret(-($4, 2020-01-01)), 3600000)": "TIMESTAMPDIFF(FLAG(HOUR), 2020-01-01, $4)",
    "YEAR($4)": "EXTRACT(FLAG(YEAR), $4)",
    "SUBSTR($1, 1)": "SUBSTRING($1, 1)",
    [`> ALL($0, ${ONE})`]: `NOT(<= SOME($0, ${ONE}))`,
  };
  for (const [spelling, usual] of Object.entries(spellings)) {
    it(`reads ${spelling.split("\n")[0]}`, () => same(project(spelling), project(usual)));
  }

  it("reads a Project's short form", () => {
    same(
      over("LogicalProject(inputs=[0..1], exprs=[[+($0, 1), $3]])", EMP),
      over("LogicalProject(id=[$0], name=[$1], $f2=[+($0, 1)], $f3=[$3])", EMP),
    );
    assert.match(failure(over("LogicalProject(inputs=[0])", EMP)), /^UnsupportedError.*inputs=\[0\]/);
  });

  it("applies a scan's filters before its projection", () => {
    same(
      "BindableTableScan(table=[[emp]], filters=[[>($2, 1)]], projects=[[3, 0]])",
      over("LogicalProject(pay=[$3], id=[$0])", filter(">($2, 1)", EMP)),
    );
  });

  it("counts days of the week from 1, as Calcite does", () => {
    assert.match(
      reprinted(project("EXTRACT(FLAG(DOW), $4)")),
      /\+\(-\(EXTRACT\(FLAG\(DOW\), \$4\), 1\), 1\)/,
    );
  });

  it("divides decimals when a bare literal stands beside a decimal", () => {
    assert.deepEqual(types(over("LogicalProject(a=[/($3, 2)], b=[/($0, 2)])", EMP)), ["DOUBLE", "INTEGER"]);
  });

  it("fixes CURRENT_TIMESTAMP, and says so", () => {
    assert.match(
      read(project("FLOOR(CURRENT_TIMESTAMP, FLAG(DAY))")).sessionValues?.[0].assumption ?? "",
      /current time/,
    );
  });

  it("converts a subquery's column to the operand's type", () => {
    assert.match(reprinted(project(`IN($0, {\n${project("$1", DEPT)}\n})`)), /x=\[CAST\(\$0\):INTEGER\]/);
  });
});

describe("reading operators", () => {
  it("reads the old SemiJoin as a semi-join", () => {
    same(
      over("SemiJoin(condition=[=($2, $5)], joinType=[inner])", EMP, DEPT),
      join("semi", "=($2, $5)", EMP, DEPT),
    );
  });

  it("puts the old indicators between keys and calls", () => {
    const text = over(
      "LogicalAggregate(group=[{1}], groups=[[{1}, {}]], indicator=[true], C=[COUNT()])",
      EMP,
    );
    assert.deepEqual(types(text), ["VARCHAR(10)", "BOOLEAN", "BIGINT"]);
  });

  it("tells an aggregate call from an attribute of the same name", () => {
    assert.deepEqual(types(over("LogicalAggregate(group=[{}], limit=[MAX($4)], group=[COUNT()])", EMP)), [
      "DATE",
      "BIGINT",
    ]);
  });

  it("types a leaf's columns as states, unless it returns final results", () => {
    const leaf =
      "PinotLogicalAggregate(group=[{}], agg#0=[DISTINCTCOUNT($1)], agg#1=[MINSTRING($1)], aggType=[LEAF]";
    assert.deepEqual(types(over(`${leaf})`, EMP), "pinot"), ["SKETCH", "VARCHAR(10)"]);
    assert.equal(types(over(`${leaf}, leafReturnFinalResult=[true])`, EMP), "pinot")[0], "BIGINT");
  });

  it("writes out a Calc's slots where they are used, so that guards stay lazy", () => {
    const calc =
      "EnumerableCalc(expr#0..1=[{inputs}], expr#2=[0], expr#3=[/(1, $t0)], expr#4=[<>($t0, $t2)], expr#5=[CASE($t4, $t3, $t2)], " +
      "expr#6=[Sarg[1, 2]], expr#7=[SEARCH($t0, $t6)], proj#0..1=[{exprs}], q=[$t5], $condition=[$t7])";
    const projection = "LogicalProject(id=[$0], name=[$1], q=[CASE(<>($0, 0), /(1, $0), 0)])";
    same(over(calc, DEPT), over(projection, filter("SEARCH($0, Sarg[1, 2])", DEPT)));
  });

  it("lifts OVER into a Window, once for calls that are written alike", () => {
    const window = "OVER (PARTITION BY +($0, 1) ORDER BY $1 DESC NULLS LAST ROWS 3 PRECEDING)";
    const operator =
      "window(partition {2} order by [1 DESC LAST] rows between $3 PRECEDING and CURRENT ROW aggs [SUM($0), COUNT()])";
    same(
      over(`LogicalProject(a=[SUM($0) ${window}], b=[+(SUM($0) ${window}, COUNT() ${window})])`, DEPT),
      over(
        "LogicalProject(a=[$3], b=[+($3, $4)])",
        over(
          `LogicalWindow(window#0=[${operator}], constants=[[3]])`,
          over("LogicalProject(id=[$0], name=[$1], $f2=[+($0, 1)])", DEPT),
        ),
      ),
    );
  });

  it("folds a constant fetch", () => {
    same(
      over("EnumerableLimit(offset=[-(3, 1)], fetch=[*(+(1, 1), 2)])", EMP),
      over("LogicalSort(offset=[2], fetch=[4])", EMP),
    );
  });

  it("takes the names and types of Values from its type attribute", () => {
    const values = "LogicalValues(type=[RecordType(BIGINT NOT NULL A, VARCHAR(20) EXPR$1)], tuples=[[]])";
    assert.deepEqual(types(values), ["BIGINT", "VARCHAR(20)"]);
  });

  it("joins a MultiJoin's inner inputs first, and restores the column order", () => {
    const multi =
      "MultiJoin(joinFilter=[AND(=($2, $4), IS NULL($1))], isFullOuterJoin=[false], joinTypes=[[RIGHT, INNER, INNER]], " +
      "outerJoinConditions=[[<($0, $2), NULL, NULL]], projFields=[[ALL, ALL, ALL]], postJoinFilter=[>($4, 3)])";
    const joins = join("left", "<($4, $0)", join("inner", "AND(=($0, $2), >($2, 3))", DEPT, DEPT), DEPT);
    const order = "LogicalProject(id=[$4], name=[$5], id=[$0], name=[$1], id=[$2], name=[$3])";
    same(over(multi, DEPT, DEPT, DEPT), over(order, filter("IS NULL($5)", joins)));
  });

  it("reads a full MultiJoin and an inner HyperGraph", () => {
    const all = (input: string): string =>
      over("LogicalProject(id=[$0], name=[$1], id=[$2], name=[$3])", input);
    const full =
      "MultiJoin(joinFilter=[<($0, $2)], isFullOuterJoin=[true], joinTypes=[[INNER, INNER]], outerJoinConditions=[[NULL, NULL]])";
    const graph = "HyperGraph(edges=[{0}——[INNER, <(node(0)_field(0), node(1)_field(0))]——{1}])";
    same(over(full, DEPT, DEPT), all(join("full", "<($0, $2)", DEPT, DEPT)));
    same(over(graph, DEPT, DEPT), all(join("inner", "<($0, $2)", DEPT, DEPT)));
  });
});

describe("order and distribution", () => {
  const sorted = sortBy(1, DEPT);

  it("sorts above operators that keep their inputs' order", () => {
    same(
      over("EnumerableMergeUnion(all=[true])", sorted, sorted),
      sortBy(1, over("LogicalUnion(all=[true])", sorted, sorted)),
    );
    same(
      over("EnumerableMergeJoin(condition=[=($1, $3)], joinType=[left])", sorted, sorted),
      sortBy(1, join("left", "=($1, $3)", sorted, sorted)),
    );
    same(
      over("EnumerableSortedAggregate(group=[{1}])", sorted),
      sortBy(0, over("LogicalAggregate(group=[{1}])", sorted)),
    );
    same(
      over("EnumerableHashJoin(condition=[true], joinType=[full])", sorted, DEPT),
      join("full", "true", sorted, DEPT),
    );
  });

  it("runs Calcite's exchanges on one machine, but not under a cluster's dialect", () => {
    const text = over(
      "LogicalSortExchange(distribution=[hash[0]], collation=[[1]])",
      over("LogicalExchange(distribution=[single])", DEPT),
    );
    same(text, sorted);
    assert.deepEqual(
      [read(text).distributed, read(text, "doris").distributed, read(DEPT, "pinot").distributed],
      [false, true, false],
    );
  });

  it("takes `single` for a gather in Calcite and for an identity in Pinot", () => {
    const strategies = ["Logical", "PinotLogical"].map((prefix) => {
      const { plan } = read(over(`${prefix}Exchange(distribution=[single])`, DEPT), "pinot");
      return plan.kind === "exchange" && plan.strategy;
    });
    assert.deepEqual(strategies, ["gather", "identity"]);
  });
});

describe("correlation variables", () => {
  const exists = (condition: string, input: string, inner = LOG): string =>
    filter(`EXISTS({\n${filter(condition, inner)}\n})`, input);

  it("finds the one enclosing row that has the fields", () => {
    const text = filter(`EXISTS({\n${exists("=($cor7.dept, $cor8.size)", LOG)}\n})`, EMP);
    assert.match(reprinted(text), /=\(\$cor0\.dept, \$cor1\.size\)/);
  });

  it("declines to choose between two rows that have them", () => {
    const text = filter(`EXISTS({\n${exists("=($cor0.id, 1)", DEPT)}\n})`, EMP);
    assert.match(failure(text), /^Unsupported.*several enclosing rows/);
  });

  it("names a column of Values by elimination, and otherwise declines", () => {
    const values = "LogicalValues(tuples=[[{ 1, 2 }]])";
    const right = filter("=($0, $cor0.X)", DEPT);
    assert.match(
      reprinted(
        over("LogicalCorrelate(correlation=[$cor0], joinType=[INNER], requiredColumns=[{1}])", values, right),
      ),
      /\$cor0\.#1/,
    );
    assert.match(reprinted(exists("=($cor0.EXPR$1, 1)", values)), /\$cor0\.#1/);
    assert.match(failure(exists("=($cor0.X, 1)", values)), /^Unsupported/);
    assert.match(failure(exists("=($cor0.id, 1)", join("inner", "true", values, DEPT))), /^Unsupported/);
  });

  it("reads a variable that a Calc holds in a slot", () => {
    const calc = over("LogicalCalc(expr#0..1=[{inputs}], expr#2=[$cor3], expr#3=[$t2.dept], x=[$t3])", DEPT);
    same(filter(`EXISTS({\n${calc}\n})`, EMP), filter(`EXISTS({\n${project("$cor0.dept", DEPT)}\n})`, EMP));
  });

  it("makes a join lateral when its right input reads the variable that it sets", () => {
    const text = over(
      "LogicalJoin(condition=[true], joinType=[left], variablesSet=[[$cor0]])",
      DEPT,
      filter("=($2, $cor0.id)", EMP),
    );
    assert.match(reprinted(text), /^LogicalCorrelate/);
    assert.match(failure(text.replace("[left]", "[full]")), /^InvalidPlan.*cannot be correlated/);
  });
});

describe("an empty Values", () => {
  const beside = (text: string, other: string) =>
    parsePlan(text, catalog, DIALECTS.calcite, { other: read(other).plan }).plan;

  it("takes its width and types from the other side", () => {
    const plan = beside(over("LogicalSort(sort0=[$7], dir0=[ASC])", filter("$9", EMPTY)), DEPT);
    assert.deepEqual(
      outputOf(plan).map(({ type }) => typeName(type)),
      ["INTEGER", "VARCHAR(10)"],
    );
  });

  it("takes its width from a sibling, or from what is read of it", () => {
    assert.deepEqual(types(over("LogicalUnion(all=[true])", EMPTY, DEPT)), ["INTEGER", "VARCHAR(10)"]);
    assert.equal(types(over("LogicalAggregate(group=[{3}], C=[SUM($8)])", EMPTY)).length, 2);
    assert.equal(types(project("$12", join("left", "=($0, $7)", DEPT, EMPTY))).length, 1);
  });

  it("empties a join or window above it, so that later ordinals do not matter", () => {
    same(join("left", "=($7, $9)", EMPTY, DEPT), EMPTY);
    same(over("LogicalWindow(window#0=[window(aggs [COUNT()])])", EMPTY), EMPTY);
  });

  it("pads rows that exist to the other side's width", () => {
    const text = join("left", "true", DEPT, EMPTY);
    assert.match(
      printPlan(beside(text, EMP), "calcite"),
      /\$f3=\[null:DECIMAL\(7, 2\)\], \$f4=\[null:DATE\]/,
    );
    assert.match(failure(text), /^Unsupported.*neither side shows/);
  });

  it("declines where its width shifts the ordinals of rows that exist", () => {
    assert.match(
      failure(project("$0", join("right", "true", EMPTY, DEPT))),
      /^Unsupported.*width the text does not show/,
    );
  });

  it("says whether it hides the whole plan's width", () => {
    const hidden = [EMPTY, project("$3", EMPTY), DEPT].map((text) =>
      hidesWidth(text, catalog, DIALECTS.calcite),
    );
    assert.deepEqual(hidden, [true, false, false]);
  });
});
