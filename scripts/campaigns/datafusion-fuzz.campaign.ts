import type { Campaign } from "./campaign.js";
import { amongBugs } from "./engine-bugs.js";
import { fuzzEngine, type EngineFuzz } from "./engine-fuzz.js";

const DATAFUSION: EngineFuzz = {
  adapter: "datafusion",
  queries: { whole: 1000, slice: 24 },
  knownBug: amongBugs([
    ["EXCEPT ALL and INTERSECT ALL miscount duplicates", /\b(EXCEPT|INTERSECT) ALL\b/],
    [
      "EXISTS over an aggregate loses rows",
      /\b(EXISTS|IN|ANY|ALL) \(SELECT (COUNT|SUM|MIN|MAX|BIT_\w+|BOOL_\w+)\((?!.*GROUP BY)/,
    ],
    ["a correlated NOT IN ignores its correlation", /\bNOT IN \(SELECT .* WHERE /],
    ["a constant NOT IN a subquery ignores NULL", /(\bNULL( AS \w+\))?| -?\d+|') NOT IN \(SELECT /],
    [
      "a correlated subquery loses the total of its grouping sets",
      /\(SELECT .* WHERE .* GROUP BY (ROLLUP|CUBE|GROUPING SETS)/,
    ],
    ["an empty scalar subquery is taken to be not NULL", /\(SELECT .*\)+ IS (NOT )?(NULL|DISTINCT)/],
  ]),
};

export const campaign: Campaign = {
  description: "fuzzes DataFusion, which must raise no false alarm",
  run: (setting) => fuzzEngine(DATAFUSION, setting),
};
