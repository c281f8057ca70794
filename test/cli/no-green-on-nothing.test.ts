import assert from "node:assert/strict";
import { answered, fakeCommand } from "../adapters/support.js";
import { check, inScratchFolder, QUICK, read, relcheck, SCHEMA, write, writePairs } from "./support.js";

const ONLY_SQL = '<Root><TestCase name="a"><Resource name="sql">SELECT 1</Resource></TestCase></Root>';
const fixtureOf = (sql: string) => write("plans.json", { group: { schema: "s.sql", queries: [{ sql }] } });

describe("a run that checks nothing", () => {
  inScratchFolder();
  beforeEach(() => write("s.sql", SCHEMA));

  it("fails an audit whose every case is skipped, and says what it looked for", async () => {
    const { status, results } = await check(["audit", write("t.xml", ONLY_SQL), "--schema", "s.sql"]);
    assert.equal(status, 3);
    assert.match(results.at(-1).reason, /every case was skipped.*planBefore and a planAfter/);
  });

  it("leaves that to merge when the audit is sharded", async () => {
    const shard = await check(["audit", write("t.xml", ONLY_SQL), "--schema", "s.sql", "--shard", "1/1"]);
    assert.equal(shard.status, 0);
    assert.equal((await check(["merge", write("1.json", shard.stdout)])).status, 3);
  });

  it("refuses to replay without the rule that the witness needs", async () => {
    const { sql } = answered("SELECT a FROM t", { sql: "SELECT a FROM t WHERE a > 0", rulesFired: ["Drop"] });
    const { results } = await check(["verify", fixtureOf(sql), "--adapter-cmd", fakeCommand()]);
    const { file } = results[0].witness;
    assert.equal((await relcheck(["replay", file, "--adapter-cmd", fakeCommand()])).status, 1);

    const saved = JSON.parse(read(file));
    assert.deepEqual(saved.given.rules, ["Drop"]);
    const replayWith = (given) =>
      relcheck(["replay", write("w.json", { ...saved, given }), "--adapter-cmd", fakeCommand()]);
    const noRule = await replayWith({ rules: ["Mine"], variables: [] });
    assert.equal(noRule.status, 2);
    assert.match(noRule.stderr, /found with Mine, which fake does not have/);
    assert.match(
      (await replayWith({ rules: [], variables: ["RELCHECK_X"] })).stderr,
      /found with RELCHECK_X set/,
    );
  });
});

describe("--strict and --confirm", () => {
  inScratchFolder();
  const moved = {
    id: "m",
    left: "SELECT a / b FROM t WHERE b <> 0",
    right: "SELECT q FROM (SELECT a / b AS q, b FROM t) x WHERE b <> 0",
  };

  it("counts warnings in the summary, and fails on them by flag or configuration", async () => {
    const argv = ["equiv", "--pairs", writePairs([moved]), ...QUICK];
    const lenient = await relcheck(argv);
    assert.equal(lenient.status, 0);
    assert.match(
      lenient.stdout,
      /warning: the right side raises an error \(division by zero\).*INSERT INTO t[^]*1 passed; 1 warning/,
    );
    assert.match(
      (await relcheck([...argv, "--strict"])).stdout,
      /The rewritten side raises an error: division by zero/,
    );
    write("relcheck.config.json", { strict: true });
    const { status, results } = await check(argv.slice(0, 3));
    assert.equal(status, 1);
    assert.equal((await relcheck(["replay", results[0].witness.file])).status, 1);
  });

  it("stops at an engine that does not exist", async () => {
    const { status, stderr } = await relcheck([
      "equiv",
      "--pairs",
      writePairs([moved]),
      "--confirm",
      "nothing",
    ]);
    assert.equal(status, 2);
    assert.match(stderr, /no adapter named "nothing"/);
  });

  it("confirms by itself on an adapter that runs its plans", async () => {
    write("s.sql", SCHEMA);
    const verify = async (rows) => {
      const { sql } = answered("SELECT COUNT(a) FROM t", { sql: "SELECT COUNT(*) FROM t" });
      const withRows = `SET rows='${JSON.stringify(rows)}'; ${sql}`;
      return (await check(["verify", fixtureOf(withRows), "--adapter-cmd", fakeCommand("runsPlans=true")]))
        .results[0];
    };
    assert.equal((await verify([[1]])).witness.reproducedOn, "fake");
    assert.equal((await verify([[0]])).verdict, "inconclusive");
  });
});
