/** Subqueries. `place` holds the row that asks. */
import { ref, type Subquery } from "../../spec/model/expr.js";
import { outputIds, outputOf, type ColumnId } from "../../spec/model/plan.js";
import type { SqlType } from "../../spec/model/types.js";
import { NoProof, type Formula, type Term } from "../smt/formula.js";
import {
  cellOf,
  choose,
  firstOf,
  isFalse,
  isTrue,
  known,
  sortOf,
  truthValue,
  type Cell,
} from "../values/cells.js";
import { keyOf } from "../values/context.js";
import { compareAs } from "../values/expressions.js";
import {
  anyRow,
  cellsAt,
  derivedBefore,
  together,
  type Place,
  type SymbolicRelation,
  type Side,
  type Source,
  type SymbolicRow,
  type View,
} from "./relation.js";

/** That two different rows of the relation pass the test. */
export function anyTwoRows(
  f: Formula,
  source: Source,
  view: View,
  test: (a: SymbolicRow, b: SymbolicRow) => Term,
): Term {
  const [rows, others] = [source(view.whole), source(view.whole)];
  return anyRow(f, rows, (a) =>
    anyRow(f, others, (b) => {
      const before = derivedBefore(f, a, b);
      return before === f.false ? before : f.and(before, test(a, b));
    }),
  );
}

/** The value of the only row, or NULL without one. Several are an error. */
export function onlyValue(side: Side, source: Source, view: View, id: ColumnId, type: SqlType): Cell {
  const { f } = side;
  const rows: SymbolicRelation = source(view.whole);
  if (rows.some(({ variables }) => variables.length > 0))
    throw new NoProof("a scalar subquery may have several rows");
  const several = anyTwoRows(f, source, view, () => f.true);
  side.hazards.add("error", several);
  const key = `one of several ${keyOf(type.kind)}`;
  const unknown = { isNull: f.unknown(`null ${key}`, "Bool"), value: f.unknown(key, sortOf(type)) };
  return choose(
    f,
    several,
    unknown,
    firstOf(
      f,
      rows.map(({ present, cells }) => [present, cellOf(cells, id)]),
    ),
  );
}

export function subqueryCell(side: Side, expr: Subquery, operands: readonly Cell[], place: Place): Cell {
  const { f } = side;
  const source: Source = (view) => side.rowsOf(expr.plan, { view, outer: place.outer });
  const [columns, ids] = [outputOf(expr.plan), outputIds(expr.plan)];
  switch (expr.form) {
    case "exists":
      return known(f, anyRow(f, source(place.view.members)));
    case "scalar":
      return onlyValue(side, source, place.view, ids[0], columns[0].type);
    case "some": {
      const rows = source(place.view.members);
      const tests = (row: SymbolicRow): Cell[] =>
        cellsAt(row, ids).map((cell, at) =>
          compareAs(
            side,
            expr.comparison ?? "eq",
            [expr.operands[at], ref(columns[at])],
            [operands[at], cell],
          ),
        );
      const holds = anyRow(f, rows, (row) => f.all(tests(row).map((test) => isTrue(f, test))));
      const mayHold = anyRow(f, rows, (row) => f.not(f.some(tests(row).map((test) => isFalse(f, test)))));
      return truthValue(f, holds, f.not(mayHold));
    }
    case "unique": {
      const repeats = anyTwoRows(f, source, place.view, (a, b) =>
        f.and(together(f, a, b, ids), ...cellsAt(a, ids).map(({ isNull }) => f.not(isNull))),
      );
      return known(f, f.not(repeats));
    }
  }
}
