/** Aggregate functions, for groups and window frames alike. */
import type { AggregateCall, WindowCall } from "../../spec/model/plan.js";
import type { Term } from "../smt/formula.js";
import { checked, integerQuotient, isExact } from "../values/arithmetic.js";
import { cellOf, isTrue, known, sortOf, valueAs, type Cell } from "../values/cells.js";
import { keyOf } from "../values/context.js";
import {
  anyRow,
  cellsAt,
  distinctRows,
  where,
  type Bag,
  type Place,
  type Side,
  type Source,
  type SymbolicRow,
  type View,
} from "./relation.js";

type Call = AggregateCall | WindowCall;

/** Their result depends on nothing but the bag of their arguments. */
export const BAG_FUNCTIONS: readonly string[] = [
  ...["count", "sum", "sum0", "avg", "min", "max", "bool_and", "bool_or", "bit_and", "bit_or", "bit_xor"],
  ...["var_pop", "var_samp", "stddev_pop", "stddev_samp", "sketch", "sketch_merge"],
];

const FLOAT_ORDER = "an aggregate of floats does not depend on the order of its rows";

/** The rows that pass the call's FILTER, each with the call's arguments as its cells. */
export function argumentRows(side: Side, call: Call, members: Source, place: Place): Source {
  const { f } = side;
  return (view) =>
    members(view).map((row) =>
      side.over(row, place, (value) => ({
        ...row,
        present: call.filter ? f.and(row.present, isTrue(f, value(call.filter))) : row.present,
        cells: new Map(call.args.map((arg, position) => [position, value(arg)])),
      })),
    );
}

/** The same, less those with a NULL argument and, under DISTINCT, the repeats. */
export function countedRows(side: Side, call: Call, members: Source, place: Place): Source {
  const { f } = side;
  const positions = [...call.args.keys()];
  const all = argumentRows(side, call, members, place);
  const present: Source = (view) =>
    where(f, all(view), (row) => f.not(f.some(cellsAt(row, positions).map(({ isNull }) => isNull))));
  return call.distinct ? (view) => distinctRows(f, present, view, positions) : present;
}

/** `call.fn` is one of BAG_FUNCTIONS, and `bag` holds its `countedRows`. */
export function bagValue(side: Side, call: Call, bag: Bag, view: View): Cell {
  const { f } = side;
  const { fn, args, column } = call;
  const first = (row: SymbolicRow): Term => cellOf(row.cells, 0).value;
  const anyWith = (test?: (row: SymbolicRow) => Term): Term => anyRow(f, bag.rows(view.members), test);
  const count = (): Term => view.total(side, bag, "count", "Int", () => f.one);
  if (fn === "count") return known(f, count());

  const isNull = f.not(anyWith());
  const { type } = args[0];
  const sum = (): Term => view.total(side, bag, "sum", sortOf(type), first);
  const areExact = isExact(type) && (column.type.kind === "decimal" || column.type.kind === type.kind);
  if ((fn === "sum" || fn === "sum0") && areExact)
    return checked(side, { isNull: fn === "sum" ? isNull : f.false, value: sum() }, column.type);
  if ((fn === "min" || fn === "max") && column.type.kind === type.kind) {
    const beats = (a: Term, b: Term): Term => (fn === "min" ? f.less(a, b) : f.less(b, a));
    return { isNull, value: view.best(side, bag, sortOf(type), beats) };
  }
  if (fn === "bool_or") return { isNull, value: anyWith(first) };
  if (fn === "bool_and") return { isNull, value: f.not(anyWith((row) => f.not(first(row)))) };

  const key = keyOf([fn === "sum0" ? "sum" : fn, column.type, args.map((arg) => arg.type)]);
  const unknown = (terms: readonly Term[]): Term => f.unknown(`aggregate ${key}`, sortOf(column.type), terms);
  const mayOverflow = (terms: readonly Term[]): void =>
    side.hazards.add(
      fn === "sketch_merge" ? "error" : "overflow",
      f.and(f.not(isNull), f.unknown(`fails ${key}`, "Bool", terms)),
    );
  if (fn === "avg" && isExact(type)) {
    const parts = [sum(), count()];
    mayOverflow(parts);
    const truncates =
      type.kind === "integer" && column.type.kind === "integer" && side.dialect.integerCast === "truncate";
    return { isNull, value: truncates ? integerQuotient(f, parts[0], parts[1]) : unknown(parts) };
  }

  // Some weights give every bag a sum of its own, so an unknown function of that sum is any function of the bag.
  if (type.kind === "double" || column.type.kind === "double") side.assumptions.add(FLOAT_ORDER);
  const fingerprint = view.total(side, bag, key, "Int", (row) =>
    f.unknown(
      `weight ${key}`,
      "Int",
      args.map((arg, at) => valueAs(f, cellOf(row.cells, at), sortOf(arg.type))),
    ),
  );
  // A sketch of nothing still depends on its kind and size.
  const terms = [fingerprint, ...args.slice(1).map((arg) => f.text(keyOf(arg)))];
  mayOverflow(terms);
  const value = unknown(terms);
  if (fn === "sum0") return known(f, f.ite(isNull, f.zero, value));
  const isNullWhenEmpty = ["sum", "avg", "min", "max", "bit_and", "bit_or", "bit_xor"].includes(fn);
  return { isNull: isNullWhenEmpty ? isNull : f.unknown(`null ${key}`, "Bool", terms), value };
}
