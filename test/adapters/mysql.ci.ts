import assert from "node:assert/strict";
import { createConnection, type Connection } from "mysql2/promise";
import { DORIS } from "../../adapters/doris/doris.js";
import { mysqlServer, type Link } from "../../adapters/mysql/link.js";
import { MYSQL } from "../../adapters/mysql/mysql.js";
import { openSession } from "../../adapters/mysql/session.js";
import { openOptimizer } from "../../harness/optimizers/index.js";
import { MYSQL_BUGS } from "../../scripts/campaigns/engine-bugs.js";
import { evidenceAgainst } from "../../scripts/campaigns/engine-faults.js";
import { inScratchFolder, write } from "../cli/support.js";
import { startMysql } from "../servers/mysql.js";
import { holdsServerRules } from "../servers/rules.js";
import type { Server } from "../servers/server.js";
import { rawAdapter, WIDE_VALUES } from "./exact-values.js";
import { withEnv } from "./support.js";

let server: Server;
let owner: Connection;

async function ask(sql: string): Promise<unknown[]> {
  const [rows] = await owner.query({ sql, rowsAsArray: true });
  return Array.isArray(rows) ? rows.map((row) => row[0]) : [];
}

describe("adapters over MySQL's protocol", () => {
  before(async () => (owner = await createConnection((server = await startMysql()).url)));
  after(async () => {
    await owner.end();
    await server.stop();
  });

  describe("mysql", () => {
    let mysql: Awaited<ReturnType<typeof rawAdapter>>;
    before(
      async () =>
        (mysql = await withEnv({ RELCHECK_MYSQL_URL: server.url }, () => rawAdapter("mysql", "mysql"))),
    );
    after(() => mysql.close());

    it("carries values exactly", () =>
      mysql.returnsUnchanged(
        WIDE_VALUES.map(([type, value]) => [type.replace("TIMESTAMP", "DATETIME"), value]),
      ));

    it("does not run on rows that the server rounded", async () => {
      const { dataError } = await mysql.ask("CREATE TABLE t (a DECIMAL(3, 1))", "SELECT a FROM t", [
        [[1.25]],
      ]);
      assert.match(dataError!, /changed a value/);
    });

    it("tells an error of the data from a query that MySQL lacks", async () => {
      const run = (sql: string) => mysql.ask("CREATE TABLE t (a INT)", sql, [[[1], [2]]]);
      assert.match((await run("SELECT (SELECT a FROM t)")).dataError!, /more than 1 row/);
      assert.match((await run("SELECT COUNT(*) FILTER (WHERE a > 1) FROM t")).unsupported!, /syntax/);
    });

    it("says which switches changed the plan, and turns off those it is told to", async () => {
      const [schema, sql] = ["CREATE TABLE t (a INT, b INT)", "SELECT a FROM t WHERE a IN (SELECT b FROM t)"];
      const fired = async (skipRules: string[]) =>
        (await mysql.ask(schema, sql, [[]], { steps: true, skipRules })).rulesFired!;
      assert.ok((await fired([])).includes("semijoin"));
      assert.ok(!(await fired([])).includes("index_merge"));
      assert.ok(!(await fired(["semijoin"])).includes("semijoin"));
    });
  });

  describe("mysql, as a guest on a server", () =>
    holdsServerRules({
      adapter: "mysql",
      variable: "RELCHECK_MYSQL_URL",
      server: () => server,
      ask,
      listDatabases: "SHOW DATABASES",
      async disconnect() {
        for (const id of await ask(
          "SELECT id FROM information_schema.processlist WHERE db LIKE 'relcheck%'",
        )) {
          await ask(`KILL ${id}`);
        }
      },
    }));

  describe("a campaign's evidence that a finding is MySQL's fault", () => {
    inScratchFolder();

    function evidenceFor(sql: string, dialect = "mysql") {
      const schema = { text: "CREATE TABLE t (a INT NOT NULL); CREATE TABLE u (a INT)" };
      write("witness.json", JSON.stringify({ case: { kind: "fixture", dialect, schema, sql } }));
      const table = (name: string, value: number | null) => ({
        name,
        columns: ["a"],
        rows: [[value]],
        relevant: [0],
      });
      const witness = {
        ...{ file: "witness.json", inserts: "INSERT INTO u VALUES (NULL)", left: [[0]], right: [] },
        ...{ tables: [table("t", 0), table("u", null)], trial: { seed: 1, workers: 1 } },
      };
      return withEnv({ RELCHECK_MYSQL_URL: server.url, RELCHECK_POSTGRES_URL: "" }, () =>
        evidenceAgainst("mysql", { verdict: "refuted", rule: "(execution)", witness }, MYSQL_BUGS),
      );
    }

    it("is that it contradicts itself", async () =>
      assert.match((await evidenceFor("SELECT a FROM t EXCEPT SELECT a FROM u"))!, /no constraints/));

    it("is a second engine's word on a known bug", async () =>
      assert.match((await evidenceFor("SELECT 0 FROM t EXCEPT SELECT a FROM u"))!, /constant, and postgres/));

    it("is lacking where the model has the wrong meaning, though a second engine shares it", async () =>
      assert.equal(await evidenceFor("SELECT 1 / (a + 2) FROM t", "calcite"), undefined));
  });

  describe("doris", () => {
    it("refuses a server that is not Doris, and leaves nothing on it", async () => {
      const before = await ask("SHOW DATABASES");
      const opening = withEnv({ RELCHECK_DORIS_URL: server.url }, () => openOptimizer({ adapter: "doris" }));
      await assert.rejects(opening, /is not Doris/);
      assert.deepEqual(await ask("SHOW DATABASES"), before);
    });

    // MySQL stands in for Doris here, with Doris's own statements noted and cut away. That tests what is
    // sent and in which order, not that Doris takes it.
    it("makes tables with their buckets and groups, and runs each database under each number of tasks", async () => {
      const scratch = mysqlServer(new URL(server.url), MYSQL.database);
      const real = await scratch.enter("stand_in", () => {});
      const sent: string[] = [];
      const link: Link = {
        ...real,
        async run(sql) {
          sent.push(sql);
          if (sql.includes("'OR_EXPANSION'")) return real.run("SET unknown_rule = 1");
          return /^(SET|ALTER)/.test(sql) ? 0 : real.run(sql.replace(/ DISTRIBUTED BY .*| FORCE$/, ""));
        },
        async rows(sql) {
          sent.push(sql);
          if (sql.startsWith("EXPLAIN PLAN PROCESS")) return [["BINDING_RELATION"], ["ELIMINATE_LIMIT"]];
          return sql.startsWith("EXPLAIN") ? [["PhysicalResultSink"]] : real.rows(sql);
        },
      };
      const session = await openSession(link, DORIS);
      assert.ok(
        session.hello.rules!.includes("ELIMINATE_LIMIT") && !session.hello.rules!.includes("OR_EXPANSION"),
      );
      sent.length = 0;
      const placed = `DISTRIBUTED BY HASH(a) BUCKETS 5 PROPERTIES("colocate_with"="__global__shared")`;
      const answer = await session.answer({
        id: 1,
        schema: `CREATE TABLE db.t (a INT PRIMARY KEY, s VARCHAR(2)) ${placed}; CREATE TABLE db.u (a INT REFERENCES t (a)) ${placed}`,
        tables: ["t", "u"].map((name) => ({ schema: "db", name, columns: [], keys: [], foreignKeys: [] })),
        data: [[[1, "x"]], [[1], [null]]],
        dialect: "doris",
        sql: "SELECT s FROM db.t JOIN u USING (a)",
        options: {},
        skipRules: ["MERGE_LIMITS"],
        steps: true,
      });
      await scratch.remove("stand_in");
      assert.deepEqual(answer, {
        explain: "PhysicalResultSink\n",
        rulesFired: ["ELIMINATE_LIMIT"],
        rows: [["x"]],
        otherRows: [[["x"]]],
      });
      const options = `DISTRIBUTED BY HASH(\`a\`) BUCKETS 5 PROPERTIES ("replication_num" = "1", "colocate_with" = "group_1")`;
      const query = "SELECT s FROM    t JOIN u USING (a)";
      assert.deepEqual(sent, [
        `CREATE TABLE \`t\` (\`a\` INT NOT NULL, \`s\` VARCHAR(8) NULL) ${options}`,
        `CREATE TABLE \`u\` (\`a\` INT NULL) ${options}`,
        "ALTER TABLE `t` ADD CONSTRAINT key_1 PRIMARY KEY (`a`)",
        "ALTER TABLE `u` ADD CONSTRAINT key_2 FOREIGN KEY (`a`) REFERENCES `t` (`a`)",
        "SET disable_nereids_rules = 'MERGE_LIMITS,PRUNE_EMPTY_PARTITION'",
        `EXPLAIN PHYSICAL PLAN ${query}`,
        `EXPLAIN PLAN PROCESS ${query}`,
        "SET disable_nereids_rules = 'MERGE_LIMITS'",
        "TRUNCATE TABLE `t` FORCE",
        "TRUNCATE TABLE `u` FORCE",
        "INSERT INTO `t` VALUES (1, 'x')",
        "INSERT INTO `u` VALUES (1), (NULL)",
        "SET parallel_pipeline_task_num = 1",
        query,
        "SET parallel_pipeline_task_num = 3",
        query,
      ]);
    });
  });
});
