/** An aggregate over each row's frame, in the quickest way that keeps its meaning. */
import type { WindowFunction } from "../spec/model/aggregate-functions.js";
import { isWholePartition, type AggregateCall, type Frame } from "../spec/model/plan.js";
import { aggregateCall, summarise } from "./aggregate-calls.js";
import { callDecimal } from "./decimals.js";
import { frameCondition, nativeWindow, type Windowing } from "./frames.js";
import { allSame, copiesOf, Site } from "./relation.js";
import { over, selectList } from "./sql-text.js";
import { where } from "./subqueries.js";
import { listOf } from "./sums.js";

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

/** The rows of a frame up to this wide are looked up one by one. */
const NARROW_FRAME = 50;

function narrowOffsets({ unit, start, end }: Frame): number[] | undefined {
  if (unit !== "rows" || !(start <= end && end - start <= NARROW_FRAME && Math.abs(start) < 2 ** 31))
    return undefined;
  return Array.from({ length: end - start + 1 }, (_, at) => start + at);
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
  const offsets = narrowOffsets(node.frame);
  const member = printer.chain.names.fresh("member");
  const items = [owner, ...ownerColumns, ...(offsets ? [`${position} + value AS ${member}`] : [])];
  const sources = [owners.source(), ...(offsets ? [`json_each('[${offsets.join()}]')`] : [])];
  const ownerRows = printer.chain.add("owners", `SELECT ${selectList(items)} FROM ${sources.join(", ")}`);
  const step = printer.chain.add(
    "frames",
    `SELECT * FROM ${ownerRows} LEFT JOIN ${rows.step} ON ${condition}${offsets ? ` AND ${position} = ${member}` : ""}`,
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

/** A frame's sum is the difference of two running sums, and each partition's are made in one call. */
function decimalFrameSum(
  value: string,
  window: string,
  { site, rows, partition, position }: Windowing,
): string {
  const { printer, tools } = site;
  const { chain } = printer;
  const { names, items } = copiesOf(printer, partition);
  const step = chain.add("partitions", `SELECT ${["*", ...items].join(", ")} FROM ${site.source()}`);
  const lists = summarise(new Site(printer, { ...rows, step }), names, [], (groups) => {
    const inOrder = listOf(
      `printf('%09d', ${position}) || iif(instr(${value}, '~'), '', '~') || coalesce(${value}, 0)`,
      groups,
    );
    return [printer.callHost("decimal_running_sums", inOrder)];
  });
  const [taken, total] = ["taken", "total"].map((hint) => chain.names.fresh(hint));
  const list = selectList([...names, `key AS ${taken}`, `value AS ${total}`]);
  const sums = chain.materialize(
    chain.add("running_sums", `SELECT ${list} FROM ${lists.step}, json_each(${lists.values[0]})`),
  );
  const upTo = (last: string): string =>
    `(SELECT ${total} FROM ${sums} WHERE ${allSame([...names, taken], [...partition, tools.bind(last)])})`;
  const ends = [`max(${position}) ${window}`, `min(${position}) ${window} - 1`].map(upTo);
  const scale = `max(${tools.bind(callDecimal(tools, "decimal_scale", value))}) ${window}`;
  // A frame without values has no scale, and so no sum.
  return callDecimal(
    tools,
    "decimal_pad",
    `rtrim(${callDecimal(tools, "decimal_subtract", ...ends)})`,
    scale,
  );
}

export function framedAggregate(call: AggregateCall, windowing: Windowing): string {
  const { node, site, partition } = windowing;
  const window = nativeWindow(windowing);
  const sums = /^(sum|avg)/.test(call.fn);
  // Taking a float out of a running sum does not undo its rounding.
  const losesFloats = sums && call.args[0].type.kind === "double" && node.frame.start !== -Infinity;
  const slides =
    window !== undefined && !call.distinct && SLIDING.some((fn) => fn === call.fn) && !losesFloats;
  if (isWholePartition(node) && (sums || !slides)) return partitionAggregate(call, windowing);
  if (!slides) return joinedAggregate(call, windowing);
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
    decimalSum: (value) => decimalFrameSum(value, window, windowing),
  });
}
