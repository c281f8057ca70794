/** What every adapter for a server must do, as tests against a real one. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { packageFile } from "../../harness/io/package-root.js";
import { checkOptimized, openOptimizer } from "../../harness/optimizers/index.js";
import { rawAdapter } from "../adapters/exact-values.js";
import { withEnv } from "../adapters/support.js";
import type { Server } from "./server.js";

export interface ServerUnderTest {
  readonly adapter: string;
  readonly variable: string;
  server(): Server;
  /** Runs a statement as the server's owner, and gives the first column of its rows. */
  ask(sql: string): Promise<unknown[]>;
  readonly listDatabases: string;
  /** Ends the sessions that are in a scratch database. */
  disconnect(): Promise<void>;
}

const SCHEMA = "CREATE TABLE t (a INT, b INT)";
const OPTIONS = { seed: 1, databases: 5 };

export function holdsServerRules({
  adapter,
  variable,
  server,
  ask,
  listDatabases,
  disconnect,
}: ServerUnderTest) {
  const scratch = async () =>
    (await ask(listDatabases)).filter((name) => String(name).startsWith("relcheck_"));
  const open = (url = server().url) => withEnv({ [variable]: url }, () => openOptimizer({ adapter }));
  async function until(condition: () => Promise<boolean>) {
    for (let tries = 0; !(await condition()); tries++, await sleep(100))
      assert.ok(tries < 900, "it never happened");
  }

  let folder: string;
  beforeEach(() => (folder = mkdtempSync(join(tmpdir(), "relcheck-out-"))));
  afterEach(() => rmSync(folder, { recursive: true }));

  function start(args: string[], url = server().url) {
    const argv = [
      packageFile("bin/relcheck.js"),
      ...args,
      "--adapter",
      adapter,
      "--out",
      join(folder, "out"),
    ];
    const child = spawn(process.execPath, argv, { env: { ...process.env, [variable]: url } });
    let output = "";
    for (const pipe of [child.stdout, child.stderr]) pipe.on("data", (text) => (output += text));
    return { child, ended: once(child, "close").then(([status]) => ({ status, output })) };
  }

  it("removes its scratch databases before the command returns", async () => {
    const { output } = await start(["fuzz", "--queries", "6", "--databases", "3", "--jobs", "2"]).ended;
    assert.match(output, /6 queries generated/);
    assert.deepEqual(await scratch(), []);
  });

  for (const signal of ["SIGINT", "SIGKILL"] as const) {
    it(`removes its scratch database after ${signal}`, async () => {
      const { child, ended } = start(["fuzz", "--queries", "100000", "--jobs", "1"]);
      await until(async () => (await scratch()).length === 1);
      await sleep(1500);
      child.kill(signal);
      await ended;
      if (signal === "SIGKILL") await until(async () => (await scratch()).length === 0);
      assert.deepEqual(await scratch(), []);
    });
  }

  it("stops a query that runs out of time, and removes its database", async () => {
    const optimizer = await open();
    const digits = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((n) => `SELECT ${n} AS n`).join(" UNION ALL ");
    const names = [..."abcdefghijklm"];
    const sql = `WITH d AS (${digits}) SELECT SUM(${names.map((name) => `${name}.n`).join(" + ")}) FROM d ${names.join(", d ")}`;
    const { verdict, reason } = await checkOptimized(
      optimizer,
      { schema: SCHEMA, sql },
      { timeoutSeconds: 3 },
    );
    await optimizer.close();
    assert.equal(verdict, "error");
    assert.match(reason!, /no answer in 3 s/);
    assert.deepEqual(await scratch(), []);
  });

  it("touches nothing else, whatever the schema and the queries name", async () => {
    await ask("CREATE SCHEMA shop");
    await ask("CREATE TABLE shop.t (a INT, b INT)");
    await ask("INSERT INTO shop.t VALUES (41, 42)");
    await ask("CREATE DATABASE kept");
    const schema = `DROP DATABASE kept; CREATE DATABASE made; CREATE ROLE made; DROP TABLE IF EXISTS shop.t;
      CREATE TABLE shop.t (a INT, b INT); DELETE FROM shop.t`;
    const before = await ask(listDatabases);
    const optimizer = await open();
    const check = (sql: string) => checkOptimized(optimizer, { schema, sql }, OPTIONS);
    const sql =
      "SELECT shop.t.a, u.b FROM shop.t JOIN (SELECT b FROM shop.t) u ON u.b IN (SELECT a FROM shop.t)";
    assert.equal((await check(sql)).verdict, "passed");
    await optimizer.close();
    const raw = await withEnv({ [variable]: server().url }, () => rawAdapter(adapter, "standard"));
    for (const text of ["DROP DATABASE kept", "DELETE FROM shop.t", "SELECT 1; DROP DATABASE kept"]) {
      assert.match((await raw.ask(schema, text, [[]])).unsupported!, /one query that only reads/);
    }
    await raw.close();
    assert.deepEqual(await ask(listDatabases), before);
    assert.deepEqual(await ask("SELECT a FROM shop.t"), [41]);
  });

  it("makes a lost connection that case's error, and goes on", async () => {
    const optimizer = await open();
    const check = () => checkOptimized(optimizer, { schema: SCHEMA, sql: "SELECT a FROM t" }, OPTIONS);
    assert.equal((await check()).verdict, "passed");
    await disconnect();
    const lost = await check();
    assert.equal(lost.verdict, "error");
    assert.match(lost.reason!, /connection/i);
    assert.equal((await check()).verdict, "passed");
    await optimizer.close();
    assert.deepEqual(await scratch(), []);
  });

  it("writes no password anywhere", async () => {
    const { url, password } = server();
    const fixture = join(folder, "cases.json");
    writeFileSync(join(folder, "schema.sql"), SCHEMA);
    const queries = ["SELECT a FROM t", "SELECT DISTINCTCOUNT(a) FROM t"].map((sql) => ({ sql }));
    writeFileSync(fixture, JSON.stringify({ cases: { queries } }));
    const args = [
      "verify",
      fixture,
      "--schema",
      join(folder, "schema.sql"),
      "--databases",
      "3",
      "--format",
      "json",
    ];
    const right = await start(args).ended;
    assert.match(right.output, /"passed"[^]*"unsupported"/);
    const wrong = await start(args, url.replace(password, `${password}%21`)).ended;
    assert.match(wrong.output, /Access denied|authentication failed/);
    const malformed = await start(args, url.replace(password, `${password}/#`)).ended;
    assert.match(malformed.output, new RegExp(`${variable} is not a URL`));
    const files = readdirSync(folder, { recursive: true }).map((name) => join(folder, String(name)));
    const written = files.filter((file) => statSync(file).isFile()).map((file) => readFileSync(file, "utf8"));
    for (const text of [right.output, wrong.output, malformed.output, ...written])
      assert.ok(!text.includes(password));
  });
}
