/** The wrong Calcite rules of test/adapters/planted, and their mended twins. */
import { execFileSync } from "node:child_process";
import { delimiter } from "node:path";
import { fuzzOptimizer, type CampaignResults, type FuzzOptions } from "../../harness/fuzz/index.js";
import { packageFile } from "../../harness/io/package-root.js";
import { calciteClasspath } from "../../harness/optimizers/calcite-build.js";
import { openOptimizer, type Optimizer } from "../../harness/optimizers/index.js";
import { withEnv } from "../../test/adapters/support.js";

export const PLANTED = Array.from({ length: 33 }, (_, at) => ({
  wrong: `Odd.K${at + 1}`,
  mended: `Even.K${at + 1}`,
}));

/** Compiles them into `folder`, and starts the Calcite adapter with them. */
export async function openPlanted(folder: string): Promise<Optimizer> {
  const classpath = (await calciteClasspath()).join(delimiter);
  const source = packageFile("test/adapters/planted/Planted.java");
  execFileSync("javac", ["-nowarn", "-proc:none", "-cp", classpath, "-d", folder, source], { stdio: "pipe" });
  const variables = {
    RELCHECK_CALCITE_CLASSPATH: folder,
    RELCHECK_CALCITE_RULES: "Planted$Odd,Planted$Even",
  };
  return withEnv(variables, () => openOptimizer({ adapter: "calcite" }));
}

/** As `fuzz --rule` does, but only as far as the first finding. */
export async function fuzzUntilFound(
  calcite: Optimizer,
  options: FuzzOptions,
): Promise<CampaignResults["results"]> {
  const found = new AbortController();
  const progress = (_done: number, _total: number, detail: string): void => {
    if (!detail.includes(" 0 found")) found.abort();
  };
  return (await fuzzOptimizer(calcite, "adapter", { ...options, signal: found.signal, progress })).results;
}
