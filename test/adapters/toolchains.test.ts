import assert from "node:assert/strict";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { calciteClasspath, calciteCommand } from "../../harness/optimizers/calcite-build.js";
import { openOptimizer } from "../../harness/optimizers/index.js";
import { InputError } from "../../spec/model/errors.js";
import { withEnv } from "./support.js";

describe("an adapter's toolchain", () => {
  let folder: string;
  let announced: string[];
  const { write } = process.stderr;
  beforeEach(() => {
    folder = mkdtempSync(join(tmpdir(), "relcheck tools "));
    announced = [];
    process.stderr.write = (text) => announced.push(String(text)) > 0;
  });
  afterEach(() => {
    process.stderr.write = write;
    rmSync(folder, { recursive: true });
  });

  const install = (tool: string, script: string) =>
    writeFileSync(
      join(folder, tool),
      `#!/bin/sh\nPATH=/usr/bin:/bin\n[ "$1" = -version ] && exit\n${script}`,
      { mode: 0o755 },
    );
  const installMaven = () =>
    install("mvn", `echo "$*" >> "$RELCHECK_CACHE/../builds"; mkdir -p target/classes`);
  const builds = () => readFileSync(join(folder, "builds"), "utf8").trim().split("\n");
  const isolated = <T>(action: () => Promise<T>, variables = {}) =>
    withEnv(
      { PATH: folder, RELCHECK_CACHE: join(folder, "cache"), RELCHECK_PYTHON: "", ...variables },
      action,
    );
  const refuses = (adapter: string, message: RegExp, variables = {}) =>
    assert.rejects(
      isolated(() => openOptimizer({ adapter }), variables),
      (error) => error instanceof InputError && message.test(error.describe()),
    );

  it("is named when it is missing", async () => {
    await refuses("sqlglot", /sqlglot adapter was not found\. Install Python .* RELCHECK_PYTHON/);
    await refuses("calcite", /needs java.*Install a JDK/);
    install("java", "");
    await refuses("calcite-engine", /needs mvn.*Install Maven/);
  });

  it("refuses a version that is none, and a cache that cannot be written", async () => {
    install("java", "");
    await refuses("calcite", /RELCHECK_CALCITE_VERSION is "1; ls"/, { RELCHECK_CALCITE_VERSION: "1; ls" });
    await refuses("calcite", /cannot be built in .*RELCHECK_CACHE/, {
      RELCHECK_CACHE: join(folder, "java", "x"),
    });
  });

  it("shows why a build failed, and keeps nothing of it", async () => {
    install("java", "");
    install("mvn", "mkdir target; echo '[ERROR] no such version'; exit 1");
    await refuses("calcite", /could not build .* 1\.42\.0:\n\[ERROR\] no such version/);
    assert.deepEqual(readdirSync(join(folder, "cache")), []);
  });

  it("builds once for each version, however many ask at once", async () => {
    install("java", "");
    installMaven();
    const variables = { RELCHECK_CALCITE_VERSION: "1.40.0", RELCHECK_CALCITE_CLASSPATH: "rules.jar" };
    const commands = await isolated(() => Promise.all([1, 2, 3].map(calciteCommand)), variables);
    await isolated(() => calciteClasspath("1.41.0"));
    assert.deepEqual(
      builds().map((line) => /version=(\S+)/.exec(line)?.[1]),
      ["1.40.0", "1.41.0"],
    );
    assert.match(announced[0], /^Building the calcite adapter for Calcite 1\.40\.0/);
    assert.match(commands[2].join(" "), /-cp rules\.jar:.*calcite-1\.40\.0-\w+\/classes:/);
  });

  it("takes over from a build that was killed", async () => {
    installMaven();
    const target = dirname((await isolated(calciteClasspath))[0]);
    rmSync(target, { recursive: true });
    mkdirSync(`${target}.lock`);
    utimesSync(`${target}.lock`, 0, 0);
    await isolated(calciteClasspath);
    assert.deepEqual(readdirSync(join(folder, "cache")), [basename(target)]);
  });
});
