/** Holds a dialect against its real engine, on generated queries with every function, over the edges of each type. */
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Context } from "../../harness/fuzz/generate/context.js";
import { Draw } from "../../harness/fuzz/generate/draw.js";
import {
  featuresIn,
  generateCase,
  knownFeatures,
  randomOf,
  type GeneratedCase,
  type Schema,
} from "../../harness/fuzz/generate/index.js";
import { caseOf } from "../../harness/fuzz/generate/shrink.js";
import { drawComputed } from "../../harness/fuzz/generate/terms.js";
import { openOptimizer } from "../../harness/optimizers/index.js";
import type { Dialect } from "../../spec/model/dialect.js";
import { mix } from "../../spec/program/choices.js";
import { loadSqlParser, parseCatalog } from "../../spec/readers/sql/index.js";
import { calibratedSchema } from "../../test/calibration/vocabulary.js";
import { unless, type Outcome, type Setting } from "./campaign.js";
import { compareWithEngine, cutDown, disagrees, type Compared } from "./comparison.js";

export interface Differential {
  /** A built-in adapter that executes. Its dialect needs a recording in test/calibration. */
  readonly adapter: string;
  /** The adapter's rules to apply, in place of its defaults. */
  readonly rules?: readonly string[];
  /** How many queries must be compared on at least one database. */
  readonly queries: { readonly whole: number; readonly slice: number };
  /** Names the recorded bug of the engine's that explains a disagreement, if one does. */
  readonly knownBug?: (least: Compared) => string | undefined;
}

/** The rest are nested expressions over one table, which no filter keeps from their edge values. */
const WHOLE_QUERY_SHARE = 0.6;
/** Of the whole queries, those with SQL beyond the common core. */
const FEATURE_SHARE = 0.5;
/** Each of the adapter's features must be in this share of the compared queries, rounded down. */
const LEAST_SHARE_PER_FEATURE = 0.002;
const MOST_ATTEMPTS_PER_QUERY = 2;
const MOST_PROBLEMS = 30;

function drawExpressions(seed: number, schema: Schema, dialect: Dialect): GeneratedCase {
  const context = new Context(new Draw(randomOf(seed)), schema, dialect);
  const { draw } = context;
  const { name, columns } = draw.pick(schema.tables);
  const fields = columns.map((column) => context.newField(column.kind, column.name));
  const scope = { fields, outer: [], depth: draw.integer(1, 3), subqueries: false };
  const items = Array.from({ length: draw.integer(1, 2) }, () =>
    context.itemOf(drawComputed(context, scope, draw.pick(schema.functions ?? []).result)),
  );
  return caseOf(
    {
      schema,
      settings: [],
      portable: true,
      query: { form: "project", input: { form: "table", name, fields }, items },
    },
    dialect.name,
  );
}

const functionsIn = (sql: string): string[] => sql.match(/(?<!AS )\b[A-Z][A-Z_\d]+(?=\()/g) ?? [];

/** Writes each query that did not simply agree to `queries.jsonl` in the campaign's folder. */
export async function differential(
  { adapter, rules, queries, knownBug }: Differential,
  setting: Setting,
): Promise<Outcome> {
  await loadSqlParser();
  const engine = await openOptimizer({ adapter });
  const { dialect } = engine;
  const schema = calibratedSchema(dialect);
  const bench = { engine, catalog: parseCatalog(schema.ddl ?? "", dialect), rules };
  const wanted = setting.slice ? queries.slice : queries.whole;
  const unused = new Set(schema.functions?.flatMap(({ parts }) => functionsIn(parts.join(""))));
  const functions = unused.size;
  const features = knownFeatures(engine.features);
  const uses = new Map(features.map((name) => [name, 0]));
  const counts = { compared: 0, databases: 0, attempts: 0, known: 0 };
  const problems: string[] = [];
  const log = join(setting.out, "queries.jsonl");
  writeFileSync(log, "");
  try {
    while (
      counts.compared < wanted &&
      counts.attempts < MOST_ATTEMPTS_PER_QUERY * wanted &&
      problems.length < MOST_PROBLEMS
    ) {
      const seed = mix(setting.seed, counts.attempts++) >>> 1;
      const generated =
        seed % 100 < 100 * WHOLE_QUERY_SHARE
          ? generateCase(seed, {
              portable: true,
              dialect: dialect.name,
              schema,
              features,
              featureShare: FEATURE_SHARE,
            })
          : drawExpressions(seed, schema, dialect);
      const compared = await compareWithEngine(bench, generated, seed);
      const { databases } = compared.result;
      if (databases > 0) counts.compared++;
      counts.databases += databases;
      if (databases > 0) functionsIn(generated.sql).forEach((name) => unused.delete(name));
      if (databases > 0)
        featuresIn(generated, features).forEach((name) => uses.set(name, (uses.get(name) ?? 0) + 1));
      const least = disagrees(compared.result) ? await cutDown(bench, compared) : compared;
      const { verdict, reason, witness, notes } = least.result;
      const { sql } = least.generated;
      const bug = knownBug?.(least);
      if (verdict !== "passed" || notes)
        appendFileSync(
          log,
          `${JSON.stringify({ query: counts.attempts, verdict, reason, notes, bug, sql, witness })}\n`,
        );
      if (!disagrees(least.result)) continue;
      if (bug) counts.known++;
      else problems.push([`${verdict}: ${reason}`, sql, witness?.inserts ?? []].flat().join("\n"));
    }
  } finally {
    await engine.close();
  }
  const { compared, databases, attempts, known } = counts;
  const rare = features.filter(
    (name) => (uses.get(name) ?? 0) < Math.floor(LEAST_SHARE_PER_FEATURE * wanted),
  );
  return {
    summary:
      `${compared} of ${attempts} queries compared with ${engine.name} on ${databases} databases, ` +
      `with ${functions - unused.size} of ${functions} functions: ${problems.length} disagreements, ${known} known bugs` +
      (uses.size > 0 ? `\nby feature: ${[...uses].map((use) => use.join(" ")).join(", ")}` : ""),
    problems: [
      ...problems,
      ...unless(compared >= wanted, `only ${compared} of ${wanted} queries were compared`),
      ...unless(rare.length === 0, `too few compared queries had ${rare.join(", ")}`),
      ...unless(setting.slice || unused.size === 0, `no compared query called ${[...unused].join(", ")}`),
    ],
  };
}
