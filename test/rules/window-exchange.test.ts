import { ruleTests } from "../planner/planning.js";

describe("WindowExchange", () => {
  const { fires } = ruleTests("WindowExchange");

  fires(
    "hashes by the partition and sorts",
    "SELECT RANK() OVER (PARTITION BY a ORDER BY b) FROM t",
    "SortExchange([hash[0]], collation=[[1]]",
  );
  fires("gathers a single partition", "SELECT SUM(a) OVER () FROM t", "Exchange([hash]) Project(a=[$1])");
});
