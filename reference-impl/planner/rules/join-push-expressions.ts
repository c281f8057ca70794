import { allOf, conjuncts, ref, type Expr } from "../../../spec/model/expr.js";
import { newColumn, outputOf, passThrough, type Plan } from "../../../spec/model/plan.js";
import { columnsOf } from "../../../spec/model/traverse.js";
import { defineRule } from "../driver/rule.js";
import { narrowed } from "../support/build.js";
import { isRepeatable, readsOnly } from "../support/expressions.js";
import { sidesOf, type Side } from "../support/joins.js";

/**
 * Join[f(a) = b.k](a, b) => Project(Join[v = b.k](Project[all, f(a) AS v](a), b))
 *
 * A function of one row has the same value in every pair of that row. As a column, it can be hashed.
 */
export const joinPushExpressions = defineRule({
  name: "JoinPushExpressions",
  match: (join) => {
    if (join.kind !== "join" || join.lateral) return undefined;
    const sideOf = (operand: Expr): Side | undefined =>
      (["left", "right"] as const).find(
        (side) => columnsOf(operand).length > 0 && readsOnly(operand, join[side]),
      );
    return conjuncts(join.condition).flatMap((equality, position) => {
      if (equality.kind !== "call" || equality.fn !== "eq" || !isRepeatable(equality)) return [];
      const [first, second] = equality.args.map(sideOf);
      const index = equality.args.findIndex((operand) => operand.kind !== "column");
      if (!first || !second || first === second || index < 0) return [];
      return [{ join, position, equality, index, side: index === 0 ? first : second }];
    });
  },
  when: {
    // A lookup probes a bare table.
    sideIsPlanned: ({ join, side }) => sidesOf(join).includes(side),
  },
  rewrite: ({ join, position, equality, index, side }) => {
    const [input, expr] = [join[side], equality.args[index]];
    const column = newColumn(`$f${outputOf(input).length}`, expr.type);
    const computing: Plan = {
      kind: "project",
      input,
      items: [...outputOf(input).map(passThrough), { column, expr }],
    };
    const condition = allOf(
      conjuncts(join.condition).with(position, { ...equality, args: equality.args.with(index, ref(column)) }),
    );
    return narrowed({ ...join, [side]: computing, condition }, outputOf(join));
  },
});
