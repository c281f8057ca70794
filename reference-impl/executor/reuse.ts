/** The code that keeps a subquery from doing the same work for each outer row. */
import { outputIds, type Plan } from "../../spec/model/plan.js";
import { freeColumnsOf, nodesOf } from "../../spec/model/traverse.js";
import { foreignCallsOf } from "../../spec/program/functions/calls.js";
import { Buffer } from "./buffers.js";
import { bind, liveIds, variableOf, type Consumer, type Context, type Place } from "./context.js";
import { hashKeyOf } from "./joins.js";
import { forEachLinked, isPlainJoin, linkOf } from "./lookups.js";
import { Answers } from "./runtime/answers.js";

/** In row steps. Until a run has taken this many, answering anew is quicker than looking an answer up. */
const WORK_BEFORE_REMEMBERING = 5000;

export type EachRow = (handle: (values: readonly string[]) => void) => void;

const isRepeatable = ({ program }: Context, plan: Plan): boolean =>
  !nodesOf(plan).some((node) => program.choices.has(node)) && foreignCallsOf(plan).length === 0;

/** A buffer that takes the rows when a run first comes here. */
export function filledOncePerRun({ code, run }: Context, width: number, eachRow: EachRow): Buffer {
  const [buffer, filled] = [Buffer.create(code, width), code.shared("filled")];
  code.block(`if (${filled} !== ${run}.serial)`, () => {
    buffer.fill(() => eachRow((values) => buffer.append(values)));
    code.line(`${filled} = ${run}.serial;`);
  });
  return buffer;
}

/** Whether it joins stored tables by hash, and can raise no error. */
const joinsByHash = (plan: Plan, place: Place): boolean =>
  isPlainJoin(plan) &&
  hashKeyOf(plan, place) !== undefined &&
  [plan.left, plan.right].every((input) => input.kind === "scan" || joinsByHash(input, place));

/** If each table's rows can be looked up by the outer row, the whole join may be far more than is ever read. */
const readsWholeTable = (plan: Plan, place: Place): boolean =>
  nodesOf(plan).some((node) => node.kind === "scan" && !linkOf(outputIds(node), place));

/** Whether it gives the same rows for every outer row, and would read some table whole for each. */
export function isWorthComputingOnce(context: Context, plan: Plan, place: Place): boolean {
  return (
    place.outer.size > 0 &&
    place.worker === undefined &&
    (plan.kind === "aggregate" || (joinsByHash(plan, place) && readsWholeTable(plan, place))) &&
    freeColumnsOf(plan).length === 0 &&
    isRepeatable(context, plan)
  );
}

export function produceOnce(
  context: Context,
  plan: Plan,
  place: Place,
  produce: (place: Place, consume: Consumer) => void,
  consume: Consumer,
): void {
  const ids = liveIds(context, plan);
  const buffer = filledOncePerRun(context, ids.length, (handle) =>
    produce({ outer: new Map(), equalities: place.equalities }, (env) =>
      handle(ids.map((id) => variableOf(env, id))),
    ),
  );
  forEachLinked(context, buffer, ids, place, (at) =>
    consume(bind(place.outer, ids, buffer.load(at, ids.length))),
  );
}

/** A function like `answer`, that of a correlated subquery, which a long run asks once for each list of arguments. */
export function remembering(
  context: Context,
  plan: Plan,
  answer: string,
  parameters: readonly string[],
): string {
  const { code, run } = context;
  if (!isRepeatable(context, plan)) return answer;
  const list = parameters.join(", ");
  return code.define(parameters, () => {
    code.line(`if (${run}.work < ${WORK_BEFORE_REMEMBERING}) return ${answer}(${list});`);
    code.line(`return ${code.constant(new Answers())}.of(${run}.serial, ${answer}, [${list}]);`);
  });
}
