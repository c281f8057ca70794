/** Hash joins and nested-loop joins. A join runs on each worker over what is there. */
import { UnsupportedError } from "../../model/errors.js";
import { allOf, predicate, ref, type Expr } from "../../model/expr.js";
import { newColumn, type JoinType, type Plan } from "../../model/plan.js";
import { BOOLEAN } from "../../model/types.js";
import { named } from "./expressions.js";
import { inputsOf, projected, readCondition, type OperatorReader } from "./relation.js";

const JOIN_TYPES: Readonly<Record<string, JoinType>> = {
  INNER_JOIN: "inner",
  CROSS_JOIN: "inner",
  LEFT_OUTER_JOIN: "left",
  RIGHT_OUTER_JOIN: "right",
  FULL_OUTER_JOIN: "full",
  LEFT_SEMI_JOIN: "semi",
  RIGHT_SEMI_JOIN: "semi",
  LEFT_ANTI_JOIN: "anti",
  RIGHT_ANTI_JOIN: "anti",
  NULL_AWARE_LEFT_ANTI_JOIN: "anti",
};

export const readJoin: OperatorReader = (operator, reading) => {
  const type = operator.word("type");
  if (!Object.hasOwn(JOIN_TYPES, type)) throw new UnsupportedError(`a join of the type ${type}`);
  const joinType = JOIN_TYPES[type];
  const oneSided = joinType === "semi" || joinType === "anti";
  const inputs = inputsOf(operator, reading, 2);
  const [left, right] = oneSided && type.startsWith("RIGHT") ? inputs.toReversed() : inputs;
  const slots = new Map([...left.slots, ...right.slots]);
  const conditions = (attribute: string): Expr[] =>
    operator.optionalList(attribute).map((items) => readCondition(items, { slots }, reading));
  const [hashed, other] = [conditions("hashCondition"), conditions("otherCondition")];
  const nullAware = type.startsWith("NULL_AWARE");
  // These come from IN, where an unknown comparison is not a false one.
  const threeValued = [...conditions("markCondition"), ...(nullAware ? hashed : [])];
  const plain = nullAware ? other : [...hashed, ...other];
  const join = { kind: "join", left: left.plan, right: right.plan } as const;

  if (!operator.has("MarkJoinSlotReference")) {
    if (nullAware && hashed.length === 0 && other.length > 0) {
      throw new UnsupportedError("a null-aware anti join without a hash condition");
    }
    const tests =
      joinType === "anti" ? threeValued.map((test) => predicate("is_not_false", test)) : threeValued;
    return {
      plan: { ...join, joinType, condition: allOf([...plain, ...tests]) },
      slots: oneSided ? left.slots : slots,
    };
  }
  if (!oneSided || !operator.has("markCondition")) {
    throw new UnsupportedError(`a mark join ${oneSided ? "without markCondition" : `of the type ${type}`}`);
  }
  const mark = newColumn("mark", BOOLEAN);
  const condition = allOf([...plain.map((test) => predicate("is_true", test)), ...threeValued]);
  const plan: Plan = { ...join, joinType: "mark", mark, condition };
  const value = joinType === "anti" ? predicate("not", ref(mark)) : ref(mark);
  return projected(
    plan,
    [...left.slots, [named(operator.value("MarkJoinSlotReference")).id, value]],
    reading,
  );
};
