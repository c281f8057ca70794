/** Runs a build of relcheck as a user does, with its files in a scratch folder. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Report } from "../spec/model/verdict.js";
import { measureNode, type Measured } from "./measure.js";
import { SCHEMA } from "./samples.js";

export const scratch = mkdtempSync(join(tmpdir(), "relcheck-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export function scratchFile(name: string, text: string): string {
  writeFileSync(join(scratch, name), text);
  return join(scratch, name);
}

/** `folder` holds a checkout that is built. */
export function relcheckIn(folder: string, ...args: string[]): Measured {
  return measureNode([
    join(folder, "bin/relcheck.js"),
    ...args,
    "--format",
    "json",
    "--out",
    join(scratch, "out"),
  ]);
}

export function relcheck(...args: string[]): Measured {
  return relcheckIn(".", ...args);
}

export function equivOf({ left, right }: { readonly left: string; readonly right: string }): string[] {
  return [
    "equiv",
    scratchFile("left.sql", left),
    scratchFile("right.sql", right),
    "--schema",
    scratchFile("schema.sql", SCHEMA),
  ];
}

export function resultsOf({ stdout }: Measured): Report["results"] {
  return (JSON.parse(stdout) as Report).results;
}
