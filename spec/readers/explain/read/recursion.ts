/** RepeatUnion. A spool above its step names the table through which the step reads the rows before. */
import { InvalidPlanError, UnsupportedError } from "../../../model/errors.js";
import { outputOf, type Plan } from "../../../model/plan.js";
import { unrolled } from "../../../model/recursion.js";
import { Operator, oneOf } from "./operator.js";
import { relationOf, type Relation } from "./relation.js";
import type { OperatorNode } from "./tree.js";

function spooled(node: OperatorNode, { reading, binders }: Operator): { table: string; input: OperatorNode } {
  if (!node.name.endsWith("TableSpool")) throw new UnsupportedError(`a RepeatUnion over ${node.name}`);
  const spool = new Operator(node, "TableSpool", reading, binders);
  for (const name of ["readType", "writeType"]) spool.required(name, oneOf({ lazy: true }));
  const table = spool.required("table", (cursor) => (cursor.match(/\[(.*)\]/y) ?? cursor.fail())[1]);
  spool.finish();
  return { table, input: spool.inputNodes(1)[0] };
}

export function bindRepeatUnion(operator: Operator): Relation {
  const { reading, binders } = operator;
  const all = operator.required("all", oneOf({ true: true, false: false }));
  const [seed, step] = operator.inputNodes(2).map((node) => spooled(node, operator));
  const start = reading.bind(seed.input, binders);
  if (start.open || seed.table !== step.table || reading.spools.has(step.table))
    throw new UnsupportedError("a RepeatUnion with an empty start, or whose spools are not its own");
  const stepOver = (rows: Plan): Plan => {
    reading.spools.set(step.table, relationOf(rows, start.names));
    const { plan, open } = reading.bind(step.input, binders);
    reading.spools.delete(step.table);
    if (open) throw new UnsupportedError("a RepeatUnion with an empty step");
    if (outputOf(plan).length === start.columns.length) return plan;
    throw new InvalidPlanError(`the inputs of ${operator.node.name} differ in their number of columns`);
  };
  const plan = unrolled({ name: step.table, start: start.plan, all, stepOver }, reading.dialect);
  if (!plan) throw new UnsupportedError("a RepeatUnion whose step does not read its rows");
  return relationOf(plan, start.names);
}
