import assert from "node:assert/strict";
import { readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { delimiter, resolve } from "node:path";
import { generateCase } from "../../harness/fuzz/generate/index.js";
import { pinotCommand } from "../../harness/optimizers/pinot-build.js";
import { withEnv } from "../adapters/support.js";
import { inScratchFolder, relcheck, write } from "../cli/support.js";

describe("starting the Pinot adapter", () => {
  inScratchFolder();
  const installJavac = (script: string) =>
    writeFileSync(write("jdk/bin/.keep", "").replace(".keep", "javac"), `#!/bin/sh\n${script}`, {
      mode: 0o755,
    });
  const using = <T>(classpath: string, action: () => Promise<T>) =>
    withEnv(
      { RELCHECK_PINOT_CLASSPATH: classpath, JAVA_HOME: resolve("jdk"), RELCHECK_CACHE: resolve("cache") },
      action,
    );
  const refusal = async (classpath: string) => {
    const { status, stderr } = await using(classpath, () => relcheck(["fuzz", "--adapter", "pinot-engine"]));
    assert.equal(status, 2);
    return stderr;
  };

  it("says what to set when the classpath is missing or names nothing", async () => {
    assert.match(await refusal(""), /RELCHECK_PINOT_CLASSPATH is not set.*pinot-query-runtime/s);
    assert.match(await refusal("nowhere/*"), /names no jar or folder that exists: nowhere/);
  });

  it("says what to set when it is unfit", async () => {
    const jar = write("lib/pinot.jar", "");
    assert.match(await refusal(jar), /javac, which does not run here.*JAVA_HOME/s);
    const failing = async (message: string) => (installJavac(`echo '${message}' >&2; exit 1`), refusal(jar));
    assert.match(
      await failing("class file has wrong version 69.0, should be 61.0"),
      /needs Java 25 or later.*JAVA_HOME/s,
    );
    assert.match(
      await failing("A.java:3: error: package org.apache.pinot.query does not exist"),
      /lacks the package org.apache.pinot.query/,
    );
    assert.match(
      await failing("A.java:3: error: cannot find symbol"),
      /does not fit.*cannot find symbol.*Pinot 1.5 or later/s,
    );
  });

  it("compiles once for each build of Pinot, and makes the host's name resolve", async () => {
    installJavac("exit 0");
    const [jar, built] = [write("lib/pinot.jar", ""), write("classes/org/apache/pinot/A.class", "")];
    const command = () => using(["lib/*", "classes"].join(delimiter), pinotCommand);
    const first = await command();
    assert.deepEqual(first.at(-2).split(delimiter).slice(1), [resolve(jar), resolve("classes")]);
    const hosts = first.find((flag) => flag.startsWith("-Djdk.net.hosts.file=")).split("=")[1];
    assert.equal(readFileSync(hosts, "utf8"), `127.0.0.1 localhost ${hostname()}\n`);
    assert.deepEqual(await command(), first);
    utimesSync(built, new Date(), new Date(Date.now() + 60_000));
    assert.notDeepEqual(await command(), first);
    assert.equal(readdirSync("cache").length, 2);
  });
});

describe("queries for Pinot", () => {
  it("have its options, hints and placement, and none of the syntax or types that it lacks", () => {
    const options = { pinot: { optionalRules: ["SortJoinCopy"] }, dialect: "pinot" } as const;
    const text = Array.from({ length: 300 }, (_, seed) => generateCase(seed, options))
      .map(({ schema, sql }) => schema + sql)
      .join("\n");
    for (const part of [
      "usePhysicalOptimizer",
      "useLiteMode",
      "inferPartitionHint",
      "useSpools",
      "usePlannerRules='SortJoinCopy'",
      "tableOptions(",
      "aggOptions(",
      "DISTRIBUTED BY HASH",
    ])
      assert.ok(text.includes(part), part);
    assert.doesNotMatch(text, /SEMI JOIN|ANTI JOIN|born|'lookup'|MATERIALIZED|skipPlannerRules/);
  });
});
