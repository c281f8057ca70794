import assert from "node:assert/strict";
import { printFragments } from "../../spec/readers/explain/fragments.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { BOTH_BY_ID, ONE_BY_VAL, planPhysical } from "../distribution/support.js";

function headers(sql: string) {
  const { query, style } = planPhysical(sql);
  return printFragments(query.plan, style)
    .split("\n")
    .filter((line) => /FRAGMENT|PARTITION|COLO|SINK|EXCHANGE/.test(line))
    .map((line) => line.trim());
}

describe("printFragments", () => {
  before(loadSqlParser);

  it("shows a colocated union as one fragment", () => {
    assert.deepEqual(headers(BOTH_BY_ID), [
      "PLAN FRAGMENT 0",
      "PARTITION: BUCKETS: t2(id); BUCKETS: t3(id)",
      "HAS_COLO_PLAN_NODE: true",
      "RESULT SINK",
    ]);
  });

  it("starts a fragment at each exchange that moves rows", () => {
    assert.deepEqual(headers(ONE_BY_VAL), [
      "PLAN FRAGMENT 0",
      "PARTITION: RANDOM; HASH_PARTITIONED: val",
      "HAS_COLO_PLAN_NODE: false",
      "RESULT SINK",
      "EXCHANGE from fragment 1",
      "EXCHANGE from fragment 2",
      "PLAN FRAGMENT 1",
      "PARTITION: BUCKETS: t2(id)",
      "HAS_COLO_PLAN_NODE: true",
      "STREAM DATA SINK to fragment 0, RANDOM",
      "PLAN FRAGMENT 2",
      "PARTITION: BUCKETS: t3(id)",
      "HAS_COLO_PLAN_NODE: false",
      "STREAM DATA SINK to fragment 0, HASH_PARTITIONED: val",
    ]);
  });

  it("does not count a broadcast input as a partition or as colocated", () => {
    assert.deepEqual(headers("SELECT * FROM scattered AS s JOIN t1 ON s.val < t1.val").slice(0, 3), [
      "PLAN FRAGMENT 0",
      "PARTITION: RANDOM",
      "HAS_COLO_PLAN_NODE: false",
    ]);
  });
});
