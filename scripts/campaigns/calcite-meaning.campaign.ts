import type { Campaign } from "./campaign.js";
import { differential } from "./differential.js";
import { CALCITE_BUGS } from "./engine-bugs.js";

export const campaign: Campaign = {
  description: "compares the calcite dialect with Calcite's engine on generated queries",
  run: (setting) =>
    differential(
      { adapter: "calcite-engine", rules: [], knownBug: CALCITE_BUGS, queries: { whole: 5000, slice: 150 } },
      setting,
    ),
};
