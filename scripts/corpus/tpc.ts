/** Each mutant of a TPC query is refuted, or shown to raise an error that its original does not, or proved equivalent. */
import { join } from "node:path";
import type { CaseResult } from "../../spec/model/verdict.js";
import { described, type Check } from "./measure.js";
import { relcheck } from "./run.js";

/** These were searched in full before. */
const DATABASES_BEFORE_PROOF = "300";

/** `--strict` refutes with this warning's witness. */
const raisesAlone = ({ warnings = [] }: CaseResult): boolean =>
  warnings.some(({ kind, witness }) => kind === "movedError" && witness !== undefined);

export const tpcMutants: Check = (folders) =>
  ["tpc-h", "tpc-ds"].map((name) => {
    const file = join(folders.corpus, "tpc", name);
    const args = ["equiv", "--pairs", `${file}.jsonl`, "--schema", `${file}.sql`];
    const run = (grep: string, ...flags: string[]): readonly CaseResult[] =>
      relcheck([...args, "--grep", grep, ...flags], folders).results;
    const results = run(":(flip|drop)");
    const standing = results.filter(({ verdict }) => verdict !== "refuted");
    const silent = standing.filter((result) => !raisesAlone(result)).map(({ id }) => id);
    const tried =
      silent.length === 0
        ? []
        : run(`^(${silent.join("|")})$`, "--prove", "--databases", DATABASES_BEFORE_PROOF);
    const proved = tried.filter(({ proof }) => proof?.rows === "any").map(({ id }) => id);
    const open = standing.filter(({ id }) => silent.includes(id) && !proved.includes(id));
    const refuted = results.length - standing.length;
    const raising = standing.length - silent.length;
    return {
      name: `mutants of ${name}`,
      count: results.length - open.length,
      summary: `of ${results.length} settled (${refuted} refuted, ${raising} by an error, ${proved.length} proved equivalent)`,
      problems: open.map(described),
    };
  });
