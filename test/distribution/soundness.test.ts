import assert from "node:assert/strict";
import { checkPair } from "../../harness/backends/index.js";
import { generateCases } from "../../harness/fuzz/generate/index.js";
import { DISTRIBUTION_RULES } from "../../reference-impl/planner/distribution/index.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { planPhysical } from "./support.js";

const FIRINGS = 2;
const MOST_QUERIES = 500 * FIRINGS;

describe("the physical optimizer on generated queries", () => {
  before(loadSqlParser);

  for (const [seed, { name }] of DISTRIBUTION_RULES.entries()) {
    it(`gives right plans when ${name} fires`, async () => {
      let [fired, tried] = [0, 0];
      for (const { schema, sql, dialect } of generateCases({ seed, rule: name })) {
        assert.ok(++tried < MOST_QUERIES, `${name} fired only ${fired} times`);
        const { rulesFired, pair, text } = planPhysical(sql, dialect, schema);
        if (!rulesFired.includes(name)) continue;
        const { verdict, reason } = await checkPair(pair, { seed, databases: 100, shrink: false });
        assert.ok(!["refuted", "invalid", "error"].includes(verdict), [reason, schema, sql, text].join("\n"));
        if (verdict === "passed" && ++fired === FIRINGS) return;
      }
    });
  }
});

const LOOKUP = "/*+ joinOptions(join_strategy='lookup') */";
const AWKWARD = [
  "SELECT t1.id, x.n FROM t1, LATERAL (SELECT COUNT(*) AS n FROM t2 WHERE t2.val = t1.val) AS x",
  "SELECT id, (SELECT MAX(val) FROM scattered AS s WHERE s.id > t1.id) FROM t1 ORDER BY 2, 1 LIMIT 2",
  "SELECT (SELECT COUNT(*) FROM t1)",
  "SELECT id, val IN (SELECT val FROM t2) FROM t1",
  "SELECT COUNT(*) FROM tiny UNION ALL SELECT val FROM t1 GROUP BY val UNION ALL SELECT 7",
  "SELECT * FROM (VALUES (0), (1)) AS v(x) LEFT JOIN t1 ON v.x < t1.val",
  "SELECT * FROM (SELECT COUNT(*) AS n FROM t1) AS a FULL JOIN tiny ON a.n = tiny.id",
  "SELECT COALESCE(t1.id, t2.id), COUNT(*) FROM t1 FULL JOIN t2 ON t1.id = t2.id GROUP BY 1",
  "SELECT * FROM (SELECT t2.id FROM t1 LEFT JOIN t2 ON t1.id = t2.id) AS a JOIN (SELECT t2.id FROM t3 LEFT JOIN t2 ON t3.id = t2.id) AS b ON a.id IS NOT DISTINCT FROM b.id",
  "SELECT id, COUNT(*) FROM (SELECT id, val FROM t1 GROUP BY CUBE (id, val)) AS c GROUP BY id",
  "SELECT id, RANK() OVER (PARTITION BY id ORDER BY val DESC) FROM (SELECT * FROM t1 ORDER BY val, id LIMIT 3) AS l",
  "SELECT id, SUM(val) OVER (ORDER BY val DESC) FROM tiny",
  `SELECT ${LOOKUP} COUNT(*) FROM tiny LEFT JOIN t1 ON tiny.val = t1.id`,
  "SELECT t1.id FROM t1 JOIN scattered AS s ON t1.id = s.id INTERSECT SELECT id FROM t2",
  "SELECT s.id FROM t1 JOIN scattered AS s ON t1.id = s.id EXCEPT SELECT val FROM t2 GROUP BY val",
  "SELECT * FROM outbound AS o JOIN t1 ON o.src = t1.val AND o.dst = t1.id",
  "SELECT DISTINCT id FROM t1 ORDER BY id DESC LIMIT 2 OFFSET 1",
];

describe("the physical optimizer on awkward shapes", () => {
  before(loadSqlParser);

  for (const [dialect, options] of [
    ["doris", ""],
    ["pinot", ""],
    ["pinot", "SET useLiteMode=true; "],
  ] as const) {
    it(`gives right plans under ${dialect} ${options}`, async () => {
      for (const sql of AWKWARD) {
        const { pair, text } = planPhysical(options + sql, dialect);
        const { verdict, reason } = await checkPair(pair, { seed: 1, databases: 150, shrink: false });
        assert.equal(verdict, "passed", [reason, sql, text].join("\n"));
      }
    });
  }
});
