/** Plans that print exactly as they are written. */
import type { PlanStyle } from "../../spec/readers/explain/index.js";
import { DEPT, EMP, LOG, over } from "./support.js";

const project = (input: string, ...exprs: string[]): string =>
  over(`LogicalProject(${exprs.map((expr, i) => `EXPR$${i}=[${expr}]`).join(", ")})`, input);

const CALCITE: Record<string, string> = {
  literals: project(
    EMP,
    ...["1", "-5:BIGINT", "1.50:DECIMAL(3, 2)", "1.0E-5:DOUBLE", "2.5E0:REAL", "true", "null:INTEGER"],
    ...["'it''s ]'", "'a':VARCHAR(20)", "2014-01-01", "2014-01-01 10:00:00", "10:30:00.250:TIME(3)"],
    "9007199254740993:BIGINT",
  ),
  "literals that take their type from a call": project(LOG, "+($2, 1)", "<($3, 1.5E0)", "AND($1, true)"),
  functions: project(
    EMP,
    ...[
      "CASE(IS NULL($2), 0, -($2))",
      "TRIM(FLAG(LEADING), 'x', $1)",
      "LIKE($1, 'a%')",
      "LIKE($1, 'a!%', '!')",
    ],
    ...[
      "EXTRACT(FLAG(YEAR), $4)",
      "+($4, 86400000:INTERVAL DAY)",
      "ROUND($3)",
      "ROUND($3, 1)",
      "CHAR_LENGTH($1)",
    ],
    ...["CAST($0):BIGINT NOT NULL", "CAST($2):VARCHAR(3)", "RAND()", "IS NOT DISTINCT FROM($0, $2)"],
  ),
  searches: project(
    EMP,
    ...[
      "SEARCH($2, Sarg[(-∞..0), 7, [9..10), (12..20], [30..+∞); NULL AS TRUE])",
      "SEARCH($2, Sarg[1; NULL AS FALSE])",
    ],
    ...[
      "SEARCH($1, Sarg['a':VARCHAR(10), 'b':VARCHAR(10)]:VARCHAR(10))",
      "SEARCH($4, Sarg[[2014-01-01..2015-01-01)])",
    ],
    ...["TRUE", "FALSE", "IS NULL", "IS NOT NULL", "=", "<>"].map((form) => `SEARCH($2, Sarg[${form}])`),
  ),
  values: "LogicalValues(tuples=[[{ 1, 'a', 1.5, null }, { 2, 'bc', 2.0, true }]])",
  "a row of no columns": over("LogicalProject", "LogicalValues(tuples=[[{  }]])"),
  "grouping sets": over(
    "LogicalAggregate(group=[{1, 2}], groups=[[{1, 2}, {2}, {}]], C=[COUNT(DISTINCT $0, $3)], agg#1=[GROUPING($2, $1)])",
    EMP,
  ),
  "filtered aggregates": over(
    "LogicalAggregate(group=[{}], S=[$SUM0($2) WITHIN DISTINCT ($0) FILTER $1], T=[LITERAL_AGG(true)])",
    LOG,
  ),
  sort: over(
    "LogicalSort(sort0=[$2], sort1=[$1], dir0=[ASC-nulls-first], dir1=[DESC], offset=[1], fetch=[2])",
    EMP,
  ),
  "set operations": over(
    "LogicalMinus(all=[true])",
    over("LogicalUnion(all=[false])", DEPT, DEPT, DEPT),
    over("LogicalIntersect(all=[false])", DEPT, DEPT),
  ),
  ...Object.fromEntries(
    ["inner", "left", "right", "full", "semi", "anti", "left_mark"].map((type) => [
      `${type} join`,
      over(`LogicalJoin(condition=[=($2, $5)], joinType=[${type}])`, EMP, DEPT),
    ]),
  ),
  correlate: over(
    "LogicalCorrelate(correlation=[$cor0], joinType=[left], requiredColumns=[{2}])",
    over("LogicalJoin(condition=[true], joinType=[inner])", DEPT, DEPT),
    over("LogicalFilter(condition=[=($cor0.id0, $2)])", EMP),
  ),
  "conditional correlate": over(
    "LogicalConditionalCorrelate(correlation=[$cor0], joinType=[left_mark], requiredColumns=[{1}], condition=[=($0, $2)])",
    "LogicalValues(tuples=[[{ 1, 2 }]])",
    over("LogicalFilter(condition=[=($cor0.#1, $0)])", DEPT),
  ),
  subqueries: `LogicalProject(variablesSet=[[$cor0]], A=[$SCALAR_QUERY({
LogicalAggregate(group=[{}], M=[MAX($0)])
  LogicalFilter(condition=[EXISTS({
LogicalFilter(condition=[AND(=($0, $cor1.dept), =($1, $cor0.name))])
  ${DEPT}
})], variablesSet=[[$cor1]])
    ${EMP}
})], B=[IN($0, $1, {
${DEPT}
})], C=[<= SOME($0, {
LogicalValues(tuples=[[{ 1 }]])
})], D=[UNIQUE({
${DEPT}
})])
  ${DEPT}`,
  windows: over(
    "LogicalWindow(window#0=[window(order by [4] range between 172800000:INTERVAL DAY PRECEDING and CURRENT ROW EXCLUDE TIES aggs [COUNT(DISTINCT $2)])], constants=[[172800000:INTERVAL DAY]])",
    over(
      "LogicalWindow(window#0=[window(partition {1, 2} order by [0 DESC-nulls-last] rows between 2 PRECEDING and UNBOUNDED FOLLOWING aggs [SUM($3), LAG($2, 1) IGNORE NULLS])], constants=[[1, 2]])",
      EMP,
    ),
  ),
};

const TEXT = 'VARCHAR CHARACTER SET "UTF-8"';

const PINOT_LOGICAL = `LogicalSort(sort0=[$1], dir0=[DESC], offset=[0], fetch=[10])
  PinotLogicalSortExchange(distribution=[hash], collation=[[1 DESC]], isSortOnSender=[false], isSortOnReceiver=[true])
    PinotLogicalAggregate(group=[{0}], agg#0=[DISTINCTCOUNT($1)], agg#1=[PERCENTILE($2, 50)], aggType=[FINAL], collations=[[1 DESC]], limit=[10])
      PinotLogicalExchange(distribution=[hash[0]])
        PinotLogicalAggregate(group=[{0}], agg#0=[DISTINCTCOUNT($1)], agg#1=[PERCENTILE($2, 50)], aggType=[LEAF], collations=[[]], limit=[10])
          LogicalJoin(condition=[=($2, $3)], joinType=[semi])
            PinotLogicalExchange(distribution=[single])
              LogicalProject(a=[SUBSTR($1, 0, 2)], a=[_UTF-8'x':${TEXT}], b=[LENGTH(CONCAT($1, _UTF-8'-'))])
                LogicalFilter(condition=[<>($1, _UTF-8'foo')])
                  PinotLogicalTableScan(table=[[default, emp]])
            PinotLogicalExchange(distribution=[broadcast], relExchangeType=[PIPELINE_BREAKER])
              LogicalProject(d=[TIMESTAMPDIFF(FLAG(DAY), DATETRUNC(_UTF-8'MONTH', $0), 1997-02-01 00:00:00:TIMESTAMP(3))])
                PinotLogicalTableScan(table=[[default, log]])`;

const PINOT_PHYSICAL = `PhysicalExchange(exchangeStrategy=[SINGLETON_EXCHANGE])
  PhysicalWindow(window#0=[window(partition {0} order by [1] rows between UNBOUNDED PRECEDING and CURRENT ROW aggs [ROW_NUMBER()])])
    PhysicalExchange(exchangeStrategy=[PARTITIONING_EXCHANGE], distKeys=[[0]], collation=[[1]])
      PhysicalAggregate(group=[{0}], agg#0=[DISTINCTCOUNT($1)], aggType=[LEAF], leafReturnFinalResult=[true], limit=[100])
        PhysicalJoin(condition=[=($0, $2)], joinType=[inner])
          PhysicalExchange(exchangeStrategy=[IDENTITY_EXCHANGE])
            PhysicalValues(tuples=[[{ 1, _UTF-8'bar' }]])
          PhysicalExchange(exchangeStrategy=[LOOKUP_LOCAL_EXCHANGE])
            PhysicalTableScan(table=[[default, dept]])`;

export const SAMPLES: readonly { name: string; text: string; style: PlanStyle }[] = [
  ...Object.entries(CALCITE).map(([name, text]) => ({ name, text, style: "calcite" as const })),
  { name: "Pinot's logical form", text: PINOT_LOGICAL, style: "pinot-logical" },
  { name: "Pinot's physical form", text: PINOT_PHYSICAL, style: "pinot-physical" },
];
