/** Reads the tree that Doris prints for EXPLAIN PHYSICAL PLAN and EXPLAIN OPTIMIZED PLAN. */
import { tableKey, type Catalog, type Table } from "../../model/catalog.js";
import type { Dialect } from "../../model/dialect.js";
import { doubtThat } from "../../model/doubt.js";
import { located, LocatedError, positionAt, UnsupportedError } from "../../model/errors.js";
import { outputOf, type Plan } from "../../model/plan.js";
import type { Query, QueryDoubt } from "../../model/query.js";
import { nodesOf } from "../../model/traverse.js";
import { requirePhysicalTree } from "./forms.js";
import { isScan, tableOf } from "./leaves.js";
import { Lexer } from "./lexer.js";
import { readOperator } from "./operators.js";
import type { Reading } from "./relation.js";
import { assignScanSlots, lazySlotsOf, MAX_READINGS, type ScanSlots } from "./scan-slots.js";
import { operatorsOf, readTree, type Operator } from "./tree.js";

export { isDorisPlan } from "./forms.js";

/** Once every reader of a CTE has its own copy. */
const MAX_OPERATORS = 5000;

const PRUNED_PARTITIONS = doubtThat(
  "a scan of some partitions reads every row that the plan would keep",
  "Doris does not print which partitions it reads, and may drop the filter that chose them",
);
const SCAN_SLOTS = doubtThat(
  "columns of one name belong to the plan's scans in the order of the query's tables",
  "Doris does not print a scan's columns",
);

/** Doris numbers slots as it meets the query's tables, so the other side's order of them is the likeliest. */
function inQueryOrder(scans: [Operator, Table][], other: Plan | undefined): Map<Operator, Table> {
  const order = (other ? nodesOf(other) : []).flatMap((node) =>
    node.kind === "scan" ? [tableKey(node.table)] : [],
  );
  return new Map(scans.toSorted(([, a], [, b]) => order.indexOf(tableKey(a)) - order.indexOf(tableKey(b))));
}

/** The plans that can be read, of all that the text may stand for. Throws the first error if there is none. */
function readable<T>(assignments: readonly ScanSlots[], read: (scanSlots: ScanSlots) => T): T[] {
  const errors: LocatedError[] = [];
  const results = assignments.flatMap((scanSlots) => {
    try {
      return [read(scanSlots)];
    } catch (error) {
      if (!(error instanceof LocatedError)) throw error;
      errors.push(error);
      return [];
    }
  });
  if (results.length === 0) throw errors[0];
  return results;
}

export function parseDorisPlan(
  text: string,
  catalog: Catalog,
  dialect: Dialect,
  { other }: { other?: Plan } = {},
): Query {
  requirePhysicalTree(text);
  const at = <T>({ offset }: Operator, action: () => T): T => located(() => positionAt(text, offset), action);
  const lexer = new Lexer(text, catalog);
  const root = readTree(text, lexer);
  const operators = operatorsOf(root);
  const tables = operators
    .filter(isScan)
    .map((scan): [Operator, Table] => [scan, at(scan, () => tableOf(scan, catalog))]);
  const scans = inQueryOrder(tables, other);
  const lazy = new Set(operators.flatMap((operator) => at(operator, () => lazySlotsOf(operator))));
  const common = { root, names: lexer.names, scans, lazy };
  const assignments = assignScanSlots({ ...common, at });

  const [{ plan, reading }, ...others] = readable(assignments, (scanSlots) => {
    let count = 0;
    const reading: Reading = {
      ...{ ...common, text, catalog, dialect, scanSlots },
      otherTypes: other ? outputOf(other).map(({ type }) => type) : [],
      assumptions: new Set(),
      sessionValues: new Set(),
      read: (operator) =>
        at(operator, () => {
          if (++count > MAX_OPERATORS)
            throw new UnsupportedError(`a plan of more than ${MAX_OPERATORS} operators`);
          return readOperator(operator, reading);
        }),
    };
    // The client takes rows from every instance of the sink, in no order.
    const plan: Plan = { kind: "exchange", strategy: "gather", keys: [], input: reading.read(root).plan };
    return { plan, reading };
  });

  const doubts: QueryDoubt[] = [];
  if (tables.some(([{ rest }]) => /\bpartitions[(=]/.test(rest))) doubts.push(PRUNED_PARTITIONS);
  if (assignments.length > MAX_READINGS) doubts.push(SCAN_SLOTS);
  else if (others.length > 0) doubts.push({ ...SCAN_SLOTS, readings: others.map((each) => each.plan) });
  return {
    plan,
    source: "plan",
    distributed: true,
    sharesChoices: operators.some(({ name }) => name === "CTEConsumer"),
    assumptions: [...reading.assumptions],
    sessionValues: [...reading.sessionValues],
    doubts,
  };
}
