import type { Campaign } from "./campaign.js";
import { fuzzEngine, type EngineFuzz } from "./engine-fuzz.js";

const DATAFUSION: EngineFuzz = {
  adapter: "datafusion",
  queries: { whole: 1000, slice: 24 },
  knownFaults: [/\b(EXCEPT|INTERSECT) ALL\b/, /(EXISTS|IN|ANY|ALL|SELECT|[,<=>]) \(+SELECT\b/],
};

export const campaign: Campaign = {
  description: "fuzzes DataFusion, which must raise no false alarm",
  run: (setting) => fuzzEngine(DATAFUSION, setting),
};
