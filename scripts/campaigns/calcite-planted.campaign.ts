import { described, relcheck, type Campaign } from "./campaign.js";
import { compilePlanted, PLANTED } from "./planted-rules.js";

/** A slice runs one twin. test/adapters/calcite-rules.ci.ts refutes the first ten wrong rules. */
const SLICE_QUERIES = 100;

export const campaign: Campaign = {
  description: "fuzzes wrong Calcite rules, which must be refuted, and their mended twins, which must pass",
  async run(setting) {
    Object.assign(process.env, await compilePlanted(setting.out));
    const expected = setting.slice
      ? [[PLANTED[setting.seed % PLANTED.length].mended, "passed"]]
      : PLANTED.flatMap(({ wrong, mended }) => [
          [wrong, "refuted"],
          [mended, "passed"],
        ]);
    const budget = setting.slice ? ["--queries", `${SLICE_QUERIES}`] : [];
    const misses = expected.flatMap(([rule, verdict]) => {
      const { results } = relcheck(["fuzz", "--adapter", "calcite", "--rule", rule, ...budget], setting);
      const met =
        verdict === "passed"
          ? results.every((result) => result.verdict === verdict)
          : results.some((result) => result.verdict === verdict);
      return met ? [] : [results.map(described).join("\n")];
    });
    for (const name of ["RELCHECK_CALCITE_CLASSPATH", "RELCHECK_CALCITE_RULES"]) delete process.env[name];
    return {
      summary: `${expected.length - misses.length} of ${expected.length} rules as expected`,
      problems: misses,
    };
  },
};
