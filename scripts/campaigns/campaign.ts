/** What a campaign is: a seeded search that is too long for the CI gate, and has a slice that is not. */
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { VERDICTS, type CaseResult, type Report, type Verdict } from "../../spec/model/verdict.js";

export interface Setting {
  readonly seed: number;
  /** True in the CI gate, where a campaign has about half a minute. */
  readonly slice: boolean;
  readonly jobs: number;
  /** This campaign's own folder, for witnesses and other files. It is kept. */
  readonly out: string;
}

export interface Outcome {
  /** What was searched, in one line. */
  readonly summary: string;
  /** Any of these fails the run. */
  readonly problems: readonly string[];
}

/** A file `NAME.campaign.ts` in this folder registers the campaign NAME by exporting one of these as `campaign`. */
export interface Campaign {
  readonly description: string;
  /** What it lacks on this machine, such as a server that .ci/run does not install. It is then skipped, or fails if it was named. */
  readonly lacks?: () => string | undefined;
  readonly run: (setting: Setting) => Outcome | Promise<Outcome>;
}

const BIN = fileURLToPath(new URL("../../bin/relcheck.js", import.meta.url));

/** Runs a checking command of the build, with the campaign's seed. Throws unless it printed a whole report. */
export function relcheck(args: readonly string[], { seed, jobs, out }: Setting): Report {
  const flags = ["--seed", `${seed}`, "--jobs", `${jobs}`, "--out", join(out, "witnesses")];
  const { stdout, stderr, error } = spawnSync(
    process.execPath,
    [BIN, ...args, ...flags, "--no-config", "--format", "json"],
    {
      encoding: "utf8",
      maxBuffer: Infinity,
      // What a campaign finds in an engine must not become annotations of this project.
      env: { ...process.env, GITHUB_ACTIONS: undefined, GITHUB_STEP_SUMMARY: undefined },
    },
  );
  if (error || !stdout.startsWith("{"))
    throw new Error(`relcheck ${args.join(" ")} printed no report\n${error?.message ?? stderr}`);
  const report = JSON.parse(stdout) as Report;
  if (report.interrupted) throw new Error(`relcheck ${args.join(" ")} was interrupted`);
  return report;
}

export const having = (results: readonly CaseResult[], ...verdicts: Verdict[]): CaseResult[] =>
  results.filter(({ verdict }) => verdicts.includes(verdict));

export const described = ({ id, verdict, reason, sql }: CaseResult): string =>
  `${id} is ${verdict}: ${reason ?? ""}${sql ? `\n${sql}` : ""}`;

export const unless = (holds: boolean, problem: string): string[] => (holds ? [] : [problem]);

/** Such as "57 passed, 2 inconclusive". */
export function verdictCounts(results: readonly CaseResult[]): string {
  const counts = VERDICTS.map((verdict) => [having(results, verdict).length, verdict] as const);
  return counts.flatMap(([count, verdict]) => (count > 0 ? [`${count} ${verdict}`] : [])).join(", ");
}
