import type { Campaign } from "./campaign.js";
import { differential } from "./differential.js";

export const campaign: Campaign = {
  description: "compares the standard dialect with PostgreSQL on generated queries",
  run: (setting) => differential({ adapter: "postgres", queries: { whole: 20_000, slice: 300 } }, setting),
};
