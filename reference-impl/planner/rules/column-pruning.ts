import {
  outputIds,
  outputOf,
  type Column,
  type ColumnId,
  type Plan,
  type SetOp,
} from "../../../spec/model/plan.js";
import {
  columnsOf,
  exprsOf,
  freeColumnsOf,
  inputsOf,
  keyColumnsOf,
  mapInputs,
} from "../../../spec/model/traverse.js";
import { defineRule } from "../driver/rule.js";
import { branchColumn, isUnionAll } from "../support/branches.js";
import { narrowed } from "../support/build.js";

/**
 * Drops the columns that nothing above reads. The subject is the whole plan.
 *
 * Only projections, aggregate and window calls and UNION ALL lose columns, and none of these decides
 * by them which rows it outputs. Group keys and the columns of the other set operations all stay.
 */
export const columnPruning = defineRule({
  name: "ColumnPruning",
  match: (root) => {
    const result = prune(root, new Set(outputIds(root)));
    return result === root ? undefined : result;
  },
  rewrite: (result) => result,
});

type Needed = ReadonlySet<ColumnId>;

/** Outputs at least the needed columns. Returns the plan itself when nothing can go. */
function prune(plan: Plan, needed: Needed): Plan {
  if (plan.kind === "setOp") return pruneSetOp(plan, needed);
  const own = withoutUnread(plan, needed);
  if (own.kind === "window" && own.calls.length === 0) return prune(own.input, needed);
  const passesColumnsOn = own.kind !== "project" && own.kind !== "aggregate";
  const read = new Set([
    ...(passesColumnsOn ? needed : []),
    ...exprsOf(own).flatMap(columnsOf),
    ...keyColumnsOf(own),
    ...inputsOf(own).flatMap(freeColumnsOf),
  ]);
  // These operators ship or buffer their input, so it pays to project it first.
  const buffers = own.kind === "join" || own.kind === "window" || own.kind === "sort";
  return mapInputs(own, (input, index) => {
    if (own.kind === "join" && own.lateral && index === 1) return input;
    // Stacked windows share the projection beneath the lowest.
    if (own.kind === "window" && input.kind === "window") return prune(input, read);
    return buffers
      ? pruneTo(
          input,
          someOf(outputOf(input), ({ id }) => read.has(id)),
        )
      : prune(input, read);
  });
}

function pruneTo(plan: Plan, columns: readonly Column[]): Plan {
  return narrowed(prune(plan, new Set(columns.map(({ id }) => id))), columns);
}

/** The wanted ones, or else the first: a relation without columns cannot be written down. */
function someOf<T>(all: readonly T[], wanted: (each: T) => boolean): readonly T[] {
  return all.some(wanted) ? all.filter(wanted) : all.slice(0, 1);
}

function withoutUnread(plan: Plan, needed: Needed): Plan {
  const isNeeded = ({ column }: { readonly column: Column }): boolean => needed.has(column.id);
  switch (plan.kind) {
    case "project": {
      const items = someOf(plan.items, isNeeded);
      return items.length === plan.items.length ? plan : { ...plan, items };
    }
    case "aggregate": {
      const calls = plan.keys.length > 0 ? plan.calls.filter(isNeeded) : someOf(plan.calls, isNeeded);
      return calls.length === plan.calls.length ? plan : { ...plan, calls };
    }
    case "window":
      return plan.calls.every(isNeeded) ? plan : { ...plan, calls: plan.calls.filter(isNeeded) };
    default:
      return plan;
  }
}

function pruneSetOp(setOp: SetOp, needed: Needed): Plan {
  const columns = isUnionAll(setOp) ? someOf(setOp.columns, ({ id }) => needed.has(id)) : setOp.columns;
  const pruneBranch = (branch: Plan): Plan =>
    pruneTo(
      branch,
      columns.map(({ id }) => branchColumn(setOp, branch, id)),
    );
  return mapInputs(columns.length === setOp.columns.length ? setOp : { ...setOp, columns }, pruneBranch);
}
