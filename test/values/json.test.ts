import assert from "node:assert/strict";
import { heldJson } from "../../spec/model/json-values.js";
import { check } from "../verifier/pairs.js";
import { expectPairs } from "./library-pairs.js";

describe("JSON", () => {
  const schema = "CREATE TABLE t (id INT, s TEXT, doc JSONB, raw JSON)";

  it("is held in one spelling, or not at all", () => {
    const texts = ['{"bb":1,"c":[ true ],"bb":"\\u0041"}', '{"__proto__":1}', "1.0", "1e2", "{", '"\\u0000"'];
    assert.deepEqual([...texts, "[".repeat(40) + "]".repeat(40)].map(heldJson), [
      '{"c": [true], "bb": "A"}',
      '{"__proto__": 1}',
      ...Array(5).fill(undefined),
    ]);
  });

  it("shrinks to the parts that matter", async () => {
    const query = (test: string) => `SELECT 1 FROM t WHERE doc -> 'user' ->> 'plan' = 'pro' AND ${test}`;
    const result = await check(schema, query("doc ->> 'seats' IS NULL"), query("doc -> 'seats' IS NULL"), {});
    const document = '{"user": {"plan": "pro"}, "seats": null}';
    assert.ok(JSON.stringify(result.witness?.tables).includes(JSON.stringify(document)), result.reason);
  });

  expectPairs(schema, "refuted", [
    ["doc ->> 'a'", "doc ->> 'b'"],
    ["doc ->> 'n' = '7'", "doc -> 'n' = '7'"],
    ["(doc ->> 'n')::INT > 100", "(doc ->> 'n')::INT >= 100"],
    ["(doc ->> 'day')::DATE < DATE '2021-05-06'", "(doc ->> 'day')::DATE <= DATE '2021-05-06'"],
    ["doc -> 'items' -> 2 ->> 'sku' LIKE 'x-%'", "doc -> 'items' -> -1 ->> 'sku' LIKE 'x-%'"],
    ["doc #>> '{a,0}'", "doc -> 'a' ->> 0"],
    ["doc ->> s", "doc ->> 'a'"],
    ["raw ->> 'a' = s", "raw ->> 'a' = s AND s <> 'q'"],
    ["(doc ->> 'a' = 'x' AND doc ->> 'b' = 'y' AND doc #>> '{c,d}' = 'z') IS TRUE", "FALSE"],
    [
      "SELECT p ->> 'k' = 'v' FROM (SELECT doc -> 'p' AS p FROM t) q",
      "NULLIF(doc -> 'p' ->> 'k', 'v') = 'v'",
    ],
    ["SELECT count(DISTINCT doc ->> 'a') FROM t", "SELECT count(DISTINCT (doc -> 'a')::TEXT) FROM t"],
  ]);

  expectPairs(schema, "passed", [
    ["doc -> 'a' ->> 'b'", "doc #>> '{a,b}'"],
    ["raw -> 'a' ->> 'b'", "json_extract_path_text(raw, 'a', 'b')"],
    ["doc ->> 'a' IS NULL", "coalesce(jsonb_typeof(doc -> 'a'), 'null') = 'null'"],
    ["coalesce(doc, '{ }') -> 'a'", "doc -> 'a'"],
    ["(doc -> 'n')::INT + 1", "1 + (doc -> 'n')::INT"],
    ["doc -> 'a' > doc -> 'b'", "doc -> 'b' < doc -> 'a'"],
    ["coalesce(doc, jsonb_strip_nulls(doc)) ->> 'a'", "coalesce(doc, jsonb_strip_nulls(doc)) #>> '{a}'"],
    ["(doc - 'a' || '{}') ->> 'b'", "(doc - 'a' || '{}') #>> '{b}'"],
    ["s::JSONB -> 'a' IN ('1', '2')", "s::JSONB -> 'a' IN ('2', '1')"],
    ["SELECT doc -> 'a' FROM t GROUP BY 1", "SELECT DISTINCT doc -> 'a' FROM t"],
  ]);

  expectPairs(schema, "inconclusive", [["doc -> 'a' > doc -> 'b'", "doc -> 'a' < doc -> 'b'"]]);

  describe("in MySQL", () => {
    const table = "CREATE TABLE t (id INT, doc JSON)";
    const refuted = [
      ["doc->>'$.a' IS NULL", "doc->>'$.a' IS NULL OR doc->>'$.a' = 'null'"],
      ["doc->'$.a' = 5", "doc->'$.a' = '5'"],
      ["doc->'$.a[0]'", "doc->'$.a'"],
    ];
    const passed = [
      ["t.doc->>'$.a.b'", `JSON_UNQUOTE(JSON_EXTRACT(doc, '$."a".b'))`],
      ["doc->>'$.a' IS NULL", "doc->'$.a' IS NULL"],
      ["1 + doc->'$.n' * 2", "2 * JSON_EXTRACT(doc, '$.n') + 1"],
      ["COALESCE(doc->'$.n', 0)", "IFNULL(doc->'$.n', 0)"],
      [
        "SELECT SUM(doc->'$.n') FROM t WHERE doc->'$.ok'",
        "SELECT SUM(t.doc->'$.n') FROM t WHERE t.doc->'$.ok'",
      ],
      ["doc->'$.*'", "JSON_EXTRACT(doc, '$.*')"],
    ];
    // MySQL takes this branch for the number 2, and not for the string.
    const chosen = [["CASE doc->'$.k' WHEN '2' THEN 1 END", "CASE WHEN doc->'$.k' = 2 THEN 1 END"]];
    expectPairs(table, "inconclusive", chosen, "mysql");
    expectPairs(table, "refuted", refuted, "mysql");
    expectPairs(table, "passed", passed, "mysql");
  });

  describe("in plans", () => {
    const plan = (key: string) =>
      `LogicalProject(x=[=($JSON_MEMBER($2, '${key}'), '[1]':JSONB)])\n  LogicalTableScan(table=[[t]])`;
    expectPairs(schema, "passed", [["doc -> 'a' = '[1]'", plan("a")]]);
    expectPairs(schema, "refuted", [["doc -> 'a' = '[1]'", plan("b")]]);
  });
});
