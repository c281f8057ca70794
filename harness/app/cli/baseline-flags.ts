/** `--baseline` and `--update-baseline`. */
import { existsSync } from "node:fs";
import { InputError } from "../../../spec/model/errors.js";
import type { Report } from "../../../spec/model/verdict.js";
import { checkWritable, STANDARD_INPUT, writeAtomically, type ReadFile } from "../../io/files.js";
import type { Io } from "./io.js";
import type { Flags } from "./program.js";

/** Applies the baseline to a report. `partial` says that the run left cases out. */
export type ApplyBaseline = (report: Report, partial: boolean) => Report;

/** Reads the baseline before the run, so that a fault in it costs no time. */
export async function openBaseline(
  { baseline, updateBaseline }: Flags,
  read: ReadFile,
  io: Io,
): Promise<ApplyBaseline> {
  if (updateBaseline && (baseline === undefined || baseline === STANDARD_INPUT)) {
    throw new InputError("--update-baseline has no file to write", {}, "Add --baseline FILE");
  }
  if (baseline === undefined) return (report) => report;
  const exists = baseline === STANDARD_INPUT || existsSync(baseline);
  if (!exists && !updateBaseline) {
    throw new InputError(
      "there is no such baseline",
      { file: baseline },
      "Add --update-baseline to create it",
    );
  }
  if (updateBaseline) checkWritable(baseline);
  const { applyBaseline, baselineText, readBaseline, updatedBaseline } = await import("../run/baseline.js");
  const old = exists ? readBaseline(read(baseline)) : [];

  return (report, partial) => {
    if (!updateBaseline) return applyBaseline(report, old, partial);
    const entries = updatedBaseline(report, old, partial);
    // A file that would say the same keeps its layout and comments.
    if (!exists || baselineText(entries) !== baselineText(old))
      writeAtomically(baseline, baselineText(entries));
    io.stderr.write(
      `relcheck: ${baseline} holds ${entries.length} ${entries.length === 1 ? "entry" : "entries"}\n`,
    );
    return applyBaseline(report, entries, partial);
  };
}
