/** TableModify. Two INSERTs agree if they put the same rows into the same table. */
import { UnsupportedError } from "../../../model/errors.js";
import { literal, ref } from "../../../model/expr.js";
import { TEXT } from "../../../model/types.js";
import type { Operator } from "./operator.js";
import { evidentOrder } from "./order.js";
import { projected, relationOf, type Relation } from "./relation.js";

/** The rows, after a column that names their table. */
export function bindTableModify(operator: Operator): Relation {
  const { reading, node } = operator;
  const text = (name: string): string => operator.required(name, (cursor) => cursor.match(/.*/y)?.[0] ?? "");
  const [table, operation] = [text("table"), text("operation")];
  if (operation !== "INSERT") throw new UnsupportedError(`${node.name} that does ${operation}`);
  if (node !== reading.tree.root) throw new UnsupportedError(`${node.name} below another operator`);
  operator.ignore("flattened");
  const [input] = operator.inputs(1);
  if (input.open)
    throw new UnsupportedError("an INSERT of an empty Values, whose width the text does not show");
  if (evidentOrder(input.plan).length > 0) throw new UnsupportedError("an INSERT of sorted rows");
  reading.assumptions.add("an INSERT is compared by the rows that it is given");
  const outputs = [
    { name: "TABLE", expr: literal(table, TEXT) },
    ...input.columns.map((column, index) => ({ name: `$${index}`, expr: ref(column) })),
  ];
  return relationOf(
    projected(input.plan, outputs),
    outputs.map(({ name }) => name),
  );
}
