import assert from "node:assert/strict";
import pg from "pg";
import { fuzzOptimizer } from "../../harness/fuzz/index.js";
import { openOptimizer } from "../../harness/optimizers/index.js";
import { startPostgres } from "../servers/postgres.js";
import { holdsServerRules } from "../servers/rules.js";
import type { Server } from "../servers/server.js";
import { rawAdapter, WIDE_VALUES } from "./exact-values.js";
import { withEnv } from "./support.js";

let server: Server;
let owner: pg.Client;

describe("the postgres adapter", () => {
  before(async () => {
    server = await startPostgres();
    await (owner = new pg.Client(server.url)).connect();
  });
  after(async () => {
    await owner.end();
    await server.stop();
  });

  for (const place of ["PGlite", "a server"]) {
    describe(`on ${place}`, () => {
      let postgres: Awaited<ReturnType<typeof rawAdapter>>;
      before(async () => {
        const url = place === "PGlite" ? "" : server.url;
        postgres = await withEnv({ RELCHECK_POSTGRES_URL: url }, () => rawAdapter("postgres", "standard"));
      });
      after(() => postgres.close());

      it("carries values exactly", () =>
        postgres.returnsUnchanged([
          ...WIDE_VALUES,
          ["DOUBLE PRECISION", "NaN"],
          ["DOUBLE PRECISION", "-Infinity"],
          ["CHAR(4)", "ab  "],
          ["BOOLEAN", false],
        ]));

      it("gives intervals as milliseconds or months", async () => {
        const sql = "SELECT INTERVAL '-1 day 01:01:01.0005', INTERVAL '1 year 2 months'";
        assert.deepEqual((await postgres.ask("", sql, [])).rows, [[-82_738_999.5, 14]]);
      });

      it("runs the user's own DDL, with its functions, views and constraints", async () => {
        const schema = `CREATE TYPE size AS ENUM ('small', 'large');
          CREATE FUNCTION twice(n INT) RETURNS INT IMMUTABLE LANGUAGE sql AS $$ SELECT 2 * n; $$;
          CREATE TABLE child ("Id" INT REFERENCES child ("Id") UNIQUE, s size, n INT CHECK (n > 0));
          ALTER TABLE child OWNER TO nobody_here;
          CREATE VIEW doubled AS SELECT twice(n) AS n, s FROM child`;
        const ask = (rows: unknown[][]) => postgres.ask(schema, "SELECT n FROM doubled ORDER BY s", [rows]);
        assert.deepEqual(
          (
            await ask([
              [1, "large", 1],
              [2, "small", 2],
            ])
          ).rows,
          [[4], [2]],
        );
        assert.match((await ask([[1, "large", 0]])).dataError!, /check constraint/);
      });

      it("refuses rows that disagree with a generated column", async () => {
        const schema = "CREATE TABLE t (a INT, b INT GENERATED ALWAYS AS (a + 1) STORED)";
        assert.deepEqual((await postgres.ask(schema, "SELECT b FROM t", [[[1, 2]]])).rows, [[2]]);
        assert.match(
          (await postgres.ask(schema, "SELECT b FROM t", [[[1, 5]]])).dataError!,
          /generates other/,
        );
      });

      it("keeps types and keys where it cannot run the DDL", async () => {
        const schema = "CREATE TABLE T (A TINYINT PRIMARY KEY, d DOUBLE) DISTRIBUTED BY HASH(A) BUCKETS 2";
        const ask = (rows: unknown[][]) => postgres.ask(schema, "SELECT pg_typeof(a), d FROM t", [rows]);
        assert.deepEqual((await ask([[1, 0.5]])).rows, [["smallint", 0.5]]);
        assert.match(
          (
            await ask([
              [1, 1],
              [1, 2],
            ])
          ).dataError!,
          /duplicate key/,
        );
      });

      it("says which switches changed the plan, and turns off those it is told to", async () => {
        const [schema, sql] = ["CREATE TABLE t (a INT)", "SELECT DISTINCT a FROM t"];
        const on = await postgres.ask(schema, sql, [[]], { steps: true });
        assert.deepEqual(
          on.rulesFired?.filter((rule) => rule !== "enable_seqscan"),
          ["enable_hashagg"],
        );
        for (const off of [{ skipRules: ["enable_hashagg"] }, { options: { enable_hashagg: "off" } }]) {
          assert.doesNotMatch(
            (await postgres.ask(schema, sql, [[]], { steps: true, ...off })).explain!,
            /HashAgg/,
          );
        }
      });
    });
  }

  describe("on a server that hashes a BIGINT unlike an equal INT", () => {
    /** Each scratch database is a copy of template0, with its catalog. */
    async function hashWith(procedure: string) {
      await owner.query("ALTER DATABASE template0 ALLOW_CONNECTIONS true");
      const template = new pg.Client(new URL("/template0", server.url).href);
      await template.connect();
      await template.query(
        `UPDATE pg_amproc SET amproc = $1::regproc
         WHERE amproclefttype = 'int8'::regtype AND amproc IN ('hashint8'::regproc, 'hashfloat8'::regproc)`,
        [procedure],
      );
      await template.end();
    }
    before(() => hashWith("hashfloat8"));
    after(() => hashWith("hashint8"));

    it("blames the switch that cures an example's wrong rows", async () => {
      const text =
        "CREATE TABLE t (a INT); CREATE TABLE u (b BIGINT PRIMARY KEY); SELECT a FROM t JOIN u ON a = b";
      const postgres = await withEnv({ RELCHECK_POSTGRES_URL: server.url }, () =>
        openOptimizer({ adapter: "postgres" }),
      );
      const options = { queries: 1, examples: { file: "q.sql", text } };
      const { results } = await fuzzOptimizer(postgres, "adapter", options).finally(() => postgres.close());
      assert.deepEqual([results[0].verdict, results[0].rule], ["refuted", "enable_hashjoin"]);
    });
  });

  describe("as a guest on a server", () =>
    holdsServerRules({
      adapter: "postgres",
      variable: "RELCHECK_POSTGRES_URL",
      server: () => server,
      ask: async (text) => (await owner.query({ text, rowMode: "array" })).rows.map(([first]) => first),
      listDatabases: "SELECT datname::text FROM pg_database UNION SELECT rolname FROM pg_roles ORDER BY 1",
      async disconnect() {
        await owner.query(
          "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname ~ '^relcheck_'",
        );
      },
    }));
});
