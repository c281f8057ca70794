/** From the operators that a rule matches to the outline of a query that has them. */
import type { Operand } from "../../optimizers/index.js";
import type { Draw } from "./draw.js";
import type { Operator, Spine } from "./relations.js";
import { ANY, drawPlace, SUBQUERIES } from "./shapes.js";

/** The generator's operators that give each operand. One that stands twice is twice as likely. */
const SPELLINGS: ReadonlyMap<string, readonly Operator[]> = new Map<string, readonly Operator[]>([
  ["any", ANY],
  ["scan", ["table"]],
  ["values", ["values", "empty"]],
  ["filter", ["filter"]],
  ["project", ["project", "project", "project", "project", "window"]],
  ["join", ["join"]],
  ["correlate", ["lateral"]],
  ["aggregate", ["aggregate", "aggregate", "aggregate", "distinct"]],
  ["union", ["union"]],
  ["intersect", ["intersect"]],
  ["except", ["except"]],
  ["setOp", ["union", "intersect", "except"]],
  ["sort", ["sort"]],
  ["window", ["window"]],
  ["subquery", ["filter", "filter", "project"]],
]);

/** False for an operator that only another rule can make. */
export function canSpell(operator: string): boolean {
  return SPELLINGS.has(operator);
}

const isOpen = (operand: Operand | undefined): boolean =>
  operand === undefined || (operand.operator === "any" && (operand.inputs ?? []).every(isOpen));

export function drawOperandSpine(draw: Draw, { operator: wanted, inputs = [] }: Operand): Spine {
  const operator = drawPlace(draw, SPELLINGS.get(wanted) ?? ANY);
  if (wanted === "subquery") draw.prefer(SUBQUERIES);
  const [first, second] = [inputs[0], inputs[1]].map((input) =>
    isOpen(input) ? [] : drawOperandSpine(draw, input),
  );
  if (first.length + second.length === 0) return [operator];
  // A branch that picks some of its input's columns would put a projection in between.
  draw.prefer(["branchColumns:all", ...(first.length > 0 && second.length > 0 ? ["twinBranch:yes"] : [])]);
  return inputs.length < 2 ? [operator, ...first] : [{ operator, second }, ...first];
}
