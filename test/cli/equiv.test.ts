import assert from "node:assert/strict";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { validated } from "../../harness/io/formats.js";
import { parseJson } from "../../harness/io/json.js";
import {
  check,
  inScratchFolder,
  QUICK,
  read,
  relcheck,
  SCHEMA,
  SOUND,
  UNSOUND,
  write,
  writePairs,
} from "./support.js";

const SCAN = "LogicalTableScan(table=[[CATALOG, t]])\n";

function equiv({ left, right }: { left: string | Buffer; right: string }): string[] {
  return [
    "equiv",
    write("left side.sql", left),
    write("right.sql", right),
    "--schema",
    write("schema.sql", SCHEMA),
  ];
}

describe("relcheck equiv", () => {
  inScratchFolder();

  it("passes a sound rewrite on all of the budget, and writes nothing", async () => {
    const { status, report, results, stderr } = await check(equiv(SOUND));
    assert.deepEqual([status, stderr, report.formatVersion, report.seed], [0, "", 1, 1]);
    assert.deepEqual([results[0].verdict, results[0].databases], ["passed", 100]);
    assert.ok(!existsSync("relcheck-out"));
  });

  it("refutes an unsound one, and saves a witness that stands alone", async () => {
    const { status, results, stdout } = await check(equiv(UNSOUND));
    const witness = results[0].witness!;
    assert.deepEqual([status, witness.rowCount, witness.left, witness.right], [1, 1, [[0]], [[1]]]);
    assert.match(witness.file!, /^relcheck-out\/left-side-sql-vs-right-sql-\w{10}\.json$/);
    assert.match(read(witness.scriptFile!), /INSERT INTO/);
    assert.equal(witness.command, `relcheck replay ${witness.file}`);
    assert.ok(!("script" in results[0]) && !("case" in results[0]));
    validated(parseJson({ text: stdout }), "report");

    for (const file of ["left side.sql", "right.sql", "schema.sql"]) rmSync(file);
    const replayed = await check(["replay", witness.file!]);
    assert.deepEqual([replayed.status, replayed.results[0].witness?.right], [1, [[1]]]);
    assert.equal(readdirSync("relcheck-out").length, 2);
  });

  it("replays the rows of the file, and refuses rows that break the schema", async () => {
    const { results } = await check(equiv(UNSOUND));
    const saved = JSON.parse(read(results[0].witness!.file!));
    const withRow = (row: unknown[]) =>
      write("w.json", { ...saved, tables: [{ ...saved.tables[0], rows: [row] }] });
    assert.deepEqual((await check(["replay", withRow([1, 1])])).verdicts, ["passed"]);
    const broken = await relcheck(["replay", withRow([1, "x"])]);
    assert.equal(broken.status, 2);
    assert.match(broken.stderr, /^relcheck: w.json: /);
    const newer = await relcheck(["replay", write("w.json", { ...saved, formatVersion: 2 })]);
    assert.match(newer.stderr, /w.json:2:20: not a witness: formatVersion must be 1/);
  });

  it("tells SQL from a plan by content, and gives a malformed plan its verdict", async () => {
    const left = "SELECT b FROM t";
    const verdict = async (right: string) => (await check(equiv({ left, right }))).verdicts[0];
    assert.equal(await verdict(`LogicalProject(b=[$1])\n  ${SCAN}`), "passed");
    assert.equal(await verdict(`LogicalProject(b=[$0])\n  ${SCAN}`), "refuted");
    assert.equal(await verdict(`LogicalProject(b=[$7])\n  ${SCAN}`), "invalid");
  });

  it("takes the width of an empty left side from the right", async () => {
    const pair = { left: "LogicalValues(tuples=[[]])", right: "SELECT a, b FROM t WHERE FALSE" };
    assert.deepEqual((await check(equiv(pair))).verdicts, ["passed"]);
  });

  it("reads UTF-16, and standard input once", async () => {
    const argv = equiv({ ...UNSOUND, left: Buffer.from(`\uFEFF${UNSOUND.left};\r\n`, "utf16le") });
    assert.deepEqual((await check(argv)).verdicts, ["refuted"]);
    assert.deepEqual((await check(argv.with(2, "-"), { stdin: UNSOUND.left })).verdicts, ["passed"]);
    assert.match((await relcheck(argv.with(1, "-").with(2, "-"))).stderr, /named twice/);
  });

  it("points at the place of wrong text, and exits 2", async () => {
    const { status, stdout, stderr } = await relcheck(equiv({ ...SOUND, right: "SELECT a,\n  nope FROM t" }));
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, /^relcheck: right.sql:2:3: .*nope.*\n {4}nope FROM t\n {4}\^\n$/);
    assert.match(
      (await relcheck(equiv({ ...SOUND, right: " \n" }))).stderr,
      /right.sql: there is no query or plan/,
    );
  });

  it("prints for a person by default, in colour only where it is wanted", async () => {
    const argv = [...equiv(UNSOUND), ...QUICK];
    const plain = await relcheck(argv, { terminal: true, env: { NO_COLOR: "1" } });
    assert.match(plain.stdout, /refuted[^]*relcheck replay relcheck-out/);
    assert.ok(!plain.stdout.includes("\x1b"));
    assert.ok((await relcheck(argv, { terminal: true })).stdout.includes("\x1b["));
  });

  it("still reports a witness that it cannot save", async () => {
    const { status, results } = await check([...equiv(UNSOUND), "--out", write("taken", "")]);
    assert.deepEqual([status, results[0].witness?.rowCount, results[0].witness?.file], [1, 1, undefined]);
    assert.match(results[0].notes!.at(-1)!, /the witness was not saved/);
  });
});

describe("relcheck equiv --pairs", () => {
  inScratchFolder();
  const run = (pairs: object[], ...flags: string[]) =>
    check(["equiv", "--pairs", writePairs(pairs), ...flags]);
  const badSql = { id: "bad", left: "SELECT a FROM t", right: "SELECT nope FROM t" };

  it("goes on after a bad case, and exits 1 before 3 before 0", async () => {
    const undecided = await run([
      badSql,
      { id: "ddl", ...SOUND, schema: "CREATE TABLE (" },
      { id: "ok", ...SOUND },
    ]);
    assert.deepEqual([undecided.status, undecided.verdicts], [3, ["error", "error", "passed"]]);
    assert.match(undecided.results[0].reason!, /line 1, column 8: in the right side: /);
    assert.match(undecided.results[1].reason!, /in the schema: /);
    assert.equal((await run([badSql, { id: "no", ...UNSOUND }])).status, 1);
  });

  it("counts an expected verdict as a success, and any other as a failure", async () => {
    assert.equal((await run([{ id: "a", ...UNSOUND, expect: "refuted" }])).status, 0);
    assert.equal((await run([{ id: "a", ...SOUND, expect: "refuted" }])).status, 1);
    assert.equal((await run([{ ...badSql, expect: "passed" }])).status, 1);
  });

  it("lets --dialect win over a pair's own, and replays in the dialect that was used", async () => {
    const pair = {
      id: "d",
      left: "SELECT a FROM t ORDER BY a",
      right: "SELECT a FROM t ORDER BY a NULLS LAST",
    };
    assert.deepEqual((await run([pair, { ...pair, dialect: "doris" }])).verdicts, ["passed", "refuted"]);
    const { results } = await run([{ ...pair, dialect: "standard" }], "--dialect", "Doris");
    assert.deepEqual((await check(["replay", results[0].witness!.file!])).verdicts, ["refuted"]);
  });

  it("gives the same results on threads, in a shard and under --grep", async () => {
    const other = {
      left: "SELECT a FROM t UNION SELECT a FROM u",
      right: "SELECT a FROM t UNION ALL SELECT a FROM u",
    };
    const pairs = [{ id: "g[0]", ...SOUND }, { id: "g[1]", ...other }, badSql, { id: "g[2]", ...UNSOUND }];
    const results = async (...flags: string[]) =>
      (await run(pairs, "--seed", "7", ...flags)).results.map((each) => ({ ...each, ms: 0 }));
    const alone = await results();
    assert.deepEqual(await results("--jobs", "2"), alone);
    assert.deepEqual(await results("--shard", "2/2"), [alone[1], alone[3]]);
    assert.deepEqual(await results("--grep", "g[1]"), [alone[1]]);
    assert.deepEqual(await results("--grep", "^b|2"), [alone[2], alone[3]]);
  });

  it("keeps odd ids inside the output folder, each in a file of its own", async () => {
    const ids = ["../up", "a/b", "a\\b", "A/B", "", "é".repeat(300), "x".repeat(300), "-r 'q'\n"];
    const { results } = await run(
      ids.map((id) => ({ id, ...UNSOUND })),
      "--out",
      "my out",
    );
    const files = results.map((result) => result.witness!.file!);
    assert.deepEqual(
      results.map((result) => result.id),
      ids,
    );
    assert.deepEqual([...new Set(files.map(dirname))], ["my out"]);
    assert.equal(new Set(files.map((file) => file.toLowerCase())).size, ids.length);
    assert.equal(results[0].witness!.command, `relcheck replay '${files[0]}'`);
  });

  it("keeps what it has after Ctrl-C, and does not exit 0", async () => {
    const argv = ["equiv", "--pairs", writePairs([{ id: "a", ...SOUND }])];
    const { status, report } = await check(argv, { signal: AbortSignal.abort() });
    assert.deepEqual([status, report.interrupted, report.results], [3, true, []]);
  });

  it("stops a case at --timeout, and goes on", async () => {
    const pairs = ["endless", "next"].map((id) => ({ id, ...SOUND }));
    const { verdicts, results } = await run(pairs, "--databases", "1000000000000", "--timeout", "0.2");
    assert.deepEqual(verdicts, ["inconclusive", "inconclusive"]);
    for (const { reason } of results) assert.match(reason!, /time ran out/);
  });
});
