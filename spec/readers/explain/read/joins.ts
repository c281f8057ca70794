/** Joins and Correlate. */
import { asofJoin } from "../../../model/asof-join.js";
import { InvalidPlanError, UnsupportedError } from "../../../model/errors.js";
import { allOf, conjuncts, TRUE, type Expr } from "../../../model/expr.js";
import { newColumn, type Join, type JoinType, type SortKey } from "../../../model/plan.js";
import { freeColumnsOf } from "../../../model/traverse.js";
import { BOOLEAN } from "../../../model/types.js";
import { uniqueNames } from "../spelling/vocabulary.js";
import { Scope } from "./expressions.js";
import { aTerm, oneOf, type Operator } from "./operator.js";
import { evidentOrder, ordered, writtenOrder } from "./order.js";
import {
  columnAt,
  emptyRelation,
  isEmptyOfUnknownWidth,
  relationOf,
  widened,
  type Relation,
  type RowShape,
} from "./relation.js";
import { readOrdinalSet, type Term } from "./terms.js";
import { subtreeEnd } from "./tree.js";
import { usesIn } from "./variables.js";

const aJoinType = oneOf<JoinType>({
  inner: "inner",
  left: "left",
  right: "right",
  full: "full",
  semi: "semi",
  anti: "anti",
  left_mark: "mark",
});

/** The inputs' rows side by side. Only the last may be of unknown width. */
export function joinedRow(inputs: readonly Relation[]): RowShape {
  if (inputs.slice(0, -1).some(({ open }) => open)) {
    throw new UnsupportedError("a join after an empty Values, whose width the text does not show");
  }
  const names = inputs.flatMap((input) => input.names);
  return {
    columns: inputs.flatMap(({ columns }) => columns),
    names: uniqueNames(names).map((name, position) => (names[position] === "" ? "" : name)),
    open: inputs.some(({ open }) => open),
  };
}

interface JoinLine {
  readonly joinType: JoinType;
  readonly condition?: Term;
  /** The variables through which the right input may read the left row. */
  readonly variables: readonly string[];
  readonly required?: readonly number[];
}

function joined(operator: Operator, { joinType, condition, variables, required }: JoinLine): Relation {
  const { reading, binders, node } = operator;
  const [leftNode, rightNode] = operator.inputNodes(2);
  const left = reading.bind(leftNode, binders);
  const keepsRight = joinType === "right" || joinType === "full";
  if (isEmptyOfUnknownWidth(left) && !keepsRight) return emptyRelation();
  if (!left.open) required?.forEach((ordinal) => columnAt(left.columns, ordinal));

  const rightText =
    variables.length > 0 ? reading.source.text.slice(rightNode.start, subtreeEnd(rightNode)) : "";
  const binder = { row: left, declared: variables, uses: usesIn(rightText), required: required ?? [] };
  const right = widened(reading.bind(rightNode, [...binders, binder]), 1);
  const readsLeft = freeColumnsOf(right.plan).some((id) => left.columns.some((column) => column.id === id));
  if (readsLeft && keepsRight) throw new InvalidPlanError(`a ${joinType} join cannot be correlated`);

  const row = joinedRow([left, right]);
  const predicate = condition ? new Scope(operator, row).condition(condition) : TRUE;
  const merges = operator.kind === "MergeJoin";
  const join: Join = {
    kind: "join",
    joinType,
    left: (merges && evidentOrder(left.plan).length === 0 ? ordered(left, mergeKeys(predicate, left)) : left)
      .plan,
    right: right.plan,
    condition: predicate,
    ...((readsLeft || (required && !keepsRight)) && { lateral: true }),
    ...(joinType === "mark" && { mark: newColumn("mark", BOOLEAN) }),
  };
  const leftOnly = joinType === "semi" || joinType === "anti" || joinType === "mark";
  const result = leftOnly
    ? relationOf(join, joinType === "mark" ? [...left.names, "mark"] : left.names)
    : relationOf(join, row.names, row.open);
  // Calcite's physical joins stream their left input, and its planner relies on that order.
  const streams = (merges || node.name.startsWith("Enumerable")) && !keepsRight;
  return streams ? ordered(result, writtenOrder(left.plan)) : result;
}

/** The order that a merge join requires of its left input. */
function mergeKeys(condition: Expr, left: Relation): SortKey[] {
  const equated = conjuncts(condition).flatMap((part) =>
    part.kind === "call" && part.fn === "eq" ? part.args : [],
  );
  return equated.flatMap((key) =>
    key.kind === "column" && left.columns.some(({ id }) => id === key.id)
      ? [{ column: key.id, descending: false, nullsFirst: false }]
      : [],
  );
}

export function bindJoin(operator: Operator): Relation {
  const { kind } = operator;
  const condition = operator.required("condition", aTerm);
  const written = operator.required("joinType", aJoinType);
  operator.ignore("semiJoinDone", "algorithm", "cost", "joinHints", "stateTtlHints");
  if (kind === "MergeJoin") operator.reading.assumptions.add("a merge join's inputs are sorted on its keys");
  // The old SemiJoin operator prints joinType=[inner].
  const joinType =
    written !== "inner" ? written : kind === "SemiJoin" ? "semi" : kind === "AntiJoin" ? "anti" : written;
  return joined(operator, { joinType, condition, variables: operator.variables() });
}

export function bindAsofJoin(operator: Operator): Relation {
  const { reading, binders } = operator;
  if (reading.distributed) throw new UnsupportedError("an ASOF join on a cluster");
  const [left, right] = operator.inputNodes(2).map((node) => reading.bind(node, binders));
  if (right.open) throw new UnsupportedError("an ASOF join with an empty Values");
  const row = joinedRow([left, right]);
  const tests = ["condition", "matchCondition"].map((name) =>
    new Scope(operator, row).condition(operator.required(name, aTerm)),
  );
  const joinType = operator.required(
    "joinType",
    oneOf<"inner" | "left">({ asof: "inner", left_asof: "left" }),
  );
  return relationOf(asofJoin(joinType, left.plan, right.plan, allOf(tests)), row.names);
}

export function bindCorrelate(operator: Operator): Relation {
  operator.variables();
  return joined(operator, {
    variables: [
      operator.required("correlation", (cursor) => (cursor.match(/\$cor\d+/y) ?? cursor.fail())[0]),
    ],
    joinType: operator.required("joinType", aJoinType),
    required: operator.optional("requiredColumns", readOrdinalSet) ?? [],
    condition: operator.optional("condition", aTerm),
  });
}
