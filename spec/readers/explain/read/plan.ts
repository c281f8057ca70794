/** EXPLAIN text to a plan of the model. */
import type { Catalog } from "../../../model/catalog.js";
import type { Dialect, DialectName } from "../../../model/dialect.js";
import { UnsupportedError } from "../../../model/errors.js";
import { withMultiValues } from "../../../model/multi-values.js";
import { outputIds, outputOf, passThrough, type Plan } from "../../../model/plan.js";
import type { Query } from "../../../model/query.js";
import { nodesOf } from "../../../model/traverse.js";
import { bindAggregate } from "./aggregates.js";
import { bindCollect } from "./collect.js";
import { bindExpand, bindNamedCalc, bindRank, bindWatermarkAssigner } from "./flink.js";
import { Guesses } from "./guesses.js";
import { bindAsofJoin, bindCorrelate, bindJoin } from "./joins.js";
import { bindHyperGraph, bindMultiJoin } from "./multi-joins.js";
import { bindUncollect } from "./nested.js";
import { Operator, type Reading } from "./operator.js";
import { operatorNamed, type OperatorNames } from "./operator-names.js";
import { bindExchange, bindSort, evidentOrder, ordered } from "./order.js";
import { bindCalc, bindFilter, bindProject } from "./projections.js";
import { bindRepeatUnion } from "./recursion.js";
import { emptyRelation, isEmptyOfUnknownWidth, widened, type Relation } from "./relation.js";
import { bindScan } from "./scans.js";
import { bindSetOp } from "./set-ops.js";
import { PlanSource } from "./source.js";
import { bindTableModify } from "./table-modify.js";
import { readTree } from "./tree.js";
import { bindValues } from "./values.js";
import { bindWindow } from "./windows.js";

type Bind = (operator: Operator) => Relation;

const PINOT_OPERATOR = /^[ \t]*(?:Pinot|Physical)[A-Z]\w*\(/m;
const EXCHANGE = /^[ \t]*\w*Exchange\(/m;

const exchange: Bind = (operator) => {
  const { name } = operator.node;
  const style = name.startsWith("Physical")
    ? "pinot-physical"
    : name.startsWith("Pinot")
      ? "pinot-logical"
      : "calcite";
  return bindExchange(operator, style);
};

const sortedAggregate: Bind = (operator) => {
  operator.reading.assumptions.add("a sorted aggregate's input is sorted on its keys");
  const result = bindAggregate(operator);
  return result.plan.kind === "aggregate" ? ordered(result, evidentOrder(result.plan.input)) : result;
};

const converter: Bind = (operator) => operator.inputs(1)[0];

/** By name, without the convention in front. */
const OPERATORS: ReadonlyMap<string, Bind> = new Map<string, Bind>([
  ...["Scan", "Access", "SourceScan"].map((name) => [`Table${name}`, bindScan] as const),
  ...["LegacyTableSourceScan", "DataStreamTableScan"].map((name) => [name, bindScan] as const),
  ["Values", bindValues],
  ["Uncollect", bindUncollect],
  ["Collect", bindCollect],
  ["TableModify", bindTableModify],
  ["Filter", bindFilter],
  ["Project", bindProject],
  ["Calc", (operator) => (operator.has("select") ? bindNamedCalc(operator) : bindCalc(operator))],
  ["Expand", bindExpand],
  ["Rank", bindRank],
  ["WatermarkAssigner", bindWatermarkAssigner],
  ["Aggregate", bindAggregate],
  ["SortedAggregate", sortedAggregate],
  ["Window", bindWindow],
  ["OverAggregate", bindWindow],
  ["Correlate", bindCorrelate],
  ["ConditionalCorrelate", bindCorrelate],
  ["AsofJoin", bindAsofJoin],
  ["MultiJoin", bindMultiJoin],
  ["HyperGraph", bindHyperGraph],
  ["Union", (operator) => bindSetOp(operator, "union")],
  ["MergeUnion", (operator) => bindSetOp(operator, "union")],
  ["RepeatUnion", bindRepeatUnion],
  ["Intersect", (operator) => bindSetOp(operator, "intersect")],
  ["Minus", (operator) => bindSetOp(operator, "except")],
  ["Exchange", exchange],
  ["SortExchange", exchange],
  ["Interpreter", converter],
  ["JdbcToEnumerableConverter", converter],
  ...["Sort", "Limit", "LimitSort", "SortLimit"].map((name) => [name, bindSort] as const),
  ...["", "Hash", "Merge", "NestedLoop", "Theta", "Semi", "Anti"].map(
    (kind) => [`${kind}Join`, bindJoin] as const,
  ),
]);

const KINDS = [...OPERATORS.keys()];

export interface ParseOptions {
  /** The other side of the pair. It supplies what the text hides, such as the width of an empty Values. */
  readonly other?: Plan;
  readonly operators?: OperatorNames;
}

function read(
  text: string,
  catalog: Catalog,
  dialect: Dialect,
  { other, operators }: ParseOptions,
  guesses = new Guesses(),
): { relation: Relation; reading: Reading } {
  const source = new PlanSource(text);
  const reading: Reading = {
    source,
    tree: readTree(source),
    catalog,
    dialect,
    distributed: PINOT_OPERATOR.test(source.text) || (dialect.hasCluster && EXCHANGE.test(source.text)),
    assumptions: new Set(),
    sessionValues: new Set(),
    doubts: new Set(),
    namesAbove: new Map(),
    other,
    guesses,
    spools: new Map(),
    callDepth: 0,
    bind: (node, binders) =>
      source.at(node.start, () => {
        const named = operatorNamed(node.name, KINDS, operators);
        const bind = named && OPERATORS.get(named.kind);
        if (!named || !bind) throw new UnsupportedError(`the operator ${node.name}`);
        if (named.assumed) reading.assumptions.add(`${node.name} means what Calcite's ${named.kind} does`);
        const operator = new Operator(node, named.kind, reading, binders);
        const relation = bind(operator);
        operator.finish();
        return relation;
      }),
  };
  const { root } = reading.tree;
  const relation = reading.bind(root, []);
  const plan = source.at(root.start, () => withMultiValues(relation.plan, dialect, reading.doubts));
  return { relation: { ...relation, plan }, reading };
}

/** How many columns a query sorts by and does not return. */
function unselectedSortKeys(query: Plan): number {
  if (query.kind !== "project" || query.input.kind !== "sort") return 0;
  const selected = outputIds(query);
  return query.input.keys.filter(({ column }) => !selected.includes(column)).length;
}

/**
 * Pinot's text lacks the last projection, which drops the columns that only ORDER BY names. Where a rule has
 * found such a column constant, no Sort is left to show what it was for.
 */
function withoutFoldedSortKeys(plan: Plan, other: Plan): Plan {
  const [columns, width] = [outputOf(plan), outputOf(other).length];
  const trailing = columns.slice(width);
  if (trailing.length > unselectedSortKeys(other)) return plan;
  const sortedBy = nodesOf(plan).flatMap((node) =>
    node.kind === "sort" ? node.keys.map(({ column }) => column) : [],
  );
  if (trailing.every(({ id }) => sortedBy.includes(id))) return plan;
  return { kind: "project", input: plan, items: columns.slice(0, width).map(passThrough) };
}

export function parsePlan(
  text: string,
  catalog: Catalog,
  dialect: Dialect,
  options: ParseOptions = {},
): Query {
  const { relation, reading } = read(text, catalog, dialect, options);
  const types = options.other && outputOf(options.other).map(({ type }) => type);
  if (relation.open && !types && !isEmptyOfUnknownWidth(relation)) {
    const position = reading.source.position(reading.tree.root.start);
    throw new UnsupportedError(
      "output columns from an empty Values, whose width neither side shows",
      position,
    );
  }
  // Without rows, it does not matter which columns the operators above an empty Values named.
  const planOf = (root: Relation): Plan => {
    const { plan } = widened(isEmptyOfUnknownWidth(root) ? emptyRelation() : root, types?.length ?? 1, types);
    return options.other && isPinotPlan(text) ? withoutFoldedSortKeys(plan, options.other) : plan;
  };
  const doubts = [
    ...reading.doubts,
    ...reading.guesses.doubts((guesses) => planOf(read(text, catalog, dialect, options, guesses).relation)),
  ];
  return {
    plan: planOf(relation),
    source: "plan",
    distributed: reading.distributed,
    ...(reading.assumptions.size > 0 && { assumptions: [...reading.assumptions] }),
    ...(reading.sessionValues.size > 0 && { sessionValues: [...reading.sessionValues] }),
    ...(doubts.length > 0 && { doubts }),
  };
}

/** Whether an empty Values hides the plan's own width, so that the pair's other side must be read first. */
export function hidesWidth(
  text: string,
  catalog: Catalog,
  dialect: Dialect,
  options: ParseOptions = {},
): boolean {
  return text.includes("tuples=[[]]") && read(text, catalog, dialect, options).relation.open;
}

/** Whether the text has an operator that hides some of its clauses, which the pair's other side may show. */
export function hidesClauses(text: string): boolean {
  return /\bwindow#0=\[|\brankType=\[|Collect\(field=\[/.test(text);
}

export function looksLikePlan(text: string): boolean {
  return new PlanSource(text).isPlan;
}

export function isPinotPlan(text: string): boolean {
  return /^\s*Execution Plan\b/.test(text) || (looksLikePlan(text) && planDialect(text) === "pinot");
}

export function planDialect(text: string): DialectName {
  return PINOT_OPERATOR.test(new PlanSource(text).text) ? "pinot" : "calcite";
}
