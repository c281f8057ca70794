import { exprKey } from "../../../spec/model/expr.js";
import { newColumn, passThrough, type Plan } from "../../../spec/model/plan.js";
import { exprsOf } from "../../../spec/model/traverse.js";
import { defineRule } from "../driver/rule.js";
import { columnsRead } from "../support/grouping.js";

/**
 * Aggregate[f(v, 50)](x) => Aggregate[f(v, 50)](Project[keys, v, 50](x))
 *
 * The extra column changes no row. Calcite passes every argument as a column, so Pinot's plans show it.
 */
export const aggregateProjectConstants = defineRule({
  name: "AggregateProjectConstants",
  match: (aggregate) => {
    if (aggregate.kind !== "aggregate") return undefined;
    const constants = aggregate.calls
      .flatMap(({ args }) => args.slice(1))
      .filter((arg) => arg.kind === "literal");
    return constants.length > 0
      ? { aggregate, constants: [...new Map(constants.map((each) => [exprKey(each), each])).values()] }
      : undefined;
  },
  when: {
    isNotYetProjected: ({ aggregate: { input }, constants }) =>
      input.kind !== "project" ||
      !constants.every((constant) => exprsOf(input).map(exprKey).includes(exprKey(constant))),
  },
  rewrite: ({ aggregate, constants }): Plan => {
    const read = columnsRead(aggregate).map(passThrough);
    const added = constants.map((expr, index) => ({
      column: newColumn(`$f${read.length + index}`, expr.type),
      expr,
    }));
    return { ...aggregate, input: { kind: "project", input: aggregate.input, items: [...read, ...added] } };
  },
});
