import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import {
  check,
  inScratchFolder,
  read,
  relcheck,
  SCHEMA,
  SOUND,
  UNSOUND,
  write,
  writePairs,
} from "./support.js";

describe("bad arguments", () => {
  inScratchFolder();
  const pairs = ["equiv", "--pairs", "pairs.jsonl"];
  const complaints: [string[], RegExp][] = [
    [[], /Usage: relcheck/],
    [["verfy"], /Did you mean verify/],
    [["verify", "--seed", "x"], /whole number from 0/],
    [["verify", "--databases", "0"], /whole number of 1 or more/],
    [["verify", "--timeout", "1.2.3"], /number of seconds/],
    [["verify", "--shard", "3/2"], /i from 1 to n/],
    [["verify", "--dialect", "oracle"], /standard, calcite, pinot, mysql, doris/],
    [["verify", "--out", ""], /Give a path/],
    [["verify", "absent.json"], /absent.json: cannot read it: there is no such file.*Check the path/],
    [["verify", "--adapter", "nope"], /no adapter named "nope"/],
    [["verify", "--update", "--adapter", "duckdb"], /built-in goldens are the reference planner's/],
    [["verify", "-", "--update"], /cannot rewrite standard input/],
    [["verify", "--update-baseline"], /Add --baseline FILE/],
    [["verify", "--baseline", "absent.json"], /Add --update-baseline to create it/],
    [["equiv", "pairs.jsonl"], /two files, LEFT and RIGHT/],
    [["equiv", "pairs.jsonl", "pairs.jsonl"], /--schema is missing/],
    [["equiv", "--pairs", "."], /it is a folder/],
    [["equiv", "--pairs", "-"], /no case to run/],
    [[...pairs, "--grep", "(none"], /selects no case of 1/],
    [[...pairs, "--shard", "2/2"], /Use fewer shards/],
    [["verify", "--html", "pairs.jsonl"], /pairs.jsonl: --html would replace this file/],
    [["audit", "a.xml", "--junit", "./a.xml"], /--junit would replace this file/],
    [["verify", "--junit", "-"], /writes a file, not standard output/],
    [["audit"], /audit needs a file/],
  ];
  for (const [argv, complaint] of complaints) {
    it(`exit 2: relcheck ${argv.join(" ")}`, async () => {
      writePairs([{ id: "a", ...SOUND }]);
      const { status, stdout, stderr } = await relcheck(argv);
      assert.deepEqual([status, stdout], [2, ""]);
      assert.match(stderr, complaint);
      assert.doesNotMatch(stderr, /\n\s+at /);
    });
  }

  it("are not --help or --version", async () => {
    assert.match((await relcheck(["--version"])).stdout, /^\d+\.\d+\.\d+\n$/);
    const { status, stdout } = await relcheck(["--help"]);
    assert.equal(status, 0);
    assert.match(stdout, /replay[^]*Exit status/);
  });
});

describe("relcheck explain", () => {
  inScratchFolder();
  const explain = (sql: string, ...flags: string[]) =>
    relcheck(["explain", sql, "--schema", write("s.sql", SCHEMA), ...flags], { stdin: "SELECT b FROM t" });
  const over = (call: string) =>
    `SELECT a, ${call} FROM (SELECT a FROM t UNION ALL SELECT a FROM u) x GROUP BY a`;

  it("prints the plan alone, or with its facts as JSON", async () => {
    const { stdout } = await explain("SELECT a, SUM(b) FROM t GROUP BY a");
    const json = JSON.parse((await explain("SELECT a, SUM(b) FROM t GROUP BY a", "--format", "json")).stdout);
    assert.match(stdout, /^Execution Plan\n/);
    assert.deepEqual([json.plan, json.shuffles], [stdout, 1]);
    assert.deepEqual(Object.keys(json), ["formatVersion", "plan", "shuffles", "rulesFired"]);
    assert.match((await explain("-")).stdout, /b=\[\$1\]/);
  });

  it("traces the rules that fired, and the guards that stopped others", async () => {
    assert.match((await explain(over("COUNT(*)"), "--trace")).stdout, /fired +AggregateUnionTranspose/);
    const declined = await explain(over("COUNT(DISTINCT a)"), "--trace");
    assert.match(declined.stdout, /declined AggregateUnionTranspose, stopped by \w+/);
  });

  it("shows fragments", async () => {
    assert.match(
      (await explain(`SET usePhysicalOptimizer=true; ${over("COUNT(*)")}`, "--fragments")).stdout,
      /fragment 1/i,
    );
  });

  it("exits 2 for a wrong query and 3 for one that it cannot run", async () => {
    const wrong = await explain("SELECT nope FROM t");
    assert.equal(wrong.status, 2);
    assert.match(wrong.stderr, /<query>:1:8: .*\n {2}SELECT nope FROM t\n {9}\^/);
    assert.equal((await explain("SELECT a FROM t TABLESAMPLE SYSTEM (1)")).status, 3);
  });
});

describe("relcheck audit", () => {
  inScratchFolder();
  const project = (column: number, scan: string) =>
    `LogicalProject(a=[$${column}])\n  ${scan}(table=[[default, t]])\n`;

  it("runs Pinot's plans against their SQL, and skips cases without one", async () => {
    const query = (column: number) => ({
      sql: "EXPLAIN PLAN FOR SELECT a FROM t",
      output: ["Execution Plan\n", project(column, "PinotLogicalTableScan")],
    });
    const queries = [
      query(0),
      query(1),
      { ...query(1), expectedException: "x" },
      { sql: "x" },
      { sql: "x", ignored: true },
    ];
    const audited = await check([
      "audit",
      write("p.json", { g: { queries } }),
      "--schema",
      write("s.sql", SCHEMA),
    ]);
    assert.deepEqual(audited.verdicts, ["passed", "refuted", "skipped", "skipped", "skipped"]);
    assert.match(audited.report.optimizer, /Pinot/);
    assert.equal((await check(["replay", audited.results[1].witness!.file!])).status, 1);
  });

  it("runs Calcite's plans against each other, and with --sql against their SQL", async () => {
    const resource = (name: string, text: string) =>
      `<Resource name="${name}"><![CDATA[${text}]]></Resource>`;
    const resources = [
      resource("sql", "SELECT a FROM t"),
      resource("planBefore", project(0, "LogicalTableScan")),
      resource("planAfter", project(1, "LogicalTableScan")),
    ];
    const file = write(
      "goldens",
      `<?xml version="1.0"?>\n<Root><TestCase name="one">${resources.join("")}</TestCase></Root>`,
    );
    const { results } = await check(["audit", file, "--schema", write("s.sql", SCHEMA), "--sql"]);
    assert.deepEqual(results.map(({ id, verdict }) => `${id} ${verdict}`).sort(), [
      "one refuted",
      "one:sql passed",
    ]);
    assert.match((await relcheck(["audit", file])).stderr, /Pass --schema/);
  });
});

describe("relcheck.config.json", () => {
  inScratchFolder();

  it("gives defaults, which a section and then a flag replace", async () => {
    writePairs([{ id: "a", ...UNSOUND }], "sub/pairs.jsonl");
    write("sub/config.json", {
      seed: 5,
      out: "seen",
      equiv: { seed: 6, pairs: "pairs.jsonl" },
      verify: { seed: 9 },
    });
    const { report, results } = await check(["equiv", "--config", "sub/config.json"]);
    assert.equal(report.seed, 6);
    assert.match(results[0].witness!.file!, /^sub\/seen\//);
    assert.equal((await check(["equiv", "--config", "sub/config.json", "--seed", "7"])).report.seed, 7);
  });

  it("is found in the current folder, and its faults have a line", async () => {
    write("relcheck.config.json", '{\n  "seed": 1,\n  "databses": 5\n}');
    const argv = ["equiv", "--pairs", writePairs([{ id: "a", ...SOUND }])];
    const { status, stderr } = await relcheck(argv);
    assert.equal(status, 2);
    assert.match(stderr, /relcheck.config.json:3:\d+: .*unknown key "databses". Its keys are .*databases/);
    assert.equal((await check([...argv, "--no-config"])).status, 0);
  });

  it("does not hold other input to the whole of its baseline", async () => {
    writePairs([{ id: "a", ...UNSOUND }]);
    write("relcheck.config.json", { equiv: { pairs: "pairs.jsonl", baseline: "known.json" } });
    await check(["equiv", "--update-baseline"]);
    assert.equal(
      (await check(["equiv", "--pairs", writePairs([{ id: "b", ...SOUND }], "other.jsonl")])).status,
      0,
    );
    writePairs([{ id: "b", ...SOUND }]);
    assert.equal((await check(["equiv"])).status, 1);
  });
});

describe("relcheck init", () => {
  inScratchFolder();

  it("writes an example that passes, and a workflow that runs it", async () => {
    assert.equal((await relcheck(["init"])).status, 0);
    const [verified, paired] = [await check(["verify", "--databases", "500"]), await check(["equiv"])];
    assert.deepEqual([verified.status, verified.verdicts], [0, ["passed", "passed"]]);
    assert.deepEqual([paired.status, paired.verdicts], [0, ["passed", "refuted"]]);
    assert.match(read(".github/workflows/relcheck.yml"), /relcheck verify/);
  });

  const installations: [string | undefined, RegExp][] = [
    ["file:../relcheck", /warning: relcheck is installed from file:\.\.\/relcheck, a path that/],
    ["git+file:///opt/relcheck", /will not have/],
    ["/opt/relcheck", /will not have/],
    [undefined, /no package.json here depends on relcheck/],
    ["file:vendor/relcheck-0.1.0.tgz", /^$/],
    ["git+https://example.com/relcheck.git", /^$/],
    ["~0.1.0", /^$/],
  ];
  for (const [spec, warning] of installations) {
    it(`says whether the workflow can install relcheck from ${spec ?? "nowhere"}`, async () => {
      write("package.json", { devDependencies: { relcheck: spec } });
      const { status, stderr } = await relcheck(["init"]);
      assert.equal(status, 0);
      assert.match(stderr, warning);
    });
  }

  it("takes --verbose from the configuration, unless a flag says otherwise", async () => {
    await relcheck(["init"]);
    const listed = async (...flags: string[]) =>
      /^passed /m.test((await relcheck(["equiv", "--jobs", "1", "--databases", "100", ...flags])).stdout);
    assert.deepEqual([await listed(), await listed("--verbose")], [false, true]);
    write("relcheck.config.json", { ...JSON.parse(read("relcheck.config.json")), verbose: true });
    assert.deepEqual([await listed(), await listed("--no-verbose")], [true, false]);
  });

  it("writes nothing if it would replace a file", async () => {
    write("app/.github/workflows/relcheck.yml", "mine");
    assert.equal((await relcheck(["init", "app"])).status, 2);
    assert.deepEqual(
      [read("app/.github/workflows/relcheck.yml"), existsSync("app/relcheck")],
      ["mine", false],
    );
  });
});
