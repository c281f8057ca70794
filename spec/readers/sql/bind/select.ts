/** Binds one SELECT, in the order in which its clauses take effect. */
import type { SelectStmt, WindowDef } from "libpg-query";
import { limited } from "../../../model/computed-limit.js";
import type { Dialect } from "../../../model/dialect.js";
import { InputError, UnsupportedError } from "../../../model/errors.js";
import { argsOf, literal, type Expr } from "../../../model/expr.js";
import {
  DEFAULT_FRAME,
  outputIds,
  outputOf,
  type Hints,
  type Plan,
  type Project,
} from "../../../model/plan.js";
import { isVolatile } from "../../../model/select-block.js";
import { columnsOf, nodesOf, transformUp } from "../../../model/traverse.js";
import { BIGINT } from "../../../model/types.js";
import { call } from "../../../model/typing.js";
import { QUALIFY_MARKER } from "../text/clause-syntax.js";
import { selectHints } from "../text/hints.js";
import { aggregate } from "./aggregation.js";
import { collectWindow, type WindowUse } from "./window-calls.js";
import { bindCondition, locationOf } from "./expression.js";
import { bindFrom } from "./from.js";
import { bindGroupBy } from "./group-by.js";
import { bindLimit, bindOutputKey, type Limit } from "./ordering.js";
import { filterOf, firstColumns, Projection } from "./projection.js";
import {
  errorAt,
  fieldsNamed,
  scopeOver,
  type BoundQuery,
  type Field,
  type Rows,
  type Scope,
} from "./scope.js";
import { bindSelectList, type SelectItem } from "./select-list.js";
import { shapeOf } from "./shape.js";
import { withAllSpelled } from "./shorthands.js";
import { newUnnesting, unnestSelected } from "./unnest.js";
import { bindOrder, windowSpec, type OrderItem } from "./window-spec.js";
import { addWindows, sortKeys } from "./windows.js";

/** A scope in which aggregates and window functions are allowed. */
type SelectScope = Scope & Required<Pick<Scope, "aggregates" | "windows">>;

/** The clauses that are evaluated over the groups and their windows. */
interface Output {
  readonly items: readonly SelectItem[];
  readonly order: readonly OrderItem[];
  readonly limit: Limit;
  readonly distinct: boolean;
  /** QUALIFY, DISTINCT ON and WITH TIES, as conditions on window columns. */
  readonly qualifiers: readonly Expr[];
}

const HINT_TARGETS: Readonly<Partial<Record<Plan["kind"], string>>> = {
  aggregate: "aggoptions",
  join: "joinoptions",
  scan: "tableoptions",
};

/** As in Calcite, a hint reaches every operator of its kind below the SELECT, unless a nearer one did. */
function propagate(hints: Hints | undefined, plan: Plan): Plan {
  if (hints === undefined) return plan;
  return transformUp(plan, (node) => {
    const name = HINT_TARGETS[node.kind] ?? "";
    const takesHints = node.kind === "aggregate" || node.kind === "join" || node.kind === "scan";
    return takesHints && hints[name] ? { ...node, hints: { [name]: hints[name], ...node.hints } } : node;
  });
}

function rankAtMost(
  most: number,
  fn: "row_number" | "rank",
  partitionBy: readonly Expr[],
  order: readonly OrderItem[],
  scope: SelectScope,
): Expr {
  const { context, windows } = scope;
  const reads = [...partitionBy, ...order.map((item) => item.expr)].flatMap(columnsOf);
  if (windows.some((use) => reads.includes(use.column.id))) {
    throw new UnsupportedError("DISTINCT ON or WITH TIES over a window function");
  }
  const rank = collectWindow(
    { fn, args: [], spec: windowSpec(partitionBy, order, DEFAULT_FRAME) },
    windows,
    context,
  );
  return call("le", [rank, literal(most, BIGINT)], context.dialect);
}

function bindOutput(select: SelectStmt, items: readonly SelectItem[], scope: SelectScope): Output {
  const { context } = scope;
  const qualify = scope.namedWindows?.find((window) => window.name === QUALIFY_MARKER)?.partitionClause;
  const qualifiers = (qualify ?? []).map((node) =>
    bindCondition(node, { ...scope, clause: "QUALIFY", aliases: { fields: items, first: false } }),
  );
  const order = bindOrder(select.sortClause, context, (node) =>
    bindOutputKey(node, items, { ...scope, clause: "ORDER BY" }),
  );
  // Plain DISTINCT is a list of one empty node.
  const distinctOn = (select.distinctClause ?? []).filter((node) => Object.keys(node).length > 0);
  const distinct = select.distinctClause !== undefined && distinctOn.length === 0;
  const limit = bindLimit(select, scope);
  const withTies = select.limitOption === "LIMIT_OPTION_WITH_TIES" && limit.fetch !== undefined;
  if (qualifiers.length + Number(distinctOn.length > 0) + Number(withTies) > 1 || (withTies && distinct)) {
    throw new UnsupportedError("QUALIFY, DISTINCT ON or WITH TIES together with another of them");
  }
  if (distinctOn.length > 0) {
    const keys = distinctOn.map((node) => bindOutputKey(node, items, { ...scope, clause: "DISTINCT ON" }));
    qualifiers.push(rankAtMost(1, "row_number", keys, order, scope));
  }
  if (!withTies) return { items, order, limit, distinct, qualifiers };
  const { fetch = 0, ...skipped } = limit;
  const { offset = 0 } = skipped;
  if (typeof fetch !== "number" || typeof offset !== "number")
    throw new UnsupportedError("WITH TIES after a parameter");
  const most = fetch === 0 ? 0 : fetch + offset;
  return { items, order, limit: skipped, distinct, qualifiers: [rankAtMost(most, "rank", [], order, scope)] };
}

function bindHaving(
  select: SelectStmt,
  items: readonly SelectItem[],
  keys: readonly Expr[],
  scope: SelectScope,
): Expr | undefined {
  const { context, windows } = scope;
  if (select.havingClause === undefined) return undefined;
  // An alias hides an input column of the same name, unless that column is a group key.
  const isKey = (field: Field): boolean => keys.some((key) => shapeOf(key) === shapeOf(field.expr));
  const fields = items.filter((item) => !fieldsNamed(scope.fields, item.name, context).some(isKey));
  const aliases = context.conventions.aliasesInExpressions ? { fields, first: true } : undefined;
  const having = bindCondition(select.havingClause, {
    ...scope,
    aliases,
    windows: undefined,
    clause: "HAVING",
  });
  if (windows.some((use) => columnsOf(having).includes(use.column.id))) {
    throw errorAt(context, locationOf(select.havingClause), "a window function is not allowed in HAVING");
  }
  return having;
}

function operandsOf({ args, filter, spec }: WindowUse): Expr[] {
  return [
    ...args,
    ...(filter ? [filter] : []),
    ...spec.partitionBy,
    ...spec.orderBy.map((item) => item.expr),
  ];
}

/** Calcite leaves out a Project that would repeat its Aggregate or set operation, and folds one of constants. */
function simplified(project: Project, hasFrom: boolean, isBare: boolean): Plan {
  const { input, items } = project;
  const values = items.flatMap(({ expr }) => (expr.kind === "literal" ? [expr.value] : []));
  if (!hasFrom && input.kind === "values" && values.length === items.length) {
    return { kind: "values", columns: outputOf(project), rows: [values] };
  }
  const below = outputOf(input);
  const repeats =
    below.length === items.length &&
    items.every(({ column }, index) => column.id === below[index].id && column.name === below[index].name);
  return repeats && isBare ? input : project;
}

function project(
  input: Plan,
  output: Output,
  select: SelectStmt,
  keepsOrder: boolean,
  isBare: boolean,
  dialect: Dialect,
): Plan {
  const derivesKeys = !dialect.conventions.postgresRules;
  const { items, limit, distinct } = output;
  const projection = new Projection(input);
  for (const item of items) projection.add(item.expr, item.label);
  // A key that follows from the selected values splits no row. PostgreSQL alone refuses one.
  const followsFromItems = (expr: Expr): boolean =>
    projection.find(expr) !== undefined ||
    (derivesKeys &&
      expr.kind !== "column" &&
      expr.kind !== "subquery" &&
      !isVolatile(expr) &&
      argsOf(expr).every(followsFromItems));
  if (distinct && !output.order.every((item) => followsFromItems(item.expr))) {
    throw new InputError("with SELECT DISTINCT, every ORDER BY expression must be in the select list");
  }
  // Where rows keep no order, ORDER BY matters only to a limit.
  const isLimited = limit.offset !== undefined || limit.fetch !== undefined;
  const order = keepsOrder || isLimited ? output.order : [];
  const keys = sortKeys(order, (expr) => projection.require(expr, `EXPR$${projection.items.length}`).id);
  let plan = simplified(
    projection.build(),
    select.targetList === undefined || select.fromClause !== undefined,
    isBare,
  );
  if (distinct) plan = { kind: "aggregate", input: plan, keys: outputIds(plan), calls: [] };
  const isComputed = Object.values(limit).some((count) => typeof count === "object");
  if (isComputed && keys.length === 0 && nodesOf(input).some(({ kind }) => kind === "sort"))
    throw new UnsupportedError("a LIMIT or OFFSET with a parameter and no ORDER BY, over a sorted subquery");
  if (isLimited || keys.length > 0) plan = limited(plan, keys, limit, dialect);
  return firstColumns(plan, items.length);
}

/**
 * Binds the clauses of `select` over `rows`, which are its FROM clause or, if it has no select list,
 * the result of its set operation or VALUES.
 */
export function bindClauses(select: SelectStmt, rows: Rows, outer: Scope, keepsOrder: boolean): BoundQuery {
  const inputScope = scopeOver(rows, outer, "WHERE");
  const namedWindows = (select.windowClause ?? []).flatMap((node): WindowDef[] =>
    "WindowDef" in node ? [node.WindowDef] : [],
  );
  const scope: SelectScope = {
    ...inputScope,
    clause: "SELECT",
    aggregates: [],
    windows: [],
    unnesting: newUnnesting(),
    namedWindows,
  };
  const items = select.targetList
    ? bindSelectList(select.targetList, scope)
    : rows.fields.map((field, index) => ({ ...field, label: outputOf(rows.plan)[index].name }));
  const where = select.whereClause && bindCondition(select.whereClause, inputScope);
  const spelled = withAllSpelled(select, items, scope);
  const groupBy = bindGroupBy(spelled, items, scope);
  const having = bindHaving(select, items, groupBy.keys, scope);
  const output = bindOutput(spelled, items, scope);

  let plan = unnestSelected(filterOf(rows.plan, where), { keys: groupBy.keys }, scope);
  let regroup = (expr: Expr): Expr => expr;
  // In MySQL, HAVING alone makes no group.
  const totals = having !== undefined && !outer.context.conventions.mysqlText;
  const grouped = spelled.groupClause !== undefined || totals || scope.aggregates.length > 0;
  if (grouped) {
    const selected = [...items, ...output.order].map((item) => item.expr);
    const above = [
      ...selected,
      ...(having ? [having] : []),
      ...output.qualifiers,
      ...scope.windows.flatMap(operandsOf),
    ];
    ({ plan, regroup } = aggregate(plan, groupBy, items, above, scope));
  }
  plan = filterOf(plan, having && regroup(having));
  plan = output.qualifiers
    .map(regroup)
    .reduce(filterOf, addWindows(plan, scope.windows, regroup, scope.context.dialect));
  plan = unnestSelected(plan, { keys: groupBy.keys, regroup }, scope);
  const restated = <T extends { expr: Expr }>(item: T): T => ({ ...item, expr: regroup(item.expr) });
  const final = { ...output, items: items.map(restated), order: output.order.map(restated) };
  const isBare = grouped || select.targetList === undefined;
  // PostgreSQL sorts a subquery even without a limit, and a query above it may lean on that.
  const sorts = keepsOrder || outer.context.conventions.postgresRules;
  return {
    plan: project(plan, final, select, sorts, isBare, outer.context.dialect),
    names: items.map((item) => item.name),
  };
}

export function bindSelect(select: SelectStmt, outer: Scope, keepsOrder: boolean): BoundQuery {
  if (select.intoClause) throw new UnsupportedError("SELECT INTO");
  if (select.targetList === undefined) throw new InputError("SELECT needs at least one column");
  const { plan, names } = bindClauses(select, bindFrom(select.fromClause ?? [], outer), outer, keepsOrder);
  return { plan: propagate(selectHints(outer.context.source, locationOf(select.targetList)), plan), names };
}
