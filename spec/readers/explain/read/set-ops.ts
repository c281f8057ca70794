/** Union, Intersect and Minus. */
import { InvalidPlanError, UnsupportedError } from "../../../model/errors.js";
import { ref } from "../../../model/expr.js";
import { newColumn, type SetOp, type SortKey } from "../../../model/plan.js";
import { unify } from "../../../model/typing.js";
import { typeChecked } from "./expressions.js";
import { oneOf, type Operator } from "./operator.js";
import { evidentOrder, ordered } from "./order.js";
import { converted, isEmptyOfUnknownWidth, relationOf, widened, type Relation } from "./relation.js";

/** A merge union does not print its keys. They are the leading ones by which all its inputs are sorted. */
function mergeOrder(inputs: readonly Relation[], union: SetOp): SortKey[] {
  const orders = inputs
    .filter((input) => !isEmptyOfUnknownWidth(input))
    .map(({ plan, columns }) =>
      evidentOrder(plan).map((key) => ({
        ...key,
        column: union.columns[columns.findIndex(({ id }) => id === key.column)].id,
      })),
    );
  const differs = (key: SortKey, index: number): boolean =>
    orders.some((order) => JSON.stringify(order[index]) !== JSON.stringify(key));
  const length = orders[0].findIndex(differs);
  const common = length < 0 ? orders[0] : orders[0].slice(0, length);
  if (common.length === 0) throw new UnsupportedError("a merge union whose inputs show no common order");
  return common;
}

export function bindSetOp(operator: Operator, op: SetOp["op"]): Relation {
  const all = operator.required("all", oneOf({ true: true, false: false }));
  return setOpOver(operator, operator.inputs(1, Infinity), op, all);
}

export function setOpOver(
  operator: Operator,
  written: readonly Relation[],
  op: SetOp["op"],
  all: boolean,
): Relation {
  if (written.every(isEmptyOfUnknownWidth)) return written[0];

  const width = written.reduce((most, { columns }) => Math.max(most, columns.length), 0);
  const inputs = written.map((input) => widened(input, width));
  const narrow = inputs.find(({ columns }) => columns.length !== width);
  if (narrow) {
    throw new InvalidPlanError(
      `the inputs of ${operator.node.name} have ${width} and ${narrow.columns.length} columns`,
    );
  }
  const mixed = inputs[0].columns.findIndex((_, index) => {
    const kinds = new Set(
      inputs.map(({ columns }) => columns[index].type.kind).filter((kind) => kind !== "null"),
    );
    return kinds.has("text") && kinds.size > 1;
  });
  // Which side an engine would convert is not shown.
  if (mixed >= 0)
    throw new UnsupportedError(`a set operation that mixes text with another type in column ${mixed}`);
  const unified = inputs[0].columns.map((_, index) =>
    typeChecked(() =>
      unify(
        inputs.map(({ columns }) => ref(columns[index])),
        operator.reading.dialect,
      ),
    ),
  );
  const setOp: SetOp = {
    kind: "setOp",
    op,
    all,
    inputs: inputs.map(({ plan }, input) =>
      converted(
        plan,
        unified.map(({ args }) => args[input]),
      ),
    ),
    columns: unified.map(({ type }, index) => newColumn(inputs[0].columns[index].name, type)),
  };
  const result = relationOf(
    setOp,
    inputs[0].names,
    inputs.every(({ open }) => open),
  );
  return operator.kind === "MergeUnion" ? ordered(result, mergeOrder(inputs, setOp)) : result;
}
