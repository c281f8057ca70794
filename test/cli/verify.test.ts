import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { FixtureCase } from "../../harness/cases/case.js";
import { encode } from "../../harness/io/encoding.js";
import { judgeFixture } from "../../harness/app/run/golden.js";
import type { Verdict } from "../../spec/model/verdict.js";
import { check, inScratchFolder, QUICK, read, relcheck, SCHEMA, write } from "./support.js";

const FILTER = { sql: "EXPLAIN PLAN FOR SELECT a FROM t WHERE b > 1" };
const COUNT = { sql: "EXPLAIN PLAN FOR SELECT a, COUNT(*) FROM t GROUP BY a" };

function fixture(queries: object[], group: object = {}): string {
  write("dir/schema.sql", SCHEMA);
  return write("dir/plans.json", { g: { schema: "schema.sql", ...group, queries } });
}

/** An adapter that answers every query with the SQL in answer.sql. */
function adapter(answer: string, golden = true): string[] {
  write("answer.sql", answer);
  write(
    "my adapter.cjs",
    `const send = (message) => console.log(JSON.stringify(message));
     send(${JSON.stringify({ protocol: 1, name: "canned", dialect: "standard", rules: [], ...(golden && { golden: "sql" }) })});
     require("readline").createInterface({ input: process.stdin }).on("line", (line) =>
       send({ id: JSON.parse(line).id, sql: require("fs").readFileSync("answer.sql", "utf8") }));`,
  );
  return ["--adapter-cmd", `"${process.execPath}" 'my adapter.cjs'`];
}

describe("relcheck verify", () => {
  inScratchFolder();

  it("fails a missing golden and writes nothing, until --update fills it in", async () => {
    const file = fixture([FILTER, COUNT]);
    const before = read(file);
    const missing = await check(["verify", file]);
    assert.deepEqual([missing.status, missing.verdicts, read(file)], [1, ["mismatch", "mismatch"], before]);
    assert.equal(missing.report.optimizer, "reference planner");

    const updated = await relcheck(["verify", file, "--update", ...QUICK]);
    assert.equal(updated.status, 0);
    assert.match(updated.stdout, /\+.*PinotLogicalTableScan[^]*2 goldens updated/);
    assert.deepEqual((await check(["verify", "dir"])).verdicts, ["passed", "passed"]);
  });

  for (const name of ["utf-8", "utf-16le", "utf-16be"] as const) {
    it(`restores a changed golden to the byte, in ${name} with CRLF and comments`, async () => {
      const file = fixture([FILTER, COUNT]);
      await check(["verify", file, "--update"]);
      const text = `// é\n${read(file)}`.replaceAll("\n", "\r\n").replace('"sql"', '/* note */ "sql"');
      const bytes = (content: string) => encode(content, { name, byteOrderMark: true });
      write(file, bytes(text.replace(">($1, 1)", ">($1, 2)")));

      const changed = await check(["verify", file]);
      assert.deepEqual([changed.status, changed.verdicts], [1, ["mismatch", "passed"]]);
      assert.deepEqual([changed.results[0].file, changed.results[0].line], [file, 6]);
      assert.equal((await check(["verify", file, "--update"])).status, 0);
      assert.deepEqual(readFileSync(file), bytes(text));
    });
  }

  it("updates only the cases that were selected", async () => {
    const file = fixture([FILTER, COUNT]);
    await check(["verify", file, "--update", "--grep", "g[1]"]);
    assert.deepEqual((await check(["verify", file])).verdicts, ["mismatch", "passed"]);
  });

  it("matches an expected error from its start, and never updates one", async () => {
    const wrong = "SELECT nope FROM t";
    const file = fixture([
      { sql: wrong, expectedException: "(?i).*NOPE", output: ["outranked"] },
      { sql: wrong, expectedException: "ope" },
      { ...FILTER, expectedException: ".*" },
      { sql: wrong, expectedException: "(" },
      { sql: wrong, output: ["x"] },
      { sql: wrong, ignored: true },
    ]);
    const before = read(file);
    const { verdicts } = await check(["verify", file, "--update"]);
    assert.deepEqual(verdicts, ["passed", "mismatch", "mismatch", "error", "error", "skipped"]);
    assert.equal(read(file), before);
  });

  it("matches an expected error with the adapter's own, even for a query that relcheck finds wrong", async () => {
    write(
      "picky.cjs",
      `const send = (message) => console.log(JSON.stringify(message));
       send({ protocol: 1, name: "picky", golden: "sql", dialect: null });
       require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
         const { id, sql, options } = JSON.parse(line);
         if (sql.includes("crash")) process.exit(1);
         if (sql.includes("lax")) return send({ id, sql, error: null, steps: [{ rule: "r", sql, plan: null }] });
         if (sql.includes("open")) return send({ id, error: "{}" + sql });
         send({ id, rejected: JSON.stringify(options) + sql });
       });`,
    );
    const file = fixture([
      {
        sql: "SET x=1; EXPLAIN PLAN FOR SELECT nope FROM t;",
        expectedException: '\\Q{"x":"1"}SELECT nope FROM t\\E$',
      },
      { sql: "SELECT ('open", expectedException: "\\Q{}SELECT ('open" },
      { sql: "SELECT nope FROM t", expectedException: ".*does not exist" },
      { sql: "SELECT lax FROM t", expectedException: ".*" },
      { sql: "SELECT crash FROM t", expectedException: ".*" },
      { sql: "SELECT a FROM t", output: ["x"] },
    ]);
    const { verdicts, results } = await check([
      "verify",
      file,
      "--adapter-cmd",
      `"${process.execPath}" picky.cjs`,
    ]);
    assert.deepEqual(verdicts, ["passed", "passed", "mismatch", "mismatch", "error", "error"]);
    assert.match(results[3].reason!, /^the query was planned/);
    assert.equal(results[5].reason, "picky rejected the query: {}SELECT a FROM t");
  });

  it("refuses to update the golden of a refuted plan, and replays with today's optimizer", async () => {
    const file = fixture([{ sql: "SELECT COUNT(a) FROM t", output: ["old"] }]);
    const before = read(file);
    const flags = adapter("SELECT COUNT(*) FROM t");
    const { status, results, report } = await check(["verify", file, "--update", ...flags]);
    assert.deepEqual([status, results[0].verdict, read(file)], [1, "refuted", before]);
    assert.match(report.optimizer, /canned/);

    const witness = results[0].witness!;
    assert.match(witness.command!, /--adapter-cmd '.*'\\''my adapter.cjs'\\'''$/);
    assert.equal((await check(["replay", witness.file!, ...flags])).status, 1);
    adapter("SELECT COUNT(a) FROM t WHERE TRUE");
    assert.equal((await check(["replay", witness.file!, ...flags])).status, 0);

    assert.equal((await check(["verify", file, "--update", ...flags])).status, 0);
    assert.match(read(file), /WHERE TRUE/);
    assert.deepEqual((await check(["verify", file, ...flags])).verdicts, ["passed"]);
  });

  it("never runs a command that only a witness file names", async () => {
    const file = fixture([{ sql: "SELECT COUNT(a) FROM t" }]);
    const { results } = await check(["verify", file, ...adapter("SELECT COUNT(*) FROM t")]);
    const saved = {
      ...JSON.parse(read(results[0].witness!.file!)),
      optimizer: { adapterCmd: "echo x > ran" },
    };
    const { status, stderr } = await relcheck(["replay", write("w.json", saved)]);
    assert.equal(status, 2);
    assert.match(stderr, /pass it with --adapter-cmd/);
    assert.throws(() => read("ran"), /ENOENT/);
  });

  it("checks results alone for an adapter that prints no golden", async () => {
    const file = fixture([{ sql: "SELECT a FROM t", output: ["other"] }]);
    const flags = adapter("SELECT a FROM t", false);
    const { results } = await check(["verify", file, ...flags]);
    assert.equal(results[0].verdict, "passed");
    assert.match(results[0].notes!.at(-1)!, /golden was not compared/);
    assert.match(
      (await relcheck(["verify", file, "--update", ...flags])).stderr,
      /prints no text for golden/,
    );
  });

  it("gives each case the error of an adapter that fails as it starts", async () => {
    const flags = ["--adapter-cmd", "echo no licence >&2; exit 1"];
    const { status, verdicts, results } = await check([
      "verify",
      fixture([FILTER, { ...COUNT, ignored: true }]),
      ...flags,
    ]);
    assert.deepEqual([status, verdicts], [3, ["error", "skipped"]]);
    assert.match(results[0].reason!, /exited with status 1[^]*no licence/);
    assert.deepEqual((await check(["fuzz", ...flags])).verdicts, ["error"]);
  });

  it("takes --schema for a group that names none, and stops at once on a wrong one", async () => {
    const file = fixture([FILTER, COUNT], { schema: undefined });
    assert.match((await relcheck(["verify", file])).stderr, /plans.json:2:8: the group g has no schema/);
    assert.equal((await check(["verify", file, "--schema", "dir/schema.sql", "--update"])).status, 0);
    const wrong = await relcheck([
      "verify",
      file,
      "--schema",
      write("s.sql", "\nCREATE TABLE t (a INT,, b INT);"),
    ]);
    assert.equal(wrong.status, 2);
    assert.match(wrong.stderr, /^relcheck: s.sql:2:/);
  });

  it("runs the built-in fixtures from any folder", async () => {
    const { status, results } = await check(["verify", "--shard", "1/50", "--databases", "500"]);
    assert.equal(status, 0);
    assert.match(results[0].file!, /spec.fixtures/);
  });
});

describe("a golden beside a verdict", () => {
  const fixture: FixtureCase = {
    kind: "fixture",
    id: "x",
    schema: { text: "" },
    sql: "",
    output: "Execution Plan\nold",
  };
  const judge = (verdict: Verdict, policy: object, changes: object = {}) =>
    judgeFixture(
      { ...fixture, ...changes },
      { verdict, databases: 1, text: "new" },
      { form: "pinot", ...policy },
    );

  it("is updated only where the results passed", () => {
    const verdicts: Verdict[] = ["passed", "refuted", "invalid", "inconclusive", "unsupported", "error"];
    assert.deepEqual(
      verdicts
        .map((verdict) => judge(verdict, { update: true }))
        .map(({ verdict, golden }) => [verdict, golden?.updated]),
      [
        ["passed", true],
        ["refuted", undefined],
        ["invalid", undefined],
        ["mismatch", undefined],
        ["mismatch", undefined],
        ["error", undefined],
      ],
    );
  });

  it("is compared only with text of its own form", () => {
    assert.equal(judge("passed", { form: "calcite" }).verdict, "passed");
    assert.equal(judge("passed", { form: "calcite" }, { output: "LogicalValues" }).verdict, "mismatch");
    assert.equal(
      judge("passed", { form: "calcite", builtIn: true }, { expectedException: "x" }).verdict,
      "skipped",
    );
  });

  it("reads Java's quoting in an expected error", () => {
    const check = { verdict: "error" as const, databases: 0, rejection: "f(x) is\nwrong" };
    const verdict = (expectedException: string) =>
      judgeFixture({ ...fixture, expectedException }, check, { form: "pinot" }).verdict;
    assert.deepEqual(["\\Qf(x)\\E.*wrong", "f\\(x\\)", "f(x)"].map(verdict), [
      "passed",
      "passed",
      "mismatch",
    ]);
  });
});
