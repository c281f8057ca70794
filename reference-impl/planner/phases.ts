/** Which rules run, and in what order. */
import { aggregateConstantKey } from "./rules/aggregate-constant-key.js";
import { aggregateDistinctCount } from "./rules/aggregate-distinct-count.js";
import { aggregateExchange } from "./rules/aggregate-exchange.js";
import { aggregateExtractFilter } from "./rules/aggregate-extract-filter.js";
import { aggregateKeyOrder } from "./rules/aggregate-key-order.js";
import { aggregatePartitioned } from "./rules/aggregate-partitioned.js";
import { aggregateProjectConstants } from "./rules/aggregate-project-constants.js";
import { aggregateProjectMerge } from "./rules/aggregate-project-merge.js";
import { aggregateReduceFunctions } from "./rules/aggregate-reduce-functions.js";
import { aggregateRemove } from "./rules/aggregate-remove.js";
import { aggregateSplit } from "./rules/aggregate-split.js";
import { aggregateTrim } from "./rules/aggregate-trim.js";
import { aggregateUnionAggregate } from "./rules/aggregate-union-aggregate.js";
import { aggregateUnionTranspose } from "./rules/aggregate-union-transpose.js";
import { columnPruning } from "./rules/column-pruning.js";
import { filterAggregateTranspose } from "./rules/filter-aggregate-transpose.js";
import { filterIntoJoin } from "./rules/filter-into-join.js";
import { filterIntoJoinCondition } from "./rules/filter-into-join-condition.js";
import { filterMerge } from "./rules/filter-merge.js";
import { filterProjectTranspose } from "./rules/filter-project-transpose.js";
import { filterSetOpTranspose } from "./rules/filter-set-op-transpose.js";
import { filterToAntiJoin } from "./rules/filter-to-anti-join.js";
import { filterToSemiJoin } from "./rules/filter-to-semi-join.js";
import { joinBroadcast } from "./rules/join-broadcast.js";
import { joinConditionPush } from "./rules/join-condition-push.js";
import { joinExchange } from "./rules/join-exchange.js";
import { joinLocal } from "./rules/join-local.js";
import { joinPushExpressions } from "./rules/join-push-expressions.js";
import { projectMerge } from "./rules/project-merge.js";
import { projectRemove } from "./rules/project-remove.js";
import { projectSetOpTranspose } from "./rules/project-set-op-transpose.js";
import { projectToValues } from "./rules/project-to-values.js";
import { pruneEmptyFilter } from "./rules/prune-empty-filter.js";
import { pruneEmptyInput } from "./rules/prune-empty-input.js";
import { pruneEmptyJoin } from "./rules/prune-empty-join.js";
import { pruneEmptySetOp } from "./rules/prune-empty-set-op.js";
import { pruneEmptyUnion } from "./rules/prune-empty-union.js";
import { reduceExpressions } from "./rules/reduce-expressions.js";
import { setOpExchange } from "./rules/set-op-exchange.js";
import { sortExchange } from "./rules/sort-exchange.js";
import { unionMerge } from "./rules/union-merge.js";
import { unionToDistinct } from "./rules/union-to-distinct.js";
import { windowExchange } from "./rules/window-exchange.js";
import type { Phase } from "./driver/driver.js";
import type { Rule } from "./driver/rule.js";

/** Merges and removes projections, and brings aggregates next to what they read. */
const TIDYING: readonly Rule[] = [
  projectMerge,
  projectRemove,
  projectToValues,
  aggregateProjectMerge,
  projectSetOpTranspose,
  unionMerge,
];

const PUSHDOWN: readonly Rule[] = [
  reduceExpressions,
  pruneEmptyFilter,
  pruneEmptyInput,
  pruneEmptyJoin,
  pruneEmptyUnion,
  pruneEmptySetOp,
  filterMerge,
  filterProjectTranspose,
  filterIntoJoin,
  filterIntoJoinCondition,
  joinConditionPush,
  filterAggregateTranspose,
  filterSetOpTranspose,
  filterToSemiJoin,
  filterToAntiJoin,
];

const NORMALIZING: readonly Rule[] = [...PUSHDOWN, ...TIDYING];
const PRUNE_COLUMNS: Phase = { name: "prune columns", rules: [columnPruning], wholePlan: true };

/** Off unless `usePlannerRules` names them. */
export const OPT_IN_RULES: readonly Rule[] = [aggregateUnionAggregate];

/** `added` are a caller's own rules. They run with the first normalization, ahead of its rules. */
export function logicalPhases(added: readonly Rule[], disabled: ReadonlySet<string>): Phase[] {
  // Transposition would undo the merge, so the two must not share a fixpoint.
  const merge: Phase = {
    name: "merge aggregates",
    rules: [unionToDistinct, aggregateUnionAggregate, ...TIDYING],
  };
  return [
    { name: "normalize", rules: [...added, ...NORMALIZING] },
    { name: "project join keys", rules: [joinPushExpressions] },
    PRUNE_COLUMNS,
    { name: "extract filters", rules: [aggregateExtractFilter] },
    { name: "push extracted filters", rules: NORMALIZING },
    ...(disabled.has(aggregateUnionAggregate.name) ? [] : [merge]),
    {
      name: "transpose aggregates",
      rules: [unionToDistinct, pruneEmptyUnion, ...TIDYING, aggregateRemove, aggregateUnionTranspose],
    },
    {
      name: "reduce aggregates",
      rules: [aggregateConstantKey, aggregateDistinctCount, aggregateReduceFunctions, ...NORMALIZING],
    },
    PRUNE_COLUMNS,
    { name: "project constants", rules: [aggregateProjectConstants] },
    { name: "finish", rules: [...TIDYING, aggregateKeyOrder] },
    { name: "trim groups", rules: [aggregateTrim] },
  ];
}

/** Without one of these, a plan would be wrong on a cluster. */
export const REQUIRED_RULES: readonly Rule[] = [
  aggregateExchange,
  joinExchange,
  setOpExchange,
  windowExchange,
  sortExchange,
];

export const EXCHANGE_PHASE: Phase = {
  name: "insert exchanges",
  rules: [aggregatePartitioned, aggregateSplit, joinLocal, joinBroadcast, ...REQUIRED_RULES],
};
