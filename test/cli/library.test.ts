import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { packageFile } from "../../harness/io/package-root.js";
import { readBaseline } from "../../harness/app/run/baseline.js";
import {
  checkRewrite,
  defineRule,
  describeFixtures,
  exitStatus,
  fuzzRule,
  InputError,
  verifyFixtures,
} from "../../harness/index.js";
import {
  check,
  importAsUser,
  inScratchFolder,
  read,
  relcheck,
  SCHEMA,
  SOUND,
  UNSOUND,
  write,
} from "./support.js";

function blocks(page: string, language: string): string[] {
  const fenced = new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms");
  return [...read(packageFile(`docs/${page}`)).matchAll(fenced)].map((match) => match[1]);
}

/** A test runner that only collects. */
function collector() {
  const tests: { title: string; body?: () => Promise<void>; timeout?: number }[] = [];
  const it = (title: string, body: () => Promise<void>) => {
    const index = tests.push({ title, body }) - 1;
    return { timeout: (ms: number) => (tests[index].timeout = ms) };
  };
  const describe = (_: string, body: () => void) => body();
  return { tests, describe, it: Object.assign(it, { skip: (title: string) => tests.push({ title }) }) };
}

describe("the documentation", () => {
  inScratchFolder();

  blocks("library.md", "js").forEach((code, index) => {
    it(`has a working example ${index + 1} in library.md`, async () => {
      await relcheck(["init"]);
      const { tests, ...framework } = collector();
      const mocha = { describe, it };
      Object.assign(globalThis, framework);
      await importAsUser(code).finally(() => Object.assign(globalThis, mocha));
      for (const test of tests) await test.body!();
      assert.ok(code.includes("assert.") || tests.length > 0);
    });
  });

  it("has working examples in formats.md", async () => {
    const [fixture, baseline, config] = blocks("formats.md", "json");
    write("schema.sql", SCHEMA);
    assert.deepEqual((await check(["verify", write("plans.json", fixture)])).verdicts, ["passed", "passed"]);
    assert.equal(readBaseline({ text: baseline }).length, 1);
    write("db/schema.sql", SCHEMA);
    write("test/rewrites.jsonl", blocks("formats.md", "jsonl")[0]);
    write("relcheck.config.json", config);
    const { status, verdicts } = await check(["equiv"]);
    assert.deepEqual([status, verdicts], [0, ["refuted"]]);
  });

  it("has an example rule whose fix passes", async () => {
    const { fixed } = await importAsUser(read(packageFile("examples/custom-rule/rule.mjs")));
    const { results } = await fuzzRule(fixed, { queries: 30 });
    assert.deepEqual(
      results.map(({ rule, verdict }) => [rule, verdict]),
      [["SetOpSmallerFirst", "passed"]],
    );
  });
});

describe("the library", () => {
  inScratchFolder();
  const dropFilter = defineRule({
    name: "DropFilter",
    match: (plan) => (plan.kind === "filter" ? plan : undefined),
    rewrite: (filter) => filter.input,
  });

  it("writes a witness only where it is told to", async () => {
    await checkRewrite({ schema: SCHEMA, ...UNSOUND });
    assert.ok(!existsSync("relcheck-out"));
    const { witness } = await checkRewrite({ schema: SCHEMA, ...UNSOUND }, { out: "out" });
    assert.equal((await check(["replay", witness!.file!])).status, 1);
  });

  it("rejects wrong text and wrong options", async () => {
    await assert.rejects(checkRewrite({ schema: SCHEMA, ...SOUND, left: "SELEC" }), InputError);
    await assert.rejects(
      checkRewrite({ schema: SCHEMA, left: "SELECT 1" } as never),
      /right must be a string/,
    );
    await assert.rejects(verifyFixtures("plans.json" as never), /must be a list of paths/);
    for (const options of [
      { databases: 0 },
      { seed: 0.5 },
      { timeoutSeconds: NaN },
      { dialect: "x" as never },
    ]) {
      await assert.rejects(checkRewrite({ schema: SCHEMA, ...SOUND }, options), InputError);
    }
  });

  it("verifies fixtures under a user's rule, whose witness replay does not pass off as fixed", async () => {
    await relcheck(["init"]);
    const report = await verifyFixtures(["relcheck"], { rules: [dropFilter], databases: 500, out: "out" });
    assert.deepEqual(
      [exitStatus(report), report.results[1].verdict, report.results[1].rule],
      [1, "refuted", "DropFilter"],
    );
    const replayed = await relcheck(["replay", report.results[1].witness!.file!]);
    assert.equal(replayed.status, 2);
    assert.match(replayed.stderr, /came from DropFilter/);
  });

  it("registers a failing fixture as a failing test, and an ignored one as pending", async () => {
    const queries = [
      { sql: "SELECT a FROM t WHERE b > 1", description: "filter" },
      { sql: "x", ignored: true },
    ];
    const { tests, ...framework } = collector();
    const options = { schemaFile: write("s.sql", SCHEMA), rules: [dropFilter] };
    describeFixtures([write("f.json", { g: { queries } })], options, framework);
    assert.deepEqual(
      tests.map(({ title, timeout }) => [title, timeout]),
      [
        ["g[0] filter", 0],
        ["g[1]", undefined],
      ],
    );
    await assert.rejects(tests[0].body!(), /refuted[^]*DropFilter/);
    assert.throws(() => describeFixtures(["f.json"], options, {}), /no global describe/);
  });
});
