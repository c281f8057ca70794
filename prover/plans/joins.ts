/** Joins of every type. Whether a row has a partner is always asked of whole tables. */
import type { Join } from "../../spec/model/plan.js";
import type { Term } from "../smt/formula.js";
import { isFalse, isTrue, nullCell, truthValue, type Cell } from "../values/cells.js";
import {
  anyRow,
  branch,
  where,
  type Place,
  type SymbolicRelation,
  type Side,
  type SymbolicRow,
  type View,
} from "./relation.js";

export function joinRows(side: Side, node: Join, place: Place): SymbolicRelation {
  const { f } = side;
  const { view, cluster } = place;
  const keepsRight = node.joinType === "right" || node.joinType === "full";
  // Each left row meets exactly one copy of a replicated input, so the copies need not be listed.
  const replica =
    !node.lateral && !keepsRight && cluster?.replicates(node.right) ? node.right.input : undefined;

  const near = (left: SymbolicRow, right: SymbolicRow): Term =>
    node.lateral || replica ? f.true : f.equal(left.worker, right.worker);
  const pair = (left: SymbolicRow, right: SymbolicRow): SymbolicRow => ({
    present: f.and(left.present, right.present, near(left, right)),
    cells: new Map([...left.cells, ...right.cells]),
    path: [...left.path, ...right.path],
    variables: [...left.variables, ...right.variables],
    worker: left.worker,
  });
  const condition = (both: SymbolicRow): Cell => side.over(both, place, (value) => value(node.condition));
  const meets = (left: SymbolicRow, right: SymbolicRow, test = isTrue): Term =>
    f.and(near(left, right), test(f, condition(pair(left, right))));

  const lefts = side.rowsOf(node.left, place);
  const scopes = new Map(
    lefts.map((left) => [left, node.lateral ? new Map([...place.outer, ...left.cells]) : place.outer]),
  );
  const rightsIn = (seen: View): ((left: SymbolicRow) => SymbolicRelation) => {
    if (node.lateral) {
      return (left) =>
        side.hazards.onRow(left.present, () =>
          side.rowsOf(node.right, { view: seen, outer: scopes.get(left) ?? place.outer }),
        );
    }
    const rows = side.rowsOf(replica ?? node.right, { ...place, view: seen });
    return () => rows;
  };
  const matched = (): SymbolicRelation => {
    const rightsOf = rightsIn(view);
    const pairs = lefts.flatMap((left) => rightsOf(left).map((right) => pair(left, right)));
    return where(f, pairs, (both) => isTrue(f, condition(both)));
  };
  const leftsWith = (partner: boolean): SymbolicRelation => {
    const rightsOf = rightsIn(view.members);
    return where(f, lefts, (left) =>
      f.equal(
        f.boolean(partner),
        anyRow(f, rightsOf(left), (right) => meets(left, right)),
      ),
    );
  };
  const rightsAlone = (): SymbolicRelation => {
    const others = side.rowsOf(node.left, { ...place, view: view.members });
    return where(f, side.rowsOf(node.right, place), (right) =>
      f.not(anyRow(f, others, (left) => meets(left, right))),
    );
  };
  const padded = (index: number, rows: SymbolicRelation): SymbolicRelation => {
    const nulls = side.liveOutput(node).map(({ id }) => [id, nullCell(f)] as const);
    return branch(
      f,
      index,
      rows.map((row) => ({ ...row, cells: new Map([...nulls, ...row.cells]) })),
    );
  };

  switch (node.joinType) {
    case "inner":
      return matched();
    case "semi":
      return leftsWith(true);
    case "anti":
      return leftsWith(false);
    case "left":
      return [...branch(f, 0, matched()), ...padded(1, leftsWith(false))];
    case "right":
      return [...branch(f, 0, matched()), ...padded(2, rightsAlone())];
    case "full":
      return [...branch(f, 0, matched()), ...padded(1, leftsWith(false)), ...padded(2, rightsAlone())];
    case "mark": {
      const rightsOf = rightsIn(view.members);
      return lefts.map((left) => {
        const rights = rightsOf(left);
        const holds = anyRow(f, rights, (right) => meets(left, right));
        const mayHold = anyRow(f, rights, (right) =>
          meets(left, right, (_, cell) => f.not(isFalse(f, cell))),
        );
        const mark = node.mark ? [[node.mark.id, truthValue(f, holds, f.not(mayHold))] as const] : [];
        return { ...left, cells: new Map([...left.cells, ...mark]) };
      });
    }
  }
}
