import { described, having, relcheck, unless, verdictCounts, type Campaign } from "./campaign.js";

const DATABASES = { whole: 20, slice: 5 };
const LEAST_SHARE_PASSED = 0.85;

export const campaign: Campaign = {
  description: "runs the built-in fixtures on DuckDB, which must raise no alarm",
  run(setting) {
    const size = setting.slice ? "slice" : "whole";
    const flags = ["--adapter", "duckdb", "--databases", `${DATABASES[size]}`];
    const { results } = relcheck(["verify", ...flags], setting);
    const passed = having(results, "passed").length;
    return {
      summary: verdictCounts(results),
      problems: [
        ...having(results, "refuted", "mismatch", "invalid", "error").map(described),
        ...unless(passed > LEAST_SHARE_PASSED * results.length, `only ${passed} fixtures passed`),
      ],
    };
  },
};
