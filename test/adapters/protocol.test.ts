import { Ajv } from "ajv";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { packageFile } from "../../harness/io/package-root.js";
import { bareQuery } from "../../harness/optimizers/bare-query.js";
import { wireData, wireTables } from "../../harness/optimizers/protocol.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import { loadSqlParser, parseCatalog } from "../../spec/readers/sql/index.js";

describe("the query sent to an adapter", () => {
  const cases = [
    ["SELECT 1;", "SELECT 1"],
    ["EXPLAIN PLAN FOR SELECT 1", "SELECT 1"],
    ["explain plan including all attributes as json for (SELECT 1)", "(SELECT 1)"],
    ["EXPLAIN SELECT a FROM t FOR UPDATE", "SELECT a FROM t FOR UPDATE"],
    ["SET a='x;y'; -- why\n set \"b\"=1 ; /* c */ EXPLAIN PLAN FOR\nSELECT ';' ; ", "SELECT ';'"],
    ["SET a=1 /* it's; so */; SELECT 1; -- done", "SELECT 1"],
    ["SELECT /*+ hint(a='1') */ 'SET a=1;' AS settings", "SELECT /*+ hint(a='1') */ 'SET a=1;' AS settings"],
  ];
  for (const [sql, bare] of cases)
    it(`is ${bare} for ${JSON.stringify(sql)}`, () => assert.equal(bareQuery(sql, DIALECTS.standard), bare));
});

describe("a request", () => {
  it("carries the catalog and the data, as its schema says", async () => {
    await loadSqlParser();
    const schema = `CREATE TABLE c (p BIGINT REFERENCES s.p (id), d DATE);
      CREATE TABLE s.p (m DECIMAL(7, 2) UNIQUE, id BIGINT PRIMARY KEY)`;
    const catalog = parseCatalog(schema, DIALECTS.standard);
    const data = wireData(catalog, new Map([["c", [{ values: [2n ** 60n, 1], worker: 0 }]]]));
    const fields = { id: 1, schema, dialect: "standard", sql: "", options: {}, skipRules: [], steps: false };
    const request = JSON.parse(JSON.stringify({ ...fields, tables: wireTables(catalog), data }));

    assert.deepEqual(request.data, [[["1152921504606846976", "1970-01-02"]], []]);
    assert.deepEqual(request.tables[0].foreignKeys, [{ columns: [0], parent: 1, parentColumns: [1] }]);
    assert.deepEqual(request.tables[1], {
      schema: "s",
      name: "p",
      columns: [
        { name: "m", type: "DECIMAL(7, 2)", nullable: true },
        { name: "id", type: "BIGINT", nullable: false },
      ],
      keys: [[1], [0]],
      foreignKeys: [],
    });
    const definition = JSON.parse(readFileSync(packageFile("spec/schemas/adapter-request.json"), "utf8"));
    const validate = new Ajv({ allowUnionTypes: true }).compile(definition);
    assert.ok(validate(request), JSON.stringify(validate.errors));
  });
});

describe("the adapters' documentation", () => {
  const read = (path: string) => readFileSync(packageFile(path), "utf8");

  it("shows the sqlglot adapter as it is", () => {
    assert.ok(read("docs/adapters.md").includes(read("adapters/sqlglot/adapter.py")));
  });

  it("describes every field of the protocol", () => {
    for (const message of ["hello", "request", "response"]) {
      const fields = Object.keys(JSON.parse(read(`spec/schemas/adapter-${message}.json`)).properties);
      assert.deepEqual(
        fields.filter((field) => !read("docs/adapters.md").includes(`\`${field}\``)),
        [],
      );
    }
  });
});
