import assert from "node:assert/strict";
import { mayBeNull, nullableColumns, nullableOperands } from "../../spec/model/nullability.js";
import { outputOf } from "../../spec/model/plan.js";
import { exprsOf, inputsOf } from "../../spec/model/traverse.js";
import { DEPT, EMP, LOG, over, read } from "../explain/support.js";

/** `?` for a column that may be NULL, `!` for one that may not. */
function marks(text: string): string {
  const { plan } = read(text);
  return outputOf(plan)
    .map(({ id }) => (nullableColumns(plan).has(id) ? "?" : "!"))
    .join("");
}

const project = (...exprs: string[]): string =>
  over(`LogicalProject(${exprs.map((expr) => `x=[${expr}]`).join(", ")})`, EMP);
const join = (type: string, condition = "true"): string =>
  over(`LogicalJoin(condition=[${condition}], joinType=[${type}])`, DEPT, DEPT);
const NULLS = "LogicalValues(tuples=[[{ null, null, 1 }]])";
const MIXED = "LogicalValues(tuples=[[{ null, 1, null }]])";
const ONE = "{\nLogicalValues(tuples=[[{ 1 }]])\n}";

describe("nullability", () => {
  const cases: [string, string, string][] = [
    ["a scan", over("LogicalSort(fetch=[1])", EMP), "!!???"],
    ["a cast, whatever it claims", project("CAST($2):BIGINT NOT NULL", "CAST($0):BIGINT"), "?!"],
    [
      "CASE and COALESCE",
      project("CASE(=($2, 1), $0, 0)", "CASE(true, $0, $2)", "COALESCE($2, $0)", "NULLIF($0, 1)"),
      "!?!?",
    ],
    [
      "tests",
      project("IS NULL($2)", "=($2, 1)", "SEARCH($2, Sarg[1])", "SEARCH($2, Sarg[1; NULL AS FALSE])"),
      "!??!",
    ],
    ["division", project("/($0, 2)", "/($0, $0)", "MOD($0, 0)"), "!??"],
    [
      "subqueries",
      project(`EXISTS(${ONE})`, `$SCALAR_QUERY(${ONE})`, `IN($0, ${ONE})`, `IN($0, $1, {\n${DEPT}\n})`),
      "!?!?",
    ],
    ["a left join", join("left"), "!???"],
    ["a right join", join("right"), "??!?"],
    ["an anti-join", join("anti"), "!?"],
    ["a mark", join("left_mark", "=($1, $3)"), "!??"],
    [
      "groups",
      over("LogicalAggregate(group=[{0}], a=[MAX($2)], b=[MAX($2) FILTER $1], c=[VAR_SAMP($2)])", LOG),
      "!!??",
    ],
    [
      "a rollup",
      over(
        "LogicalAggregate(group=[{0}], groups=[[{0}, {}]], a=[MAX($2)], b=[COUNT()], c=[LITERAL_AGG(1)])",
        LOG,
      ),
      "??!!",
    ],
    ["a window", over("LogicalWindow(window#0=[window(aggs [SUM($0), LAG($0)])])", DEPT), "!?!?"],
    ["a frame that may be empty", project("MIN($0) OVER (ROWS BETWEEN 2 PRECEDING AND 1 PRECEDING)"), "?"],
    ["a union", over("LogicalUnion(all=[true])", NULLS, MIXED), "???"],
    ["an intersection", over("LogicalIntersect(all=[true])", NULLS, MIXED), "?!!"],
    ["a difference", over("LogicalMinus(all=[true])", NULLS, MIXED), "??!"],
  ];
  for (const [name, text, expected] of cases) it(`of ${name}`, () => assert.equal(marks(text), expected));

  it("takes a correlated column to be nullable", () => {
    const right = over("LogicalFilter(condition=[=($0, $cor0.id)])", DEPT);
    const [, filter] = inputsOf(
      read(over("LogicalCorrelate(correlation=[$cor0], joinType=[inner])", DEPT, right)).plan,
    );
    assert.ok(mayBeNull(exprsOf(filter)[0], nullableOperands(filter)));
  });
});
