/** Repeat: each row once for each grouping set, with NULL for the keys outside the set. */
import { UnsupportedError } from "../../model/errors.js";
import { anyOf, literal, predicate, ref, TRUE, type Expr } from "../../model/expr.js";
import { newColumn, type Plan } from "../../model/plan.js";
import { BIGINT } from "../../model/types.js";
import { call } from "../../model/typing.js";
import { is } from "../sql/text/tokens.js";
import { named, slotsIn } from "./expressions.js";
import {
  inputsOf,
  projected,
  readOutput,
  slotName,
  valueOf,
  type OperatorReader,
  type Slot,
} from "./relation.js";

export const readRepeat: OperatorReader = (operator, reading) => {
  const { dialect } = reading;
  const [input] = inputsOf(operator, reading, 1);
  const sets = operator.list("groupingSets").map((set) => slotsIn(set));
  const number = newColumn("set", BIGINT);
  const numbers: Plan = { kind: "values", columns: [number], rows: sets.map((_, index) => [index]) };
  const right: Plan = { kind: "exchange", strategy: "lookup", keys: [], input: numbers };
  const plan: Plan = { kind: "join", joinType: "inner", left: input.plan, right, condition: TRUE };
  const isSet = (index: number): Expr => predicate("eq", ref(number), literal(index, BIGINT));

  const outputs = operator.list("outputExpressions").map((item): [number, Expr | Slot] => {
    const output = named(item);
    const { id, items } = output;
    if (is(items[0], "grouping", "groupingid", "grouping_id")) {
      const bits = (set: readonly number[]): number =>
        slotsIn(items).reduce((sum, key) => 2 * sum + (set.includes(key) ? 0 : 1), 0);
      const branches = sets.flatMap((set, index) => [isSet(index), literal(bits(set), BIGINT)]);
      return [id, call("case", [...branches, literal(0, BIGINT)], dialect)];
    }
    if (items.length > 1) throw new UnsupportedError("an expression among the outputs of PhysicalRepeat");
    if (!input.slots.has(id) && slotName(id, reading) === "GROUPING_ID") return [id, ref(number)];
    const holding = sets.flatMap((set, index) => (set.includes(id) ? [isSet(index)] : []));
    if (holding.length === 0) return [id, readOutput(output, input, reading)];
    const value = valueOf(input, id, reading);
    return [id, call("case", [anyOf(holding), value, literal(null, value.type)], dialect)];
  });
  const apart = operator.has("groupingId") ? slotsIn(operator.value("groupingId")) : [];
  return projected(plan, [...outputs, ...apart.map((id) => [id, ref(number)] as const)], reading);
};
