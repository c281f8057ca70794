/** The line of one operator. */
import type { Expr } from "../../../model/expr.js";
import {
  outputIds,
  outputOf,
  type Aggregate,
  type AggregateCall,
  type ColumnId,
  type Exchange,
  type Join,
  type Plan,
  type Sort,
  type SortKey,
  type Window,
  type WindowCall,
} from "../../../model/plan.js";
import { freeColumnsOf } from "../../../model/traverse.js";
import { isNumeric } from "../../../model/types.js";
import { nameOfCall } from "../../../model/unknown-functions.js";
import { MS_PER_DAY } from "../../../model/values.js";
import {
  AGGREGATE_NAMES,
  DISTRIBUTION_NAMES,
  EXCLUSION_NAMES,
  RANKING_NAMES,
  SET_OP_NAMES,
  type PlanStyle,
} from "../spelling/vocabulary.js";
import { argumentText, prefixText, type PrintScope } from "./expressions.js";
import { bareText } from "./literals.js";
import { aggregateCallName, projectedNames } from "./names.js";

/** The variables that an operator binds: for its lateral input, and for its subqueries. */
export interface Bindings {
  readonly lateral?: string;
  readonly subqueries?: string;
}

/** An attribute without a value is left out. */
type Attribute = readonly [name: string, value: string | number | boolean | undefined];

const FUNCTION_NAMES = { ...AGGREGATE_NAMES, ...RANKING_NAMES };

function line(operator: string, attributes: readonly Attribute[]): string {
  const shown = attributes
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=[${value}]`);
  return shown.length === 0 ? operator : `${operator}(${shown.join(", ")})`;
}

/** Pinot's logical plans mix its own operators with Calcite's. */
function named(kind: string, style: PlanStyle, ownInPinot = false): string {
  if (style === "pinot-physical") return `Physical${kind}`;
  return `${ownInPinot && style === "pinot-logical" ? "Pinot" : ""}Logical${kind}`;
}

function positions(ids: readonly ColumnId[], plan: Plan): number[] {
  const output = outputIds(plan);
  return ids.map((id) => output.indexOf(id));
}

const setText = (items: readonly number[]): string => `{${items.toSorted((a, b) => a - b).join(", ")}}`;

function directionText({ descending, nullsFirst }: SortKey): string {
  const nulls = nullsFirst === descending ? "" : `-nulls-${nullsFirst ? "first" : "last"}`;
  return (descending ? "DESC" : "ASC") + nulls;
}

function collationText(keys: readonly SortKey[], plan: Plan): string {
  const keyText = (key: SortKey): string =>
    `${outputIds(plan).indexOf(key.column)} ${directionText(key)}`.replace(/ ASC$/, "");
  return `[${keys.map(keyText).join(", ")}]`;
}

export function operatorText(plan: Plan, scope: PrintScope, bindings: Bindings): string {
  const { style } = scope;
  const variables: Attribute = ["variablesSet", bindings.subqueries && `[${bindings.subqueries}]`];
  switch (plan.kind) {
    case "scan": {
      const schema = plan.table.schema ?? (style === "calcite" ? undefined : "default");
      const path = schema === undefined ? plan.table.name : `${schema}, ${plan.table.name}`;
      return line(named("TableScan", style, true), [["table", `[${path}]`]]);
    }
    case "values": {
      const tuples = plan.rows.map(
        (row) => `{ ${row.map((value, i) => bareText(value, plan.columns[i].type, style)).join(", ")} }`,
      );
      return line(named("Values", style), [["tuples", `[${tuples.join(", ")}]`]]);
    }
    case "filter":
      return line(named("Filter", style), [["condition", prefixText(plan.predicate, scope)], variables]);
    case "project": {
      const names = projectedNames(outputOf(plan), style);
      const items = plan.items.map(({ expr }, i): Attribute => [names[i], prefixText(expr, scope)]);
      return line(named("Project", style), [variables, ...items]);
    }
    case "setOp":
      return line(named(SET_OP_NAMES[plan.op], style), [["all", plan.all]]);
    case "join":
      return joinText(plan, scope, bindings.lateral, variables);
    case "aggregate":
      return aggregateText(plan, scope);
    case "window":
      return windowText(plan, scope);
    case "sort":
      return sortText(plan, scope);
    case "exchange":
      return exchangeText(plan, style);
  }
}

function joinText(join: Join, scope: PrintScope, lateral: string | undefined, variables: Attribute): string {
  const condition = prefixText(join.condition, scope);
  const joinType: Attribute = ["joinType", join.joinType === "mark" ? "left_mark" : join.joinType];
  if (lateral === undefined) {
    return line(named("Join", scope.style), [["condition", condition], joinType, variables]);
  }
  const required = positions(freeColumnsOf(join.right), join.left).filter((position) => position >= 0);
  const conditional = condition !== "true" || join.joinType === "mark";
  return line(named(conditional ? "ConditionalCorrelate" : "Correlate", scope.style), [
    ["correlation", lateral],
    joinType,
    ["requiredColumns", setText(required)],
    ["condition", condition === "true" ? undefined : condition],
    variables,
  ]);
}

function callText(call: AggregateCall | WindowCall, scope: PrintScope): string {
  const list = (exprs: readonly Expr[]): string => exprs.map((expr) => argumentText(expr, scope)).join(", ");
  const [name, args] =
    call.fn === "unknown" ? [nameOfCall(call), call.args.slice(1)] : [FUNCTION_NAMES[call.fn], call.args];
  let text = `${name}(${call.distinct ? "DISTINCT " : ""}${list(args)})`;
  if ("ignoreNulls" in call && call.ignoreNulls) text += " IGNORE NULLS";
  if ("withinDistinct" in call && call.withinDistinct)
    text += ` WITHIN DISTINCT (${list(call.withinDistinct)})`;
  return call.filter ? `${text} FILTER ${prefixText(call.filter, scope)}` : text;
}

function aggregateText(aggregate: Aggregate, scope: PrintScope): string {
  const { style } = scope;
  const { input, phase, trim } = aggregate;
  const sets = aggregate.groupingSets?.map((set) => setText(positions(set, input)));
  const order = trim?.order ?? [];
  const showsOrder = order.length > 0 || (trim !== undefined && style === "pinot-logical");
  return line(named("Aggregate", style, phase !== undefined), [
    ["group", `{${positions(aggregate.keys, input).join(", ")}}`],
    ["groups", sets && `[${sets.join(", ")}]`],
    ...aggregate.calls.map((call, i): Attribute => [
      aggregateCallName(call.column, style) ?? `agg#${i}`,
      callText(call, scope),
    ]),
    ["aggType", phase?.toUpperCase()],
    ["leafReturnFinalResult", aggregate.leafReturnsFinal || undefined],
    ["collations", showsOrder ? collationText(order, aggregate) : undefined],
    ["limit", trim?.limit],
  ]);
}

function distanceText(offset: number, { frame, orderBy, input }: Window): string {
  const key = outputOf(input).find(({ id }) => id === orderBy[0]?.column)?.type;
  if (frame.unit !== "range" || !key || isNumeric(key)) return String(Math.abs(offset));
  return `${Math.abs(offset) * (key.kind === "date" ? MS_PER_DAY : 1)}:INTERVAL DAY`;
}

function boundText(offset: number, window: Window): string {
  if (offset === 0) return "CURRENT ROW";
  const distance = Number.isFinite(offset) ? distanceText(offset, window) : "UNBOUNDED";
  return `${distance} ${offset < 0 ? "PRECEDING" : "FOLLOWING"}`;
}

function frameText(window: Window): string {
  const { frame, orderBy, calls } = window;
  // ROW_NUMBER ignores its frame, and Calcite always gives it this one.
  if (calls.length > 0 && calls.every(({ fn }) => fn === "row_number")) {
    return "rows between UNBOUNDED PRECEDING and CURRENT ROW";
  }
  const { unit, start, end, exclude } = frame;
  const usualEnd = (unit === "range" && end === 0) || (orderBy.length === 0 && end === Infinity);
  if (start === -Infinity && usualEnd && !exclude) return "";
  const exclusion = exclude ? ` EXCLUDE ${EXCLUSION_NAMES[exclude]}` : "";
  return `${unit} between ${boundText(start, window)} and ${boundText(end, window)}${exclusion}`;
}

function windowText(window: Window, scope: PrintScope): string {
  const { input, partitionBy, orderBy, frame, calls } = window;
  const clauses = [
    partitionBy.length > 0 ? `partition ${setText(positions(partitionBy, input))}` : "",
    orderBy.length > 0 ? `order by ${collationText(orderBy, input)}` : "",
    frameText(window),
    `aggs [${calls.map((call) => callText(call, scope)).join(", ")}]`,
  ];
  const literals = calls.flatMap(({ args }) => args).filter(({ kind }) => kind === "literal");
  const offsets = [frame.start, frame.end].filter((offset) => offset !== 0 && Number.isFinite(offset));
  const constants = new Set([
    ...literals.map((literal) => argumentText(literal, scope)),
    ...offsets.map((offset) => distanceText(offset, window)),
  ]);
  return line(named("Window", scope.style), [
    ["window#0", `window(${clauses.filter((clause) => clause !== "").join(" ")})`],
    ["constants", constants.size > 0 ? `[${[...constants].join(", ")}]` : undefined],
  ]);
}

function sortText({ keys, offset, fetch }: Sort, scope: PrintScope): string {
  return line(named("Sort", scope.style), [
    ...keys.map((key, i): Attribute => [`sort${i}`, scope.column(key.column)]),
    ...keys.map((key, i): Attribute => [`dir${i}`, directionText(key)]),
    ["offset", offset],
    ["fetch", fetch],
  ]);
}

function exchangeText({ input, strategy, keys, order, pipelineBreaker }: Exchange, style: PlanStyle): string {
  const name = DISTRIBUTION_NAMES[style][strategy];
  const keyList = keys.length > 0 ? `[${positions(keys, input).join(", ")}]` : undefined;
  const breaker = pipelineBreaker ? "PIPELINE_BREAKER" : undefined;
  if (style === "pinot-physical") {
    return line("PhysicalExchange", [
      ["exchangeStrategy", name],
      ["distKeys", keyList],
      ["execStrategy", breaker],
      ["collation", order?.length ? collationText(order, input) : undefined],
    ]);
  }
  const saysWhoSorts = order !== undefined && style === "pinot-logical";
  return line(named(order ? "SortExchange" : "Exchange", style, true), [
    ["distribution", name + (keyList ?? "")],
    ["collation", order && collationText(order, input)],
    ["isSortOnSender", saysWhoSorts ? false : undefined],
    ["isSortOnReceiver", saysWhoSorts ? order.length > 0 : undefined],
    ["relExchangeType", breaker],
  ]);
}
