/** A query and a view on the same table, and the syntactic matching between them. */
import { tableKey, type Catalog, type Table } from "../../../spec/model/catalog.js";
import { exprKey, literal, mapArgs, ref, type Expr } from "../../../spec/model/expr.js";
import { scanOf, type AggregateCall, type ColumnId, type Scan } from "../../../spec/model/plan.js";
import type { SelectBlock } from "../../../spec/model/select-block.js";
import { columnsOf, substitute } from "../../../spec/model/traverse.js";
import type { MaterializedView } from "../../../spec/model/view.js";

export interface Candidate {
  readonly query: SelectBlock;
  readonly table: Table;
  readonly view: MaterializedView;
  /** A scan of the view. */
  readonly stored: Scan;
}

/** In the catalog's order. */
export function candidatesFor(query: SelectBlock, catalog: Catalog): Candidate[] {
  return catalog.tables.flatMap((table) => {
    const { view } = table;
    const isOnTable = view && tableKey(view.definition.scan.table) === tableKey(query.scan.table);
    return isOnTable ? [{ query, table, view, stored: scanOf(table) }] : [];
  });
}

const meanings = new WeakMap<SelectBlock, Map<ColumnId, Expr>>();

/** What each column of a block stands for, in terms that do not depend on the block's ids. */
function meaningsIn(block: SelectBlock): Map<ColumnId, Expr> {
  let known = meanings.get(block);
  if (known === undefined) {
    known = new Map(
      block.scan.columns.map((column, position) => [column.id, { ...ref(column), id: -1 - position }]),
    );
    meanings.set(block, known);
    for (const { column, expr } of block.grouping?.keys ?? []) known.set(column.id, substitute(expr, known));
    for (const call of block.grouping?.calls ?? []) {
      known.set(call.column.id, literal(callSignature(block, call), call.column.type));
    }
  }
  return known;
}

/** Equal for expressions that are written alike, even in different blocks over one table. */
export function signature(block: SelectBlock, expr: Expr): string {
  return exprKey(substitute(expr, meaningsIn(block)));
}

export function callSignature(block: SelectBlock, { fn, distinct, args, filter }: AggregateCall): string {
  // COUNT(1) is COUNT(*).
  const counted = args.filter(
    (arg) => fn !== "count" || distinct || arg.kind !== "literal" || arg.value === null,
  );
  const signatures = counted.map((arg) => signature(block, arg));
  return [fn, distinct === true, filter && signature(block, filter), ...signatures].join();
}

/** Those of one block's expressions that are not among another's. */
export function missingFrom(
  block: SelectBlock,
  exprs: readonly Expr[],
  otherBlock: SelectBlock,
  others: readonly Expr[],
): Expr[] {
  const present = new Set(others.map((expr) => signature(otherBlock, expr)));
  return exprs.filter((expr) => !present.has(signature(block, expr)));
}

/** The query keeps no row that the view's filter dropped. One range implies no other: conjuncts must be written alike. */
export function includesViewFilter({ query, view: { definition } }: Candidate): boolean {
  return missingFrom(definition, definition.where, query, query.where).length === 0;
}

/** The query's conjuncts that the view has not applied. */
export function residualOf({ query, view: { definition } }: Candidate): Expr[] {
  return missingFrom(query, query.where, definition, definition.where);
}

/** The view's column that holds an expression of the query. */
export function storedColumn(
  { query, view: { definition }, stored }: Candidate,
  expr: Expr,
): Expr | undefined {
  const wanted = signature(query, expr);
  const position = definition.select.findIndex((item) => signature(definition, item.expr) === wanted);
  return position < 0 ? undefined : ref(stored.columns[position]);
}

/** An expression of the query, with every part that the view holds read from the view. */
export function overView(candidate: Candidate, expr: Expr): Expr {
  if (expr.kind === "literal") return expr;
  return storedColumn(candidate, expr) ?? mapArgs(expr, (arg) => overView(candidate, arg));
}

/** Whether the view's columns are enough to compute these. DATETRUNC('DAY', ts) does not expose ts. */
export function viewCanCompute(candidate: Candidate, exprs: readonly Expr[]): boolean {
  const available = new Set(candidate.stored.columns.map((column) => column.id));
  return exprs.every((expr) => columnsOf(overView(candidate, expr)).every((id) => available.has(id)));
}
