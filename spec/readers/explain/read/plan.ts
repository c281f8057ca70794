/** EXPLAIN text to a plan of the model. */
import type { Catalog } from "../../../model/catalog.js";
import type { Dialect, DialectName } from "../../../model/dialect.js";
import { UnsupportedError } from "../../../model/errors.js";
import { outputOf, type Plan } from "../../../model/plan.js";
import type { Query } from "../../../model/query.js";
import { bindAggregate } from "./aggregates.js";
import { bindCorrelate, bindJoin } from "./joins.js";
import { bindScan, bindValues } from "./leaves.js";
import { bindHyperGraph, bindMultiJoin } from "./multi-joins.js";
import { Operator, type Reading } from "./operator.js";
import { bindExchange, bindSort, evidentOrder, ordered } from "./order.js";
import { bindCalc, bindFilter, bindProject, withPushedDown } from "./projections.js";
import { emptyRelation, isEmptyOfUnknownWidth, widened, type Relation } from "./relation.js";
import { bindSetOp } from "./set-ops.js";
import { PlanSource } from "./source.js";
import { readTree } from "./tree.js";
import { bindWindow } from "./windows.js";

type Bind = (operator: Operator) => Relation;

const CONVENTION = /^(?:PinotLogical|Logical|Enumerable|Bindable|Physical|Jdbc(?!To))/;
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
  ["TableScan", (operator) => withPushedDown(operator, bindScan(operator))],
  ["TableAccess", bindScan],
  ["Values", bindValues],
  ["Filter", bindFilter],
  ["Project", bindProject],
  ["Calc", bindCalc],
  ["Aggregate", bindAggregate],
  ["SortedAggregate", sortedAggregate],
  ["Window", bindWindow],
  ["Correlate", bindCorrelate],
  ["ConditionalCorrelate", bindCorrelate],
  ["MultiJoin", bindMultiJoin],
  ["HyperGraph", bindHyperGraph],
  ["Union", (operator) => bindSetOp(operator, "union")],
  ["MergeUnion", (operator) => bindSetOp(operator, "union")],
  ["Intersect", (operator) => bindSetOp(operator, "intersect")],
  ["Minus", (operator) => bindSetOp(operator, "except")],
  ["Exchange", exchange],
  ["SortExchange", exchange],
  ["Interpreter", converter],
  ["JdbcToEnumerableConverter", converter],
  ...["Sort", "Limit", "LimitSort"].map((name) => [name, bindSort] as const),
  ...["", "Hash", "Merge", "NestedLoop", "Theta", "Semi"].map((kind) => [`${kind}Join`, bindJoin] as const),
]);

function read(text: string, catalog: Catalog, dialect: Dialect): { relation: Relation; reading: Reading } {
  const source = new PlanSource(text);
  const reading: Reading = {
    source,
    tree: readTree(source),
    catalog,
    dialect,
    distributed: PINOT_OPERATOR.test(source.text) || (dialect.hasCluster && EXCHANGE.test(source.text)),
    assumptions: new Set(),
    sessionValues: new Set(),
    callDepth: 0,
    bind: (node, binders) =>
      source.at(node.start, () => {
        const bind = OPERATORS.get(node.name.replace(CONVENTION, "").replace(/Rel$/, ""));
        if (!bind) throw new UnsupportedError(`the operator ${node.name}`);
        const operator = new Operator(node, reading, binders);
        const relation = bind(operator);
        operator.finish();
        return relation;
      }),
  };
  return { relation: reading.bind(reading.tree.root, []), reading };
}

export interface ParseOptions {
  /** The other side of the pair. It supplies the width and types that an empty Values hides. */
  readonly other?: Plan;
}

export function parsePlan(
  text: string,
  catalog: Catalog,
  dialect: Dialect,
  options: ParseOptions = {},
): Query {
  const { relation, reading } = read(text, catalog, dialect);
  const types = options.other && outputOf(options.other).map(({ type }) => type);
  if (relation.open && !types && !isEmptyOfUnknownWidth(relation)) {
    const position = reading.source.position(reading.tree.root.start);
    throw new UnsupportedError(
      "output columns from an empty Values, whose width neither side shows",
      position,
    );
  }
  // Without rows, it does not matter which columns the operators above an empty Values named.
  const root = isEmptyOfUnknownWidth(relation) ? emptyRelation() : relation;
  return {
    plan: widened(root, types?.length ?? 1, types).plan,
    source: "plan",
    distributed: reading.distributed,
    ...(reading.assumptions.size > 0 && { assumptions: [...reading.assumptions] }),
    ...(reading.sessionValues.size > 0 && { sessionValues: [...reading.sessionValues] }),
  };
}

/** Whether an empty Values hides the plan's own width, so that the pair's other side must be read first. */
export function hidesWidth(text: string, catalog: Catalog, dialect: Dialect): boolean {
  return text.includes("tuples=[[]]") && read(text, catalog, dialect).relation.open;
}

export function looksLikePlan(text: string): boolean {
  return new PlanSource(text).isPlan;
}

export function planDialect(text: string): DialectName {
  return PINOT_OPERATOR.test(new PlanSource(text).text) ? "pinot" : "calcite";
}
