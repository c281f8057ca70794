import assert from "node:assert/strict";
import { checkPair } from "../../harness/backends/index.js";
import { loadPair } from "../../harness/cases/load-pair.js";
import { DEPT, EMP, EMPTY, over, SCHEMA } from "./support.js";

async function verdict(left: string, right: string): Promise<string> {
  const sides = { left: { text: left }, right: { text: right } };
  const pair = loadPair({ kind: "pair", id: "pair", schema: { text: SCHEMA }, ...sides });
  return (await checkPair(pair, { seed: 1, databases: 300, shrink: false })).verdict;
}

const project = (expr: string, input = DEPT): string => over(`LogicalProject(x=[${expr}])`, input);
const byName = over("EnumerableSort(sort0=[$1], dir0=[ASC])", DEPT);
const join = (type: string, condition: string): string =>
  `LogicalJoin(condition=[${condition}], joinType=[${type}])`;
const SORTED_UNION = "SELECT * FROM dept UNION ALL SELECT * FROM dept ORDER BY name";
const NOT_IN = "SELECT id FROM dept WHERE id NOT IN (SELECT dept FROM emp)";

describe("verdicts on EXPLAIN text", () => {
  const cases: [string, string, string, string][] = [
    ["an anti-join for NOT IN", NOT_IN, project("$0", over(join("anti", "=($0, $4)"), DEPT, EMP)), "refuted"],
    [
      "a mark join for NOT IN",
      NOT_IN,
      project(
        "$0",
        over("LogicalFilter(condition=[NOT($2)])", over(join("left_mark", "=($0, $4)"), DEPT, EMP)),
      ),
      "passed",
    ],
    [
      "a merge union for a sort",
      SORTED_UNION,
      over("EnumerableMergeUnion(all=[true])", byName, byName),
      "passed",
    ],
    [
      "a plain union for a sort",
      SORTED_UNION,
      over("EnumerableUnion(all=[true])", byName, byName),
      "refuted",
    ],
    [
      "a hidden width on the left",
      over(join("inner", "true"), EMPTY, DEPT),
      over("LogicalProject(a=[$0], b=[$5])", EMPTY),
      "passed",
    ],
    [
      "a wrongly pruned outer join",
      over(join("left", "true"), DEPT, EMPTY),
      over("LogicalProject(a=[$0], b=[$1], c=[$2])", EMPTY),
      "refuted",
    ],
    [
      "a padded Sarg",
      "SELECT name IN ('a', 'bc') FROM dept",
      project("SEARCH($1, Sarg['a ', 'bc']:CHAR(2))"),
      "inconclusive",
    ],
    ["a padded literal", project("=($1, 'a')"), project("=($1, 'a  ')"), "inconclusive"],
    ["a padded literal beside a fault", project("=($1, 'a')"), project("<>($1, 'a  ')"), "refuted"],
    ["USER folded into a constant", project("USER"), project("'scott'"), "inconclusive"],
    ["USER on both sides", project("USER"), project("UPPER(USER)"), "refuted"],
  ];
  for (const [name, left, right, expected] of cases) {
    it(`${name}: ${expected}`, async () => assert.equal(await verdict(left, right), expected));
  }
});
