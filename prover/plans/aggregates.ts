/** Aggregates. A group is represented by the first of its rows. */
import { subexpressions } from "../../spec/model/expr.js";
import {
  groupingSetsOf,
  outputOf,
  type Aggregate,
  type AggregateCall,
  type ColumnId,
} from "../../spec/model/plan.js";
import { exprsOf, freeColumnsOf, nodesOf } from "../../spec/model/traverse.js";
import { NoProof, type Term } from "../smt/formula.js";
import { cellOf, constant, firstOf, identityOf, nullCell, type Cell } from "../values/cells.js";
import { argumentRows, bagValue, countedRows } from "./aggregate-calls.js";
import { totalOrder } from "./ordering.js";
import {
  branch,
  distinctRows,
  loneRow,
  together,
  where,
  type Place,
  type SymbolicRelation,
  type Side,
  type Source,
  type SymbolicRow,
} from "./relation.js";
import { onlyValue } from "./subqueries.js";

/** With BAG_FUNCTIONS, these are all that have an encoding. */
export const GROUP_FUNCTIONS: readonly string[] = ["grouping", "literal_agg", "single_value", "any_value"];

function correlatedValues({ f }: Side, node: Aggregate, { outer }: Place): Term[] {
  const free = freeColumnsOf(node);
  const reads =
    free.length === 0
      ? []
      : nodesOf(node)
          .flatMap(exprsOf)
          .flatMap((expr) => subexpressions(expr));
  return free.flatMap((id) => {
    const read = reads.find((expr) => expr.kind === "column" && expr.id === id);
    if (!read) throw new NoProof("an operator takes a key from an enclosing query");
    // A column that only a dead call reads has no cell.
    return identityOf(f, outer.get(id) ?? nullCell(f), read.type);
  });
}

export function aggregateRows(side: Side, node: Aggregate, place: Place): SymbolicRelation {
  const { f } = side;
  const { view, cluster } = place;
  const input: Source = (seen) => side.rowsOf(node.input, { ...place, view: seen });
  const live = side.liveOutput(node);
  const calls = node.calls.filter(({ column }) => live.includes(column));
  const correlated = correlatedValues(side, node, place);

  const valueOf = (call: AggregateCall, keys: readonly ColumnId[], leader: SymbolicRow): Cell => {
    const { fn, args, column } = call;
    const members: Source = (seen) => where(f, input(seen), (row) => together(f, row, leader, keys));
    if (fn === "grouping") {
      const mask = args.reduce(
        (bits, arg) => bits * 2 + (arg.kind === "column" && keys.includes(arg.id) ? 0 : 1),
        0,
      );
      return constant(f, mask, column.type);
    }
    if (fn === "literal_agg") {
      if (args[0].kind !== "literal") throw new NoProof("LITERAL_AGG has no literal");
      return constant(f, args[0].value, args[0].type);
    }
    if (fn === "single_value")
      return onlyValue(side, argumentRows(side, call, members, place), view, 0, args[0].type);
    const rows = countedRows(side, call, members, place);
    if (fn === "any_value") {
      const options = rows(view);
      const before = totalOrder(f, options, [], side.choice(options));
      const winners = where(f, options, (_, j) =>
        f.not(f.some(options.map(({ present }, i) => f.and(present, before(i, j))))),
      );
      return firstOf(
        f,
        winners.map(({ present, cells }) => [present, cellOf(cells, 0)]),
      );
    }
    const keyValues = keys.flatMap((id) =>
      outputOf(node).flatMap((key) =>
        key.id === id ? identityOf(f, cellOf(leader.cells, id), key.type) : [],
      ),
    );
    return bagValue(
      side,
      call,
      { rows, group: { node, call, keys, identity: [...keyValues, ...correlated] } },
      view,
    );
  };

  const leadersOf = (keys: readonly ColumnId[]): SymbolicRelation => {
    if (keys.length > 0) return distinctRows(f, input, view, keys);
    return cluster ? cluster.copies(node, [loneRow(f)]) : [loneRow(f)];
  };
  return groupingSetsOf(node).flatMap((keys, index) =>
    branch(f, index, leadersOf(keys)).map((leader) => ({
      ...leader,
      cells: side.hazards.onRow(
        leader.present,
        () =>
          new Map([
            ...node.keys.map(
              (id) => [id, keys.includes(id) ? cellOf(leader.cells, id) : nullCell(f)] as const,
            ),
            ...calls.map((call) => [call.column.id, valueOf(call, keys, leader)] as const),
          ]),
      ),
    })),
  );
}
