/** PhysicalDistribute: the only operator that moves rows. Where there is none, Doris relies on colocation. */
import { hasOneTablet } from "../../model/placement.js";
import type { Table } from "../../model/catalog.js";
import { UnsupportedError } from "../../model/errors.js";
import type { Exchange, ExchangeStrategy } from "../../model/plan.js";
import { Extension, inputsOf, valueOf, type OperatorReader, type Reading } from "./relation.js";
import { shuffledSlotsOf } from "./scan-slots.js";
import { operatorsOf, type Operator } from "./tree.js";

const STRATEGIES: Readonly<Record<string, ExchangeStrategy>> = {
  DistributionSpecGather: "gather",
  DistributionSpecStorageGather: "gather",
  DistributionSpecReplicated: "broadcast",
  DistributionSpecExecutionAny: "random",
  DistributionSpecHash: "hash",
};

/** The receivers of a bucket shuffle in a fragment that scans nothing. They agree with each other and no table. */
const NO_TABLE: Table = {
  name: "",
  columns: [],
  keys: [],
  foreignKeys: [],
  checks: [],
  placement: { kind: "hash", columns: [], buckets: 16, stable: true },
};

/** The first table in buckets that is scanned without its rows moving on the way to this operator. */
function bucketedTable(operator: Operator, reading: Reading): Table | undefined {
  const table = reading.scans.get(operator);
  if (table) return table.placement.kind === "hash" ? table : undefined;
  const inputs = operator.inputs.filter(({ name }) => name !== "Distribute" && name !== "CTEProducer");
  return inputs.map((input) => bucketedTable(input, reading)).find(Boolean);
}

/** The text does not say whose buckets a shuffle aims at: they are those of the nearest scan that receives it. */
function receivingTable(exchange: Operator, reading: Reading): Table {
  const parent = operatorsOf(reading.root).find(({ inputs }) => inputs.includes(exchange));
  if (!parent || parent.name === "Distribute" || parent.name === "CTEProducer") return NO_TABLE;
  return bucketedTable(parent, reading) ?? receivingTable(parent, reading);
}

export const readDistribute: OperatorReader = (operator, reading) => {
  const [input] = inputsOf(operator, reading, 1);
  const spec = operator.word("distributionSpec");
  if (!Object.hasOwn(STRATEGIES, spec)) throw new UnsupportedError(`the distribution ${spec}`);
  const exchange: Exchange = { kind: "exchange", strategy: STRATEGIES[spec], keys: [], input: input.plan };
  if (exchange.strategy !== "hash") return { ...input, plan: exchange };

  const extension = new Extension(input.plan);
  const keys = shuffledSlotsOf(operator).map((id) => extension.column(valueOf(input, id, reading)).id);
  const hashed = { ...exchange, keys, input: extension.plan() };
  const shuffleType = operator.word("shuffleType");
  if (shuffleType === "EXECUTION_BUCKETED") return { ...input, plan: hashed };
  if (shuffleType !== "STORAGE_BUCKETED") throw new UnsupportedError(`a shuffle of the type ${shuffleType}`);
  const bucketsOf = receivingTable(operator, reading);
  const isOneBucket = hasOneTablet(bucketsOf.placement);
  return {
    ...input,
    plan: isOneBucket ? { ...exchange, strategy: "gather", bucketsOf } : { ...hashed, bucketsOf },
  };
};
