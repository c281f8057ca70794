import { startMysql } from "../../test/servers/mysql.js";
import type { Campaign } from "./campaign.js";
import { MYSQL_BUGS } from "./engine-bugs.js";
import { fuzzEngine, onServer, type EngineFuzz } from "./engine-fuzz.js";

const MYSQL: EngineFuzz = {
  adapter: "mysql",
  queries: { whole: 2000, slice: 100 },
  knownBug: MYSQL_BUGS,
};

export const campaign: Campaign = {
  description: "fuzzes a MySQL server of its own, which must raise no false alarm",
  run: (setting) => onServer("RELCHECK_MYSQL_URL", startMysql, () => fuzzEngine(MYSQL, setting)),
};
