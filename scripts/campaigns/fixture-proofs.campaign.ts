import { described, having, relcheck, unless, type Campaign } from "./campaign.js";

const SHARDS = 16;
/** The files of the four rewrites. */
const REWRITES = ["SetOpPlans", "FilterAggregatePlans", "PhysicalOptimizerPlans", "MaterializedViewPlans"];
const LEAST_PROVED = { whole: 150, slice: 6 };

export const campaign: Campaign = {
  description: "counts the built-in fixtures that are proved to two rows or more",
  run(setting) {
    const share = setting.slice ? ["--shard", `${1 + (setting.seed % SHARDS)}/${SHARDS}`] : [];
    const { results } = relcheck(["verify", "--prove", "--databases", "300", ...share], setting);
    const proved = results.filter(({ proof }) => proof && proof.rows !== 1 && proof.workers !== 1);
    const counts = REWRITES.map((name) => proved.filter(({ file }) => file?.endsWith(`${name}.json`)).length);
    const byRewrite = REWRITES.map((name, at) => `${counts[at]} in ${name}`).join(", ");
    const least = LEAST_PROVED[setting.slice ? "slice" : "whole"];
    return {
      summary: `${proved.length} of ${results.length} proved: ${byRewrite}`,
      problems: [
        ...having(results, "refuted", "mismatch", "invalid", "error").map(described),
        ...unless(proved.length >= least, `fewer than ${least} are proved`),
        ...unless(setting.slice || !counts.includes(0), "one of the rewrites has no proof"),
      ],
    };
  },
};
