/** `relcheck merge`: one report from those of a run's shards. */
import { InputError } from "../../../spec/model/errors.js";
import type { CaseResult, Report } from "../../../spec/model/verdict.js";
import type { FileSource } from "../../io/files.js";
import { validated } from "../../io/formats.js";
import { parseJson } from "../../io/json.js";
import { signature, type BaselineEntry } from "../run/baseline.js";
import { unlessAllSkipped } from "../run/nothing-checked.js";

export interface Merged {
  readonly report: Report;
  /** The numbers of the shards that no file holds. */
  readonly missing: readonly number[];
  /** Cases were left out on purpose or by an interruption, so an entry that no shard saw is not stale. */
  readonly partial: boolean;
}

interface Part {
  readonly file: string;
  readonly report: Report;
}

const SHARED: Readonly<Record<string, (report: Report) => unknown>> = {
  command: (report) => report.command,
  seed: (report) => report.seed,
  optimizer: (report) => report.optimizer,
  "--grep": (report) => report.grep,
  "number of shards": (report) => report.shard?.count,
};

function checkOneRun(parts: readonly Part[]): void {
  const shards = new Map<number, string>();
  for (const { file, report } of parts) {
    for (const [what, of] of Object.entries(SHARED)) {
      const [own, first] = [report, parts[0].report].map((each) => of(each) ?? "none");
      if (own === first) continue;
      const message = `its ${what} is ${own}, but that of ${parts[0].file} is ${first}`;
      throw new InputError(message, { file }, "Merge the shards of one run");
    }
    if (report.shard === undefined) continue;
    const { index, count } = report.shard;
    if (shards.has(index)) {
      throw new InputError(
        `it is shard ${index}/${count}, as is ${shards.get(index)}`,
        { file },
        "Name each once",
      );
    }
    shards.set(index, file);
  }
}

/** Undoes the dealing of cases to shards. */
function interleave(reports: readonly Report[]): CaseResult[] {
  const longest = Math.max(...reports.map(({ results }) => results.length));
  return Array.from({ length: longest }, (_, i) =>
    reports.flatMap(({ results }) => results.slice(i, i + 1)),
  ).flat();
}

function distinct(entries: readonly BaselineEntry[]): BaselineEntry[] {
  return [...new Map(entries.map((entry) => [signature(entry), entry])).values()];
}

export function mergeReports(sources: readonly FileSource[]): Merged {
  const parts = sources.map((source) => ({
    file: source.file,
    report: validated<Report>(parseJson(source), "report"),
  }));
  checkOneRun(parts);
  const reports = parts
    .map(({ report }) => report)
    .sort((a, b) => (a.shard?.index ?? 0) - (b.shard?.index ?? 0));
  const { command, seed, optimizer, grep, shard } = reports[0];
  const results = shard ? interleave(reports) : reports.flatMap((report) => report.results);
  if (results.length === 0) throw new InputError("the reports hold no case", { file: parts[0].file });

  const numbers = Array.from({ length: shard?.count ?? 0 }, (_, i) => i + 1);
  const missing = numbers.filter((index) => !reports.some((report) => report.shard?.index === index));
  const stopped = reports.some((report) => report.interrupted);
  const narrowed = grep !== undefined || (!shard && reports.some((report) => report.unseen));
  const partial = stopped || narrowed;

  const seen = new Set(results.map((result) => result.key));
  const unseen = distinct(reports.flatMap((report) => report.unseen ?? [])).filter(
    ({ key }) => !seen.has(key),
  );
  const stale = distinct([...reports.flatMap((report) => report.stale ?? []), ...(partial ? [] : unseen)]);
  const interrupted = stopped || missing.length > 0 || undefined;
  const notes = [...new Set(reports.flatMap((report) => report.notes ?? []))];
  const baseline = reports.some((report) => report.stale)
    ? { stale, unseen: partial ? unseen : undefined }
    : {};
  return {
    report: {
      formatVersion: 1,
      command,
      seed,
      optimizer,
      grep,
      interrupted,
      results: interrupted ? results : unlessAllSkipped(results),
      ...baseline,
      ...(notes.length > 0 && { notes }),
    },
    missing,
    partial,
  };
}
