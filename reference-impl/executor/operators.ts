/**
 * Each operator writes a loop that pushes its rows into its consumer's code, so a pipeline of scans,
 * filters, projections and probes becomes one nest of loops over local variables.
 */
import { withoutZeros } from "../../spec/model/exact.js";
import { dropsStoredZeros } from "../../spec/model/operands.js";
import type { Plan, Scan, Values } from "../../spec/model/plan.js";
import { produceAggregate } from "./aggregation.js";
import { produceExchange } from "./cluster.js";
import { Buffer } from "./buffers.js";
import { bind, homeOf, liveOutput, type Consumer, type Context, type Place } from "./context.js";
import { produceJoin } from "./joins.js";
import { equalitiesOf, forEachLinked, placeBelow, placeOf } from "./lookups.js";
import { produceSort, produceWindow } from "./ordering.js";
import { Rows } from "../../spec/program/rows.js";
import { isWorthComputingOnce, produceOnce } from "./reuse.js";
import { produceSetOp } from "./set-operations.js";
import { expressionsOf } from "./subqueries.js";

export function produceOperator(context: Context, plan: Plan, place: Place, consume: Consumer): void {
  const { code } = context;
  if (isWorthComputingOnce(context, plan, place))
    return produceOnce(
      context,
      plan,
      place,
      (own, keep) => produceOperator(context, plan, own, keep),
      consume,
    );
  switch (plan.kind) {
    case "scan":
    case "values":
      return produceStored(context, plan, place, consume);
    case "filter":
      return context.produce(
        plan.input,
        placeOf(plan.input, place, equalitiesOf(plan, context.dialect)),
        (env) => code.when(expressionsOf(context, plan, env).isTrue(plan.predicate), () => consume(env)),
      );
    case "project":
      return context.produce(plan.input, placeBelow(plan, place), (env) => {
        const expressions = expressionsOf(context, plan, env);
        const items = plan.items.filter(({ column }) => context.liveness.get(plan)?.has(column.id));
        const values = items.map(({ expr }) =>
          expr.kind === "column" ? expressions.value(expr) : code.local(expressions.value(expr)),
        );
        consume(
          bind(
            place.outer,
            items.map(({ column }) => column.id),
            values,
          ),
        );
      });
    case "join":
      return produceJoin(context, plan, place, consume);
    case "aggregate":
      return produceAggregate(context, plan, { ...place, equalities: undefined }, consume);
    case "window":
      return produceWindow(context, plan, place, consume);
    case "setOp":
      return produceSetOp(context, plan, place, consume);
    case "sort":
      return produceSort(context, plan, place, consume);
    case "exchange":
      return produceExchange(context, plan, place, consume);
  }
}

/** A stored row's last cell is its worker. */
function produceStored(context: Context, plan: Scan | Values, place: Place, consume: Consumer): void {
  const { code } = context;
  const { columns } = plan;
  const rows =
    plan.kind === "scan" ? context.tableRows(plan.table) : Rows.of(Math.max(columns.length, 1), plan.rows);
  const stored = new Buffer(code, rows);
  const live = liveOutput(context, plan);
  const ids = columns.map(({ id }) => id);
  const workerAt = (at: string): string =>
    plan.kind === "scan" ? stored.cell(at, columns.length) : homeOf(context, plan);
  forEachLinked(context, stored, ids, place, (at) =>
    code.when(place.worker && `${workerAt(at)} === ${place.worker}`, () => {
      const values = live.map((column) => {
        const cell = code.local(stored.cell(at, columns.indexOf(column)));
        return dropsStoredZeros(column.type) ? code.local(`${code.constant(withoutZeros)}(${cell})`) : cell;
      });
      consume(
        bind(
          place.outer,
          live.map(({ id }) => id),
          values,
        ),
      );
    }),
  );
}
