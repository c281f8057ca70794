/** Wrong replacements for AggregateUnionTranspose. */
import { defineRule } from "../../reference-impl/planner/driver/rule.js";
import {
  aggregateUnionTranspose,
  type AggregateOverUnion,
} from "../../reference-impl/planner/rules/aggregate-union-transpose.js";
import { projected } from "../../reference-impl/planner/support/build.js";
import { isUniqueOn } from "../../reference-impl/planner/support/uniqueness.js";
import type { AggregateFunction } from "../../spec/model/aggregate-functions.js";
import { literal, ref } from "../../spec/model/expr.js";
import { mayBeNull, nullableColumns } from "../../spec/model/nullability.js";
import { outputOf, type Aggregate, type Plan } from "../../spec/model/plan.js";
import { mapInputs } from "../../spec/model/traverse.js";
import { BIGINT } from "../../spec/model/types.js";
import type { Mutant } from "./mutant.js";

/** The rule, with `spoil` applied to what it builds. */
function spoiled(spoil: (top: Aggregate, match: AggregateOverUnion) => Plan): Mutant["rule"] {
  const { definition } = aggregateUnionTranspose;
  return defineRule({
    ...definition,
    rewrite: (match, context) => spoil(definition.rewrite(match, context), match),
  });
}

function mapBranches(top: Aggregate, change: (branch: Aggregate) => Plan): Plan {
  return {
    ...top,
    input: mapInputs(top.input, (branch) => (branch.kind === "aggregate" ? change(branch) : branch)),
  };
}

function countRolledUpAs(fn: AggregateFunction): Mutant["rule"] {
  return spoiled((top, { aggregate }) => ({
    ...top,
    calls: top.calls.map((call, index) => (aggregate.calls[index].fn === "count" ? { ...call, fn } : call)),
  }));
}

const losesFilter = spoiled((top, { aggregate, union }) =>
  mapBranches(top, (branch) => ({
    ...branch,
    calls: branch.calls.map((call, index) => {
      const retyped =
        call.fn !== "count" &&
        mayBeNull(call.args[0], nullableColumns(branch.input)) !==
          mayBeNull(aggregate.calls[index].args[0], nullableColumns(union));
      return retyped ? { ...call, filter: undefined } : call;
    }),
  })),
);

const skipsUniqueBranches = spoiled((top) =>
  mapBranches(top, (branch) => {
    if (!isUniqueOn(branch.input, branch.keys)) return branch;
    const columns = outputOf(branch);
    const keys = columns.slice(0, branch.keys.length).map(ref);
    return projected(branch.input, columns, [
      ...keys,
      ...branch.calls.map(({ args }) => args[0] ?? literal(1, BIGINT)),
    ]);
  }),
);

export const TRANSPOSITION_MUTANTS: readonly Mutant[] = [
  {
    id: "AggregateUnionTranspose/count-rolled-up-as-count",
    description: "The top aggregate counts the branches' counts instead of adding them",
    rule: countRolledUpAs("count"),
  },
  {
    id: "AggregateUnionTranspose/count-rolled-up-as-sum",
    description: "COUNT rolls up as SUM, which is NULL over nothing",
    rule: countRolledUpAs("sum"),
  },
  {
    id: "AggregateUnionTranspose/filter-lost",
    description: "A call loses its FILTER in a branch whose argument differs from the union's in nullability",
    upstream: "CALCITE-7645",
    rule: losesFilter,
  },
  {
    id: "AggregateUnionTranspose/grouping-sets-lost",
    description: "The top aggregate groups by all its keys instead of by its grouping sets",
    upstream: "CALCITE-4700",
    rule: spoiled((top) => ({ ...top, groupingSets: undefined })),
  },
  {
    id: "AggregateUnionTranspose/unique-branch-not-aggregated",
    description: "A branch that is unique on the keys passes its arguments on as partial results",
    upstream: "CALCITE-4616",
    rule: skipsUniqueBranches,
  },
];
