/** The wrong Calcite rules of test/adapters/planted, and their mended twins. */
import { execFileSync } from "node:child_process";
import { delimiter } from "node:path";
import { packageFile } from "../../harness/io/package-root.js";
import { calciteClasspath } from "../../harness/optimizers/calcite-build.js";

export const PLANTED = Array.from({ length: 33 }, (_, at) => ({
  wrong: `Odd.K${at + 1}`,
  mended: `Even.K${at + 1}`,
}));

/** Compiles them into `folder`, and gives the variables that make the adapter load them. */
export async function compilePlanted(folder: string): Promise<Record<string, string>> {
  const classpath = (await calciteClasspath()).join(delimiter);
  const source = packageFile("test/adapters/planted/Planted.java");
  execFileSync("javac", ["-nowarn", "-proc:none", "-cp", classpath, "-d", folder, source], { stdio: "pipe" });
  return { RELCHECK_CALCITE_CLASSPATH: folder, RELCHECK_CALCITE_RULES: "Planted$Odd,Planted$Even" };
}
