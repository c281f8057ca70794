import assert from "node:assert/strict";
import { PGlite } from "@electric-sql/pglite";
import fc from "fast-check";
import {
  AMBIGUOUS,
  arbitraryCases,
  type GeneratedCase,
  type GeneratorOptions,
} from "../../harness/fuzz/generate/index.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { onCluster, onOneNode, withPostgres, type Agreement } from "./agreement.js";

/** For a longer run: RELCHECK_TEST_SCALE=50 RELCHECK_TEST_SEED=7 npx mocha --timeout 0 test/differential/*.test.ts */
const SCALE = Number(process.env.RELCHECK_TEST_SCALE ?? 1);
const SEED = Number(process.env.RELCHECK_TEST_SEED ?? 1);

async function assertAgreement(
  options: GeneratorOptions,
  runs: number,
  agree: (generated: GeneratedCase) => Promise<Agreement>,
) {
  const numRuns = runs * SCALE;
  let exercised = 0;
  const property = fc.asyncProperty(arbitraryCases(options), async (generated) => {
    const { compared, difference } = await agree(generated);
    if (compared > 0) exercised++;
    assert.equal(difference, undefined, `${generated.schema}\n${generated.sql}\n${difference}`);
  });
  await fc.assert(property, { seed: SEED, numRuns });
  assert.ok(exercised > 0.6 * numRuns, `only ${exercised} of ${numRuns} queries returned rows`);
}

describe("generated queries", () => {
  before(loadSqlParser);

  for (const dialect of ["calcite", "pinot", "doris"] as const) {
    it(`mean the same to the executor and the oracle in the ${dialect} dialect`, () =>
      assertAgreement({ dialect }, 25, onOneNode));
  }

  it("mean the same to the executor and the oracle on a cluster", () => assertAgreement({}, 50, onCluster));

  it("mean the same to the executor, the oracle and PostgreSQL", async () => {
    const postgres = new PGlite();
    try {
      await assertAgreement({ portable: true, avoid: AMBIGUOUS }, 50, (generated) =>
        withPostgres(postgres, generated),
      );
    } finally {
      await postgres.close();
    }
  });
});
