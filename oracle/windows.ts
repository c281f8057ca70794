import type { WindowFunction } from "../spec/model/aggregate-functions.js";
import { UnsupportedError } from "../spec/model/errors.js";
import { withPickedType } from "../spec/model/operands.js";
import {
  isWholePartition,
  type AggregateCall,
  type Frame,
  type Window,
  type WindowCall,
} from "../spec/model/plan.js";
import { columnsOf, exprsOf, keyColumnsOf } from "../spec/model/traverse.js";
import { aggregateCall, summarise } from "./aggregate-calls.js";
import { tieBreak } from "./choices.js";
import { frameCondition, nativeFrame, type NumberedRows } from "./frames.js";
import {
  allSame,
  copiesOf,
  orderTerms,
  Site,
  want,
  type Printer,
  type PrintedRows,
  type Scope,
} from "./relation.js";
import { over, selectList, valueLiteral } from "./sql-text.js";
import { where } from "./subqueries.js";

/** The aggregates that are formulas over SQLite's own window aggregates. */
const SLIDING: readonly WindowFunction[] = [
  "count",
  "sum",
  "sum0",
  "avg",
  "min",
  "max",
  "bool_and",
  "bool_or",
];

interface Windowing extends NumberedRows {
  readonly node: Window;
  /** On `rows`. */
  readonly site: Site;
  readonly order: readonly string[];
}

function literalCount({ fn, args }: WindowCall, index: number): number | null {
  const arg = args.at(index);
  if (arg === undefined) return 1;
  if (arg.kind !== "literal")
    throw new UnsupportedError(`${fn.toUpperCase()} with a count that is not a literal`);
  return arg.value === null ? null : Number(arg.value);
}

/** The call's argument on the row that lies `skip` rows from one end of a frame, or `otherwise` without such a row. */
function pick(
  call: WindowCall,
  windowing: Windowing,
  frame: Frame,
  fromEnd: boolean,
  skip: number,
  otherwise = "NULL",
): string {
  const { node, site, rows, position } = windowing;
  const value = site.express(call.args[0]);
  const tests = [frameCondition(node, frame, windowing, site).condition];
  if (call.ignoreNulls) tests.push(`${value} IS NOT NULL`);
  if (call.filter) tests.push(site.express(call.filter));
  const picked = `FROM ${rows.step} WHERE ${tests.join(" AND ")} ORDER BY ${position}${fromEnd ? " DESC" : ""}`;
  const row = `${picked} LIMIT 1 OFFSET ${valueLiteral(Math.min(skip, Number.MAX_SAFE_INTEGER))}`;
  return otherwise === "NULL"
    ? `(SELECT ${value} ${row})`
    : `iif((SELECT 1 ${row}), (SELECT ${value} ${row}), ${otherwise})`;
}

function neighbour(call: WindowCall, windowing: Windowing): string {
  const count = literalCount(call, 1);
  if (count === null) return "NULL";
  const operand = (index: number): string => windowing.site.express(call.args[index]);
  if (count === 0) return operand(0);
  const backward = (call.fn === "lag") === count > 0;
  const otherwise = call.args.length > 2 ? operand(2) : "NULL";
  if (!call.ignoreNulls && Math.abs(count) < 2 ** 31) {
    const window = over(windowing.partition, [windowing.position]);
    return `${backward ? "lag" : "lead"}(${operand(0)}, ${Math.abs(count)}, ${otherwise}) ${window}`;
  }
  const frame: Frame = backward
    ? { unit: "rows", start: -Infinity, end: -1 }
    : { unit: "rows", start: 1, end: Infinity };
  return pick(call, windowing, frame, backward, Math.abs(count) - 1, otherwise);
}

/** Joins each row to the rows of its frame, and aggregates those as a group. */
function joinedAggregate(call: AggregateCall, windowing: Windowing): string {
  const { node, site, rows, position } = windowing;
  const { printer } = site;
  const owners = new Site(printer, rows);
  const { condition, ownerColumns } = frameCondition(node, node.frame, windowing, owners);
  const owner = owners.bindings.define(
    `row_number() ${over([], [...windowing.partition, position])}`,
    "owner",
  );
  const ownerRows = printer.chain.add(
    "owners",
    `SELECT ${selectList([owner, ...ownerColumns])} FROM ${owners.source()}`,
  );
  const step = printer.chain.add(
    "frames",
    `SELECT * FROM ${ownerRows} LEFT JOIN ${rows.step} ON ${condition}`,
  );
  const summary = summarise(
    new Site(printer, { ...rows, step }),
    [owner],
    [`${position} IS NOT NULL`],
    (groups) => [aggregateCall(call, groups)],
  );
  const self = site.bindings.define(`row_number() ${over([], [...windowing.partition, position])}`, "owner");
  return `(SELECT ${summary.values[0]} FROM ${printer.chain.materialize(summary.step)} WHERE ${owner} = ${self})`;
}

/** Every row of a partition has the same frame, so one group serves them all. */
function partitionAggregate(call: AggregateCall, { site, rows, partition }: Windowing): string {
  const { printer } = site;
  const { names, items } = copiesOf(printer, partition);
  const step = printer.chain.add("partitions", `SELECT ${["*", ...items].join(", ")} FROM ${rows.step}`);
  const summary = summarise(new Site(printer, { ...rows, step }), names, [], (groups) => [
    aggregateCall(call, groups),
  ]);
  const links = names.length > 0 ? [allSame(names, partition)] : [];
  return `(SELECT ${summary.values[0]} FROM ${printer.chain.materialize(summary.step)}${where(links)})`;
}

function framedAggregate(call: AggregateCall, windowing: Windowing): string {
  const { node, site, partition, position, order } = windowing;
  const frame = nativeFrame(node.frame);
  // Taking a float out of a running sum does not undo its rounding, and decimals are summed as a list.
  const sumsFractions =
    /^(sum|avg)/.test(call.fn) &&
    (call.column.type.kind !== "integer" || call.args[0].type.kind !== "integer");
  const slides = SLIDING.some((fn) => fn === call.fn) && !sumsFractions;
  if (frame === undefined || call.distinct || !slides)
    return (isWholePartition(node) ? partitionAggregate : joinedAggregate)(call, windowing);
  const window = over(partition, node.frame.unit === "rows" ? [position] : order, frame);
  const { bind } = site.bindings;
  return aggregateCall(call, {
    site,
    keys: partition,
    isReal: [],
    dialect: site.printer.program.dialect,
    callHost: site.printer.callHost,
    before: bind,
    aggregate: (sql) => bind(`${sql} ${window}`),
    after: bind,
  });
}

function windowCall(call: WindowCall, windowing: Windowing): string {
  const { node, partition, position, peerGroup, order } = windowing;
  switch (call.fn) {
    case "row_number":
      return position;
    case "dense_rank":
      return peerGroup;
    case "rank":
    case "percent_rank":
    case "cume_dist":
      return `${call.fn}() ${over(partition, order)}`;
    case "ntile":
      return `ntile(${Math.min(literalCount(call, 0) ?? 1, 2 ** 31 - 1)}) ${over(partition, [position])}`;
    case "lag":
    case "lead":
      return neighbour(withPickedType(call, windowing.site.tools.dialect), windowing);
    case "first_value":
    case "last_value":
      return pick(call, windowing, node.frame, call.fn === "last_value", 0);
    case "nth_value":
      return pick(call, windowing, node.frame, false, (literalCount(call, 1) ?? Infinity) - 1);
    default:
      return framedAggregate({ ...call, fn: call.fn }, windowing);
  }
}

export function printWindow(printer: Printer, node: Window, scope: Scope): PrintedRows {
  const { chain } = printer;
  const calls = node.calls.filter((call) => printer.wanted.has(call.column.id));
  want(printer, [...keyColumnsOf(node), ...exprsOf({ ...node, calls }).flatMap(columnsOf)]);
  const input = printer.print(node.input, scope);
  const numbering = new Site(printer, input);
  const partition = [...new Set([...scope.context, ...node.partitionBy.map((id) => numbering.column(id))])];
  const order = orderTerms(input, node.orderBy);
  const ties = tieBreak(numbering, printer.program.choices.get(node));
  const position = numbering.bindings.define(
    `row_number() ${over(partition, [...order, ...ties])}`,
    "position",
  );
  const peerGroup = numbering.bindings.define(`dense_rank() ${over(partition, order)}`, "peer_group");

  const rows: PrintedRows = { ...input, step: chain.materialize(numbering.source()) };
  const site = new Site(printer, rows);
  const windowing: Windowing = { node, site, rows, partition, order, position, peerGroup };
  const { names } = copiesOf(
    printer,
    calls.map((call) => call.column.name),
  );
  const items = calls.map((call, i) => `${windowCall(call, windowing)} AS ${names[i]}`);
  const list = selectList([...scope.context, ...input.columns.values(), ...items]);
  return {
    step: chain.compute("window", `SELECT ${list} FROM ${site.source()}`),
    columns: new Map([...input.columns, ...calls.map((call, i) => [call.column.id, names[i]] as const)]),
    scope,
  };
}
