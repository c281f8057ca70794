/**
 * SQL values as terms.
 * - Integers and decimals are themselves. Dates count days, and times and timestamps microseconds.
 * - A text is a Real that keeps only its order. Reals are dense, so any texts fit between the constants.
 * - A double is the Real of its shortest digits, with the infinities and then NaN beyond all of those. That
 *   keeps its order, and nothing else: no arithmetic is ever done on such a term.
 */
import { parseExact, tenTo, type Exact } from "../../spec/model/exact.js";
import type { ColumnId } from "../../spec/model/plan.js";
import type { ComparisonFunction } from "../../spec/model/scalar-functions.js";
import { isNumeric, typeName, type SqlType, type TypeKind } from "../../spec/model/types.js";
import { NAN, type Value } from "../../spec/model/values.js";
import { NoProof, type Formula, type Sort, type Term } from "../smt/formula.js";

/** `value` means nothing where `isNull` holds. */
export interface Cell {
  readonly isNull: Term;
  readonly value: Term;
}

export type Cells = ReadonlyMap<ColumnId, Cell>;

export const SORTS: Readonly<Partial<Record<TypeKind, Sort>>> = {
  boolean: "Bool",
  null: "Bool",
  integer: "Int",
  date: "Int",
  time: "Int",
  timestamp: "Int",
  dayInterval: "Int",
  monthInterval: "Int",
  decimal: "Real",
  double: "Real",
  text: "Real",
  sketch: "Real",
};

export const MICROSECONDS_PER_MS = 1000;
const BEYOND_DOUBLES = tenTo(309);

export function sortOf(type: SqlType): Sort {
  // Like a text, the result of an unknown function keeps only its order.
  const sort = type.guessed ? "Real" : SORTS[type.kind];
  if (!sort) throw new NoProof(`values of type ${typeName(type)} have no encoding`);
  return sort;
}

export function countsMicroseconds({ kind }: SqlType): boolean {
  return kind === "time" || kind === "timestamp" || kind === "dayInterval";
}

/** Terms of one sort may stand for values that have nothing to do with each other. */
export function requireComparable(a: SqlType, b: SqlType): void {
  if (a.kind === b.kind || a.kind === "null" || b.kind === "null" || (isNumeric(a) && isNumeric(b))) return;
  throw new NoProof(`${typeName(a)} meets ${typeName(b)}`);
}

export function nullCell(f: Formula): Cell {
  return { isNull: f.true, value: f.false };
}

export function known(f: Formula, value: Term): Cell {
  return { isNull: f.false, value };
}

function doubleDigits(value: NonNullable<Value>): Exact {
  if (value === NAN) return 2n * BEYOND_DOUBLES;
  const double = Number(value);
  if (!Number.isFinite(double)) return double < 0 ? -BEYOND_DOUBLES : BEYOND_DOUBLES;
  return parseExact(String(double)) as Exact;
}

export function constant(f: Formula, value: Value, type: SqlType): Cell {
  if (value === null) return nullCell(f);
  const sort = sortOf(type);
  if ((typeof value === "boolean") !== (sort === "Bool"))
    throw new NoProof(`a constant is no ${typeName(type)}`);
  if (typeof value === "boolean") return known(f, f.boolean(value));
  if (type.kind === "text" || type.kind === "sketch") return known(f, f.text(String(value)));
  const exact = type.kind === "double" ? doubleDigits(value) : parseExact(String(value));
  if (exact === undefined) throw new NoProof(`the constant ${value} has no encoding`);
  const scaled = f.multiply(f.number(exact), f.number(countsMicroseconds(type) ? MICROSECONDS_PER_MS : 1));
  return known(f, f.number(scaled.number as Exact, sort === "Real" ? sort : undefined));
}

/** The value in the sort of its type. Any will do for a cell that is always NULL. */
export function valueAs(f: Formula, { isNull, value }: Cell, sort: Sort): Term {
  if (isNull === f.true) return sort === "Bool" ? f.false : f.number(0, sort);
  if (sort === "Real") return f.real(value);
  if (value.sort !== sort) throw new NoProof("a value is not of its column's type");
  return value;
}

/** Terms that are equal exactly when the cells are not distinct, as the arguments of an unknown function. */
export function identityOf(f: Formula, cell: Cell, type: SqlType): Term[] {
  const sort = sortOf(type);
  return [cell.isNull, f.ite(cell.isNull, valueAs(f, nullCell(f), sort), valueAs(f, cell, sort))];
}

export function isTrue(f: Formula, { isNull, value }: Cell): Term {
  return f.and(f.not(isNull), value);
}

export function isFalse(f: Formula, { isNull, value }: Cell): Term {
  return isNull === f.true ? f.false : f.and(f.not(isNull), f.not(value));
}

/** A three-valued result, from when it is TRUE and when it is FALSE. */
export function truthValue(f: Formula, holds: Term, fails: Term): Cell {
  return { isNull: f.and(f.not(holds), f.not(fails)), value: holds };
}

export function choose(f: Formula, condition: Term, then: Cell, otherwise: Cell): Cell {
  const isNull = f.ite(condition, then.isNull, otherwise.isNull);
  if (then.isNull === f.true) return { isNull, value: otherwise.value };
  if (otherwise.isNull === f.true) return { isNull, value: then.value };
  return { isNull, value: f.ite(condition, then.value, otherwise.value) };
}

/** The cell of the first option that applies. */
export function firstOf(
  f: Formula,
  options: readonly (readonly [Term, Cell])[],
  otherwise = nullCell(f),
): Cell {
  return options.reduceRight((rest, [applies, cell]) => choose(f, applies, cell, rest), otherwise);
}

/** NULL if any argument is. */
export function strictly(f: Formula, args: readonly Cell[], compute: (...values: Term[]) => Term): Cell {
  const isNull = f.some(args.map((arg) => arg.isNull));
  return isNull === f.true ? nullCell(f) : { isNull, value: compute(...args.map(({ value }) => value)) };
}

export function compare(f: Formula, fn: ComparisonFunction, left: Cell, right: Cell): Cell {
  return strictly(f, [left, right], (a, b) => {
    switch (fn) {
      case "eq":
        return f.equal(a, b);
      case "ne":
        return f.not(f.equal(a, b));
      case "lt":
        return f.less(a, b);
      case "le":
        return f.atMost(a, b);
      case "gt":
        return f.less(b, a);
      case "ge":
        return f.atMost(b, a);
    }
  });
}

/** IS NOT DISTINCT FROM. */
export function same(f: Formula, a: Cell, b: Cell): Term {
  if (a.isNull === b.isNull && a.value === b.value) return f.true;
  return f.or(f.and(a.isNull, b.isNull), isTrue(f, compare(f, "eq", a, b)));
}

export function allSame(f: Formula, a: readonly Cell[], b: readonly Cell[]): Term {
  return f.all(a.map((cell, index) => same(f, cell, b[index])));
}

export function cellOf(cells: Cells, id: ColumnId): Cell {
  const cell = cells.get(id);
  if (!cell) throw new Error("the prover read a column that it had not encoded");
  return cell;
}
