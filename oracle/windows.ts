import { UnsupportedError } from "../spec/model/errors.js";
import { withPickedType } from "../spec/model/operands.js";
import type { Frame, Window, WindowCall } from "../spec/model/plan.js";
import { columnsOf, exprsOf, keyColumnsOf } from "../spec/model/traverse.js";
import { tieBreak } from "./choices.js";
import { framedAggregate } from "./framed-aggregates.js";
import { frameCondition, nativeWindow, WHOLE_FRAME, type Windowing } from "./frames.js";
import { orderTerms, Site, want, type Printer, type PrintedRows, type Scope } from "./relation.js";
import { over, selectList, valueLiteral } from "./sql-text.js";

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

/** The same for the window's own frame. Where every row counts, the frame's ends tell which row it is. */
function inFrame(call: WindowCall, windowing: Windowing, fromEnd: boolean, skip: number): string {
  const { node, site, partition, position } = windowing;
  const window = nativeWindow(windowing);
  if (window === undefined || call.ignoreNulls || call.filter || !(skip >= 0 && skip < 2 ** 31))
    return pick(call, windowing, node.frame, fromEnd, skip);
  const [first, last] = ["min", "max"].map((fn) => site.bindings.bind(`${fn}(${position}) ${window}`));
  const wanted = fromEnd ? `${last} - ${skip}` : `${first} + ${skip}`;
  const value = `nth_value(${site.express(call.args[0])}, max(coalesce(${wanted}, 1), 1))`;
  return `iif(${first} + ${skip} <= ${last}, ${value} ${over(partition, [position], WHOLE_FRAME)}, NULL)`;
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

function windowCall(call: WindowCall, windowing: Windowing): string {
  const { partition, position, peerGroup, order } = windowing;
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
      return inFrame(call, windowing, call.fn === "last_value", 0);
    case "nth_value":
      return inFrame(call, windowing, false, (literalCount(call, 1) ?? Infinity) - 1);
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
  const ties =
    node.tiesBy !== undefined
      ? [numbering.column(node.tiesBy)]
      : tieBreak(numbering, printer.program.choices.get(node));
  const position = numbering.bindings.define(
    `row_number() ${over(partition, [...order, ...ties])}`,
    "position",
  );
  const peerGroup = numbering.bindings.define(`dense_rank() ${over(partition, order)}`, "peer_group");

  const rows: PrintedRows = { ...input, step: chain.materialize(numbering.source()) };
  const site = new Site(printer, rows);
  const windowing: Windowing = { node, site, rows, partition, order, position, peerGroup };
  const names = calls.map((call) => site.bindings.define(windowCall(call, windowing), call.column.name));
  const list = selectList([...scope.context, ...input.columns.values(), ...new Set(names)]);
  return {
    step: chain.add("window", `SELECT ${list} FROM ${site.source()}`),
    columns: new Map([...input.columns, ...calls.map((call, i) => [call.column.id, names[i]] as const)]),
    scope,
  };
}
