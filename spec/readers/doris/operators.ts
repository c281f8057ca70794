/** Which reader takes each operator, and which attributes are known. */
import { UnsupportedError } from "../../model/errors.js";
import { readAggregate } from "./aggregates.js";
import { readDistribute } from "./exchanges.js";
import { readJoin } from "./joins.js";
import { isScan, readEmpty, readOneRow, readScan } from "./leaves.js";
import { inputsOf, type OperatorReader } from "./relation.js";
import { readRepeat } from "./repeat.js";
import { readAssertion, readFilter, readProject, readSink, readSort } from "./rows.js";
import { readAnchor, readConsumer, readSetOp } from "./set-ops.js";
import { readPartitionTopN, readWindow } from "./windows.js";

const READERS: ReadonlyMap<string, OperatorReader> = new Map(
  Object.entries<OperatorReader>({
    ResultSink: readSink,
    Project: readProject,
    Filter: readFilter,
    Distribute: readDistribute,
    HashJoin: readJoin,
    NestedLoopJoin: readJoin,
    HashAggregate: readAggregate,
    BucketedHashAggregate: readAggregate,
    Repeat: readRepeat,
    Window: readWindow,
    PartitionTopN: readPartitionTopN,
    QuickSort: readSort,
    TopN: readSort,
    Limit: readSort,
    AssertNumRows: readAssertion,
    Union: readSetOp,
    Intersect: readSetOp,
    Except: readSetOp,
    OneRowRelation: readOneRow,
    EmptyRelation: readEmpty,
    CTEAnchor: readAnchor,
    CTEConsumer: readConsumer,
    LazyMaterialize: (operator, reading) => inputsOf(operator, reading, 1)[0],
  }),
);

const RUNTIME_FILTERS = ["runtimeFilters", "RFs", "JRFs", "RFV2"];

/** Those that are read, and those that hold estimates, requirements and other things that change no result. */
const KNOWN_ATTRIBUTES = new Set([
  ...RUNTIME_FILTERS,
  ...`outputExprs projects expressions predicates distributionSpec orderedShuffledColumns shuffleType type
    hashCondition otherCondition markCondition isMarkJoin MarkJoinSlotReference groupByExpr outputExpr groupingSets
    outputExpressions groupingId originExpression windowFrameGroup Funcs PartitionKeys OrderKeys WindowFrame
    function partitionKeys orderKeys partitionLimit limit offset assertNumRowsElement desiredNumOfRows assertion
    qualifier outputs regularChildrenOutputs constantExprsList cteId map qualified table virtualColumns
    operativeSlots Output lazySlots`.split(/\s+/),
  ...`stats fr size tableId selectedIndexId partitionIds equivalenceExprIds exprIdToEquivalenceSet hint aggPhase
    aggMode maybeUseStreaming partitionExpr requireProperties requiredProperties topnFilter topnPushDown topnOpt
    phase enableRuntimeFilter hasGlobalLimit isSkew alias deferMaterializeSlotIds columnIdSlot olapTable`.split(
    /\s+/,
  ),
]);

export const readOperator: OperatorReader = (operator, reading) => {
  const read = isScan(operator) ? readScan : READERS.get(operator.name);
  if (!read) throw new UnsupportedError(`the operator Physical${operator.name}`);
  for (const attribute of operator.attributes) {
    if (KNOWN_ATTRIBUTES.has(attribute)) continue;
    reading.assumptions.add(`the attribute ${attribute} of Physical${operator.name} changes no result`);
  }
  if (/\bRF\d/.test(operator.rest))
    reading.assumptions.add("runtime filters drop only rows that their join would");
  return read(operator, reading);
};
