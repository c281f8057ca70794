import assert from "node:assert/strict";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { MYSQL_ANSWERS } from "./mysql-answers.js";
import { GROUPINGS, SCHEMA } from "./mysql-group-by.js";
import { answer, bind } from "./support.js";

describe("MySQL's SQL", () => {
  before(loadSqlParser);

  for (const [accepted, sql] of GROUPINGS) {
    it(`${accepted ? "accepts" : "refuses"} ${sql}`, () => {
      const read = () => bind(sql, "mysql", SCHEMA);
      if (accepted) assert.doesNotThrow(read);
      else assert.throws(read, /must appear in GROUP BY/);
    });
  }

  const answers = [
    ["SELECT a, COUNT(*) FROM t WHERE a = 1", "1,2"],
    ["SELECT a, COUNT(*) FROM t WHERE a = 9", "null,0"],
    ["SELECT b, COUNT(*) FROM t WHERE b = 20 GROUP BY a", "20,1 | 20,1"],
    ["SELECT 1 + b MOD 3 * 2, MOD(b, 4) FROM t WHERE id > 0 && id < 2", "3,2"],
    ["SELECT a AS div, b AS mod FROM t WHERE id = 1", "1,10"],
  ];
  for (const [sql, rows] of [...answers, ...MYSQL_ANSWERS])
    it(sql, () => assert.equal(answer(sql, "mysql"), rows));
});
