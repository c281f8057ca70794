/** Expressions over one symbolic row, in three-valued logic. */
import type { Bound, Call, Expr, Search, Subquery } from "../../spec/model/expr.js";
import { compared, convertedTo, operandsOf } from "../../spec/model/operands.js";
import { isComparison, type ComparisonFunction } from "../../spec/model/scalar-functions.js";
import { NoProof, type Term } from "../smt/formula.js";
import { arithmetic } from "./arithmetic.js";
import { cast } from "./casts.js";
import {
  cellOf,
  choose,
  compare,
  constant,
  isFalse,
  isTrue,
  known,
  nullCell,
  requireComparable,
  same,
  strictly,
  truthValue,
  type Cell,
  type Cells,
} from "./cells.js";
import type { Context } from "./context.js";
import { BEHAVIOURS, uninterpreted } from "./uninterpreted.js";

/** With the comparisons and those that have a behaviour, these are all the functions that have an encoding. */
export const CONTROL_FORMS: readonly string[] = [
  ...["and", "or", "not", "case", "coalesce", "nullif", "throw_unless", "is_distinct", "is_not_distinct"],
  ...["is_null", "is_not_null", "is_true", "is_not_true", "is_false", "is_not_false"],
];

/** The cell of `expr`, under the implicit conversion that made `converted` of it, if any. */
export function convertedCell(context: Context, cell: Cell, expr: Expr, converted: Expr): Cell {
  return converted !== expr && converted.kind === "cast" ? cast(context, converted, cell) : cell;
}

/** Compares two operands whose cells have not been converted yet. */
export function compareAs(
  context: Context,
  fn: ComparisonFunction,
  exprs: readonly Expr[],
  cells: readonly Cell[],
): Cell {
  requireComparable(exprs[0].type, exprs[1].type);
  const [a, b] = compared(exprs, context.dialect).map((to, at) =>
    convertedCell(context, cells[at], exprs[at], to),
  );
  return compare(context.f, fn, a, b);
}

export class Expressions {
  constructor(
    private readonly context: Context,
    private readonly cells: Cells,
    private readonly subquery?: (expr: Subquery, operands: readonly Cell[]) => Cell,
  ) {}

  holds(expr: Expr): Term {
    return isTrue(this.context.f, this.value(expr));
  }

  value(expr: Expr): Cell {
    switch (expr.kind) {
      case "column":
        return cellOf(this.cells, expr.id);
      case "literal":
        return constant(this.context.f, expr.value, expr.type);
      case "cast":
        return cast(this.context, expr, this.value(expr.operand));
      case "search":
        return this.search(expr);
      case "call":
        return this.call({ ...expr, args: operandsOf(expr, this.context.dialect) });
      case "subquery":
        if (!this.subquery) throw new NoProof("a subquery stands outside a query");
        return this.subquery(
          expr,
          expr.operands.map((operand) => this.value(operand)),
        );
    }
  }

  private search({ operand, ranges, nullAs, type }: Search): Cell {
    const { f } = this.context;
    const cell = this.value(operand);
    const test = (bound: Bound | undefined, open: ComparisonFunction, closed: ComparisonFunction): Term =>
      bound
        ? compare(f, bound.closed ? closed : open, cell, constant(f, bound.value, operand.type)).value
        : f.true;
    const inRanges = ranges.map(({ low, high }) =>
      low?.closed && high?.closed && low.value === high.value
        ? test(low, "eq", "eq")
        : f.and(test(low, "gt", "ge"), test(high, "lt", "le")),
    );
    return choose(f, cell.isNull, constant(f, nullAs, type), known(f, f.some(inRanges)));
  }

  private caseOf([first, then, ...rest]: readonly Expr[]): Cell {
    const { f, hazards } = this.context;
    if (rest.length === 0) return this.value(first);
    const holds = this.holds(first);
    const chosen = hazards.guarded(holds, () => this.value(then));
    return choose(
      f,
      holds,
      chosen,
      hazards.guarded(f.not(holds), () => this.caseOf(rest)),
    );
  }

  private coalesce([first, ...rest]: readonly Expr[]): Cell {
    const { f, hazards } = this.context;
    const cell = this.value(first);
    if (rest.length === 0) return cell;
    return choose(
      f,
      cell.isNull,
      hazards.guarded(cell.isNull, () => this.coalesce(rest)),
      cell,
    );
  }

  private call(expr: Call): Cell {
    const { context } = this;
    const { f, dialect } = context;
    const { fn } = expr;
    if (fn === "case") return this.caseOf(expr.args);
    if (fn === "coalesce") return this.coalesce(expr.args);
    const args = expr.args.map((arg) => this.value(arg));
    const [a, b] = args;
    if (isComparison(fn) || fn === "is_distinct" || fn === "is_not_distinct") {
      requireComparable(expr.args[0].type, expr.args[1].type);
      if (isComparison(fn)) return compare(f, fn, a, b);
      return known(f, fn === "is_distinct" ? f.not(same(f, a, b)) : same(f, a, b));
    }
    switch (fn) {
      case "and":
      case "or": {
        const [trues, falses] = [isTrue, isFalse].map((test) => args.map((arg) => test(f, arg)));
        const cell =
          fn === "and"
            ? truthValue(f, f.all(trues), f.some(falses))
            : truthValue(f, f.some(trues), f.all(falses));
        return args.every(({ isNull }) => isNull === f.false) ? known(f, cell.value) : cell;
      }
      case "not":
        return strictly(f, args, (value) => f.not(value));
      case "is_null":
        return known(f, a.isNull);
      case "is_not_null":
        return known(f, f.not(a.isNull));
      case "is_true":
        return known(f, isTrue(f, a));
      case "is_not_true":
        return known(f, f.not(isTrue(f, a)));
      case "is_false":
        return known(f, isFalse(f, a));
      case "is_not_false":
        return known(f, f.not(isFalse(f, a)));
      case "nullif": {
        const kept = convertedCell(context, a, expr.args[0], convertedTo(expr.args[0], expr.type, dialect));
        return choose(f, isTrue(f, compareAs(context, "eq", expr.args, args)), nullCell(f), kept);
      }
      case "throw_unless":
        context.hazards.add("error", isFalse(f, a));
        return known(f, f.true);
      default: {
        const behaviour = BEHAVIOURS[fn];
        if (!behaviour) throw new NoProof(`the function ${fn} has no encoding`);
        return arithmetic(context, expr, args) ?? uninterpreted(context, expr, args, behaviour);
      }
    }
  }
}
