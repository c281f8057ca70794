/** The tests that run both on recorded answers and on a real Pinot. What they ask does not depend on the search. */
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { shellCommand } from "../../harness/io/shell.js";
import { checkOptimized, openOptimizer, type Optimizer } from "../../harness/optimizers/index.js";
import { inScratchFolder, check, read, write } from "../cli/support.js";
import { FAULTS, SCHEMA, SOUND, SOUND_SCHEMA, WITHOUT_NULL_HANDLING, witnessOf } from "./faults.js";

export type Recording = "plans" | "rows" | "goldens";

const here = (name: string) => fileURLToPath(new URL(name, import.meta.url));

/** With `live`, a command that starts the real adapter, the recording is made anew. */
export const recorded = (name: Recording, live: readonly string[] = []) =>
  shellCommand([process.execPath, here("recorded-adapter.mjs"), here(`recorded/${name}.jsonl`), ...live]);

const GOLDENS = `{
  "group": {
    "queries": [
      {
        "sql": "EXPLAIN PLAN FOR SELECT a FROM t1 WHERE 1 = 0",
        "output": [
          "Execution Plan",
          "\\nLogicalValues(tuples=[[]])",
          "\\n"
        ]
      },
      {
        "sql": "EXPLAIN PLAN FOR SELECT id FROM t3",
        "output": [
          "Execution Plan",
          "\\nLogicalProject(id=[$2])",
          "\\n  PinotLogicalTableScan(table=[[default, t3]])",
          "\\n"
        ]
      },
      { "sql": "EXPLAIN PLAN FOR ${FAULTS[0].sql}", "output": ["an older plan"] },
      {
        "sql": "EXPLAIN PLAN FOR SELECT a FROM t1 /*+ tableOptions(partition_key='a', partition_size='4') */",
        "expectedException": ".*Partition key: a does not match partition column: id"
      },
      {
        "sql": "EXPLAIN IMPLEMENTATION PLAN FOR SELECT * FROM t3",
        "output": [
          "[0]@localhost:3|[0] MAIL_RECEIVE(BROADCAST_DISTRIBUTED)",
          "\\n├── [1]@localhost:2|[1] MAIL_SEND(BROADCAST_DISTRIBUTED)->{[0]@localhost:3|[0]} (Subtree Omitted)",
          "\\n└── [1]@localhost:1|[0] MAIL_SEND(BROADCAST_DISTRIBUTED)->{[0]@localhost:3|[0]}",
          "\\n    └── [1]@localhost:1|[0] TABLE SCAN (t3) null",
          "\\n"
        ]
      }
    ]
  }
}
`;

export function exchangeTests(commandOf: (name: Recording) => Promise<string> | string): void {
  let planner: Optimizer;
  let engine: Optimizer;
  before(async () => {
    planner = await openOptimizer({ adapterCmd: await commandOf("plans") });
    engine = await openOptimizer({ adapterCmd: await commandOf("rows") });
  });
  after(() => Promise.all([planner.close(), engine.close()]));
  const options = { seed: 1, databases: 150 };

  for (const fault of FAULTS) {
    it(`${fault.rule ? `blames ${fault.rule}` : "passes the plan"} for ${fault.name}, and refutes its rows`, async () => {
      const input = { schema: SCHEMA, sql: fault.sql };
      const planned = await checkOptimized(planner, input, options);
      assert.deepEqual(
        [planned.verdict, planned.rule],
        [fault.rule ? "refuted" : "passed", fault.rule],
        planned.reason,
      );
      const ran = await checkOptimized(engine, input, { ...options, replay: witnessOf(fault), blame: false });
      assert.equal(ran.verdict, "refuted", ran.reason);
    });
  }

  it("refutes the plan and the rows of a group trim without an order", async () => {
    const sql = `SET usePhysicalOptimizer=true; SELECT /*+ aggOptions(is_enable_group_trim='true') */
      COUNT(DISTINCT b) AS n FROM t3 WHERE a >= 0 GROUP BY a ORDER BY n DESC LIMIT 10`;
    // Of 60 groups, the last ten have two values.
    const t3 = Array.from({ length: 70 }, (_, row) => (row < 60 ? [0, row, 0] : [0, row - 10, 1]));
    const replay = witnessOf({ ...FAULTS[0], t1: [], t3 });
    for (const optimizer of [planner, engine]) {
      const checked = await checkOptimized(
        optimizer,
        { schema: SCHEMA, sql },
        { ...options, replay, blame: false },
      );
      assert.equal(checked.verdict, "refuted", checked.reason);
    }
  });

  it("finds the rule at fault on the engine too, by skipping it", async () => {
    const input = { schema: SCHEMA, sql: FAULTS[0].sql };
    const ran = await checkOptimized(engine, input, { ...options, replay: witnessOf(FAULTS[0]) });
    assert.equal(ran.rule, "AggregateUnionTranspose");
  });

  for (const [name, sql] of Object.entries(SOUND)) {
    it(`passes ${name}`, async () => {
      const planned = await checkOptimized(planner, { schema: SOUND_SCHEMA, sql }, options);
      assert.equal(planned.verdict, "passed", planned.reason);
    });
  }

  it("returns a star's columns in the order of their names, and takes rows in the schema's", async () => {
    const replay = witnessOf({
      ...FAULTS[0],
      t1: [
        [1, 2, 3, true],
        [2, null, 4, false],
      ],
    });
    const ran = await checkOptimized(
      engine,
      { schema: SCHEMA, sql: "SELECT * FROM t1" },
      { ...options, replay },
    );
    assert.equal(ran.verdict, "passed", ran.reason);
  });

  it("carries a multi-value column there and back", async () => {
    const rows = [['{a,"","NULL","b,\\"c"}', "{1,-2}"]];
    const replay = {
      tables: [{ name: "t", columns: ["tags", "codes"], rows, relevant: [0, 1] }],
      trial: { seed: 1, workers: 1 },
    };
    const input = {
      schema: "CREATE TABLE t (tags VARCHAR ARRAY, codes INT ARRAY)",
      sql: "SELECT tags, codes FROM t",
    };
    const ran = await checkOptimized(engine, input, { ...options, replay });
    assert.equal(ran.verdict, "passed", ran.reason);
  });

  for (const [sql, verdict] of WITHOUT_NULL_HANDLING) {
    it(`without null handling, its rows for ${sql} are ${verdict}`, async () => {
      const t3 = [
        [1, 0, 5],
        [2, 1, 6],
      ];
      const replay = witnessOf({ ...FAULTS[0], t1: [], t3 });
      const input = { schema: SCHEMA, sql: `SET enableNullHandling=false; ${sql}` };
      const ran = await checkOptimized(engine, input, { ...options, replay, blame: false });
      assert.equal(ran.verdict, verdict, ran.reason);
      assert.match(String(ran.assumptions), /null handling is off/);
    });
  }

  it("declines a column of a type that Pinot lacks, and no other query of its table", async () => {
    const schema = "CREATE TABLE t (z INT, born DATE)";
    const refused = await checkOptimized(planner, { schema, sql: "SELECT * FROM t" }, options);
    assert.match(refused.reason ?? "", /the column born, since Pinot has no type DATE/);
    assert.equal(
      (await checkOptimized(planner, { schema, sql: "SELECT z FROM t" }, options)).verdict,
      "passed",
    );
  });

  it("stops a rule that keeps firing, and names it", async () => {
    const sql = "SELECT v.x FROM (VALUES (CAST(NULL AS INTEGER)), (2)) AS v (x) LEFT JOIN t1 ON v.x = t1.b";
    const planned = await checkOptimized(planner, { schema: SCHEMA, sql }, options);
    assert.deepEqual([planned.verdict, planned.rule], ["error", "JoinPushTransitivePredicates"]);
  });

  it("declines a hint that the physical optimizer would believe and that cannot be true", async () => {
    const sql =
      "SET usePhysicalOptimizer=true; SELECT /*+ aggOptions(is_partitioned_by_group_by_keys='true') */ AVG(id) FROM t3";
    const planned = await checkOptimized(planner, { schema: SCHEMA, sql }, options);
    assert.equal(planned.verdict, "unsupported");
    assert.match(planned.reason ?? "", /without group keys/);
  });

  describe("verify --update", () => {
    inScratchFolder();

    it("mends a stale golden, keeps every other byte, and refuses a wrong plan", async () => {
      write("schema.sql", SCHEMA);
      write("plans.json", GOLDENS.replace("id=[$2]", "id=[$0]"));
      const adapter = ["--adapter-cmd", await commandOf("goldens")];
      const { results } = await check([
        "verify",
        "plans.json",
        "--schema",
        "schema.sql",
        "--update",
        ...adapter,
      ]);
      assert.deepEqual(
        results.map(({ verdict }) => verdict),
        ["passed", "passed", "refuted", "passed", "passed"],
        JSON.stringify(results.map(({ reason }) => reason)),
      );
      assert.equal(read("plans.json"), GOLDENS);
      assert.match(String(results[4].assumptions), /mailboxes/);
    });
  });
}
