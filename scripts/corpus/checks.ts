/** What is measured on each file of the corpus. */
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { VERDICTS, type CaseResult, type Verdict } from "../../spec/model/verdict.js";
import { described, unless, type Check, type Measure } from "./measure.js";
import { hardPairs, pairs, strictPairs } from "./pairs.js";
import { calciteProofs, wrongPairProofs } from "./proofs.js";
import { relcheck, type Folders } from "./run.js";
import { tpcMutants } from "./tpc.js";

const MAX_MEDIAN_WITNESS_ROWS = 2;
const IDENTITY_CASE = "Union, distinct, etc. but still maximally identity exchange";

const having = (results: readonly CaseResult[], ...verdicts: Verdict[]): CaseResult[] =>
  results.filter(({ verdict }) => verdicts.includes(verdict));

function tally(results: readonly CaseResult[]): string {
  const counts = VERDICTS.map((verdict) => [having(results, verdict).length, verdict] as const);
  return counts.flatMap(([count, verdict]) => (count > 0 ? [`${count} ${verdict}`] : [])).join(", ");
}

function audited(name: string, results: readonly CaseResult[]): Measure {
  const runnable = results.filter(({ verdict }) => verdict !== "skipped");
  const unexplained = runnable.filter(({ verdict, reason }) => verdict !== "passed" && !reason);
  return {
    name,
    count: having(results, "passed", "refuted").length,
    summary: `of ${runnable.length} decided (${tally(results)})`,
    findings: having(results, "refuted", "invalid").map(({ id, verdict }) => `${verdict} ${id}`),
    problems: [
      ...having(results, "error").map(described),
      ...unexplained.map(({ id }) => `${id} gives no reason`),
    ],
  };
}

const calciteAudit: Check = (folders) => {
  const xml = join(folders.corpus, "calcite", "RelOptRulesTest.xml");
  const { results } = relcheck(["audit", xml, "--schema", "builtin:calcite", "--sql"], folders);
  const isSql = ({ id }: CaseResult): boolean => id.endsWith(":sql");
  return [
    audited(
      "audit calcite",
      results.filter((result) => !isSql(result)),
    ),
    audited("audit calcite --sql", results.filter(isSql)),
  ];
};

const pinotFile = ({ corpus }: Folders, file: string): string => join(corpus, "pinot", file);

const pinotAudit: Check = (folders) => {
  const args = ["audit", pinotFile(folders, "."), "--schema", pinotFile(folders, "catalog.sql")];
  return [audited("audit pinot", relcheck(args, folders).results)];
};

function verified(file: string, folders: Folders, mustPass: (result: CaseResult) => boolean): Measure {
  const args = ["verify", pinotFile(folders, file), "--schema", pinotFile(folders, "catalog.sql")];
  const { results } = relcheck(args, folders);
  const wrong = results.filter((result) =>
    mustPass(result) ? result.verdict !== "passed" : ["refuted", "invalid", "error"].includes(result.verdict),
  );
  return {
    name: `verify ${file}`,
    count: having(results, "passed").length,
    summary: `of ${results.length} equal to the byte and passed (${tally(results)})`,
    problems: [
      ...wrong.map(described),
      ...unless(results.some(mustPass), "the case that must pass is missing"),
    ],
  };
}

/** One character of a golden is changed in a copy, which `--update` must then restore. */
const update: Check = (folders) => {
  const original = readFileSync(pinotFile(folders, "SetOpPlans.json"), "utf8");
  const copy = join(folders.scratch, "SetOpPlans.json");
  writeFileSync(copy, original.replace("=[$0]", "=[$9]"));
  const args = ["verify", copy, "--schema", pinotFile(folders, "catalog.sql")];
  const { status, results } = relcheck(args, folders);
  const mismatches = having(results, "mismatch");
  relcheck([...args, "--update"], folders);
  const problems = [
    ...unless(status === 1 && mismatches.length === 1, `exit ${status} with ${tally(results)}`),
    ...unless(
      mismatches.some(({ golden }) => golden?.expected.includes("=[$9]")),
      "no diff shows the change",
    ),
    ...unless(readFileSync(copy, "utf8") === original, "--update did not restore the file"),
  ];
  return [
    {
      name: "verify --update",
      count: 3 - problems.length,
      summary: "of 3 steps: mismatch, diff, restore",
      problems,
    },
  ];
};

const ELISION_TESTS = ["colocation", "rows-shuffled"].map((name) => `test/distribution/${name}.test.ts`);

/** Shuffle counts and rows shuffled need no upstream file, so tests hold them. */
const elision: Check = () => {
  const mocha = createRequire(import.meta.url).resolve("mocha/bin/mocha.js");
  const { stdout } = spawnSync(process.execPath, [mocha, "--reporter", "json", ...ELISION_TESTS], {
    encoding: "utf8",
  });
  const { passes, failures } = JSON.parse(stdout) as Record<"passes" | "failures", { fullTitle: string }[]>;
  const summary = `of ${passes.length + failures.length} tests of shuffle counts and rows shuffled`;
  return [
    {
      name: "exchange elision",
      count: passes.length,
      summary,
      problems: failures.map((test) => test.fullTitle),
    },
  ];
};

export const CHECKS: Readonly<Record<string, Check>> = {
  "set-ops": (folders) => [verified("SetOpPlans.json", folders, () => true)],
  update,
  physical: (folders) => [
    verified("PhysicalOptimizerPlans.json", folders, ({ description }) => description === IDENTITY_CASE),
  ],
  elision,
  reports: pairs("pairs/reports.jsonl", MAX_MEDIAN_WITNESS_ROWS),
  hard: pairs("pairs/hard.jsonl"),
  deep: pairs("pairs/deep.jsonl"),
  tpc: tpcMutants,
  values: hardPairs("pairs/values.jsonl"),
  engines: hardPairs("pairs/engines.jsonl"),
  strict: strictPairs("pairs/strict.jsonl"),
  features: hardPairs("pairs/features.jsonl"),
  placement: pairs("pairs/placement.jsonl"),
  history: pairs("calcite/history.jsonl"),
  calcite: calciteAudit,
  pinot: pinotAudit,
  "false-proofs": wrongPairProofs,
  "calcite-proofs": calciteProofs,
};
