/** Sorts, exchanges, and the order that physical operators deliver. */
import { scanOrder } from "../../../model/catalog.js";
import { asCount, limited, type Count } from "../../../model/computed-limit.js";
import { InvalidPlanError, UnsupportedError } from "../../../model/errors.js";
import type { Expr } from "../../../model/expr.js";
import {
  outputIds,
  type Exchange,
  type ExchangeStrategy,
  type Plan,
  type SortKey,
} from "../../../model/plan.js";
import { DISTRIBUTION_NAMES, spelledAs, type PlanStyle } from "../spelling/vocabulary.js";
import { Scope } from "./expressions.js";
import { aTerm, listOf, oneOf, type Operator, type Parse } from "./operator.js";
import { columnAt, isEmptyOfUnknownWidth, reaching, sortKeys, type Relation } from "./relation.js";
import { readCollation, readDirection, type OrderTerm } from "./terms.js";

const ARITHMETIC: Readonly<Record<string, (a: number, b: number) => number>> = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
};

function constantOf(expr: Expr): number {
  if (expr.kind === "literal" && expr.value !== null && expr.type.kind !== "text") return Number(expr.value);
  if (expr.kind === "cast" && expr.type.kind === "integer") return constantOf(expr.operand);
  const operation = expr.kind === "call" && ARITHMETIC[expr.fn];
  return operation ? operation(constantOf(expr.args[0]), constantOf(expr.args[1])) : NaN;
}

function rowCount(operator: Operator, name: string, input: Relation): Count | undefined {
  const term = operator.optional(name, aTerm);
  if (!term) return undefined;
  const scope = new Scope(operator, input);
  const expr = scope.expr(term);
  const count = constantOf(expr);
  return scope.at(term, () => {
    const computed = Number.isNaN(count) && asCount(expr, operator.reading.dialect);
    if (computed) return computed;
    if (!Number.isInteger(count))
      throw new UnsupportedError(`a Sort whose ${name} is not a constant whole number`);
    if (count < 0) throw new InvalidPlanError(`the ${name} is negative`);
    return Math.min(count, Number.MAX_SAFE_INTEGER);
  });
}

const anOrdinal: Parse<number> = (cursor) => (cursor.expect("$"), cursor.integer());

export function bindSort(operator: Operator): Relation {
  const order: OrderTerm<number>[] = [];
  for (let key; (key = operator.optional(`sort${order.length}`, anOrdinal)) !== undefined;) {
    const ordinal = key;
    order.push(operator.required(`dir${order.length}`, (cursor) => readDirection(cursor, ordinal)));
  }
  const input = reaching(
    operator.inputs(1)[0],
    order.map(({ key }) => key),
  );
  const offset = rowCount(operator, "offset", input);
  const fetch = rowCount(operator, "fetch", input);
  if (isEmptyOfUnknownWidth(input)) return input;
  const isComputed = typeof offset === "object" || typeof fetch === "object";
  // A window has no way to take its input's order, as a bare limit has.
  const inherits = isComputed && order.length === 0;
  const keys = inherits ? writtenOrder(input.plan) : sortKeys(order, input.columns);
  if (inherits && keys.length < evidentOrder(input.plan).length)
    throw new UnsupportedError("a limit with a parameter and no sort keys, over rows that come in order");
  return { ...input, plan: limited(input.plan, keys, { offset, fetch }, operator.reading.dialect) };
}

const ordinals = listOf((cursor) => cursor.integer());

interface Routing {
  readonly strategy: ExchangeStrategy;
  readonly keys: readonly number[];
}

function routing(operator: Operator, style: PlanStyle): Routing {
  const physical = style === "pinot-physical";
  const { strategy, keys } = operator.required(
    physical ? "exchangeStrategy" : "distribution",
    (cursor, terms) => {
      const name = (cursor.match(/\w+/y) ?? cursor.fail())[0];
      const listed = cursor.match(/(?=\[)/y) ? ordinals(cursor, terms) : [];
      // On one machine, where rows go makes no difference.
      const known = operator.reading.distributed ? spelledAs(DISTRIBUTION_NAMES[style], name) : "identity";
      if (!known) throw new UnsupportedError(`the distribution ${name}`);
      return { strategy: known, keys: operator.optional("distKeys", ordinals) ?? listed };
    },
  );
  return { strategy: strategy === "hash" && keys.length === 0 ? "gather" : strategy, keys };
}

export function bindExchange(operator: Operator, style: PlanStyle): Relation {
  const { strategy, keys } = routing(operator, style);
  const collation = operator.optional("collation", readCollation);
  const sorted = operator.optional("isSortOnReceiver", oneOf({ true: true, false: false })) ?? true;
  const modes = oneOf({ pipeline_breaker: true, streaming: false });
  const breaks = operator.optional("relExchangeType", modes) ?? operator.optional("execStrategy", modes);
  operator.ignore("isSortOnSender");

  const input = reaching(operator.inputs(1)[0], [...keys, ...(collation ?? []).map(({ key }) => key)]);
  if (isEmptyOfUnknownWidth(input)) return input;
  const ids = keys.map((key) => columnAt(input.columns, key).id);
  const order = collation && sortKeys(sorted ? collation : [], input.columns);
  if (!operator.reading.distributed) {
    return order?.length ? { ...input, plan: { kind: "sort", input: input.plan, keys: order } } : input;
  }
  const plan: Exchange = {
    kind: "exchange",
    input: input.plan,
    strategy,
    keys: strategy === "hash" ? ids : [],
    ...(order && { order }),
    ...(breaks && { pipelineBreaker: true }),
  };
  return { ...input, plan };
}

/** The leading keys that are still among a plan's columns. */
function surviving(keys: readonly SortKey[], plan: Plan): readonly SortKey[] {
  const ids = outputIds(plan);
  const lost = keys.findIndex(({ column }) => !ids.includes(column));
  return lost < 0 ? keys : keys.slice(0, lost);
}

function orderOf(plan: Plan, atSource: (source: Plan) => readonly SortKey[]): readonly SortKey[] {
  if (plan.kind === "sort" && plan.keys.length > 0) return plan.keys;
  const passesOrder = plan.kind === "sort" || plan.kind === "filter" || plan.kind === "project";
  return surviving(passesOrder ? orderOf(plan.input, atSource) : atSource(plan), plan);
}

/** The order that a Sort of the text gives a plan's rows. */
export function writtenOrder(plan: Plan): readonly SortKey[] {
  return orderOf(plan, () => []);
}

/** That, or the order of a sorted table, also through the joins that stream it. */
export function evidentOrder(plan: Plan): readonly SortKey[] {
  return orderOf(plan, (source) => {
    if (source.kind === "scan") return scanOrder(source);
    const streams = source.kind === "join" && source.joinType !== "right" && source.joinType !== "full";
    return streams ? evidentOrder(source.left) : [];
  });
}

/** The model's joins, unions and aggregates promise no order, so one that keeps an order gets a Sort. */
export function ordered(relation: Relation, order: readonly SortKey[]): Relation {
  const keys = surviving(order, relation.plan);
  return keys.length === 0 ? relation : { ...relation, plan: { kind: "sort", input: relation.plan, keys } };
}
