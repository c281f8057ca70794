import { startMysql } from "../../test/servers/mysql.js";
import type { Campaign } from "./campaign.js";
import { differential } from "./differential.js";
import { MYSQL_BUGS } from "./engine-bugs.js";

export const campaign: Campaign = {
  description: "compares the mysql dialect with a MySQL server on generated queries",
  async run(setting) {
    const server = await startMysql();
    process.env.RELCHECK_MYSQL_URL = server.url;
    try {
      return await differential(
        { adapter: "mysql", knownBug: MYSQL_BUGS, queries: { whole: 5000, slice: 200 } },
        setting,
      );
    } finally {
      await server.stop();
    }
  },
};
