import { described, type Campaign } from "./campaign.js";
import { fuzzUntilFound, openPlanted, PLANTED } from "./planted-rules.js";

/** A slice runs one twin. test/adapters/calcite-rules.ci.ts refutes the wrong rules that are quick to refute. */
const SLICE_QUERIES = 100;

export const campaign: Campaign = {
  description: "fuzzes wrong Calcite rules, which must be refuted, and their mended twins, which must pass",
  async run({ seed, slice, out }) {
    const expected = slice
      ? [[PLANTED[seed % PLANTED.length].mended, "passed"]]
      : PLANTED.flatMap(({ wrong, mended }) => [
          [wrong, "refuted"],
          [mended, "passed"],
        ]);
    const calcite = await openPlanted(out);
    const problems: string[] = [];
    try {
      for (const [rule, verdict] of expected) {
        const results = await fuzzUntilFound(calcite, {
          rule,
          seed,
          queries: slice ? SLICE_QUERIES : undefined,
        });
        if (!results.every((result) => result.rule === rule && result.verdict === verdict))
          problems.push(results.map(described).join("\n"));
      }
    } finally {
      await calcite.close();
    }
    return {
      summary: `${expected.length - problems.length} of ${expected.length} rules as expected`,
      problems,
    };
  },
};
