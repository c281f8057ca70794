import type { Campaign } from "./campaign.js";
import { fuzzEngine, type EngineFuzz } from "./engine-fuzz.js";

const DATAFUSION: EngineFuzz = {
  adapter: "datafusion",
  queries: { whole: 1000, slice: 24 },
  knownFaults: [
    /\b(EXCEPT|INTERSECT) ALL\b/,
    /\bEXISTS \(SELECT (COUNT|SUM|MIN|MAX|BIT_\w+|BOOL_\w+)\((?!.*GROUP BY)/,
    /\bNOT IN \(SELECT .* WHERE /,
    /\(SELECT .*\)+ IS (NOT )?(NULL|DISTINCT)/,
  ],
};

export const campaign: Campaign = {
  description: "fuzzes DataFusion, which must raise no false alarm",
  run: (setting) => fuzzEngine(DATAFUSION, setting),
};
