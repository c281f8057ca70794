import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { packageFile } from "../harness/io/package-root.js";

const ROOT = packageFile(".");
const env = { ...process.env, GITHUB_ACTIONS: "" };

function run(cwd: string, command: string, ...args: string[]): string {
  return execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28 });
}

describe("installing relcheck", function () {
  this.timeout(900_000);
  let scratch: string;
  let checkout: string;

  // A repository of the tracked files as they are now, so that nothing built or ignored here can help.
  before(() => {
    scratch = mkdtempSync(join(tmpdir(), "relcheck-install-"));
    checkout = join(scratch, "checkout");
    const tracked = run(ROOT, "git", "ls-files", "-z").split("\0").filter(Boolean);
    for (const file of tracked.filter((each) => existsSync(join(ROOT, each))))
      cpSync(join(ROOT, file), join(checkout, file));
    run(checkout, "git", "init", "--quiet");
    run(checkout, "git", "add", ".");
    run(
      checkout,
      "git",
      "-c",
      "user.name=test",
      "-c",
      "user.email=test@example.com",
      "commit",
      "--quiet",
      "-m",
      "Test",
    );
  });
  after(() => rmSync(scratch, { recursive: true, force: true }));

  function installed(name: string, from: string) {
    const project = join(scratch, name);
    mkdirSync(project);
    writeFileSync(join(project, "package.json"), '{ "private": true, "type": "module" }');
    run(project, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", from);
    const relcheck = (...args: string[]) =>
      run(project, join(project, "node_modules/.bin/relcheck"), ...args);
    const { results } = JSON.parse(relcheck("verify", "--shard", "1/10", "--jobs", "2", "--format", "json"));
    assert.ok(results.length >= 10, `only ${results.length} built-in fixtures`);
    assert.deepEqual([...new Set(results.map((result: { verdict: string }) => result.verdict))], ["passed"]);
    return { project, relcheck };
  }

  it("works from a git URL", () => {
    installed("from git", `git+${pathToFileURL(checkout)}`);
  });

  describe("from the tarball", () => {
    let project: string;
    let relcheck: (...args: string[]) => string;

    before(() => {
      symlinkSync(join(ROOT, "node_modules"), join(checkout, "node_modules"));
      const tarball = run(checkout, "npm", "pack", "--silent").trim().split("\n").at(-1)!;
      ({ project, relcheck } = installed("from tarball", join(checkout, tarball)));
    });

    it("runs what init writes, with every report", () => {
      relcheck("init");
      assert.match(relcheck("verify", "--junit", "junit.xml"), /2 passed/);
      assert.match(relcheck("equiv", "--html", "page.html"), /1 passed, 1 refuted/);
    });

    it("runs the example rule", () => {
      const output = run(project, process.execPath, "node_modules/relcheck/examples/custom-rule/fuzz.mjs");
      assert.match(output, /refuted[^]*EXCEPT[^]*1 passed/);
    });

    it("has types that compile", () => {
      const code = `import { checkRewrite, type Verdict } from "relcheck";
        import { arbitraryQuery } from "relcheck/arbitraries";
        export const lengths = arbitraryQuery("").map((sql) => sql.length);
        export const verdict: Verdict = (await checkRewrite({ schema: "", left: "", right: "" })).verdict;`;
      writeFileSync(join(project, "use.ts"), code);
      const flags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2023", "use.ts"];
      const tsc = spawnSync(join(ROOT, "node_modules/.bin/tsc"), flags, { cwd: project, encoding: "utf8" });
      assert.deepEqual([tsc.stdout, tsc.status], ["", 0]);
    });

    // Last, since it takes packages away.
    it("loads only the packages that a command needs", () => {
      const remove = (...names: string[]) =>
        names.forEach((name) => rmSync(join(project, "node_modules", name), { recursive: true }));
      remove("ajv", "piscina", "jsonc-parser", "@rgrove", "fast-check");
      writeFileSync(join(project, "q.sql"), "SELECT id FROM customer");
      assert.match(
        relcheck("equiv", "q.sql", "q.sql", "--schema", "relcheck/schema.sql", "--no-config"),
        /1 passed/,
      );
      remove("sql.js", "libpg-query");
      assert.match(relcheck("--help"), /Usage: relcheck/);
    });
  });
});
