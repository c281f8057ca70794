/** UNION, INTERSECT and EXCEPT. */
import { ref } from "../../spec/model/expr.js";
import { convertedTo } from "../../spec/model/operands.js";
import { outputOf, type SetOp } from "../../spec/model/plan.js";
import { requireComparable } from "../values/cells.js";
import {
  anyRow,
  branch,
  countRows,
  derivedBefore,
  distinctRows,
  together,
  where,
  type Place,
  type SymbolicRelation,
  type Side,
  type Source,
} from "./relation.js";

export function setRows(side: Side, node: SetOp, place: Place): SymbolicRelation {
  const { f } = side;
  const columns = side.liveOutput(node);
  const ids = columns.map(({ id }) => id);
  const sources = node.inputs.map((input): Source => {
    const exprs = columns.map((column) => {
      const source = outputOf(input)[node.columns.indexOf(column)];
      requireComparable(source.type, column.type);
      return convertedTo(ref(source), column.type, side.dialect);
    });
    return (view) =>
      side.rowsOf(input, { ...place, view }).map((row) => ({
        ...row,
        cells: side.over(row, place, (value) => new Map(exprs.map((expr, at) => [ids[at], value(expr)]))),
      }));
  });

  if (node.op === "union") {
    const all: Source = (view) => sources.flatMap((source, index) => branch(f, index, source(view)));
    return node.all ? all(place.view) : distinctRows(f, all, place.view, ids);
  }
  const [first, ...rest] = sources;
  const others = rest.map((source) => source(place.view.members));
  if (!node.all) {
    return where(f, distinctRows(f, first, place.view, ids), (row) => {
      const found = others.map((rows) => anyRow(f, rows, (other) => together(f, row, other, ids)));
      return node.op === "intersect" ? f.all(found) : f.not(f.some(found));
    });
  }
  // The nth copy of a row is matched if another input has n copies too.
  const rows = first(place.view);
  return where(f, rows, (row) => {
    const earlier = countRows(f, rows, (other) =>
      f.and(derivedBefore(f, other, row), together(f, row, other, ids)),
    );
    const copies = others.map((input) => countRows(f, input, (other) => together(f, row, other, ids)));
    return node.op === "intersect"
      ? f.all(copies.map((count) => f.less(earlier, count)))
      : f.atMost(f.sum(copies), earlier);
  });
}
