/** Generated pairs that the search refutes, and whether the prover would prove them all the same. */
import { generateCases } from "../../harness/fuzz/generate/index.js";
import { conjectureOf } from "../../harness/verifier/conjecture.js";
import { Contest } from "../../harness/verifier/contest.js";
import { DIFFERENT } from "../../harness/verifier/judging/judgement.js";
import { search } from "../../harness/verifier/pair-search.js";
import { Shrinker } from "../../harness/verifier/search/shrink.js";
import { Tally } from "../../harness/verifier/tally.js";
import { prover } from "../../prover/index.js";
import { executor } from "../../reference-impl/executor/index.js";
import { planQuery } from "../../reference-impl/planner/index.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import { LocatedError } from "../../spec/model/errors.js";
import { assumeHints } from "../../spec/program/hints/assume.js";
import { loadSqlParser, parseCatalog, parseStatement } from "../../spec/readers/sql/index.js";

/** Slips that a rewrite could make. */
const SLIPS: readonly (readonly [RegExp, string])[] = [
  [/ < /g, " <= "],
  [/ >= /g, " > "],
  [/ = /g, " IS NOT DISTINCT FROM "],
  [/ <> /g, " < "],
  [/ \+ /g, " - "],
  [/ AND /g, " OR "],
  [/ OR /g, " AND "],
  [/\bNOT /g, ""],
  [/IS NULL/g, "IS NOT NULL"],
  [/\b(LEFT|RIGHT|FULL) JOIN/g, "JOIN"],
  [/\bFULL JOIN/g, "LEFT JOIN"],
  [/(?<!LEFT|RIGHT|FULL|CROSS) JOIN/g, " LEFT JOIN"],
  [/(?<=UNION|INTERSECT|EXCEPT) ALL/g, ""],
  [/UNION(?! ALL)/g, "UNION ALL"],
  [/INTERSECT/g, "EXCEPT"],
  [/DISTINCT (?!FROM)/g, ""],
  [/SELECT (?!DISTINCT)/g, "SELECT DISTINCT "],
  [/(?<=SUM\(|COUNT\()(?!DISTINCT|\*)/g, "DISTINCT "],
  [/\bMIN\(/g, "MAX("],
  [/\bSUM\(/g, "MAX("],
  [/ DESC\b/g, ""],
  [/NULLS FIRST/g, "NULLS LAST"],
  [/LIMIT \d+/g, "LIMIT 1"],
  [/\bRANK\(/g, "ROW_NUMBER("],
  [/\bROWS BETWEEN/g, "RANGE BETWEEN"],
  [/ROLLUP/g, "CUBE"],
];
const SLIPS_PER_QUERY = 3;
const DATABASES = 150;
const MOST_ROWS = 3;

function slipsOf(sql: string): string[] {
  return SLIPS.flatMap(([pattern, replacement]) =>
    [...sql.matchAll(pattern)].map(
      ({ index, 0: found }) => sql.slice(0, index) + replacement + sql.slice(index + found.length),
    ),
  );
}

/** The most rows in one table of a small database on which the sides differ. */
function witnessRows(contest: Contest): number | undefined {
  if (!search(contest, new Tally(contest), DATABASES, () => undefined)) return undefined;
  const steps = new Shrinker(contest.explorer, { leaps: 0, valueAttempts: 0, trials: 1 }).shrink();
  for (let step = steps.next(true); !step.done;) step = steps.next(contest.run() === DIFFERENT);
  return contest.run() === DIFFERENT
    ? Math.max(1, ...contest.workspace.tables.map(({ rows }) => rows.count))
    : undefined;
}

/** Each extent is asked for directly, so that no other stands guard for it. */
export async function proveWrongPairs(
  seed: number,
  wanted: number,
): Promise<{ pairs: number; modelled: number; problems: string[] }> {
  await loadSqlParser();
  const tally = { pairs: 0, modelled: 0, problems: [] as string[] };
  const streams = (["standard", "calcite", undefined] as const).map((dialect) =>
    generateCases({ seed, dialect, portable: dialect !== undefined }),
  );
  for (let draw = 0; tally.pairs < wanted; draw++) {
    const next = streams[draw % streams.length].next();
    if (next.done) break;
    const { schema, sql, dialect: name } = next.value;
    const slips = slipsOf(sql);
    const stride = Math.ceil(slips.length / SLIPS_PER_QUERY);
    for (const slip of slips.filter((_, index) => (index + draw) % stride === 0)) {
      let contest: Contest;
      try {
        const dialect = DIALECTS[name];
        const catalog = parseCatalog(schema, dialect);
        const [left, wrong] = [sql, slip].map((text) => parseStatement(text, catalog, dialect));
        const right = dialect.hasCluster ? planQuery(wrong, catalog, dialect).query : wrong;
        contest = new Contest(executor, assumeHints({ catalog, dialect, left, right }), { seed });
      } catch (error) {
        if (error instanceof LocatedError) continue;
        throw error;
      }
      const rows = tally.pairs < wanted ? witnessRows(contest) : undefined;
      if (rows === undefined) continue;
      tally.pairs++;
      for (const extent of rows <= MOST_ROWS ? [rows, "any" as const] : ["any" as const]) {
        const attempt = await prover.attempt(conjectureOf(contest, false), extent);
        if (attempt.kind === "candidate") tally.modelled++;
        if (attempt.kind === "proved")
          tally.problems.push(
            `a wrong pair is proved for ${extent} rows\n${name}: ${schema}\n${sql}\n${slip}`,
          );
      }
    }
  }
  return tally;
}
