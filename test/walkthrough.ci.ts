import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { packageFile } from "../harness/io/package-root.js";
import { inScratchFolder } from "./cli/support.js";

describe("docs/walkthrough.md", function () {
  this.timeout(900_000);
  inScratchFolder();

  it("has commands that exit and print as it says", () => {
    const page = readFileSync(packageFile("docs/walkthrough.md"), "utf8");
    const blocks = [...page.matchAll(/^```(sh|text)\n([^]*?)\n```/gm)];
    const env = { ...process.env, GITHUB_ACTIONS: "", NO_COLOR: "1", BIN: packageFile("bin/relcheck.js") };
    let printed = "";
    for (const [, kind, body] of blocks) {
      for (const line of body.split("\n")) {
        if (kind === "text") {
          assert.ok(printed.includes(line), `${line}\nis not in\n${printed}`);
          continue;
        }
        const command = line.replace(/^npx relcheck/, 'node "$BIN"');
        const { status, stdout, stderr } = spawnSync("sh", ["-c", command], { env, encoding: "utf8" });
        assert.equal(status, Number(/# exits (\d)$/.exec(line)?.[1] ?? 0), `${line}\n${stdout}${stderr}`);
        printed = stdout;
      }
    }
    assert.ok(blocks.length > 10);
  });
});
