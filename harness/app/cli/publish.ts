/** Sends a report wherever the flags and the environment ask for it. */
import { appendFileSync, existsSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { InputError } from "../../../spec/model/errors.js";
import type { Report } from "../../../spec/model/verdict.js";
import { checkWritable, STANDARD_INPUT, touching, writeAtomically } from "../../io/files.js";
import { jsonPieces } from "../../io/json-text.js";
import type { Io } from "./io.js";
import type { Flags, Invocation } from "./program.js";

const CHUNK_CHARACTERS = 1 << 16;

export function wantsColour({ env, stdout }: Pick<Io, "env" | "stdout">): boolean {
  if (env.NO_COLOR) return false;
  if (env.FORCE_COLOR !== undefined) return !["0", "false"].includes(env.FORCE_COLOR);
  return stdout.isTTY === true && env.TERM !== "dumb";
}

/** In chunks, so that a large report is never one string. */
function printJson(report: Report, { stdout }: Io): void {
  let chunk = "";
  for (const piece of jsonPieces(report, 2)) {
    chunk += piece;
    if (chunk.length < CHUNK_CHARACTERS) continue;
    stdout.write(chunk);
    chunk = "";
  }
  stdout.write(`${chunk}\n`);
}

function withFiles(report: Report, renamed: (file: string) => string): Report {
  const results = report.results.map((result) => ({ ...result, file: result.file && renamed(result.file) }));
  return { ...report, results };
}

/** GitHub finds an annotation's file from the root of the checkout. */
function fromWorkspace(report: Report, workspace: string): Report {
  return withFiles(report, (file) => relative(workspace, resolve(file)).split(sep).join("/"));
}

function shortPath(file: string): string {
  const here = process.cwd() + sep;
  return file.startsWith(here) ? file.slice(here.length) : file;
}

/** A forgotten name, as in `--html a.json b.json`, must not cost the user a file, nor a bad path a run. */
export function checkDestinations({ operands, flags }: Invocation): void {
  const taken = [...operands, flags.schema, flags.pairs, flags.examples, flags.baseline].flatMap((path) =>
    path ? [resolve(path)] : [],
  );
  for (const flag of ["junit", "html"] as const) {
    const file = flags[flag];
    if (file === undefined) continue;
    if (file === STANDARD_INPUT)
      throw new InputError(`--${flag} writes a file, not standard output`, {}, "Name one");
    if (taken.includes(resolve(file)) || (/\.(jsonl?|sql)$/i.test(file) && existsSync(file))) {
      throw new InputError(`--${flag} would replace this file`, { file }, "Name another for the report");
    }
    checkWritable(file);
    taken.push(resolve(file));
  }
}

export async function publish(report: Report, flags: Flags, io: Io): Promise<void> {
  const json = flags.format === "json";
  const github = io.env.GITHUB_ACTIONS === "true";
  if (json) printJson(report, io);
  if (json && !github && flags.junit === undefined && flags.html === undefined) return;

  const reports = await import("../../../reports/index.js");
  const width = io.stdout.isTTY ? io.stdout.columns || undefined : undefined;
  const style = { colour: wantsColour(io), width, verbose: flags.verbose };
  if (!json) io.stdout.write(reports.renderPretty(withFiles(report, shortPath), style));
  if (flags.junit !== undefined) writeAtomically(flags.junit, reports.renderJunit(report));
  if (flags.html !== undefined) writeAtomically(flags.html, reports.renderHtml(report));
  if (!github) return;

  const { GITHUB_WORKSPACE: workspace, GITHUB_STEP_SUMMARY: summary } = io.env;
  // The runner reads commands from both streams, and standard output may hold nothing but the JSON.
  (json ? io.stderr : io.stdout).write(reports.renderAnnotations(fromWorkspace(report, workspace || ".")));
  if (summary) touching(summary, "write", () => appendFileSync(summary, reports.renderJobSummary(report)));
}
