/** Each operator as a step or a few. Joins, aggregates, windows and set operations have files of their own. */
import { dropsStoredZeros } from "../spec/model/operands.js";
import { bucketingOf } from "../spec/program/layouts.js";
import { InvalidPlanError } from "../spec/model/errors.js";
import {
  hasLimit,
  type ColumnId,
  type Exchange,
  type Filter,
  type Plan,
  type Project,
  type Scan,
  type Sort,
  type Values,
} from "../spec/model/plan.js";
import { columnsOf, keyColumnsOf } from "../spec/model/traverse.js";
import { printAggregate } from "./aggregates.js";
import { hashedColumns, homeOf, rowHash, tieBreak, tieRankOf } from "./choices.js";
import { printJoin } from "./joins.js";
import { literalSql } from "./operands.js";
import {
  ONE_EVALUATION,
  orderTerms,
  Site,
  want,
  type Printer,
  type PrintedRows,
  type Scope,
} from "./relation.js";
import { printSetOp } from "./set-operations.js";
import { clause, over, selectList, valueLiteral } from "./sql-text.js";
import { outerColumnsOf } from "./subqueries.js";
import { printWindow } from "./windows.js";
import { flatMap } from "../spec/model/lists.js";

/** A step that selects the wanted columns of a leaf. `source` gives the SQL for one, by position. */
function printLeaf(
  printer: Printer,
  node: Scan | Values,
  scope: Scope,
  source: (position: number) => string,
  rest: { readonly worker: string; readonly from: string },
): PrintedRows {
  const columns = new Map<ColumnId, string>();
  const items = scope.worker === undefined ? [] : [`${rest.worker} AS ${scope.worker}`];
  node.columns.forEach(({ id, name }, position) => {
    if (!printer.wanted.has(id)) return;
    columns.set(id, printer.chain.names.fresh(name));
    items.push(`${source(position)} AS ${columns.get(id)}`);
  });
  return { step: printer.chain.add(node.kind, `SELECT ${selectList(items)} ${rest.from}`), columns, scope };
}

function printScan(printer: Printer, node: Scan, scope: Scope): PrintedRows {
  const stored = printer.tables.of(node.table);
  const read = (position: number): string => {
    stored.read.add(position);
    const column = stored.columns[position];
    return dropsStoredZeros(node.columns[position].type) ? `rtrim(${column})` : column;
  };
  stored.placed ||= scope.worker !== undefined;
  return printLeaf(printer, node, scope, read, { worker: stored.worker, from: `FROM ${stored.name}` });
}

function printValues(printer: Printer, node: Values, scope: Scope): PrintedRows {
  if (node.rows.length === 0)
    return printLeaf(printer, node, scope, () => "NULL", { worker: "0", from: "WHERE 0" });
  const rows = node.rows.map(
    (row) => `(${row.map((value, i) => literalSql(value, node.columns[i].type)).join(", ") || "NULL"})`,
  );
  const from = `FROM (VALUES ${rows.join(", ")})`;
  const relation = printLeaf(printer, node, scope, (position) => `column${position + 1}`, {
    worker: homeOf(printer, node),
    from,
  });
  printer.chain.materialize(relation.step);
  return relation;
}

function printFilter(printer: Printer, node: Filter, scope: Scope): PrintedRows {
  want(printer, columnsOf(node.predicate));
  const site = new Site(printer, printer.print(node.input, scope));
  const predicate = site.express(node.predicate);
  const list = site.bindings.isEmpty
    ? "*"
    : selectList([...scope.context, ...site.relation.columns.values()]);
  return {
    ...site.relation,
    step: printer.chain.add("filter", `SELECT ${list} FROM ${site.source()} WHERE ${predicate}`),
  };
}

function printProject(printer: Printer, node: Project, scope: Scope): PrintedRows {
  const wanted = node.items.filter(({ column }) => printer.wanted.has(column.id));
  want(
    printer,
    flatMap(wanted, ({ expr }) => columnsOf(expr)),
  );
  const input = printer.print(node.input, scope);
  const site = new Site(printer, input);
  const columns = new Map<ColumnId, string>();
  const items = [...scope.context];
  let computes = false;
  for (const { column, expr } of wanted) {
    const passed = expr.kind === "column" ? input.columns.get(expr.id) : undefined;
    const name = passed ?? printer.chain.names.fresh(column.name);
    columns.set(column.id, name);
    items.push(passed ?? `${site.express(expr)} AS ${name}`);
    computes ||= passed === undefined;
  }
  if (!computes) return { ...input, columns };
  return {
    step: printer.chain.compute("project", `SELECT ${selectList(items)} FROM ${site.source()}`),
    columns,
    scope,
  };
}

function printSort(printer: Printer, node: Sort, scope: Scope): PrintedRows {
  if (!hasLimit(node)) return printer.print(node.input, scope);
  want(printer, keyColumnsOf(node));
  const input = printer.print(node.input, scope);
  const site = new Site(printer, input);
  const order = [...orderTerms(input, node.keys), ...tieBreak(site, printer.program.choices.get(node))];
  const [offset, fetch] = [node.offset ?? 0, node.fetch ?? Infinity].map((count) => Math.min(count, 2 ** 52));
  let limit = `${clause("ORDER BY", order)} LIMIT ${node.fetch === undefined ? -1 : fetch} OFFSET ${offset}`;
  if (scope.context.length > 0) {
    const position = site.bindings.define(`row_number() ${over(scope.context, order)}`, "position");
    limit = ` WHERE ${position} BETWEEN ${offset + 1} AND ${offset + fetch}`;
  }
  const list = selectList([...scope.context, ...input.columns.values()]);
  const step = printer.chain.add("limit", `SELECT ${list} FROM ${site.source()}${limit}`);
  return { ...input, step: printer.chain.materialize(step) };
}

function receiverOf(node: Exchange, site: Site): string {
  const { program, callHost } = site.printer;
  if (node.strategy === "hash") {
    const keys = hashedColumns(site, node.keys);
    if (node.bucketsOf)
      return `CAST(${callHost("bucket_worker", ...bucketingOf(node.bucketsOf).map(String), ...keys)} AS INTEGER)`;
    return `CAST(${callHost("shuffle_worker", valueLiteral(program.dialect.sharedHash), ...keys)} AS INTEGER)`;
  }
  if (node.strategy !== "random") return homeOf(site.printer, node);
  const choice = program.choices.get(node);
  if (choice === undefined) throw new InvalidPlanError("a random exchange in a plan that was not prepared");
  const hash = rowHash(site, hashedColumns(site, choice.columns));
  return `CAST(${tieRankOf(site, choice.salt, hash, [])} AS INTEGER) % CAST(${callHost("worker_count")} AS INTEGER)`;
}

function printExchange(printer: Printer, node: Exchange, scope: Scope): PrintedRows {
  const { chain, program } = printer;
  want(printer, node.keys);
  const input = printer.print(node.input, scope);
  if (scope.worker === undefined || node.strategy === "identity") return input;
  const hint = `${node.strategy}_exchange`;
  const columns = [...input.columns.values()];
  if ((node.strategy === "broadcast" || node.strategy === "lookup") && !program.singleWorker.has(node)) {
    const rows = chain.add("sent", `SELECT ${selectList(columns)} FROM ${input.step}`);
    return { ...input, step: chain.add(hint, `SELECT * FROM ${scope.evaluations}, ${rows}`) };
  }
  const site = new Site(printer, input);
  const list = selectList([`${receiverOf(node, site)} AS ${scope.worker}`, ...columns]);
  return { ...input, step: chain.compute(hint, `SELECT ${list} FROM ${site.source()}`) };
}

export function printPlan(printer: Printer, plan: Plan, scope: Scope): PrintedRows {
  const { correlated } = scope;
  if (correlated.size > 0 && outerColumnsOf(printer, plan, (id) => correlated.has(id)).length === 0) {
    const rows = printer.print(plan, ONE_EVALUATION);
    const step = printer.chain.add("for_each_outer", `SELECT * FROM ${scope.evaluations}, ${rows.step}`);
    return { step, columns: rows.columns, scope };
  }
  switch (plan.kind) {
    case "scan":
      return printScan(printer, plan, scope);
    case "values":
      return printValues(printer, plan, scope);
    case "filter":
      return printFilter(printer, plan, scope);
    case "project":
      return printProject(printer, plan, scope);
    case "join":
      return printJoin(printer, plan, scope);
    case "aggregate":
      return printAggregate(printer, plan, scope);
    case "window":
      return printWindow(printer, plan, scope);
    case "setOp":
      return printSetOp(printer, plan, scope);
    case "sort":
      return printSort(printer, plan, scope);
    case "exchange":
      return printExchange(printer, plan, scope);
  }
}
