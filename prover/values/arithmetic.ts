/** Arithmetic. That of integers and decimals is exact, short of an overflow. That of floats is uninterpreted. */
import { tenTo, toScaled } from "../../spec/model/exact.js";
import type { Call } from "../../spec/model/expr.js";
import { dividesToInfinity } from "../../spec/model/operands.js";
import type { SqlType } from "../../spec/model/types.js";
import type { Formula, Term } from "../smt/formula.js";
import { choose, compare, isTrue, known, nullCell, strictly, type Cell } from "./cells.js";
import type { Context } from "./context.js";
import { OVERFLOWS, uninterpreted } from "./uninterpreted.js";

export function isExact({ kind }: SqlType): boolean {
  return kind === "integer" || kind === "decimal";
}

/** That an exact number has no more whole digits or bits than its type. */
export function fits(f: Formula, value: Term, { kind, bits = 32, precision, scale = 0 }: SqlType): Term {
  if (kind === "integer") {
    const limit = 2n ** BigInt(bits - 1);
    return f.within(value, f.number(-limit), f.number(limit));
  }
  if (precision === undefined) return f.true;
  const limit = tenTo(Math.max(precision - scale, 0));
  return f.and(f.less(f.number(-limit), value), f.less(value, f.number(limit)));
}

/** Notes that computing this cell may overflow. */
export function checked({ f, hazards, dialect }: Context, cell: Cell, type: SqlType): Cell {
  if (cell.isNull === f.true) return cell;
  const widest: SqlType = { kind: "decimal", precision: dialect.values.wholeDigits };
  const inRange = f.and(fits(f, cell.value, type), fits(f, cell.value, widest));
  hazards.add("overflow", f.and(f.not(cell.isNull), f.not(inRange)));
  return cell;
}

/** Of two integers, toward zero. It is interpreted only for a constant divisor, which keeps the formula linear. */
export function integerQuotient(f: Formula, dividend: Term, divisor: Term): Term {
  const by = (constant: bigint): Term => f.truncatedQuotient(dividend, constant);
  const open = f.ite(
    f.equal(divisor, f.one),
    dividend,
    f.unknown("integer quotient", "Int", [dividend, divisor]),
  );
  if (!divisor.number || divisor.number === 1) return open;
  const exact = by(toScaled(divisor.number).units);
  if (exact.variables.length === 0) f.assume(f.equal(open, exact));
  return exact;
}

function division(context: Context, expr: Call, args: readonly Cell[]): Cell {
  const { f, dialect, hazards } = context;
  const byZero = f.and(f.not(args[0].isNull), isTrue(f, compare(f, "eq", args[1], known(f, f.zero))));
  const ofIntegers = [expr, ...expr.args].every(({ type }) => type.kind === "integer");
  const result = ofIntegers
    ? checked(
        context,
        strictly(f, args, (a, b) => {
          const quotient = integerQuotient(f, a, b);
          if (expr.fn === "divide") return quotient;
          return b.number ? f.subtract(a, f.multiply(quotient, b)) : f.unknown("remainder", "Int", [a, b]);
        }),
        expr.type,
      )
    : uninterpreted(context, expr, args, OVERFLOWS);
  if (dialect.divisionByZero === "null") return choose(f, byZero, nullCell(f), result);
  if (expr.fn === "mod" || !dividesToInfinity(expr.type, dialect)) hazards.add("error", byZero);
  return result;
}

/** Undefined for what is not interpreted. */
export function arithmetic(context: Context, expr: Call, args: readonly Cell[]): Cell | undefined {
  const { f } = context;
  if (expr.fn === "divide" || expr.fn === "mod") return division(context, expr, args);
  if (![expr, ...expr.args].every(({ type }) => isExact(type))) return undefined;
  const exactly = (compute: (...values: Term[]) => Term): Cell =>
    checked(context, strictly(f, args, compute), expr.type);
  switch (expr.fn) {
    case "add":
      return exactly((a, b) => f.sum([a, b]));
    case "subtract":
      return exactly((a, b) => f.subtract(a, b));
    case "multiply":
      return exactly((a, b) => f.multiply(a, b));
    case "negate":
      return exactly((a) => f.negate(a));
    case "abs":
      return exactly((a) => f.ite(f.less(a, f.zero), f.negate(a), a));
    case "sign":
      return strictly(f, args, (a) => f.subtract(f.count([f.less(f.zero, a)]), f.count([f.less(a, f.zero)])));
    default:
      return undefined;
  }
}
