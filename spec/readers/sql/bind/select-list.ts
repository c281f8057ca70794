/** Binds the select list, and names its columns. */
import type { ColumnRef, Node, ResTarget } from "libpg-query";
import { InputError } from "../../../model/errors.js";
import { columnsOf } from "../../../model/traverse.js";
import { EXCEPT_MARKER, UNREAD_MARKER } from "../text/list-syntax.js";
import type { Name } from "../text/parser.js";
import { findRelation, isStar } from "./columns.js";
import { bindExpr } from "./expression.js";
import { errorAt, type Context, type Field, type Scope } from "./scope.js";
import { checkWidth } from "./shape.js";
import { markerOf, withoutExcepted } from "./shorthands.js";

export interface SelectItem extends Field {
  /** The column's name in the plan. `name` is the one that the rest of the query knows it by. */
  readonly label: string;
}

/** The name, if the node is an unqualified column reference. */
export function bareName(node: Node | undefined, { source }: Context): Name | undefined {
  if (!node || !("ColumnRef" in node) || isStar(node.ColumnRef)) return undefined;
  const path = source.names(node.ColumnRef.fields, node.ColumnRef.location);
  return path.length === 1 ? path[0] : undefined;
}

function columnName(node: Node | undefined, { source }: Context): Name | undefined {
  return node && "ColumnRef" in node
    ? source.names(node.ColumnRef.fields, node.ColumnRef.location).at(-1)
    : undefined;
}

/** The name that PostgreSQL gives an item with no alias. It matters, as ORDER BY looks at these first. */
function postgresName(node: Node | undefined, context: Context): Name | undefined {
  if (node === undefined) return undefined;
  const { source } = context;
  if ("FuncCall" in node) return { text: source.lastName(node.FuncCall.funcname) };
  if ("TypeCast" in node) return postgresName(node.TypeCast.arg, context);
  if ("CaseExpr" in node) return postgresName(node.CaseExpr.defresult, context);
  if ("A_ArrayExpr" in node) return { text: "array" };
  if ("A_Indirection" in node) {
    const { arg, indirection = [] } = node.A_Indirection;
    return source.names(indirection.filter((step) => "String" in step)).at(-1) ?? postgresName(arg, context);
  }
  if ("CoalesceExpr" in node) return { text: "coalesce" };
  if ("GroupingFunc" in node) return { text: "grouping" };
  if ("MinMaxExpr" in node) return { text: node.MinMaxExpr.op === "IS_LEAST" ? "least" : "greatest" };
  if ("A_Expr" in node && node.A_Expr.kind === "AEXPR_NULLIF") return { text: "nullif" };
  if ("ResTarget" in node) {
    const { name, val } = node.ResTarget;
    return name === undefined ? postgresName(val, context) : source.name(name);
  }
  if ("SubLink" in node && node.SubLink.subLinkType === "EXPR_SUBLINK")
    return postgresName(node.SubLink.subselect, context);
  if ("SelectStmt" in node) return postgresName(node.SelectStmt.targetList?.[0], context);
  return columnName(node, context);
}

function expandStar(star: ColumnRef, scope: Scope): readonly Field[] {
  const { context } = scope;
  const qualifier = context.source.names(star.fields).slice(0, -1);
  if (qualifier.length > 0)
    return context.source.at(star.location, () => findRelation(qualifier, scope).fields);
  if (scope.fields.length === 0) throw errorAt(context, star.location, "SELECT * needs a FROM clause");
  return scope.fields;
}

/** Calcite numbers a name that `*` repeats: DEPTNO, DEPTNO0. */
function unusedLabel(label: string, used: ReadonlySet<string>): string {
  let candidate = label;
  for (let suffix = 0; used.has(candidate.toLowerCase()); suffix++) candidate = `${label}${suffix}`;
  return candidate;
}

export function bindSelectList(targets: readonly Node[], scope: Scope): SelectItem[] {
  const { context } = scope;
  const { conventions, source } = context;
  const items: SelectItem[] = [];
  const used = new Set<string>();
  const claim = (wanted: string): string => {
    checkWidth(items.length + 1);
    const label = conventions.calciteShapes ? unusedLabel(wanted, used) : wanted;
    used.add(label.toLowerCase());
    return label;
  };
  const all = targets.map((target): ResTarget => ("ResTarget" in target ? target.ResTarget : {}));
  const markers = all.map(({ val }) => markerOf(val));
  for (const [index, { name: alias, val }] of all.entries()) {
    if (markers[index] === EXCEPT_MARKER || markers[index] === UNREAD_MARKER) continue;
    if (val && "ColumnRef" in val && isStar(val.ColumnRef)) {
      for (const { name, expr } of withoutExcepted(
        expandStar(val.ColumnRef, scope),
        all[index + 1]?.val,
        scope,
      )) {
        const label = claim(name.text);
        items.push({ expr, name: { ...name, text: label }, label });
      }
      continue;
    }
    const written = alias === undefined ? columnName(val, context) : source.name(alias);
    const label = claim(written?.text ?? `EXPR$${items.length}`);
    const implied = conventions.postgresRules ? postgresName(val, context) : undefined;
    items.push({ expr: bindExpr(val, scope), name: written ?? implied ?? { text: label }, label });
  }
  if (items.length === 0) throw new InputError("EXCEPT leaves no column of *");
  if (!markers.includes(UNREAD_MARKER)) return items;
  const read = (scope.aggregates ?? [])
    .flatMap(({ args, filter }) => [...args, filter ?? []].flat())
    .flatMap(columnsOf);
  return items.filter(({ expr }) => !columnsOf(expr).some((id) => read.includes(id)));
}
