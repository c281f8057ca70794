import assert from "node:assert/strict";
import fc from "fast-check";
import { arrayOf, structOf } from "../../spec/model/nested-types.js";
import { numberKey, pack, unpack } from "../../spec/model/nested-values.js";
import { compareValues } from "../../spec/model/order.js";
import { BOOLEAN, DOUBLE, INTEGER, TEXT } from "../../spec/model/types.js";
import { fromJson, toJson } from "../../spec/model/values.js";
import { check } from "../verifier/pairs.js";
import { expectPairs } from "./library-pairs.js";

const SCHEMA = `CREATE TYPE place AS (city TEXT, zip INT);
  CREATE TABLE t (id INT, s TEXT, xs INT[], tags TEXT[], home place, stays place[], ds DOUBLE PRECISION ARRAY)`;
const RUNS = { seed: 1, numRuns: 300 };

describe("nested values", () => {
  const text = fc.option(fc.string({ unit: fc.constantFrom(...'a\x01\x02\x03\x04 \\",(){}'), maxLength: 4 }));
  const entry = structOf([TEXT, arrayOf(TEXT), BOOLEAN].map((type, i) => ({ name: `f${i}`, type })));

  it("survive their text", () => {
    const entries = fc.array(fc.tuple(text, fc.array(text, { maxLength: 3 }), fc.boolean()), {
      maxLength: 3,
    });
    const property = fc.property(entries, (list) => {
      const type = arrayOf(entry);
      const members = list.map(([a, b, c]) => pack([a, pack(b, arrayOf(TEXT)), c], entry));
      const value = pack(members, type);
      assert.deepEqual(unpack(value, type), members);
      assert.equal(fromJson(toJson(value, type), type), value);
    });
    fc.assert(property, RUNS);
  });

  it("sort as their members do", () => {
    const numbers = fc.property(fc.double({ noNaN: true }), fc.double({ noNaN: true }), (a, b) => {
      const order = compareValues(numberKey(String(a)), numberKey(String(b)), TEXT);
      assert.equal(Math.sign(order), a < b ? -1 : a > b ? 1 : 0);
      assert.equal(unpack(pack([a], arrayOf(DOUBLE)), arrayOf(DOUBLE))[0], a + 0);
    });
    fc.assert(numbers, RUNS);
    const texts = fc.property(text, text, (a, b) => {
      const [x, y] = [a, b].map((each) => pack([each, "a"], arrayOf(TEXT)));
      const expected =
        a === null || b === null ? Number(a === null) - Number(b === null) : compareValues(a, b, TEXT);
      assert.equal(Math.sign(compareValues(x, y, arrayOf(TEXT))), Math.sign(expected));
    });
    fc.assert(texts, RUNS);
  });

  it("are read from JSON and from the tokens of older witnesses", () => {
    const type = arrayOf(INTEGER);
    assert.deepEqual(
      ["[1, null]", "3", "{1,", "{x}"].map((json) => fromJson(json, type)),
      [pack([1, null], type), pack([3], type), undefined, undefined],
    );
  });

  it("shrink to a witness in PostgreSQL's spelling", async () => {
    const result = await check(
      SCHEMA,
      "SELECT 1 FROM t WHERE xs[2] = 7",
      "SELECT 1 FROM t WHERE xs[2] = 8",
      {},
    );
    assert.match(JSON.stringify(result.witness?.tables), /"\{0,[78]\}"/);
  });

  expectPairs(SCHEMA, "refuted", [
    ["xs[4] IS NULL", "xs IS NULL"],
    ["xs[7]", "CAST(NULL AS INT)"],
    ["(home).zip IS NULL", "home IS NULL"],
    ["home IS NOT NULL", "NOT (home IS NULL)"],
    ["'vip' = ANY(tags)", "tags @> ARRAY['vip']"],
    ["id <> ALL(xs)", "array_position(xs, id) IS NULL"],
    ["cardinality(xs)", "array_length(xs, 1)"],
    ["xs = ARRAY[5, 6]", "xs @> ARRAY[5, 6] AND xs <@ ARRAY[5, 6]"],
    ["ds[1] * 0", "CASE WHEN ds[1] IS NOT NULL THEN 1 END"],
    ["SELECT id FROM (SELECT unnest(tags) AS tag, id FROM t) p", "id"],
    ["SELECT id FROM t, unnest(xs) x", "SELECT id FROM t LEFT JOIN unnest(xs) x ON TRUE"],
    ["SELECT city FROM t, unnest(stays) u", "stays[1].city"],
    ["SELECT xs FROM t ORDER BY xs LIMIT 1", "SELECT xs FROM t ORDER BY cardinality(xs), xs LIMIT 1"],
    ["string_agg(s, ',' ORDER BY s)", "string_agg(DISTINCT s, ',' ORDER BY s)"],
    ["string_agg(s, ',' ORDER BY s)", "string_agg(s, ',')"],
    ["array_agg(id ORDER BY id)", "array_agg(id ORDER BY id) FILTER (WHERE id IS NOT NULL)"],
    ["percentile_cont(0.5) WITHIN GROUP (ORDER BY id)", "percentile_disc(0.5) WITHIN GROUP (ORDER BY id)"],
    ["arg_min(s, id)", "min(s)"],
  ]);

  expectPairs(SCHEMA, "passed", [
    ["id = ANY(xs) IS TRUE", "EXISTS (SELECT 1 FROM unnest(xs) x WHERE x = id)"],
    ["t.home.zip", "(home).zip"],
    ["(xs || 1)[1:1]", "ARRAY[CASE WHEN cardinality(xs) > 0 THEN xs[1] ELSE 1 END]"],
    ["unnest(tags), id", "SELECT tag, id FROM t CROSS JOIN LATERAL unnest(tags) u (tag)"],
    ["unnest(tags), unnest(xs)", "SELECT u.* FROM t, unnest(tags, xs) u (a, b)"],
    ["SELECT unnest(xs), count(*) FROM t GROUP BY 1", "SELECT x, count(*) FROM t, unnest(xs) x GROUP BY x"],
    ["coalesce(xs, '{}')", "ARRAY(SELECT x FROM unnest(xs) WITH ORDINALITY u (x, n) ORDER BY n)"],
    ["unnest(array_agg(id ORDER BY id))", "id"],
    ["string_agg(s, '') IS NULL", "count(s) = 0"],
    ["percentile_disc(1) WITHIN GROUP (ORDER BY s)", "max(s)"],
    ["arg_max(id, id)", "max(id)"],
    ["CASE WHEN id > 0 THEN ROW(id, s) END = (1, 'a') IS TRUE", "(id = 1 AND s = 'a') IS TRUE"],
  ]);

  expectPairs(SCHEMA, "inconclusive", [
    ["string_agg(s, ',')", "string_agg(s, ',' ORDER BY s)"],
    ["array_agg(id ORDER BY id)", "SELECT array_agg(id) FROM (SELECT id FROM t ORDER BY id) o"],
  ]);

  describe("in plans", () => {
    const schema = "CREATE TABLE t (id INT, s VARCHAR(5), es ARRAY<STRUCT<n:INT, w:VARCHAR(3)>>)";
    const scan = "LogicalTableScan(table=[[t]])";
    const uncollect = (project: string) =>
      `LogicalProject(x=[${project}])\n  Uncollect(withOrdinality=[true])\n    LogicalProject(es=[$2])\n      ${scan}`;
    const listagg = (order: string) =>
      `LogicalAggregate(group=[{}], l=[LISTAGG($0, $1) WITHIN GROUP ([${order}])])\n  LogicalProject(s=[$1], d=['; '])\n    ${scan}`;
    const sorted = "LISTAGG(s, '; ') WITHIN GROUP (ORDER BY s DESC)";
    const unnested = "SELECT u.w FROM t, UNNEST(t.es) AS u";
    const pairs = (project: string, order: string, position: number) => [
      [unnested, uncollect(project)],
      [sorted, listagg(order)],
      ["es[1].n", `LogicalProject(n=[ITEM($2, ${position}).n])\n  ${scan}`],
    ];
    expectPairs(schema, "passed", pairs("$1", "0 DESC", 1), "calcite");
    expectPairs(schema, "refuted", pairs("LOWER('A')", "0", 2), "calcite");
  });
});
