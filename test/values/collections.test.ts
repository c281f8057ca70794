import assert from "node:assert/strict";
import fc from "fast-check";
import { arrayOf, mapOf, memberAt, multisetOf } from "../../spec/model/nested-types.js";
import { pack } from "../../spec/model/nested-values.js";
import { INTEGER, TEXT } from "../../spec/model/types.js";
import { fromJson, toJson } from "../../spec/model/values.js";
import { check } from "../verifier/pairs.js";
import { expectPairs } from "./library-pairs.js";

describe("maps and multisets", () => {
  const schema = "CREATE TABLE t (id INT, s VARCHAR(5), m MAP<VARCHAR, INT>, ms INT MULTISET, xs INT ARRAY)";

  it("survive their text, in whatever order they were built", () => {
    const text = fc.option(fc.string({ unit: fc.constantFrom(...'a1\x01\x02 \\",:(){}'), maxLength: 3 }));
    const [bag, pairs] = [multisetOf(TEXT), fc.tuple(text, fc.array(text, { maxLength: 2 }))];
    const map = mapOf(TEXT, bag);
    const property = fc.property(
      fc.uniqueArray(pairs, { maxLength: 3, selector: ([key]) => key }),
      (list) => {
        const entries = list.map(([key, values]) => pack([key, pack(values, bag)], memberAt(map).type));
        assert.equal(pack(entries.toReversed(), map), pack(entries, map));
        const value = pack([pack(entries, map)], arrayOf(map));
        assert.equal(fromJson(toJson(value, arrayOf(map)), arrayOf(map)), value);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it("are read from the tokens of older witnesses", () => {
    const map = mapOf(TEXT, INTEGER);
    assert.equal(toJson(fromJson("3", map) ?? null, map), '{"3":null}');
  });

  it("shrink to a witness of the entries that matter", async () => {
    const query = (test: string) => `SELECT 1 FROM t WHERE m['size'] ${test} 7`;
    const result = await check(schema, query(">"), query(">="), { dialect: "calcite" });
    assert.ok(JSON.stringify(result.witness?.tables).includes(JSON.stringify('{"size":7}')), result.reason);
  });

  const scan = "LogicalTableScan(table=[[t]])";
  const project = (expr: string) => `LogicalProject(x=[${expr}])\n  ${scan}`;
  const ids = (pad: string) => `${pad}LogicalProject(id=[$0])\n${pad}  ${scan}`;
  const collect = `LogicalProject(x=[$0])\n  Collect(field=[x])\n${ids("    ")}`;
  const uncollect = (output: string) =>
    `LogicalProject(x=[${output}])\n  Uncollect\n    LogicalProject(m=[$2])\n      ${scan}`;

  const refuted = [
    ["m['a'] IS NULL", "m IS NULL"],
    ["m[s] = 3 AND s = 'key'", "m['key'] = 4 AND s = 'key'"],
    ["MAP[1, s, 2, 'b'][id]", "CASE id WHEN 1 THEN s END"],
    ["CARDINALITY(COLLECT(id))", "COUNT(*)"],
    ["COLLECT(id)", "COLLECT(DISTINCT id)"],
    ["COLLECT(id) WITHIN GROUP (ORDER BY id)", "COLLECT(id) WITHIN GROUP (ORDER BY id DESC)"],
    ["ms MULTISET EXCEPT MULTISET[id]", "ms MULTISET EXCEPT DISTINCT MULTISET[id]"],
    ["ms IS A SET", "CARDINALITY(ms) < 2"],
    ["SELECT ARRAY(SELECT id FROM t ORDER BY id)", "SELECT ARRAY(SELECT id FROM t ORDER BY id DESC)"],
    ["SELECT v FROM t, UNNEST(m) AS u (k, v)", uncollect("+($1, 1)")],
    ["m['a']", project("ITEM($2, 'b')")],
    ["SELECT MULTISET(SELECT DISTINCT id FROM t)", collect],
  ];
  expectPairs(schema, "refuted", refuted, "calcite");

  const passed = [
    ["MAP[1, id, 2, 0]", "MAP[2, 0, 1, id]"],
    ["m[s]", "(SELECT MIN(v) FROM UNNEST(m) AS u (k, v) WHERE k = s)"],
    ["CARDINALITY(COLLECT(id))", "COUNT(id)"],
    ["SELECT FUSION(c) FROM (SELECT COLLECT(id) AS c FROM t GROUP BY s)", "COLLECT(id)"],
    ["ms MULTISET INTERSECT MULTISET[id, 1]", "MULTISET[1, id] MULTISET INTERSECT ALL ms"],
    ["t.ms IS NOT EMPTY", project(">(CARDINALITY($3), 0)")],
    ["id MEMBER OF (ms MULTISET UNION ms)", project("MEMBER OF($0, $3)")],
    ["SELECT v FROM t, UNNEST(m) AS u (k, v)", uncollect("$1")],
    ["MAP['a', id]", project("CAST(MAP('a', $0)):(VARCHAR NOT NULL, BIGINT) MAP")],
    ["SELECT MULTISET(SELECT id FROM t)", collect],
    ["SELECT ARRAY(SELECT id FROM t)", collect],
    ["SELECT ARRAY(SELECT id FROM t) FROM t", project(`ARRAY({\n${ids("")}\n})`)],
    ["COLLECT(id)", `LogicalAggregate(group=[{}], c=[COLLECT($0)])\n  ${scan}`],
  ];
  expectPairs(schema, "passed", passed, "calcite");

  const inconclusive = [
    ["MAP[1, 5, 2, 6][CAST(id AS BIGINT)]", "CAST(NULL AS INT)"],
    ["MAP[id, 5, 1, 6][1]", "MAP[1, 6, id, 5][1]"],
    ["SELECT n FROM t, UNNEST(ms) WITH ORDINALITY AS u (x, n) WHERE x = 1", "1"],
    [
      "SELECT a FROM t, UNNEST(xs, xs) AS u (a, b)",
      "SELECT a FROM t, UNNEST(xs) AS u (a), UNNEST(xs) AS w (b)",
    ],
  ];
  expectPairs(schema, "inconclusive", inconclusive, "calcite");

  expectPairs("CREATE TABLE t (m MAP(TEXT, INT))", "refuted", [["m['a']", "m['b']"]]);
  expectPairs("CREATE TABLE t (m MAP<INT, ARRAY<INT>>)", "refuted", [["m[3][1]", "m[3][2]"]], "doris");
});
