/** What is measured on each file of the corpus. */
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { VERDICTS, type CaseResult, type Verdict } from "../../spec/model/verdict.js";
import { relcheck, type Folders } from "./run.js";

export interface Measure {
  readonly name: string;
  /** The cases that went well. It must not fall. */
  readonly count: number;
  /** Says what was counted, and out of how many. */
  readonly summary: string;
  /** The upstream goldens that are wrong, as `verdict id`. The set must not change. */
  readonly findings?: readonly string[];
  /** What fails the run whatever the floors are. */
  readonly problems: readonly string[];
}

export type Check = (folders: Folders) => Measure[];

const MAX_MEDIAN_WITNESS_ROWS = 2;
const IDENTITY_CASE = "Union, distinct, etc. but still maximally identity exchange";

const having = (results: readonly CaseResult[], ...verdicts: Verdict[]): CaseResult[] =>
  results.filter(({ verdict }) => verdicts.includes(verdict));
const described = ({ id, verdict, reason }: CaseResult): string => `${id} is ${verdict}: ${reason ?? ""}`;
const unless = (holds: boolean, problem: string): string[] => (holds ? [] : [problem]);

function tally(results: readonly CaseResult[]): string {
  const counts = VERDICTS.map((verdict) => [having(results, verdict).length, verdict] as const);
  return counts.flatMap(([count, verdict]) => (count > 0 ? [`${count} ${verdict}`] : [])).join(", ");
}

function median(numbers: readonly number[]): number {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

/** relcheck sees each pair's question and nothing of its answer. */
function pairs(file: string, maxMedian = Infinity): Check {
  return (folders) => {
    const lines = readFileSync(join(folders.corpus, file), "utf8").split("\n");
    const cases = lines
      .filter((line) => line.trim() !== "")
      .map((line) => JSON.parse(line) as Record<string, string>);
    const hidden = join(folders.scratch, basename(file));
    const questions = cases.map(({ id, schema, dialect, left, right }) => ({
      id,
      schema,
      dialect,
      left,
      right,
    }));
    writeFileSync(hidden, questions.map((question) => `${JSON.stringify(question)}\n`).join(""));

    const { results } = relcheck(["equiv", "--pairs", hidden], folders);
    const missed = cases.flatMap(({ id, expect }) => {
      const result = results.find((candidate) => candidate.id === id);
      return unless(
        result?.verdict === expect,
        `expected ${expect}, but ${result ? described(result) : `${id} is missing`}`,
      );
    });
    const rows = median(results.flatMap(({ witness }) => (witness ? [witness.rowCount] : [])));
    return [
      {
        name: file,
        count: cases.length - missed.length,
        summary: `of ${cases.length} as expected; median witness ${rows} rows`,
        problems: [...missed, ...unless(rows <= maxMedian, `the median witness has ${rows} rows`)],
      },
    ];
  };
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
  const [xml, schema] = ["RelOptRulesTest.xml", "catalog.sql"].map((file) =>
    join(folders.corpus, "calcite", file),
  );
  const { results } = relcheck(["audit", xml, "--schema", schema, "--sql"], folders);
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
  placement: pairs("pairs/placement.jsonl"),
  history: pairs("calcite/history.jsonl"),
  calcite: calciteAudit,
  pinot: pinotAudit,
};
