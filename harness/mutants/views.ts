/** Wrong replacements for the materialized-view rules. Dropped guards are derived elsewhere. */
import { defineRule } from "../../reference-impl/planner/driver/rule.js";
import {
  mergedGroups,
  viewAggregation,
  type AggregationMatch,
  type RollUp,
} from "../../reference-impl/planner/views/aggregation.js";
import { overView, viewCanCompute } from "../../reference-impl/planner/views/candidate.js";
import { filtered } from "../../reference-impl/planner/views/clauses.js";
import {
  halvesOf,
  unionAll,
  viewFullRewrite,
  viewSplitRewrite,
  windowIsCovered,
  type Split,
} from "../../reference-impl/planner/views/modes.js";
import { rowForRow, type Rewriting } from "../../reference-impl/planner/views/rewriting.js";
import { viewScan } from "../../reference-impl/planner/views/scan.js";
import { predicate, ref, TRUE, type Expr } from "../../spec/model/expr.js";
import type { ColumnId, Plan } from "../../spec/model/plan.js";
import { keyExpression } from "../../spec/model/select-block.js";
import { BIGINT } from "../../spec/model/types.js";
import { columnsOf, substitute, withFreshColumns } from "../../spec/model/traverse.js";
import { MS_PER_DAY } from "../../spec/model/values.js";
import type { Mutant } from "./mutant.js";

const aggregation = viewAggregation.definition;
const split = viewSplitRewrite.definition;

function aggregationWith(change: (rollUp: RollUp, match: AggregationMatch) => RollUp): Mutant["rule"] {
  return defineRule({
    ...aggregation,
    match: (candidate, context) =>
      [aggregation.match(candidate, context) ?? []].flat().map((match) => ({
        ...match,
        rollUps: match.rollUps.map((rollUp) => change(rollUp, match)),
      })),
  });
}

function splitWith(change: (halves: Split) => Partial<Split>): Mutant["rule"] {
  return defineRule({
    ...split,
    rewrite: (match, context) => split.rewrite({ ...match, ...change(match) }, context),
  });
}

/** Changes each half of a split, when the partial rows have the same columns as the query's groups. */
function perHalf(change: (groups: Plan, match: AggregationMatch) => Plan): Mutant["rule"] {
  return defineRule({
    ...split,
    rewrite: (match, context) => {
      const candidate = match.candidate as Partial<AggregationMatch>;
      if (!candidate.rollUps?.every(({ partial }) => partial.column.type.kind !== "sketch")) {
        return split.rewrite(match, context);
      }
      const whole = candidate as AggregationMatch;
      const halves = halvesOf(match).map((half) =>
        withFreshColumns(change(mergedGroups(whole, half), whole)),
      );
      return match.finish(unionAll(halves));
    },
  });
}

function limited(groups: Plan, { query: { order, limit } }: AggregationMatch): Plan {
  const keys = order.flatMap(({ expr, ...direction }) =>
    expr.kind === "column" ? [{ ...direction, column: expr.id }] : [],
  );
  return limit ? { kind: "sort", input: groups, keys, ...limit } : groups;
}

const estimatesSummed = defineRule({
  ...aggregation,
  rewrite: (match, context): Rewriting => {
    const isSketch = ({ partial }: RollUp): boolean => partial.column.type.kind === "sketch";
    const rollUps = match.rollUps.map((rollUp): RollUp => {
      const { partial, merge } = rollUp;
      if (!isSketch(rollUp)) return rollUp;
      const column = { ...partial.column, type: BIGINT };
      return {
        ...rollUp,
        partial: { ...partial, column, fn: merge.fn },
        merge: { ...merge, fn: "sum0", args: [] },
      };
    });
    const estimate = (expr: Expr): Expr =>
      expr.type.kind === "sketch"
        ? { kind: "call", fn: "sketch_estimate", args: [expr], type: BIGINT }
        : expr;
    const rewriting = aggregation.rewrite({ ...match, rollUps }, context);
    return {
      ...rewriting,
      items: rewriting.items.map(({ column, expr }) => ({ column, expr: estimate(expr) })),
    };
  },
});

/** For each base column, a stored group key of the same kind that is computed from it. */
function containingColumns({ query, view: { definition }, stored }: AggregationMatch): Map<ColumnId, Expr> {
  const containing = new Map<ColumnId, Expr>();
  definition.select.forEach(({ expr }, position) => {
    for (const id of columnsOf(keyExpression(definition, expr) ?? TRUE)) {
      const base = query.scan.columns[definition.scan.columns.findIndex((column) => column.id === id)];
      if (base.type.kind === expr.type.kind) containing.set(base.id, ref(stored.columns[position]));
    }
  });
  return containing;
}

export const VIEW_MUTANTS: readonly Mutant[] = [
  {
    id: "ViewFullRewrite/inclusive-watermark",
    description: "A query for time <= the watermark is served by the view alone",
    rule: defineRule({
      ...viewFullRewrite.definition,
      requires: {
        coversWindow: ({ candidate }) =>
          windowIsCovered(candidate, ({ limit, watermark }) => limit <= watermark),
      },
    }),
  },
  {
    id: "ViewFullRewrite/any-upper-bound",
    description: "Any upper bound on the time counts as covered, even one past the watermark",
    rule: defineRule({
      ...viewFullRewrite.definition,
      requires: { coversWindow: ({ candidate }) => windowIsCovered(candidate, () => true) },
    }),
  },
  {
    id: "ViewSplitRewrite/view-owns-watermark",
    description: "The view is asked for time <= the watermark, and the base table for time > it",
    rule: splitWith(({ isOld, isRecent }) => {
      const shifted = (expr: Expr): Expr =>
        expr.kind === "call" && expr.fn !== "is_null"
          ? predicate(expr.fn === "lt" ? "le" : "gt", ...expr.args)
          : expr;
      return { isOld: shifted(isOld), isRecent: isRecent.map(shifted) };
    }),
  },
  {
    id: "ViewSplitRewrite/null-time-lost",
    description: "Neither half reads the rows whose time is NULL",
    rule: splitWith(({ isRecent }) => ({ isRecent: isRecent.slice(0, 1) })),
  },
  {
    id: "ViewSplitRewrite/having-per-half",
    description: "HAVING is applied to each half before the merge",
    rule: perHalf((groups, { grouping }) => filtered(groups, grouping.having)),
  },
  {
    id: "ViewSplitRewrite/limit-per-half",
    description: "ORDER BY and LIMIT are applied to each half before the merge",
    rule: perHalf(limited),
  },
  {
    id: "ViewSplitRewrite/halves-not-merged",
    description: "Each half is finished alone, so a group that spans the watermark comes back twice",
    rule: defineRule({
      ...split,
      rewrite: (match) => unionAll(halvesOf(match).map((half) => withFreshColumns(match.finish(half)))),
    }),
  },
  {
    id: "ViewScan/residual-lost",
    description: "The rest of the query's filter is not applied to the view",
    rule: defineRule({ ...viewScan.definition, rewrite: (candidate) => rowForRow(candidate, []) }),
  },
  {
    id: "ViewAggregation/residual-lost",
    description: "The rest of the query's filter is not applied to the view",
    rule: defineRule({
      ...aggregation,
      rewrite: (match, context) => ({ ...aggregation.rewrite(match, context), residual: [] }),
    }),
  },
  {
    id: "ViewAggregation/count-as-count",
    description: "COUNT is rolled up as COUNT",
    rule: aggregationWith((rollUp) =>
      rollUp.partial.fn === "count" ? { ...rollUp, merge: { ...rollUp.merge, fn: "count" } } : rollUp,
    ),
  },
  {
    id: "ViewAggregation/count-as-sum",
    description: "COUNT is rolled up as SUM, which is NULL over nothing",
    rule: aggregationWith((rollUp) =>
      rollUp.partial.fn === "count" ? { ...rollUp, merge: { ...rollUp.merge, fn: "sum" } } : rollUp,
    ),
  },
  {
    id: "ViewAggregation/estimates-summed",
    description: "Each sketch is turned into its estimate, and those are added",
    rule: estimatesSummed,
  },
  {
    id: "ViewAggregation/key-summed",
    description: "SUM of one of the view's keys is taken over the view's rows",
    rule: aggregationWith((rollUp, match) => {
      const { fn, args, filter } = rollUp.partial;
      const sumsKey = fn === "sum" && !filter && !rollUp.stored && viewCanCompute(match, args);
      return sumsKey ? { ...rollUp, stored: overView(match, args[0]) } : rollUp;
    }),
  },
  {
    id: "ViewAggregation/residual-inside-grouped-expression",
    description: "A column counts as stored when a grouped expression contains it",
    upstream: "Pinot #18681",
    rule: defineRule({
      ...aggregation,
      requires: { ...aggregation.requires, residualIsStored: () => true },
      rewrite: (match, context) => {
        const rewriting = aggregation.rewrite(match, context);
        return {
          ...rewriting,
          residual: rewriting.residual.map((expr) => substitute(expr, containingColumns(match))),
        };
      },
    }),
  },
  {
    id: "ViewSplitRewrite/watermark-past-data",
    description: "The split is made a day past the rows that the view holds",
    upstream: "Pinot #18642",
    rule: splitWith(({ candidate: { view }, isRecent: [from, ...rest] }) => {
      if (from.kind !== "call" || !view.watermark) return {};
      const { inBase, milliseconds } = view.watermark;
      const later = Number(inBase.value) + (Number(inBase.value) / milliseconds) * MS_PER_DAY;
      return { isRecent: [predicate("ge", from.args[0], { ...inBase, value: Math.round(later) }), ...rest] };
    }),
  },
];
