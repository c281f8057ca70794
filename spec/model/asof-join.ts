/** An ASOF join, as the lateral join that it stands for. */
import { InputError } from "./errors.js";
import { allOf, conjuncts, TRUE, type Call, type Expr } from "./expr.js";
import { newColumn, outputIds, outputOf, passThrough, type Join, type Plan } from "./plan.js";
import { columnsOf } from "./traverse.js";

const isInequality = (expr: Expr): expr is Call =>
  expr.kind === "call" && ["lt", "le", "gt", "ge"].includes(expr.fn);

/** Each left row takes the matching right row that is closest by the condition's one inequality. Ties fall arbitrarily. */
export function asofJoin(joinType: "inner" | "left", left: Plan, right: Plan, condition: Expr): Join {
  const tests = conjuncts(condition);
  const [match, another] = tests.filter(isInequality);
  const readsRight = (expr: Expr): boolean => columnsOf(expr).some((id) => outputIds(right).includes(id));
  const side = match?.args.findIndex(readsRight) ?? -1;
  if (side < 0 || another || readsRight(match.args[1 - side])) {
    throw new InputError("an ASOF join needs exactly one of <, <=, > and >= between its two sides");
  }
  const key = newColumn("closeness", match.args[side].type);
  const kept = outputOf(right).map(passThrough);
  const matching: Plan = { kind: "filter", input: right, predicate: allOf(tests) };
  const keyed: Plan = {
    kind: "project",
    input: matching,
    items: [...kept, { column: key, expr: match.args[side] }],
  };
  // Right values below the left one are closest when greatest.
  const descending = (match.fn === "gt" || match.fn === "ge") === (side === 1);
  const closest: Plan = {
    kind: "sort",
    input: keyed,
    keys: [{ column: key.id, descending, nullsFirst: false }],
    fetch: 1,
  };
  return {
    kind: "join",
    joinType,
    left,
    right: { kind: "project", input: closest, items: kept },
    condition: TRUE,
    lateral: true,
  };
}
