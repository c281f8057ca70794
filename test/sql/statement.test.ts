import assert from "node:assert/strict";
import { DIALECTS } from "../../spec/model/dialect.js";
import { outputOf } from "../../spec/model/plan.js";
import { nodesOf } from "../../spec/model/traverse.js";
import { loadSqlParser, parseCatalog, parseStatement } from "../../spec/readers/sql/index.js";
import { answer, bind, planText } from "./support.js";

const operators = (sql: string) =>
  planText(sql)
    .trim()
    .split("\n")
    .map((line) => line.replace("Logical", "").replace(/TableScan.*?(\w+)\]\]\)/, "Scan $1"));

const namesOf = (...args: Parameters<typeof bind>) =>
  outputOf(bind(...args).plan).map((column) => column.name);

describe("the shape of a bound plan", () => {
  before(loadSqlParser);

  it("projects keys, then arguments and filters, below an aggregate", () => {
    assert.deepEqual(
      operators("SELECT b AS k, sum(a + 1) FILTER (WHERE id > 0), max(id) AS m FROM t GROUP BY b"),
      [
        "Aggregate(group=[{0}], EXPR$1=[SUM($1) FILTER $2], m=[MAX($3)])",
        "  Project(k=[$2], $f1=[+($1, 1)], $f2=[>($0, 0)], id=[$0])",
        "    Scan t",
      ],
    );
  });

  it("sorts on a hidden column between two projections", () => {
    assert.deepEqual(operators("SELECT a FROM t ORDER BY b + 1"), [
      "Project(a=[$0])",
      "  Sort(sort0=[$1], dir0=[ASC])",
      "    Project(a=[$1], EXPR$1=[+($2, 1)])",
      "      Scan t",
    ]);
  });

  it("nests set operations to the left, two inputs each", () => {
    const { plan } = bind("SELECT 1 UNION SELECT 2 UNION SELECT 3");
    assert.ok(plan.kind === "setOp");
    assert.deepEqual(
      plan.inputs.map((input) => input.kind),
      ["setOp", "values"],
    );
  });

  it("promises only the outermost order", () => {
    assert.equal(bind("SELECT * FROM (SELECT a FROM t ORDER BY a) x").ordered, false);
    assert.equal(bind("(SELECT a FROM t ORDER BY a)").ordered, true);
  });

  it("defines each column once, however often a CTE or subquery is read", () => {
    const { plan } = bind(
      "WITH w AS (SELECT a FROM u) SELECT 1 FROM w x, w y WHERE (SELECT max(a) FROM w) BETWEEN 1 AND 2",
    );
    const ids = nodesOf(plan).flatMap((node) =>
      node.kind === "scan" ? node.columns.map(({ id }) => id) : [],
    );
    assert.equal(ids.length, 8);
    assert.equal(new Set(ids).size, 8);
  });

  it("notes a CTE with several right answers that is read twice", () => {
    const shares = (body: string, readers = "w x, w y") =>
      bind(`WITH w AS (${body}) SELECT 1 FROM ${readers}`).sharesChoices === true;
    assert.ok(shares("SELECT a FROM t LIMIT 1"));
    assert.ok(shares("SELECT any_value(a) FROM t"));
    assert.ok(shares("SELECT row_number() OVER () FROM t"));
    assert.ok(shares("SELECT sum(a) OVER (ORDER BY b ROWS 1 PRECEDING) FROM t"));
    assert.ok(!shares("SELECT random()"), "PostgreSQL draws once for both readers");
    assert.ok(!shares("SELECT a FROM t LIMIT 1", "w"));
    assert.ok(!shares("SELECT rank() OVER (ORDER BY a) FROM t ORDER BY a"));
  });

  it("fixes the time and the user, and says so", () => {
    const sql = "SELECT current_date = CAST(now() AS DATE), user = current_user";
    assert.equal(answer(sql), "true,true");
    assert.match(
      String(bind(sql).sessionValues?.map((doubt) => doubt.assumption)),
      /^the current time is '.*',the current user is '.*'$/,
    );
  });
});

describe("names", () => {
  before(loadSqlParser);

  it("keeps the user's spelling, however long or odd", () => {
    const long = "N".repeat(80);
    assert.deepEqual(
      namesOf(`SELECT ID, a AS Value, b ${long}, s AS "É ""x", d \`a b\`, 1 $f0, 2 AS End, 3 Year, 4 FROM T`),
      ["ID", "Value", long, 'É "x', "a b", "$f0", "End", "Year", "EXPR$8"],
    );
  });

  it("accepts names that only some engines reserve", () => {
    const schema =
      "CREATE TABLE user (user INT, key VARCHAR(3), left INT, check INT, qualify INT, Größe INT)";
    const sql =
      "WITH all AS (SELECT user, key, left, user.check, qualify, größe FROM user) SELECT * FROM all";
    assert.deepEqual(namesOf(sql, "standard", schema), ["user", "key", "left", "check", "qualify", "größe"]);
  });

  it("tells apart names that differ in case, as the dialect folds them", () => {
    const schema = 'CREATE TABLE p ("x" INT, "X" TEXT)';
    const kinds = (dialect: "standard" | "calcite") =>
      outputOf(bind('SELECT X, x, "X", "x" FROM p', dialect, schema).plan).map((column) => column.type.kind);
    assert.deepEqual(kinds("standard"), ["integer", "integer", "text", "integer"]);
    assert.deepEqual(kinds("calcite"), ["text", "text", "text", "integer"]);
  });

  it("finds a table in the default schema, or else in public", () => {
    const catalog = parseCatalog(
      "CREATE TABLE public.p (x INT); CREATE TABLE s.p (y INT)",
      DIALECTS.standard,
    );
    const first = (sql: string, defaultSchema?: string) =>
      outputOf(parseStatement(sql, catalog, DIALECTS.standard, { defaultSchema }).plan)[0].name;
    assert.equal(first("SELECT * FROM p"), "x");
    assert.equal(first("SELECT * FROM p", "S"), "y");
    assert.equal(first("SELECT s.p.* FROM public.p, s.p"), "y");
  });

  it("numbers repeated names as Calcite does", () => {
    assert.deepEqual(namesOf("SELECT * FROM u, u v", "calcite"), ["a", "c", "a0", "c0"]);
  });
});

describe("options and hints", () => {
  before(loadSqlParser);

  const hintsOn = (sql: string, kind: string) =>
    nodesOf(bind(sql, "pinot").plan).flatMap((node) =>
      node.kind === kind ? ["hints" in node ? node.hints : undefined] : [],
    );

  it("reads SET options around the query, and EXPLAIN before it", () => {
    const { options } = bind(
      "SET skipPlannerRules='A,B';; set nowMs TO -5; EXPLAIN PLAN AS JSON FOR SELECT 1; SET a.b=true",
    );
    assert.deepEqual(options, { skipplannerrules: "A,B", nowms: "-5", "a.b": "true" });
    assert.equal(answer("EXPLAIN (ANALYZE, COSTS OFF) SELECT 1"), "1");
  });

  it("reads text with a byte order mark, CRLF, comments and colour codes", () => {
    assert.equal(answer("\x1b[1;32mSELECT\x1b[0m 1"), "1");
    assert.equal(answer("\ufeff-- one; it's\r\nsElEcT /* a /* nested */ ; */\u00a01\r\n;;\r\n"), "1");
  });

  it("passes a hint to every aggregate below, unless a nearer one came first", () => {
    const sql = `SELECT /*+ aggOptions(K='outer'), other */ DISTINCT n FROM (
      SELECT count(*) n FROM t UNION ALL SELECT /*+ aggOptions(k = 'inner') */ count(*) FROM u) x`;
    assert.deepEqual(
      hintsOn(sql, "aggregate").map((hints) => hints?.aggoptions.k),
      ["outer", "outer", "inner"],
    );
  });

  it("does not pass a hint upward", () => {
    const sql = "SELECT 1 FROM t JOIN (SELECT /*+ joinOptions(s='lookup') */ 1 FROM u, u v) x ON TRUE";
    assert.deepEqual(hintsOn(sql, "join"), [undefined, { joinoptions: { s: "lookup" } }]);
  });

  it("ties a table's hint to that scan, before or after its alias", () => {
    const sql =
      "SELECT /*+ a */ /*+ b */ 1 FROM t /*+ tableOptions(k='1') */ x, u AS y /*+ tableOptions(k='2') */, u";
    const [one, two] = ["1", "2"].map((k) => ({ tableoptions: { k } }));
    assert.deepEqual(hintsOn(sql, "scan"), [one, two, undefined]);
    assert.deepEqual(bind(sql).hints, [
      { hints: { a: {}, b: {} } },
      { hints: one, table: "t" },
      { hints: two, table: "u" },
    ]);
  });
});
