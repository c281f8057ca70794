import { startMysql } from "../../test/servers/mysql.js";
import type { Campaign } from "./campaign.js";
import { differential, type Differential } from "./differential.js";

/** Where MySQL's own answer is wrong. docs/dialects.md has an example of each. */
export const knownBug: Differential["knownBug"] = ({ sql }, { witness }) => {
  if (/\bPI\(\)/.test(sql)) return "PI() is sent with six fraction digits";
  const losesRows = witness !== undefined && witness.right.length < witness.left.length;
  if (losesRows && /\bEXCEPT\b.*\bEXCEPT\b/s.test(sql))
    return "a second EXCEPT takes away a row that differs by a NULL";
  const isOfNoRows = witness?.left.length === 1 && /\bROLLUP\b/.test(sql) && /\bGROUPING\(/.test(sql);
  return isOfNoRows ? "GROUPING is 0 in the total of an input that is known to be empty" : undefined;
};

export const campaign: Campaign = {
  description: "compares the mysql dialect with a MySQL server on generated queries",
  async run(setting) {
    const server = await startMysql();
    process.env.RELCHECK_MYSQL_URL = server.url;
    try {
      return await differential(
        { adapter: "mysql", knownBug, queries: { whole: 5000, slice: 200 } },
        setting,
      );
    } finally {
      await server.stop();
    }
  },
};
