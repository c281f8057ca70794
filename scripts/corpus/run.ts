/** Runs the real command, as a user would. */
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { CaseResult, Report } from "../../spec/model/verdict.js";

const BIN = fileURLToPath(new URL("../../bin/relcheck.js", import.meta.url));

export interface Folders {
  readonly corpus: string;
  /** For copies of corpus files, and for witnesses. */
  readonly scratch: string;
}

export interface Ran {
  readonly status: number | null;
  readonly results: readonly CaseResult[];
}

/** With default options. Throws unless the command printed a whole report. */
export function relcheck(args: readonly string[], { scratch }: Folders): Ran {
  const common = ["--no-config", "--format", "json", "--out", join(scratch, "witnesses")];
  const { status, stdout, stderr, error } = spawnSync(process.execPath, [BIN, ...args, ...common], {
    encoding: "utf8",
    maxBuffer: 2 ** 29,
    // The failures that a corpus is known to hold must not become annotations of this project.
    env: { ...process.env, GITHUB_ACTIONS: undefined, GITHUB_STEP_SUMMARY: undefined },
  });
  if (error || !stdout.startsWith("{")) {
    throw new Error(`relcheck ${args.join(" ")} printed no report\n${error?.message ?? stderr}`);
  }
  const report = JSON.parse(stdout) as Report;
  if (report.interrupted) throw new Error(`relcheck ${args.join(" ")} was interrupted`);
  return { status, results: report.results };
}
