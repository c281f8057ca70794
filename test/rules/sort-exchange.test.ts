import { ruleTests } from "../planner/planning.js";

describe("SortExchange", () => {
  const { fires } = ruleTests("SortExchange");

  fires(
    "limits on each worker too",
    "SELECT id FROM t ORDER BY id LIMIT 2 OFFSET 1",
    "Sort(sort0=[$0], dir0=[ASC], fetch=[3]) Project",
  );
  fires(
    "does not above the threshold",
    "SET sortExchangeCopyThreshold=1; SELECT id FROM t ORDER BY id LIMIT 2",
    "isSortOnReceiver=[true]) Project",
  );
});
