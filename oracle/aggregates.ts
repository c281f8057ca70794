import { groupingSetsOf, type Aggregate, type AggregateCall, type ColumnId } from "../spec/model/plan.js";
import { columnsOf, exprsOf } from "../spec/model/traverse.js";
import { aggregateCall, countedValue, summarise, type Groups } from "./aggregate-calls.js";
import { hashed, hashedColumns, homeOf, rowHash, workerOf } from "./choices.js";
import { linkedTo } from "./joins.js";
import { columnOf, copiesOf, Site, want, type Printer, type PrintedRows, type Scope } from "./relation.js";
import { compound } from "./set-operations.js";
import { over, selectList } from "./sql-text.js";

/** The input, with a row of NULLs for each evaluation that has none, since a grand total always yields a row. */
function padded(
  printer: Printer,
  node: Aggregate,
  input: PrintedRows,
): { rows: PrintedRows; isReal: string[] } {
  const { chain, program } = printer;
  const { context, worker, evaluations } = input.scope;
  if (evaluations === undefined) return { rows: input, isReal: [] };
  const isReal = chain.names.fresh("is_real");
  const { rows, links } = linkedTo(printer, input, [`1 AS ${isReal}`]);
  const list = selectList([...context, ...input.columns.values(), isReal]);
  const only =
    worker !== undefined && program.singleWorker.has(node)
      ? ` WHERE ${worker} = ${homeOf(printer, node)} OR ${isReal}`
      : "";
  const from = `${evaluations} LEFT JOIN ${chain.materialize(rows.step)} ON ${links[0]}`;
  return {
    rows: { ...input, step: chain.add("padded", `SELECT ${list} FROM ${from}${only}`) },
    isReal: [isReal],
  };
}

function groupingBits({ args }: AggregateCall, set: readonly ColumnId[]): string {
  return String(
    args.reduce((bits, arg) => bits * 2 + (arg.kind === "column" && set.includes(arg.id) ? 0 : 1), 0),
  );
}

function result(node: Aggregate, call: AggregateCall, set: readonly ColumnId[], groups: Groups): string {
  const { site, keys, before, aggregate } = groups;
  if (call.fn === "grouping") return groupingBits(call, set);
  const choice = site.printer.program.choices.get(node);
  if (call.fn !== "any_value" || choice === undefined) return aggregateCall(call, groups);
  const value = countedValue(call, groups);
  const ids = [...choice.columns, ...node.keys.filter((id) => set.includes(id))];
  const hash = rowHash(site, [...hashedColumns(site, ids), hashed(site, value), ...workerOf(site)]);
  const salt = String(choice.salt + node.calls.indexOf(call));
  const rank = before(site.printer.callHost("tie_rank", salt, hash, "1"));
  return aggregate(
    `min(${before(`first_value(${value.sql}) ${over(keys, [`${value.sql} IS NULL`, rank])}`)})`,
  );
}

export function printAggregate(printer: Printer, node: Aggregate, scope: Scope): PrintedRows {
  const calls = node.calls.filter((call) => printer.wanted.has(call.column.id));
  want(printer, [...node.keys, ...exprsOf({ ...node, calls }).flatMap(columnsOf)]);
  const input = printer.print(node.input, scope);
  const keys = node.keys.map((id) => columnOf(input, id));
  const branches = groupingSetsOf(node).map((set) => {
    const { rows, isReal } = set.length === 0 ? padded(printer, node, input) : { rows: input, isReal: [] };
    const groupBy = [...new Set([...scope.context, ...set.map((id) => columnOf(input, id))])];
    const { step, values } = summarise(new Site(printer, rows), groupBy, isReal, (groups) =>
      calls.map((call) => result(node, call, set, groups)),
    );
    return { step, values: [...node.keys.map((id, i) => (set.includes(id) ? keys[i] : "NULL")), ...values] };
  });
  const ids = [...node.keys, ...calls.map((call) => call.column.id)];
  if (node.groupingSets === undefined) {
    return {
      step: branches[0].step,
      columns: new Map(ids.map((id, i) => [id, branches[0].values[i]])),
      scope,
    };
  }
  const { names } = copiesOf(printer, [...keys, ...calls.map((call) => call.column.name)]);
  const selects = branches.map(({ step, values }) => {
    const items = values.map((value, i) => `${value} AS ${names[i]}`);
    return `SELECT ${selectList([...scope.context, ...items])} FROM ${step}`;
  });
  const step = compound(printer.chain, "UNION ALL", selects);
  return { step, columns: new Map(ids.map((id, i) => [id, names[i]])), scope };
}
