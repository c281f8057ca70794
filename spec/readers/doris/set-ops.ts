/** UNION, INTERSECT and EXCEPT, and the readers of a CTE. */
import { InvalidPlanError } from "../../model/errors.js";
import { newColumn, type Plan } from "../../model/plan.js";
import { unify } from "../../model/typing.js";
import { named } from "./expressions.js";
import { oneRow } from "./leaves.js";
import {
  inputsOf,
  projected,
  readExpr,
  slotName,
  type OperatorReader,
  type SlottedPlan,
} from "./relation.js";
import { listOf, operatorsOf, type Operator } from "./tree.js";

const OPERATIONS = { Union: "union", Intersect: "intersect", Except: "except" } as const;

export const readSetOp: OperatorReader = (operator, reading) => {
  const op = OPERATIONS[operator.name as keyof typeof OPERATIONS];
  const ids = operator.list("outputs").map((items) => named(items).id);
  const regular = operator.list("regularChildrenOutputs");
  const inputs = inputsOf(operator, reading, regular.length);
  const branches = [...regular, ...operator.optionalList("constantExprsList")].map((list, index) => {
    const input: SlottedPlan = inputs[index] ?? { plan: oneRow(), slots: new Map() };
    const exprs = listOf(list, "a branch's outputs").map((items) =>
      readExpr(named(items).items, input, reading),
    );
    if (exprs.length !== ids.length) {
      throw new InvalidPlanError(
        `a branch has ${exprs.length} outputs where Physical${operator.name} has ${ids.length}`,
      );
    }
    return { input: input.plan, exprs };
  });
  if (branches.length === 0) throw new InvalidPlanError(`Physical${operator.name} has no inputs`);
  const unified = ids.map((_, position) =>
    unify(
      branches.map(({ exprs }) => exprs[position]),
      reading.dialect,
    ),
  );
  const plans = branches.map(({ input }, index): Plan => {
    const items = unified.map(({ args }) => ({
      column: newColumn("expr", args[index].type),
      expr: args[index],
    }));
    return { kind: "project", input, items };
  });
  const columns = ids.map((id, position) => newColumn(slotName(id, reading), unified[position].type));
  // A union never removes duplicates, whatever its qualifier. An aggregate above it does.
  const all = op === "union" || operator.word("qualifier") === "ALL";
  const plan: Plan =
    plans.length === 1 && plans[0].kind === "project"
      ? {
          ...plans[0],
          items: plans[0].items.map(({ expr }, position) => ({ column: columns[position], expr })),
        }
      : { kind: "setOp", op, all, inputs: plans, columns };
  return { plan, slots: new Map(ids.map((id, position) => [id, { columns: [columns[position]] }])) };
};

export const cteOf = (operator: Operator): string | undefined => operator.value("cteId").at(-1)?.text;

export const readAnchor: OperatorReader = (operator, reading) => {
  if (operator.inputs.length !== 2 || operator.inputs[0].name !== "CTEProducer") {
    throw new InvalidPlanError("PhysicalCTEAnchor takes a producer and a query");
  }
  return reading.read(operator.inputs[1]);
};

/** Each consumer reads its own copy of the producer. */
export const readConsumer: OperatorReader = (operator, reading) => {
  inputsOf(operator, reading, 0);
  const producer = operatorsOf(reading.root).find(
    (other) => other.name === "CTEProducer" && cteOf(other) === cteOf(operator),
  );
  if (!producer || operatorsOf(producer).includes(operator) || producer.offset > operator.offset) {
    throw new InvalidPlanError(`nothing above produces CTE ${cteOf(operator)}`);
  }
  const pairs = operator.list("map").map(([own, , produced]) => [named([own]).id, named([produced]).id]);
  const [input] = inputsOf(producer, reading, 1);
  // The map also lists what was pruned from the producer.
  const outputs = pairs.flatMap(([own, produced]) => {
    const slot = input.slots.get(produced);
    return slot ? [[own, slot] as const] : [];
  });
  return projected(input.plan, outputs, reading);
};
