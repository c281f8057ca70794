import assert from "node:assert/strict";
import { inlineSchema, readSchema } from "../../harness/cases/schemas.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import { withPinotPartitions } from "../../spec/model/pinot-storage.js";
import { loadSqlParser, parseCatalog } from "../../spec/readers/sql/index.js";
import { check, inScratchFolder, relcheck, write, writePairs } from "../cli/support.js";

const ORDERS = {
  schemaName: "orders",
  enableColumnBasedNullHandling: true,
  dimensionFieldSpecs: [
    { name: "id", dataType: "LONG", notNull: true },
    { name: "tags", dataType: "STRING", singleValueField: false },
    { name: "Order", dataType: "BOOLEAN" },
  ],
  metricFieldSpecs: [{ name: "amount", dataType: "BIG_DECIMAL" }],
  dateTimeFieldSpecs: [{ name: "ts", dataType: "TIMESTAMP", format: "TIMESTAMP", granularity: "1:DAYS" }],
  primaryKeyColumns: ["id"],
};

const config = (tableName, partitions = { id: { functionName: "Murmur", numPartitions: 8 } }, rest = {}) => ({
  tableName,
  tableIndexConfig: { segmentPartitionConfig: { columnPartitionMap: partitions } },
  ...rest,
});

const tablesOf = ({ text }) => parseCatalog(text, DIALECTS.pinot).tables;
const read = (json) => tablesOf(inlineSchema(JSON.stringify(json)));
const BY_ID = { kind: "hash", columns: [2], buckets: 8, group: "murmur(8)", stable: true };

describe("Pinot's schema JSON and table config", () => {
  before(loadSqlParser);
  inScratchFolder();

  it("give columns in the order of their names, nullable only under column-based null handling", () => {
    const columns = (json) =>
      read(json)[0].columns.map(({ name, notNull }) => `${name}${notNull ? "!" : ""}`);
    assert.deepEqual(columns(ORDERS), ["Order", "amount", "id!", "tags", "ts"]);
    assert.deepEqual(columns({ ...ORDERS, enableColumnBasedNullHandling: "false" }), [
      "Order!",
      "amount!",
      "id!",
      "tags!",
      "ts!",
    ]);
  });

  it("take every data type, and the old time field", () => {
    const types = "INT LONG FLOAT DOUBLE BIG_DECIMAL BOOLEAN TIMESTAMP STRING JSON BYTES UUID MAP".split(" ");
    const [table] = read({
      schemaName: "db.t",
      dimensionFieldSpecs: types.map((dataType, index) => ({ name: `c${10 + index}`, dataType })),
      timeFieldSpec: { incomingGranularitySpec: { name: "primary", dataType: "INT" } },
    });
    assert.deepEqual([table.schema, table.columns.length, table.columns.at(-1).name], ["db", 13, "primary"]);
    assert.deepEqual(
      table.columns.slice(0, 8).map(({ type }) => type.kind),
      ["integer", "integer", "double", "double", "decimal", "boolean", "timestamp", "text"],
    );
  });

  it("place a table only if the planner would use its partitions", () => {
    const placement = (...configs) => read([ORDERS, ...configs])[0].placement;
    const part = { functionName: "Murmur", numPartitions: 8 };
    assert.deepEqual(placement(config("orders_OFFLINE"), config("orders_REALTIME")), BY_ID);
    assert.equal(placement(config("orders"), { tableName: "orders_REALTIME" }).kind, "random");
    assert.equal(placement(config("orders", { id: part, ts: part })).kind, "random");
    assert.equal(placement(config("orders", { id: { ...part, numPartitions: 1 } })).kind, "random");
  });

  it("have a key only under upsert or dedup", () => {
    const keys = (rest) => read([ORDERS, config("orders", undefined, rest)])[0].keys;
    assert.deepEqual(keys({}), []);
    assert.deepEqual(keys({ upsertConfig: { mode: "NONE" } }), []);
    assert.deepEqual(keys({ dedupConfig: { dedupEnabled: true, metadataTTL: 100 } }), []);
    assert.deepEqual(keys({ upsertConfig: { mode: "FULL" } }), [[2]]);
  });

  it("may be a folder, a list of files, or the REST API's bundle", () => {
    write("tables/orders_schema.json", ORDERS);
    write("tables/orders_table.json", { OFFLINE: config("orders_OFFLINE") });
    write("tables/rows.json", '{"id": 1}\n{"id": 2}\n');
    write("bundle.json", { tableName: "orders", schema: ORDERS, offline: config("orders_OFFLINE") });
    for (const name of ["tables", "tables/orders_table.json,tables/orders_schema.json", "bundle.json"])
      assert.deepEqual(
        tablesOf(readSchema(name)).map(({ placement }) => placement),
        [BY_ID],
        name,
      );
  });

  it("are refused with the place and the cause", async () => {
    write("q.sql", "SELECT 1");
    const refusal = async (json) =>
      (await relcheck(["equiv", "q.sql", "q.sql", "--schema", write("s.json", json)])).stderr;
    const field = (dataType) => ({ name: "a", dataType });
    assert.match(
      await refusal({ schemaName: "t", metricFieldSpecs: [field("DATE")] }),
      /s\.json.*6.*a has the data type DATE/s,
    );
    assert.match(await refusal({ schemaName: "t", metricFieldSpecs: [{ name: "a" }] }), /lacks "dataType"/);
    assert.match(
      await refusal({ schemaName: "t", metricFieldSpecs: [field("INT"), field("INT")] }),
      /two fields named a/,
    );
    assert.match(await refusal({ metricFieldSpecs: [] }), /lacks "schemaName"/);
    assert.match(await refusal(config("orders")), /table config of orders has no schema/);
    assert.match(
      await refusal([ORDERS, config("orders", { key: { functionName: "Modulo", numPartitions: 2 } })]),
      /no field key/,
    );
    assert.match(await refusal({ queries: [] }), /holds no schema of Pinot's/);
  });
});

describe("a built-in schema", () => {
  inScratchFolder();

  it("is named by a flag, a configuration, a pair or a fixture", async () => {
    const pair = { left: "SELECT COUNT(mgr) FROM sales.emp", right: "SELECT COUNT(*) FROM sales.emp" };
    const pairs = writePairs([
      { id: "mgr", schema: null, ...pair },
      {
        id: "col1",
        schema: "builtin:pinot",
        left: "SELECT COUNT(col1) FROM e",
        right: "SELECT COUNT(*) FROM e",
      },
    ]);
    const verdicts = async (...argv) => (await check(argv)).results.map(({ verdict }) => verdict);
    assert.deepEqual(await verdicts("equiv", "--pairs", pairs, "--schema", "builtin:calcite"), [
      "refuted",
      "passed",
    ]);
    write("ci/config.json", { schema: "builtin:calcite" });
    assert.deepEqual(await verdicts("equiv", "--pairs", pairs, "--config", "ci/config.json"), [
      "refuted",
      "passed",
    ]);
    const output = "Execution Plan\nLogicalProject(ts=[$9])\n  PinotLogicalTableScan(table=[[default, e]])\n";
    write("ci/plans.json", {
      group: { schema: "builtin:pinot", queries: [{ sql: "SELECT ts FROM e", output }] },
    });
    assert.deepEqual(await verdicts("audit", "ci/plans.json"), ["passed"]);
  });

  it("that does not exist lists those that do", () => {
    assert.throws(
      () => readSchema("builtin:doris"),
      (error) => /builtin:calcite or builtin:pinot/.test(error.describe()),
    );
  });
});

describe("Pinot's partitions", () => {
  before(loadSqlParser);

  it("follow from function and size, whatever the colocate group", () => {
    const table = (name, layout) => `CREATE TABLE ${name} (a INT, b INT) DISTRIBUTED BY HASH${layout};`;
    const grouped = (group) => `(a) BUCKETS 4 PROPERTIES("colocate_with"="${group}")`;
    const layouts = [
      grouped("g"),
      grouped("h"),
      grouped("g"),
      "(a) BUCKETS 4",
      grouped("modulo(4)"),
      "(a, b) BUCKETS 4",
    ];
    const catalog = parseCatalog(
      layouts.map((layout, index) => table(`t${index}`, layout)).join(""),
      DIALECTS.pinot,
    );
    assert.deepEqual(
      withPinotPartitions(catalog).tables.map(({ placement }) => placement.group ?? placement.kind),
      ["hashcode(4)", "murmur(4)", "hashcode(4)", "hashcode(4)", "modulo(4)", "random"],
    );
  });
});
