import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageFile } from "../../harness/io/package-root.js";
import type { Report } from "../../spec/model/verdict.js";

/** Runs the command from its source, and reads its JSON report. */
export function relcheck(...args: string[]): Report & { status: number | null } {
  const out = mkdtempSync(join(tmpdir(), "relcheck-out-"));
  const argv = [
    "--import",
    "tsx",
    packageFile("harness/app/cli/bin.ts"),
    ...args,
    "--format",
    "json",
    "--out",
    out,
  ];
  const { status, stdout, stderr } = spawnSync(process.execPath, argv, {
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  rmSync(out, { recursive: true });
  if (stdout === "") throw new Error(stderr);
  return { ...JSON.parse(stdout), status };
}
