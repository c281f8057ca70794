import type { Campaign } from "./campaign.js";
import { differential } from "./differential.js";

export const campaign: Campaign = {
  description: "compares the calcite dialect with Calcite's engine on generated queries",
  run: (setting) =>
    differential({ adapter: "calcite-engine", rules: [], queries: { whole: 5000, slice: 150 } }, setting),
};
