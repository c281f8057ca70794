import { described, having, relcheck, unless, verdictCounts, type Campaign } from "./campaign.js";

const QUERIES = { whole: 10_000, slice: 600 };
/** A slice is too short to decide every rule. */
const SHARE_FIRED_IN_A_SLICE = 0.8;

export const campaign: Campaign = {
  description: "fuzzes the reference planner, whose every rule must pass",
  run(setting) {
    const queries = setting.slice ? QUERIES.slice : QUERIES.whole;
    const { results } = relcheck(["fuzz", "--queries", `${queries}`], setting);
    const accepted = having(results, "passed", setting.slice ? "inconclusive" : "passed");
    const fired = results.filter(({ fired = 0 }) => fired > 0).length;
    return {
      summary: `${queries} queries; rules: ${verdictCounts(results)}`,
      problems: [
        ...results.filter((result) => !accepted.includes(result)).map(described),
        ...unless(fired > SHARE_FIRED_IN_A_SLICE * results.length, `only ${fired} rules fired`),
      ],
    };
  },
};
