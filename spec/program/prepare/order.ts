/**
 * Gives each operator that depends on the order of its input that order as keys of its own.
 *
 * Where engines differ on whether an order survives, the doubt must not raise an alarm. So the left
 * side promises only the order that it surely has, and the right side keeps any that it plausibly has.
 */
import { scanOrder } from "../../model/catalog.js";
import {
  DEFAULT_FRAME,
  newColumn,
  outputOf,
  passThrough,
  type Join,
  type Plan,
  type SortKey,
  type Values,
  type Window,
} from "../../model/plan.js";
import type { Query } from "../../model/query.js";
import { mapInputs, mapSubplans } from "../../model/traverse.js";
import { BIGINT, INTEGER } from "../../model/types.js";
import { makeEnumOrderExplicit } from "./enums.js";
import { runsOnOneWorker } from "./workers.js";

export type Side = "left" | "right";

/** A plan, perhaps with trailing columns added, and the order of each worker's rows. */
interface Ordered {
  readonly plan: Plan;
  readonly order: readonly SortKey[];
}

export function makeOrderExplicit(written: Plan, query: Query, side: Side): Ordered {
  const root = makeEnumOrderExplicit(written);
  const lenient = side === "right";
  const fromPlan = query.source === "plan";
  const onCluster = lenient && query.distributed === true;

  /** For a consumer that ignores order, and needs exactly the columns that it had. */
  const asBag = (node: Plan): Plan => {
    const dependsOnOrder = (node.kind === "sort" && node.keys.length === 0) || node.kind === "window";
    if (!dependsOnOrder) return mapSubplans(mapInputs(node, asBag), asBag);
    const { plan } = withOrder(node);
    if (outputOf(plan).length === outputOf(node).length) return plan;
    return { kind: "project", input: plan, items: outputOf(node).map(passThrough) };
  };

  const withOrder = (original: Plan): Ordered => {
    const node = mapSubplans(original, asBag);
    const ownOrder = (order: readonly SortKey[]): Ordered => ({ plan: mapInputs(node, asBag), order });
    const inherited = (input: Plan): Ordered => {
      const below = withOrder(input);
      return { ...below, plan: mapInputs(node, (other, index) => (index === 0 ? below.plan : asBag(other))) };
    };
    switch (node.kind) {
      case "sort": {
        if (fromPlan && lenient && node.keys.length > 0 && node.input.kind === "join" && !node.trims) {
          // Rows that come in order stay as they are.
          const { plan: input, order } = withOrder(node.input);
          const keys = startsWith(order, node.keys) ? order : node.keys;
          return { plan: { ...node, input, keys }, order: keys };
        }
        if (node.keys.length > 0) return ownOrder(node.trims ? [] : node.keys);
        if (node.trims || (!lenient && !fromPlan)) return ownOrder([]);
        const { plan: input, order } = withOrder(node.input);
        return { plan: { ...node, input, keys: order }, order };
      }
      case "project": {
        const { plan: input, order } = withOrder(node.input);
        const dropped = outputOf(input).filter(
          ({ id }) =>
            order.some((key) => key.column === id) && !node.items.some((item) => item.column.id === id),
        );
        return { plan: { ...node, input, items: [...node.items, ...dropped.map(passThrough)] }, order };
      }
      case "exchange":
        if (node.order?.length) return ownOrder(node.order);
        return !onCluster || node.strategy === "identity" || runsOnOneWorker(node.input)
          ? inherited(node.input)
          : ownOrder([]);
      case "filter":
        return lenient ? inherited(node.input) : ownOrder([]);
      case "window": {
        if (!lenient) return ownOrder([]);
        const { plan: input, order } = withOrder(node.input);
        return {
          plan: { ...node, input, orderBy: onCluster && fromPlan ? arrivalOrder(node, order) : node.orderBy },
          order,
        };
      }
      case "join": {
        const keepsLeftOrder = node.joinType !== "right" && node.joinType !== "full";
        if (!(lenient && fromPlan && keepsLeftOrder)) return ownOrder([]);
        const pairsRows = !node.lateral && (node.joinType === "inner" || node.joinType === "left");
        return pairsRows ? streamed(node, withOrder(node.left), withOrder(node.right)) : inherited(node.left);
      }
      case "scan":
        return ownOrder(lenient && fromPlan ? scanOrder(node) : []);
      case "values":
        return lenient && node.rows.length > 1 ? inListedOrder(node) : ownOrder([]);
      default:
        return ownOrder([]);
    }
  };

  return lenient || fromPlan || query.ordered ? withOrder(root) : { plan: asBag(root), order: [] };
}

function startsWith(order: readonly SortKey[], prefix: readonly SortKey[]): boolean {
  return prefix.every((key, index) => {
    const other = order.at(index);
    return (
      other?.column === key.column &&
      other.descending === key.descending &&
      other.nullsFirst === key.nullsFirst
    );
  });
}

/** A join takes each left row in turn, and yields its matches in the order in which they came. */
function streamed(join: Join, left: Ordered, right: Ordered): Ordered {
  if (left.order.length === 0 || right.order.length === 0)
    return { plan: { ...join, left: left.plan, right: right.plan }, order: left.order };
  const turn = newColumn("turn", BIGINT);
  const numbered: Window = {
    kind: "window",
    input: left.plan,
    partitionBy: [],
    orderBy: left.order,
    frame: DEFAULT_FRAME,
    calls: [{ column: turn, fn: "row_number", args: [] }],
  };
  return {
    plan: { ...join, left: numbered, right: right.plan },
    order: [...left.order, { column: turn.id, descending: false, nullsFirst: false }, ...right.order],
  };
}

/** A distributed window does not sort: it takes each partition's rows as they arrive. */
function arrivalOrder(window: Window, arriving: readonly SortKey[]): readonly SortKey[] {
  const varying = (keys: readonly SortKey[]): SortKey[] =>
    keys.filter((key) => !window.partitionBy.includes(key.column));
  const arrival = varying(arriving);
  const satisfied = startsWith(arrival, varying(window.orderBy));
  // A RANGE offset is measured on the window's own key, so no other key can stand in for it.
  const { unit, start, end } = window.frame;
  const measured = unit === "range" && [start, end].some((bound) => bound !== 0 && Number.isFinite(bound));
  return satisfied || measured ? window.orderBy : arrival;
}

function inListedOrder(values: Values): Ordered {
  const position = newColumn("position", INTEGER);
  return {
    plan: {
      ...values,
      columns: [...values.columns, position],
      rows: values.rows.map((row, index) => [...row, index]),
    },
    order: [{ column: position.id, descending: false, nullsFirst: false }],
  };
}
