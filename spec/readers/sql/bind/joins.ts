/** Binds joins. */
import type { JoinExpr, Node } from "libpg-query";
import { asofJoin } from "../../../model/asof-join.js";
import { cast } from "../../../model/casts.js";
import { InputError, UnsupportedError } from "../../../model/errors.js";
import { allOf, TRUE, type Expr } from "../../../model/expr.js";
import { outputIds, type Join, type JoinType } from "../../../model/plan.js";
import { freeColumnsOf } from "../../../model/traverse.js";
import { call } from "../../../model/typing.js";
import { ASOF_MARKER, JOIN_MARKERS } from "../text/join-syntax.js";
import type { Name } from "../text/parser.js";
import { bindCondition } from "./expression.js";
import { aliased, bindFromItem } from "./from.js";
import {
  errorAt,
  fieldsNamed,
  sameName,
  scopeOver,
  type Context,
  type Field,
  type Rows,
  type Scope,
} from "./scope.js";
import { markerOf } from "./shorthands.js";

const JOIN_TYPES: Readonly<Record<string, JoinType>> = {
  JOIN_LEFT: "left",
  JOIN_RIGHT: "right",
  JOIN_FULL: "full",
};

function checkAliases(left: Rows, right: Rows, context: Context): void {
  for (const { alias, table } of right.relations) {
    // Tables of one name in two schemas can still be told apart.
    const clash = left.relations.find(
      (other) =>
        sameName(other.alias, alias, context.conventions) &&
        !(table && other.table && table.schema !== other.table.schema && table.name === other.table.name),
    );
    if (clash) throw errorAt(context, alias, `table name ${alias.text} is used twice`, "Give one an alias");
  }
}

export function joinRows(
  joinType: JoinType,
  left: Rows,
  right: Rows,
  condition: Expr,
  context: Context,
): Rows {
  checkAliases(left, right, context);
  const leftIds = new Set(outputIds(left.plan));
  const lateral = freeColumnsOf(right.plan).some((id) => leftIds.has(id));
  if (lateral && (joinType === "right" || joinType === "full")) {
    throw new InputError(`a LATERAL subquery cannot read the left side of a ${joinType.toUpperCase()} JOIN`);
  }
  const plan: Join = {
    kind: "join",
    joinType,
    left: left.plan,
    right: right.plan,
    condition,
    ...(lateral && { lateral }),
  };
  if (joinType === "semi" || joinType === "anti") return { ...left, plan };
  return {
    plan,
    relations: [...left.relations, ...right.relations],
    fields: [...left.fields, ...right.fields],
  };
}

/** Takes the pre-pass's marker of a semi or anti join out of its condition. */
function unmark(join: JoinExpr, context: Context): { existence?: "semi" | "anti"; on?: Node; using: Name[] } {
  const { source } = context;
  const kindOf = (name: string | undefined): "semi" | "anti" | undefined =>
    name === JOIN_MARKERS.semi ? "semi" : name === JOIN_MARKERS.anti ? "anti" : undefined;
  const markerIn = (nodes: readonly Node[] | undefined): "semi" | "anti" | undefined =>
    kindOf(nodes?.[0] && "String" in nodes[0] ? nodes[0].String.sval : undefined);
  const { quals, usingClause } = join;
  const using = source.names(usingClause);
  if (markerIn(usingClause)) return { existence: markerIn(usingClause), using: using.slice(1) };
  const or = quals && "BoolExpr" in quals ? quals.BoolExpr : {};
  const [first, ...rest] = or.args ?? [];
  const existence = first && "ColumnRef" in first ? markerIn(first.ColumnRef.fields) : undefined;
  if (existence === undefined) return { on: quals, using };
  return { existence, on: rest.length === 1 ? rest[0] : { BoolExpr: { ...or, args: rest } }, using };
}

function commonField(rows: Rows, name: Name, side: string, context: Context): Field {
  const found = fieldsNamed(rows.fields, name, context);
  if (found.length === 1) return found[0];
  const problem = found.length === 0 ? "is not in" : "appears more than once in";
  throw errorAt(context, name, `the join column ${name.text} ${problem} the ${side} table`);
}

/** The one column that stands for both sides of a USING equality. */
function mergedValue(joinType: JoinType, left: Expr, right: Expr, { dialect }: Context): Expr {
  const either = call("coalesce", [left, right], dialect);
  if (joinType === "full") return either;
  const kept = either.args[joinType === "right" ? 1 : 0];
  return kept.type.kind === either.type.kind ? kept : cast(kept, either.type, dialect);
}

/** The conditions of an ASOF join, out of the OR in which the pre-pass put them. */
function asofConditions({ quals }: JoinExpr): Node[] | undefined {
  const or = quals && "BoolExpr" in quals ? quals.BoolExpr : {};
  const [first, match, ...rest] = or.args ?? [];
  if (markerOf(first) !== ASOF_MARKER) return undefined;
  return [match, rest.length === 1 ? rest[0] : { BoolExpr: { ...or, args: rest } }];
}

/** The last of the columns is the one that need not be equal, and the left table's stand for both. */
function asofUsing(
  joinType: "inner" | "left",
  left: Rows,
  right: Rows,
  names: readonly Name[],
  context: Context,
): Rows {
  const partners = names.map((name) => commonField(right, name, "right", context));
  const tests = names.map((name, at) =>
    call(
      at === names.length - 1 ? "ge" : "eq",
      [commonField(left, name, "left", context).expr, partners[at].expr],
      context.dialect,
    ),
  );
  return {
    plan: asofJoin(joinType, left.plan, right.plan, allOf(tests)),
    relations: [...left.relations, ...right.relations],
    fields: [...left.fields, ...right.fields.filter((field) => !partners.includes(field))],
  };
}

export function bindJoin(join: JoinExpr, outer: Scope, lateral: Scope): Rows {
  const { context } = outer;
  const left = bindFromItem(join.larg, outer, lateral);
  const right = bindFromItem(join.rarg, outer, scopeOver(left, lateral, "FROM"));
  const joinType = JOIN_TYPES[join.jointype ?? ""] ?? "inner";
  const asof = asofConditions(join);
  const [marker, ...listed] = join.usingClause ?? [];
  const isAsofUsing = marker !== undefined && "String" in marker && marker.String.sval === ASOF_MARKER;
  if ((asof || isAsofUsing) && joinType !== "inner" && joinType !== "left")
    throw new UnsupportedError(`an ASOF ${joinType.toUpperCase()} JOIN`);
  if (isAsofUsing)
    return aliased(
      asofUsing(joinType === "left" ? "left" : "inner", left, right, context.source.names(listed), context),
      join.alias,
      context,
    );
  if (asof) {
    const rows = joinRows("inner", left, right, TRUE, context);
    const tests = asof.map((node) => bindCondition(node, scopeOver(rows, outer, "a join's condition")));
    return aliased(
      {
        ...rows,
        plan: asofJoin(joinType === "left" ? "left" : "inner", left.plan, right.plan, allOf(tests)),
      },
      join.alias,
      context,
    );
  }
  const { existence, on, using } = unmark(join, context);

  const shared = left.fields
    .map((field) => field.name)
    .filter((name) => fieldsNamed(right.fields, name, context).length > 0);
  const pairs = (join.isNatural ? shared : using).map((name) => [
    commonField(left, name, "left", context),
    commonField(right, name, "right", context),
  ]);
  const paired = new Set(pairs.flat());
  if (paired.size < pairs.length * 2) throw new InputError("USING names a column twice");
  const both = joinRows("inner", left, right, TRUE, context);
  const condition = on
    ? bindCondition(on, scopeOver(both, outer, "a join's condition"))
    : allOf(pairs.map(([a, b]) => call("eq", [a.expr, b.expr], context.dialect)));

  if (existence) {
    if (joinType === "left")
      return aliased(joinRows(existence, left, right, condition, context), join.alias, context);
    if (both.plan.kind === "join" && both.plan.lateral)
      throw new UnsupportedError("a lateral RIGHT SEMI or ANTI JOIN");
    return aliased(joinRows(existence, right, left, condition, context), join.alias, context);
  }
  const { plan, relations, fields } = joinRows(joinType, left, right, condition, context);
  const merged = pairs.map(([a, b]) => ({
    name: a.name,
    expr: mergedValue(joinType, a.expr, b.expr, context),
  }));
  const usingAlias = join.join_using_alias && {
    alias: context.source.name(join.join_using_alias.aliasname),
    fields: merged,
  };
  const rows = {
    plan,
    relations: usingAlias ? [...relations, usingAlias] : relations,
    fields: [...merged, ...fields.filter((field) => !paired.has(field))],
  };
  return aliased(rows, join.alias, context);
}
