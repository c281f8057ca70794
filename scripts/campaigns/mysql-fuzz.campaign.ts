import { startMysql } from "../../test/servers/mysql.js";
import type { Campaign } from "./campaign.js";
import { fuzzEngine, onServer, type EngineFuzz } from "./engine-fuzz.js";

const MYSQL: EngineFuzz = {
  adapter: "mysql",
  queries: { whole: 2000, slice: 100 },
  knownFaults: [/\b(EXCEPT|INTERSECT)\b/],
};

export const campaign: Campaign = {
  description: "fuzzes a MySQL server of its own, which must raise no false alarm",
  run: (setting) => onServer("RELCHECK_MYSQL_URL", startMysql, () => fuzzEngine(MYSQL, setting)),
};
