import { catalogOf } from "../../harness/cases/catalogs.js";
import { fixturesFor } from "../../harness/mutants/fixture-order.js";
import { hunt } from "../../harness/mutants/hunt.js";
import { MUTANTS } from "../../harness/mutants/index.js";
import { checkOptimized } from "../../harness/optimizers/index.js";
import { referenceOptimizer } from "../../harness/optimizers/reference.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { unless, type Campaign } from "./campaign.js";

/** A slice has one mutant in this many. */
const SHARDS = 12;
const DATABASES = 500;

export const campaign: Campaign = {
  description: "asks for a proof of each mutant's wrong plan, with a search of one database",
  async run({ seed, slice }) {
    await loadSqlParser();
    const problems: string[] = [];
    const counts = { wrong: 0, refuted: 0 };
    for (const mutant of MUTANTS.filter((_, index) => !slice || index % SHARDS === seed % SHARDS)) {
      const { caught } = await hunt(mutant, fixturesFor(mutant), { seed, databases: DATABASES });
      if (!caught?.check.witness) continue;
      const { schema, sql, dialect: name = "pinot" } = caught.query;
      const dialect = DIALECTS[name];
      const input = { schema: schema.text, catalog: catalogOf(schema, dialect), dialect, sql };
      const options = { seed, databases: 1, prove: true, blame: false, shrink: false };
      const { verdict, proof } = await checkOptimized(referenceOptimizer([mutant.rule]), input, options);
      const rows = Math.max(
        ...caught.check.witness.tables.map((table) => (table.view ? 0 : table.rows.length)),
      );
      counts.wrong++;
      if (verdict === "refuted") counts.refuted++;
      if (proof && (proof.rows === "any" || proof.rows >= rows))
        problems.push(`${mutant.id} is proved for ${proof.rows} rows, but ${rows} break it\n${sql}`);
    }
    return {
      summary: `${counts.wrong} wrong plans: ${problems.length} proved against their witness, ${counts.refuted} refuted`,
      problems: [...problems, ...unless(counts.wrong > 0, "no mutant was caught")],
    };
  },
};
