/** Wrong replacements for the supporting rules and for exchange insertion. */
import { defineRule } from "../../reference-impl/planner/driver/rule.js";
import {
  aggregateReduceFunctions,
  reduceCalls,
} from "../../reference-impl/planner/rules/aggregate-reduce-functions.js";
import { aggregateSplit } from "../../reference-impl/planner/rules/aggregate-split.js";
import { aggregateTrim } from "../../reference-impl/planner/rules/aggregate-trim.js";
import { filterToAntiJoin } from "../../reference-impl/planner/rules/filter-to-anti-join.js";
import { joinExchange } from "../../reference-impl/planner/rules/join-exchange.js";
import { reduced, reduceExpressions } from "../../reference-impl/planner/rules/reduce-expressions.js";
import { setOpExchange } from "../../reference-impl/planner/rules/set-op-exchange.js";
import { sortExchange } from "../../reference-impl/planner/rules/sort-exchange.js";
import { windowExchange } from "../../reference-impl/planner/rules/window-exchange.js";
import { splitAggregate } from "../../reference-impl/planner/support/aggregate-split.js";
import { predicate } from "../../spec/model/expr.js";
import type { Plan } from "../../spec/model/plan.js";
import type { Mutant } from "./mutant.js";

const unchanged = (plan: Plan): Plan => plan;

export const SUPPORTING_MUTANTS: readonly Mutant[] = [
  {
    id: "ReduceExpressions/two-valued-logic",
    description: "Expressions are simplified as if nothing were NULL, so that p OR NOT p is TRUE",
    rule: defineRule({ ...reduceExpressions.definition, match: (plan) => reduced(plan, () => new Set()) }),
  },
  {
    id: "FilterToAntiJoin/null-ignored",
    description: "NOT IN is planned as NOT EXISTS, which a NULL does not stop",
    rule: defineRule({
      ...filterToAntiJoin.definition,
      rewrite: (match, context) =>
        filterToAntiJoin.definition.rewrite(
          { ...match, comparison: predicate("is_true", match.comparison) },
          context,
        ),
    }),
  },
  {
    id: "AggregateReduceFunctions/sum-of-nothing-is-zero",
    description: "SUM becomes $SUM0 even where a group may have no value",
    rule: defineRule({
      ...aggregateReduceFunctions.definition,
      rewrite: (aggregate, { dialect }) => reduceCalls(aggregate, dialect, () => true),
    }),
  },
  {
    id: "AggregateTrim/offset-ignored",
    description: "Each worker keeps fetch groups rather than offset + fetch",
    upstream: "Pinot #18600",
    rule: defineRule({
      ...aggregateTrim.definition,
      rewrite: (match, context) =>
        aggregateTrim.definition.rewrite(
          { ...match, limit: match.limit - (match.sort.offset ?? 0) },
          context,
        ),
    }),
  },
  {
    id: "AggregateSplit/exchange-dropped",
    description: "FINAL follows LEAF on the same worker",
    rule: defineRule({
      ...aggregateSplit.definition,
      rewrite: (aggregate) => splitAggregate(aggregate, unchanged),
    }),
  },
  {
    id: "JoinExchange/exchange-dropped",
    description: "Each worker joins the rows that it happens to hold",
    rule: defineRule({ ...joinExchange.definition, rewrite: unchanged }),
  },
  {
    id: "SetOpExchange/exchange-dropped",
    description: "Each worker compares the rows that it happens to hold",
    upstream: "Pinot #16330",
    rule: defineRule({ ...setOpExchange.definition, rewrite: unchanged }),
  },
  {
    id: "WindowExchange/exchange-dropped",
    description: "Each worker takes its own rows for a whole partition",
    rule: defineRule({ ...windowExchange.definition, rewrite: unchanged }),
  },
  {
    id: "SortExchange/exchange-dropped",
    description: "Each worker sorts and limits its own rows",
    rule: defineRule({ ...sortExchange.definition, rewrite: unchanged }),
  },
];
