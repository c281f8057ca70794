import assert from "node:assert/strict";
import { resolve } from "node:path";
import {
  check,
  inScratchFolder,
  QUICK,
  read,
  relcheck,
  SOUND,
  UNSOUND,
  write,
  writePairs,
} from "./support.js";

const good = { id: "good", ...SOUND };
const bad = { id: "bad", ...UNSOUND };
const worse = { id: "worse", left: "SELECT a FROM t", right: "SELECT DISTINCT a FROM t" };
const undecided = { id: "undecided", left: "SELECT a FROM t", right: "SELECT nope FROM t" };

const run = (pairs: object[], ...flags: string[]) => check(["equiv", "--pairs", writePairs(pairs), ...flags]);
const gated = (pairs: object[], ...flags: string[]) => run(pairs, "--baseline", "known.json", ...flags);
const entries = (): { id: string; verdict: string; reason: string }[] =>
  JSON.parse(read("known.json")).entries;
const ids = (list: readonly { id: string }[] = []) => list.map(({ id }) => id);

describe("a baseline", () => {
  inScratchFolder();
  beforeEach(async () => assert.equal((await gated([good, bad, undecided], "--update-baseline")).status, 0));

  it("accepts known failures and undecided cases, however they are moved or renamed", async () => {
    assert.deepEqual(
      entries().map(({ id, verdict }) => `${id} ${verdict}`),
      ["bad refuted", "undecided error"],
    );
    const { status, verdicts, results } = await gated([undecided, { ...bad, id: "renamed" }, good]);
    assert.deepEqual([status, verdicts], [0, ["error", "refuted", "passed"]]);
    assert.deepEqual(
      results.map((result) => result.accepted),
      [{}, {}, undefined],
    );
  });

  it("fails a new failure, even under an accepted id", async () => {
    assert.equal((await gated([bad, undecided, { ...worse, id: "bad" }])).status, 1);
  });

  it("fails the same text in another dialect", async () => {
    const { status, results } = await gated([bad, undecided, { ...bad, dialect: "doris" }]);
    assert.deepEqual([status, results.map((result) => result.accepted)], [1, [{}, {}, undefined]]);
  });

  it("is not made stale by rendering again the report of a run on other input", async () => {
    write("relcheck.config.json", { equiv: { baseline: "known.json" } });
    const { status, stdout } = await run([good]);
    const again = await check(["merge", write("report.json", stdout)]);
    assert.deepEqual([status, again.status, ids(again.report.unseen)], [0, 0, ["bad", "undecided"]]);
  });

  it("fails an entry whose case is gone or no longer fails", async () => {
    const gone = await gated([good, undecided]);
    assert.deepEqual([gone.status, ids(gone.report.stale)], [1, ["bad"]]);
    const mended = await gated([{ ...bad, expect: "refuted" }, undecided], "--grep", "bad");
    assert.deepEqual([mended.status, ids(mended.report.stale)], [1, ["bad"]]);
  });

  it("never calls stale, nor drops, what --grep or --shard left out", async () => {
    assert.equal((await gated([good, bad, undecided], "--grep", "good")).status, 0);
    assert.equal((await gated([good, bad, undecided], "--shard", "2/3")).status, 0);
    await gated([good, bad, undecided, worse], "--grep", "worse", "--update-baseline");
    assert.deepEqual(ids(entries()), ["bad", "undecided", "worse"]);
  });

  it("keeps reasons, and leaves alone a file that would say the same", async () => {
    const edited = read(
      write("known.json", `// ours\n${read("known.json").replace('"reason": ""', '"reason": "ticket 12"')}`),
    );
    const { results } = await gated([bad, undecided], "--update-baseline");
    assert.deepEqual([results[0].accepted, read("known.json")], [{ reason: "ticket 12" }, edited]);
    await gated([worse, bad], "--update-baseline");
    assert.deepEqual(
      entries().map(({ id, reason }) => [id, reason]),
      [
        ["worse", ""],
        ["bad", "ticket 12"],
      ],
    );
  });

  it("has merge report the entries that no shard saw", async () => {
    const shard = async (n: number, ...flags: string[]) => {
      const { status, stdout } = await gated([good, bad], "--shard", `${n}/2`, ...flags);
      assert.equal(status, 0);
      return write(`${n}.json`, stdout);
    };
    const files = [await shard(1), await shard(2)];
    for (const flags of [[], ["--baseline", "known.json"]]) {
      const { status, report } = await check(["merge", ...files, ...flags]);
      assert.deepEqual([status, ids(report.stale)], [1, ["undecided"]]);
    }
    assert.equal(
      (await check(["merge", await shard(1, "--grep", "d"), await shard(2, "--grep", "d")])).status,
      0,
    );
    await check(["merge", await shard(1), await shard(2), "--baseline", "known.json", "--update-baseline"]);
    assert.deepEqual(ids(entries()), ["bad"]);
  });
});

describe("relcheck merge", () => {
  inScratchFolder();
  const pairs = [good, bad, undecided, worse, { ...good, id: "last" }];
  const shard = async (spec: string, ...flags: string[]) =>
    write(
      `${spec.replace("/", "of")}${flags.join("")}.json`,
      (await run(pairs, "--shard", spec, ...flags)).stdout,
    );

  it("restores the order and the exit status of the whole run", async () => {
    const { status, results, report } = await check([
      "merge",
      await shard("3/3"),
      await shard("1/3"),
      await shard("2/3"),
    ]);
    assert.deepEqual(
      [status, ids(results), report.shard, report.interrupted],
      [1, ids(pairs), undefined, undefined],
    );
  });

  it("gives no green light while a shard is missing", async () => {
    const { status, verdicts, stderr } = await check(["merge", await shard("1/4")]);
    assert.deepEqual([status, verdicts], [3, ["passed", "passed"]]);
    assert.match(stderr, /no report is given for shard 2, 3, 4/);
    assert.equal(
      (await relcheck(["merge", "1of4.json", "--baseline", "b.json", "--update-baseline"])).status,
      2,
    );
  });

  it("refuses reports that are not the shards of one run", async () => {
    const first = await shard("1/4");
    const complaint = async (second: string) => (await relcheck(["merge", first, second])).stderr;
    assert.match(await complaint(first), /it is shard 1\/4, as is 1of4.json/);
    assert.match(
      await complaint(await shard("2/4", "--seed", "2")),
      /its seed is 2, but that of 1of4.json is 1/,
    );
    assert.match(await complaint(await shard("2/5")), /its number of shards is 5/);
    assert.match(await complaint(write("other.json", {})), /other.json:1:1: not a report/);
  });
});

describe("reports for CI", () => {
  inScratchFolder();

  it("writes JUnit and HTML files, creating their folder", async () => {
    await run([good, bad], "--junit", "out/junit.xml", "--html", "out/page.html");
    assert.match(read("out/junit.xml"), /<failure[^]*relcheck replay/);
    assert.match(read("out/page.html"), /^<!doctype html>[^]*relcheck replay/i);
  });

  it("refuses a report's bad path before it runs a case", async () => {
    const pairs = writePairs([good], "folder/pairs.jsonl");
    for (const [flags, cause] of [
      [["--junit", "folder"], /it is a folder/],
      [["--html", `${pairs}/deep/page.html`], /not a folder/],
      [["--junit", "same", "--html", "same"], /--html would replace/],
      [["--baseline", `${pairs}/known.json`, "--update-baseline"], /not a folder/],
    ] as const) {
      const { status, stdout, stderr } = await relcheck(["equiv", "--pairs", pairs, ...QUICK, ...flags]);
      assert.deepEqual([status, stdout], [2, ""]);
      assert.match(stderr, cause);
    }
  });

  it("annotates the case's line under GitHub Actions, and keeps JSON alone on standard output", async () => {
    const env = {
      GITHUB_ACTIONS: "true",
      GITHUB_WORKSPACE: resolve("."),
      GITHUB_STEP_SUMMARY: write("summary.md", "earlier\n"),
    };
    const argv = ["equiv", "--pairs", resolve(writePairs([good, bad], "sub/pairs.jsonl"))];
    const annotation = /^::error .*file=sub\/pairs.jsonl,line=2/m;
    assert.match((await check(argv, { env })).stderr, annotation);
    assert.match(read("summary.md"), /^earlier\n[^]*refuted/);
    assert.match((await relcheck([...argv, ...QUICK], { env })).stdout, annotation);
    assert.doesNotMatch((await relcheck([...argv, ...QUICK])).stdout, /^::/m);
  });
});
