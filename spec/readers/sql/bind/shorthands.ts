/** Fills in the lists of columns that the pre-pass marked: `* EXCEPT`, GROUP BY ALL and ORDER BY ALL. */
import type { Node, SelectStmt } from "libpg-query";
import { InputError } from "../../../model/errors.js";
import { columnsOf } from "../../../model/traverse.js";
import { ALL_MARKER, EXCEPT_MARKER } from "../text/list-syntax.js";
import { bindAll } from "./expression.js";
import type { Field, Scope } from "./scope.js";

/** The name of a bare column or of a function, as the parser saw it. Only the pre-pass writes one with `@`. */
export function markerOf(node: Node | undefined): string | undefined {
  const [first] =
    (node &&
      ("ColumnRef" in node ? node.ColumnRef.fields : "FuncCall" in node ? node.FuncCall.funcname : [])) ??
    [];
  return first && "String" in first ? first.String.sval : undefined;
}

/** The fields of a `*`, less those that the next item of the select list takes out. */
export function withoutExcepted(
  fields: readonly Field[],
  next: Node | undefined,
  scope: Scope,
): readonly Field[] {
  if (markerOf(next) !== EXCEPT_MARKER || !next || !("FuncCall" in next)) return fields;
  const own = { ...scope, parent: undefined, fields };
  const dropped = bindAll(next.FuncCall.args, own).map((expr) => columnsOf(expr).join());
  return fields.filter(({ expr }) => !dropped.includes(columnsOf(expr).join()));
}

/** The clauses with a position in the select list for each key that ALL stands for. */
export function withAllSpelled(select: SelectStmt, items: readonly Field[], scope: Scope): SelectStmt {
  const positions = items.map((_, index): Node => ({ A_Const: { ival: { ival: index + 1 } } }));
  const [sortKey] = select.sortClause ?? [];
  const sortsAll = sortKey && "SortBy" in sortKey && markerOf(sortKey.SortBy.node) === ALL_MARKER;
  const sorted = sortsAll
    ? { ...select, sortClause: positions.map((node) => ({ SortBy: { ...sortKey.SortBy, node } })) }
    : select;
  if (markerOf(select.groupClause?.[0]) !== ALL_MARKER) return sorted;

  const calls = [...(scope.aggregates ?? []), ...(scope.windows ?? [])].map(({ column }) => column.id);
  const groupClause = positions.filter((_, index) => {
    const reads = columnsOf(items[index].expr);
    return reads.length > 0 && !reads.some((id) => calls.includes(id));
  });
  if (groupClause.length === 0 && calls.length === 0)
    throw new InputError("GROUP BY ALL finds neither a key nor an aggregate");
  return { ...sorted, groupClause: groupClause.length > 0 ? groupClause : undefined };
}
