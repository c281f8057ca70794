/** The operators that sort: limits and windows. */
import { RANKING_FUNCTIONS } from "../../spec/model/aggregate-functions.js";
import { withPickedType } from "../../spec/model/operands.js";
import { wideOrderOf } from "../../spec/model/order.js";
import {
  hasLimit,
  outputOf,
  type ColumnId,
  type Plan,
  type Sort,
  type SortKey,
  type Window,
  type WindowCall,
} from "../../spec/model/plan.js";
import { DECIMAL, DOUBLE } from "../../spec/model/types.js";
import { argumentCode } from "./aggregation.js";
import { Buffer } from "./buffers.js";
import {
  bind,
  liveIds,
  spend,
  variableOf,
  workerOf,
  type Consumer,
  type Context,
  type Place,
} from "./context.js";
import { SAW_FALSE, SAW_TRUE } from "../../spec/program/probes.js";
import { accumulatorOf } from "./runtime/accumulators.js";
import { applyLimit, type Limit } from "./runtime/limit.js";
import { arithmeticOf } from "./runtime/numbers.js";
import type { CellKey } from "../../spec/program/sorting.js";
import type { ChoicePoint } from "./runtime/ties.js";
import { WindowOperator, type WindowFunctionSpec, type WindowSpec } from "./runtime/window.js";
import { expressionsOf } from "./subqueries.js";

/** The columns to buffer, with those that the node's choice hashes first. */
export function bufferLayout(
  context: Context,
  node: Plan,
  input: Plan,
): { ids: ColumnId[]; choice?: ChoicePoint } {
  const choice = context.program.choices.get(node);
  const ids = [...new Set([...(choice?.columns ?? []), ...liveIds(context, input)])];
  return { ids, choice: choice && { salt: choice.salt, columns: choice.columns.length } };
}

export function cellKeys(keys: readonly SortKey[], ids: readonly ColumnId[], input: Plan): CellKey[] {
  return keys.map(({ column, descending, nullsFirst }) => {
    const type = outputOf(input).find(({ id }) => id === column)?.type;
    const approximate = type?.kind === "double";
    return { at: ids.indexOf(column), descending, nullsFirst, approximate, order: type && wideOrderOf(type) };
  });
}

export function produceSort(context: Context, node: Sort, place: Place, consume: Consumer): void {
  const { code, probes, run } = context;
  const { ids, choice } = bufferLayout(context, node, node.input);
  if (!hasLimit(node) || !choice) return context.produce(node.input, place, consume);

  const from = node.offset ?? 0;
  const limit: Limit = {
    keys: cellKeys(node.keys, ids, node.input),
    from,
    to: from + (node.fetch ?? Infinity),
    choice,
  };
  const [buffer, order] = [Buffer.create(code, ids.length), code.constant([])];
  buffer.fill(() =>
    context.produce(node.input, place, (env) => buffer.append(ids.map((id) => variableOf(env, id)))),
  );
  code.line(
    `${code.constant(applyLimit)}(${run}, ${code.constant(limit)}, ${workerOf(place)}, ${buffer.name}, ${order});`,
  );
  if (probes) {
    const binds = `${buffer.name}.count > ${code.constant(node.fetch === undefined ? from : limit.to)}`;
    code.line(
      `${code.constant(probes.readings)}[${probes.add({ kind: "limit", node })}] |= ${binds} ? ${SAW_TRUE} : ${SAW_FALSE};`,
    );
  }
  const position = code.name("i");
  const inRange = `${position} < ${buffer.name}.count && ${position} < ${code.constant(limit.to)}`;
  code.block(`for (let ${position} = ${code.constant(from)}; ${inRange}; ${position}++)`, () =>
    consume(bind(place.outer, ids, buffer.load(buffer.startOf(`${order}[${position}]`), ids.length))),
  );
}

function amountOf({ fn, args }: WindowCall): number {
  const amount =
    fn === "ntile" ? args[0] : fn === "lag" || fn === "lead" || fn === "nth_value" ? args[1] : undefined;
  return amount?.kind === "literal" ? Number(amount.value) : 1;
}

/** After the input's columns, each call has three cells: its argument, its default and its result. */
export function produceWindow(context: Context, node: Window, place: Place, consume: Consumer): void {
  const { code, dialect, run } = context;
  const calls = node.calls.filter(({ column }) => context.liveness.get(node)?.has(column.id));
  if (calls.length === 0) return context.produce(node.input, place, consume);

  const { ids, choice } = bufferLayout(context, node, node.input);
  const functions = calls.map((call, index): WindowFunctionSpec => {
    const valueAt = ids.length + 3 * index;
    const accumulator = RANKING_FUNCTIONS.some((fn) => fn === call.fn)
      ? undefined
      : accumulatorOf(call, dialect);
    return {
      fn: call.fn,
      accumulator,
      valueAt,
      defaultAt: valueAt + 1,
      resultAt: valueAt + 2,
      amount: amountOf(call),
      ignoreNulls: call.ignoreNulls === true,
    };
  });
  const partitionBy = node.partitionBy.map((column) => ({ column, descending: false, nullsFirst: true }));
  const rangeType = outputOf(node.input).find(({ id }) => id === node.orderBy[0]?.column)?.type;
  const spec: WindowSpec = {
    partitionKeys: cellKeys(partitionBy, ids, node.input),
    allKeys: cellKeys([...partitionBy, ...node.orderBy], ids, node.input),
    frame: node.frame,
    arithmetic: arithmeticOf(rangeType?.kind === "double" ? DOUBLE : DECIMAL, dialect),
    functions,
    choice,
    tiesAt: node.tiesBy === undefined ? undefined : ids.indexOf(node.tiesBy),
  };

  const buffer = Buffer.create(code, ids.length + 3 * calls.length);
  const store: Consumer = (env) => {
    const expressions = expressionsOf(context, node, env);
    const cells = calls.flatMap((written) => {
      const call = withPickedType(written, dialect);
      const value = argumentCode(context, call, expressions);
      const fallback = call.fn !== "count" && call.args[2] ? expressions.value(call.args[2]) : "null";
      return [call.filter ? `${expressions.isTrue(call.filter)} ? ${value} : null` : value, fallback, "null"];
    });
    buffer.append([...ids.map((id) => variableOf(env, id)), ...cells]);
  };
  buffer.fill(() => context.produce(node.input, place, store));
  spend(context, `${buffer.name}.count * ${2 * calls.length}`);
  code.line(`${code.constant(new WindowOperator(spec, buffer.rows))}.apply(${run}, ${workerOf(place)});`);
  buffer.forEach((at) => {
    const results = functions.map(({ resultAt }) => code.local(buffer.cell(at, resultAt)));
    consume(
      bind(
        place.outer,
        [...ids, ...calls.map(({ column }) => column.id)],
        [...buffer.load(at, ids.length), ...results],
      ),
    );
  });
}
