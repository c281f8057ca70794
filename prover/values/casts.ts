/** Casts. Those that change no value are interpreted. Rounding, cutting, reading and writing text are not. */
import { toScaled } from "../../spec/model/exact.js";
import type { Cast } from "../../spec/model/expr.js";
import { isNumeric, isReal, isUuid, type SqlType } from "../../spec/model/types.js";
import { MS_PER_DAY } from "../../spec/model/values.js";
import type { Term } from "../smt/formula.js";
import { checked, isExact } from "./arithmetic.js";
import { MICROSECONDS_PER_MS, nullCell, strictly, type Cell } from "./cells.js";
import type { Context } from "./context.js";
import { OVERFLOWS, PARTIAL, TOTAL, uninterpreted } from "./uninterpreted.js";

const scales = new WeakMap<Term, number>();

/** The most fraction digits, by how the number was computed. A plan's declared types are not trusted with this. */
function scaleOf(term: Term): number {
  if (term.sort !== "Real" || term.op === "to_real") return 0;
  if (term.number !== undefined) return toScaled(term.number).scale;
  let scale = scales.get(term);
  if (scale === undefined) {
    if (term.op === "*") scale = scaleOf(term.args[0]) + scaleOf(term.args[1]);
    else scale = term.op === "+" || term.op === "ite" ? Math.max(...term.args.map(scaleOf)) : Infinity;
    scales.set(term, scale);
  }
  return scale;
}

/** The most characters, likewise. */
function lengthOf(context: Context, term: Term): number {
  if (term.text !== undefined) return [...term.text].length;
  if (term.op === "ite" && !context.lengths.has(term))
    context.lengths.set(term, Math.max(...term.args.slice(1).map((arg) => lengthOf(context, arg))));
  return context.lengths.get(term) ?? Infinity;
}

function keepsValue(context: Context, from: SqlType, to: SqlType, value: Term): boolean {
  const isPlainDouble = to.kind === "double" && !isReal(to) && !to.forDecimal;
  switch (from.kind) {
    case "boolean":
    case "date":
      return to.kind === from.kind;
    case "text":
      return (
        to.kind === "text" && !to.fixed && !isUuid(to) && lengthOf(context, value) <= (to.length ?? Infinity)
      );
    case "double":
      return isPlainDouble;
    case "integer":
      return isPlainDouble && (from.bits ?? 32) <= 32;
    default:
      return false;
  }
}

export function cast(context: Context, expr: Cast, operand: Cell): Cell {
  const { f } = context;
  const [from, to] = [expr.operand.type, expr.type];
  if (operand.isNull === f.true) return nullCell(f);
  if (from.guessed || to.guessed) return uninterpreted(context, expr, [operand], TOTAL);
  if (keepsValue(context, from, to, operand.value)) return operand;
  if (isExact(from) && to.kind === "integer" && operand.value.sort === "Int")
    return from.kind === "integer" && (from.bits ?? 32) <= (to.bits ?? 32)
      ? operand
      : checked(context, operand, to);
  if (isExact(from) && to.kind === "decimal") {
    if (to.precision === undefined && to.scale === undefined) return operand;
    if (scaleOf(operand.value) <= (to.scale ?? 0)) return checked(context, operand, to);
  }
  if (from.kind === "boolean" && to.kind === "integer")
    return strictly(f, [operand], (value) => f.count([value]));
  if (from.kind === "integer" && to.kind === "boolean")
    return strictly(f, [operand], (value) => f.not(f.equal(value, f.zero)));
  if (from.kind === "date" && to.kind === "timestamp")
    return strictly(f, [operand], (days) => f.multiply(days, f.number(MS_PER_DAY * MICROSECONDS_PER_MS)));

  const reads = from.kind === "text" && (to.kind !== "text" || isUuid(to));
  return uninterpreted(context, expr, [operand], reads ? PARTIAL : isNumeric(to) ? OVERFLOWS : TOTAL);
}
