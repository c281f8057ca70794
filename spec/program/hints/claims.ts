/** The hints that say some rows are already together, each as the placements that would make it true. */
import { subexpressions } from "../../model/expr.js";
import { isReplicated } from "../../model/placement.js";
import { outputIds, type Aggregate, type ColumnId, type Hints, type Plan } from "../../model/plan.js";
import type { Statement } from "../../model/query.js";
import { exprsOf, nodesOf } from "../../model/traverse.js";
import { allStored, equatedColumns, storedColumns, type StoredColumn } from "./stored-columns.js";

export interface Claim {
  readonly hint: string;
  /** It holds if, for any one entry, the tables are colocated on those columns. */
  readonly ways: readonly (readonly StoredColumn[])[];
}

type Key = readonly (readonly [Plan, ColumnId])[];

function claim(hint: string, keys: readonly Key[]): Claim {
  const ways = keys.map((key) => allStored(key.map(([plan, id]) => storedColumns(plan, id))));
  return { hint, ways: ways.filter((way) => way !== undefined) };
}

function says(hints: Hints | undefined, name: string, option: string, value = "true"): boolean {
  return hints?.[name]?.[option]?.toLowerCase() === value;
}

const GROUPS_TOGETHER = "is_partitioned_by_group_by_keys";
const LEAF_IS_FINAL = "is_leaf_return_final_result";
const JOIN_TOGETHER = "is_colocated_by_join_keys";
const WINDOW_TOGETHER = "is_partitioned_by_window_keys";
const SET_TOGETHER = "is_colocated_by_set_op_keys";

/** Their finished values combine as their states do. */
const SELF_MERGING = ["count", "sum", "sum0", "min", "max", "any_value", "bool_and", "bool_or"];

function aggregateClaims({ input, keys, calls, hints }: Aggregate): Claim[] {
  const groupKeys = keys.map((id): Key => [[input, id]]);
  if (says(hints, "aggoptions", GROUPS_TOGETHER) && keys.length > 0)
    return [claim(GROUPS_TOGETHER, groupKeys)];
  if (!says(hints, "aggoptions", LEAF_IS_FINAL)) return [];
  // Distinct counts add up if no value is on two workers. Other results need their whole group.
  return calls
    .filter(({ fn, distinct }) => distinct || !SELF_MERGING.includes(fn))
    .map(({ fn, args }) => {
      const counted = fn === "count" || fn === "distinct_count" ? args : [];
      const values = counted.flatMap((arg): Key[] => (arg.kind === "column" ? [[[input, arg.id]]] : []));
      return claim(LEAF_IS_FINAL, [...values, ...groupKeys]);
    });
}

/** An IN subquery is a join that has no node yet, so the statement holds its hints. */
function inSubqueryClaims(input: Plan, filter: Plan): Claim[] {
  return exprsOf(filter)
    .flatMap((expr) => subexpressions(expr))
    .flatMap((expr) => {
      if (expr.kind !== "subquery" || expr.comparison !== "eq") return [];
      const keys = expr.operands.flatMap((operand, index): Key[] =>
        operand.kind === "column" && outputIds(input).includes(operand.id)
          ? [
              [
                [input, operand.id],
                [expr.plan, outputIds(expr.plan)[index]],
              ],
            ]
          : [],
      );
      return [claim(JOIN_TOGETHER, keys)];
    });
}

export function claimsOf(plan: Plan, statementHints: Statement["hints"]): Claim[] {
  const anywhere = (name: string, option: string): boolean =>
    statementHints.some(({ hints }) => says(hints, name, option));

  return nodesOf(plan).flatMap((node): Claim[] => {
    switch (node.kind) {
      case "aggregate":
        return aggregateClaims(node);
      case "filter":
        return anywhere("joinoptions", JOIN_TOGETHER) ? inSubqueryClaims(node.input, node) : [];
      case "join": {
        const bothLocal = ["left", "right"].every((side) =>
          says(node.hints, "joinoptions", `${side}_distribution_type`, "local"),
        );
        const replicated = nodesOf(node).some((below) => below.kind === "scan" && isReplicated(below));
        if (replicated || !(bothLocal || says(node.hints, "joinoptions", JOIN_TOGETHER))) return [];
        const keys = equatedColumns(node).map(([left, right]): Key => [
          [node.left, left],
          [node.right, right],
        ]);
        return [claim(bothLocal ? "distribution_type='local'" : JOIN_TOGETHER, keys)];
      }
      case "window":
        if (!anywhere("windowoptions", WINDOW_TOGETHER) || node.partitionBy.length === 0) return [];
        return [
          claim(
            WINDOW_TOGETHER,
            node.partitionBy.map((id): Key => [[node.input, id]]),
          ),
        ];
      case "setOp": {
        if (!anywhere("setopoptions", SET_TOGETHER)) return [];
        const keys = node.columns.map((_, index): Key =>
          node.inputs.map((input) => [input, outputIds(input)[index]]),
        );
        return [claim(SET_TOGETHER, keys)];
      }
      default:
        return [];
    }
  });
}
