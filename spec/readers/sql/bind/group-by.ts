/** Binds GROUP BY to a list of grouping sets. */
import type { Node, SelectStmt } from "libpg-query";
import { InputError } from "../../../model/errors.js";
import type { Expr } from "../../../model/expr.js";
import { MAX_GROUPING_SETS } from "../../../model/limits.js";
import { columnsOf } from "../../../model/traverse.js";
import { onlyValue } from "./columns.js";
import { bindExpr, locationOf } from "./expression.js";
import { integerConstant } from "./literals.js";
import { errorAt, fieldsNamed, type Field, type Scope } from "./scope.js";
import { bareName } from "./select-list.js";
import { checkWidth, shapeOf } from "./shape.js";

export interface GroupBy {
  /** Distinct, in order of first mention. */
  readonly keys: readonly Expr[];
  /** Ascending positions in `keys`. */
  readonly sets: readonly (readonly number[])[];
}

type Sets = number[][];

function checkCount(count: number): void {
  if (count > MAX_GROUPING_SETS)
    throw new InputError(`GROUP BY has more than ${MAX_GROUPING_SETS} grouping sets`);
}

function product(factors: readonly Sets[]): Sets {
  return factors.reduce(
    (sets, factor) => {
      checkCount(sets.length * factor.length);
      return sets.flatMap((set) => factor.map((other) => [...set, ...other]));
    },
    [[]],
  );
}

/** A key may be a position in the select list, one of its aliases, or an expression over the input. */
function bindKey(node: Node, items: readonly Field[], selectScope: Scope): Expr {
  const { context, aggregates = [], windows = [] } = selectScope;
  const { conventions } = context;
  const computedLater = new Set([...aggregates, ...windows].map((use) => use.column.id));
  const isGroupable = (expr: Expr): boolean => !columnsOf(expr).some((id) => computedLater.has(id));
  const scope: Scope = { ...selectScope, aggregates: undefined, windows: undefined, clause: "GROUP BY" };

  const resolve = (): Expr => {
    const position = integerConstant(node);
    if (position !== undefined) {
      const item = items[position - 1]?.expr;
      if (conventions.groupByConstants && !(item && isGroupable(item))) return bindExpr(node, scope);
      if (item) return item;
      throw errorAt(context, locationOf(node), `GROUP BY position ${position} is not in the select list`);
    }
    const name = bareName(node, context);
    const aliased = name ? fieldsNamed(items, name, context) : [];
    const hidden = name && fieldsNamed(scope.fields, name, context).length > 0;
    const aliasWins =
      !hidden || (conventions.groupByAliasFirst && aliased.every(({ expr }) => isGroupable(expr)));
    if (name && aliased.length > 0 && aliasWins) return onlyValue(aliased, name, scope);
    const aliases = conventions.aliasesInExpressions ? { fields: items, first: false } : undefined;
    return bindExpr(node, { ...scope, aliases });
  };
  const key = resolve();
  if (isGroupable(key)) return key;
  throw errorAt(context, locationOf(node), "an aggregate or window function is not allowed in GROUP BY");
}

export function bindGroupBy(select: SelectStmt, items: readonly Field[], scope: Scope): GroupBy {
  const keys: Expr[] = [];
  const positionOf = (key: Expr): number => {
    const known = keys.findIndex((other) => shapeOf(other) === shapeOf(key));
    checkWidth(keys.length);
    return known >= 0 ? known : keys.push(key) - 1;
  };
  /** One key, or the keys of `(a, b)`. */
  const element = (node: Node): number[] =>
    "RowExpr" in node && node.RowExpr.row_format === "COERCE_IMPLICIT_CAST"
      ? (node.RowExpr.args ?? []).flatMap(element)
      : [positionOf(bindKey(node, items, scope))];

  const setsOf = (node: Node): Sets => {
    if (!("GroupingSet" in node)) return [element(node)];
    const { kind, content = [] } = node.GroupingSet;
    if (kind === "GROUPING_SET_SETS") return content.flatMap(setsOf);
    const elements = content.map(element);
    if (kind === "GROUPING_SET_CUBE") return product(elements.map((each) => [each, []]));
    checkCount(elements.length);
    return [...elements.map((_, dropped) => elements.slice(0, elements.length - dropped).flat()), []];
  };

  const written = scope.context.source.at(locationOf(select.groupClause), () =>
    product((select.groupClause ?? []).map(setsOf)),
  );
  const sets = written.map((set) => [...new Set(set)].sort((a, b) => a - b));
  return {
    keys,
    sets: select.groupDistinct ? [...new Map(sets.map((set) => [set.join(), set])).values()] : sets,
  };
}
