import { startPostgres } from "../../test/servers/postgres.js";
import type { Campaign } from "./campaign.js";
import { fuzzEngine, onServer, type EngineFuzz } from "./engine-fuzz.js";

const POSTGRES: EngineFuzz = { adapter: "postgres", queries: { whole: 2000, slice: 80 } };

export const campaign: Campaign = {
  description: "fuzzes a PostgreSQL server of its own, which must raise no false alarm",
  run: (setting) => onServer("RELCHECK_POSTGRES_URL", startPostgres, () => fuzzEngine(POSTGRES, setting)),
};
