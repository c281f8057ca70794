/** What `--prove` says of the corpus: nothing false of the wrong pairs, and how much of Calcite's goldens. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import type { CaseResult, Proof } from "../../spec/model/verdict.js";
import { described, type Check } from "./measure.js";
import { answer, readPairs, type LabelledPair } from "./pairs.js";
import { relcheck, type Folders } from "./run.js";

/** Enough for rows to reach the top of nearly every plan. The search itself is measured elsewhere. */
const DATABASES = "300";

/** The most rows that the pair's own witness puts in one table. */
async function labelledRows({ schema, witness }: LabelledPair): Promise<number> {
  const database = await PGlite.create();
  try {
    await database.exec(`${schema}; ${witness}`);
    const tables = await database.query<{ name: string }>(
      "SELECT relid::regclass::text AS name FROM pg_stat_user_tables",
    );
    const counts = tables.rows.map(({ name }) => `(SELECT COUNT(*)::int FROM ${name})`);
    return (await database.query<{ most: number }>(`SELECT GREATEST(${counts.join()}) AS most`)).rows[0].most;
  } finally {
    await database.close();
  }
}

/** The search's witness is the smallest known, so it is tried first. */
async function breaks(pair: LabelledPair, proof: Proof, flags: string[], folders: Folders): Promise<boolean> {
  if (proof.rows === "any") return true;
  const { witness } = answer([pair], folders, flags)[0].result;
  const sizes = witness?.tables.map(({ view, rows }) => (view ? 0 : rows.length));
  return proof.rows >= (sizes ? Math.max(0, ...sizes) : await labelledRows(pair));
}

export const wrongPairProofs: Check = async (folders) => {
  const files = readdirSync(join(folders.corpus, "pairs")).map((name) => `pairs/${name}`);
  const problems: string[] = [];
  const results: CaseResult[] = [];
  for (const file of [...files.filter((name) => name.endsWith(".jsonl")), "calcite/history.jsonl"]) {
    const flags = file.endsWith("strict.jsonl") ? ["--strict"] : [];
    const wrong = readPairs(file, folders).filter(({ expect }) => expect === "refuted");
    const answers = answer(wrong, folders, [...flags, "--prove", "--databases", "1"]);
    for (const [index, { result }] of answers.entries()) {
      results.push(result);
      if (result.verdict === "error") problems.push(described(result));
      if (result.proof && (await breaks(wrong[index], result.proof, flags, folders)))
        problems.push(`${result.id} is proved for ${result.proof.rows} rows, which its witness breaks`);
    }
  }
  const refuted = results.filter(({ verdict }) => verdict === "refuted").length;
  const proved = results.filter(({ proof }) => proof).length;
  const summary = `of ${results.length} refuted with --databases 1; ${proved} proved up to a bound`;
  return [{ name: "--prove, wrong pairs", count: refuted, summary, problems }];
};

export const calciteProofs: Check = (folders) => {
  const xml = join(folders.corpus, "calcite", "RelOptRulesTest.xml");
  const args = ["audit", xml, "--schema", "builtin:calcite", "--prove", "--databases", DATABASES];
  const results = relcheck(args, folders).results.filter(({ verdict }) => verdict !== "skipped");
  const reaches = results.flatMap(({ proof }) => proof?.rows ?? []);
  const having = (verdict: string): CaseResult[] => results.filter((result) => result.verdict === verdict);
  return [
    {
      name: "--prove, calcite, two rows",
      count: reaches.filter((rows) => rows !== 1).length,
      summary: `of ${results.length} proved to two rows or more`,
      findings: having("refuted").map(({ id }) => `refuted ${id}`),
      problems: having("error").map(described),
    },
    {
      name: "--prove, calcite, any size",
      count: reaches.filter((rows) => rows === "any").length,
      summary: `of ${results.length} proved for every database`,
      problems: [],
    },
  ];
};
