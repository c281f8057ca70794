import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { packageFile } from "../../harness/io/package-root.js";
import { verifyCommand } from "../../harness/app/commands/verify.js";
import { readFile } from "../../harness/io/files.js";
import { runOf } from "../../harness/app/library/options.js";
import { mutantRules } from "../../harness/mutants/index.js";
import type { Rule } from "../../reference-impl/planner/index.js";
import { inScratchFolder } from "../cli/support.js";

const PLANTED = [
  ["AggregateUnionTranspose/count-rolled-up-as-count", "SetOpPlans.json", "COUNT rolls up as"],
  ["AggregateUnionTranspose/without-keepsDuplicates", "SetOpPlans.json", "Counting over UNION"],
  ["AggregateExtractFilter/without-isGrandTotal", "FilterAggregatePlans.json", "GROUP BY: a group"],
  ["AggregateSplit/exchange-dropped", "SetOpPlans.json", "SUM is computed in each branch"],
];

describe("a planted unsound rule", () => {
  inScratchFolder();

  for (const [mutant, file, grep] of PLANTED) {
    it(`${mutant} is refuted with at most 3 rows, blamed, and refused by --update`, async () => {
      cpSync(packageFile("spec/fixtures"), ".", { recursive: true });
      const before = readFileSync(file);
      const options = { files: [file], update: true, rules: mutantRules(mutant) as Rule[] };
      const { results } = await verifyCommand(options, runOf({ jobs: 1, grep }), readFile);

      assert.deepEqual(
        results.map(({ verdict, rule }) => [verdict, rule]),
        [["refuted", mutant.split("/")[0]]],
      );
      assert.ok(results[0].witness!.rowCount <= 3);
      assert.notEqual(results[0].golden!.actual, results[0].golden!.expected);
      assert.deepEqual(readFileSync(file), before);
    });
  }
});
