/**
 * Smaller conjectures about bags, each of which implies the whole.
 *
 * - Order. If the right side sorts by the left side's keys, perhaps with more after them, and slices alike, then
 *   it is enough that the two give the same bag of outputs and keys.
 * - Shared tops. An operator that both sides spell alike may give the same answers if its inputs are the same bag.
 */
import { hasLimit, outputIds, outputOf, type Column, type Plan } from "../spec/model/plan.js";
import type { Slice } from "../spec/program/prepare/index.js";
import { livenessOf } from "../spec/program/prepare/liveness.js";
import type { Program } from "../spec/program/program.js";
import type { Conjecture } from "../spec/program/prover.js";
import { operatorOf } from "./databases/structure.js";
import { NoProof } from "./smt/formula.js";

/** The program before the limit at its top, if that picks by the answer's order and cuts this slice. */
function beforeSlice(program: Program, slice: Slice): Program | undefined {
  const { plan, order } = program;
  if (plan.kind === "project") {
    const below = beforeSlice({ ...program, plan: plan.input }, slice);
    return below && { ...below, plan: { ...plan, input: below.plan } };
  }
  if (plan.kind !== "sort" || !hasLimit(plan) || plan.keys.length !== order.length) return undefined;
  const sortsAlike = plan.keys.every(
    (key, at) =>
      key.column === order[at].column &&
      key.descending === order[at].descending &&
      key.nullsFirst === order[at].nullsFirst,
  );
  const cutsAlike = (plan.offset ?? 0) === slice.offset && (plan.fetch ?? Infinity) === slice.fetch;
  return sortsAlike && cutsAlike ? { ...program, plan: plan.input } : undefined;
}

/** The same conjecture about bags. Throws NoProof. */
export function asBags(conjecture: Conjecture): Conjecture {
  const { order, slice } = conjecture.left;
  const right = slice ? beforeSlice(conjecture.right, slice) : conjecture.right;
  const follows = order.every(({ descending, nullsFirst }, at) => {
    const key = right?.order.at(at);
    return key?.descending === descending && key.nullsFirst === nullsFirst;
  });
  if (!right || !follows) throw new NoProof("the two sides sort or limit their answers in different ways");
  const withKeys = (program: Program): Program => {
    const keys = program.order
      .slice(0, order.length)
      .flatMap(({ column }) => outputOf(program.plan).filter(({ id }) => id === column));
    return { ...program, output: [...program.output, ...keys], order: [] };
  };
  const left = { ...withKeys(conjecture.left), slice: undefined };
  const bags = { ...conjecture, left, right: withKeys(right) };
  // Keys of two types may be equal here and yet tie differently.
  const kinds = ({ output }: Program): string =>
    output
      .slice(conjecture.left.output.length)
      .map(({ type }) => type.kind)
      .join();
  if (kinds(bags.left) !== kinds(bags.right))
    throw new NoProof("the two sides sort by keys of different types");
  return bags;
}

/** The conjecture below the operators that both sides begin with. Undefined if there are none. */
export function belowSharedTop(bags: Conjecture): Conjecture | undefined {
  const { left, right } = bags;
  const positions = ({ plan, output }: Program): string =>
    output.map(({ id }) => outputIds(plan).indexOf(id)).join();
  if (!("input" in left.plan && "input" in right.plan)) return undefined;
  if (positions(left) !== positions(right) || operatorOf(left.plan) !== operatorOf(right.plan))
    return undefined;
  const below = (program: Program, input: Plan): Program => {
    const live = livenessOf(program).get(input);
    const isRead = ({ id }: Column): boolean => live?.has(id) === true;
    return { ...program, plan: input, output: outputOf(input).filter(isRead) };
  };
  const inner = { ...bags, left: below(left, left.plan.input), right: below(right, right.plan.input) };
  return positions(inner.left) === positions(inner.right) ? (belowSharedTop(inner) ?? inner) : undefined;
}
