/** A recursive query, as a fixed number of its steps written out. */
import { cast } from "./casts.js";
import type { Dialect } from "./dialect.js";
import { UnsupportedError } from "./errors.js";
import { predicate, ref, type Expr } from "./expr.js";
import { hasLimit, newColumn, outputOf, passThrough, type Plan, type SetOp } from "./plan.js";
import { freeColumnsOf, inputsOf, nodesOf, withFreshColumns } from "./traverse.js";
import { BOOLEAN, sameType } from "./types.js";

/** A database on which it goes deeper is skipped. One that reads no table cannot be given a shallower database. */
export const MOST_RECURSION_STEPS = { overTables: 12, alone: 40 };

export interface Recursion {
  /** For messages. */
  readonly name: string;
  readonly start: Plan;
  /** Duplicates are kept. */
  readonly all: boolean;
  /** A new copy of the step, which reads these rows and has as many columns as they do. */
  stepOver(rows: Plan): Plan;
}

const MARKER = "@recursion";
const isMarker = (plan: Plan): boolean => plan.kind === "values" && plan.columns[0]?.name === MARKER;

function combined(op: SetOp["op"], all: boolean, inputs: readonly Plan[]): Plan {
  const columns = outputOf(inputs[0]).map(({ name, type }) => newColumn(name, type));
  return { kind: "setOp", op, all, inputs, columns };
}

/** Whether the plan's rows for two sets of marked rows together are its rows for each. Undefined if it does not read them. */
function takesRowsOneByOne(plan: Plan): boolean | undefined {
  if (isMarker(plan)) return true;
  const answers = inputsOf(plan).map(takesRowsOneByOne);
  const side = answers.findIndex((answer) => answer !== undefined);
  if (side < 0) return undefined;
  if (plan.kind === "join")
    return answers[side] && (plan.joinType === "inner" || plan.joinType === (side === 0 ? "left" : "right"));
  return (
    answers[side] &&
    (plan.kind === "filter" || plan.kind === "project" || (plan.kind === "sort" && !hasLimit(plan)))
  );
}

function withTypesOf(model: Plan, input: Plan, dialect: Dialect): Plan {
  const types = outputOf(model).map(({ type }) => type);
  const items = outputOf(input).map((column, at) =>
    sameType(column.type, types[at])
      ? passThrough(column)
      : { column: newColumn(column.name, types[at]), expr: cast(ref(column), types[at], dialect) },
  );
  return items.every(({ expr }) => expr.kind === "column") ? input : { kind: "project", input, items };
}

/** Undefined if the step does not read its rows. */
export function unrolled({ name, start, all, stepOver }: Recursion, dialect: Dialect): Plan | undefined {
  const columns = outputOf(start).map(({ type }) => newColumn(MARKER, type));
  const trial = stepOver({ kind: "values", columns, rows: [] });
  const uses = nodesOf(trial).filter(isMarker).length;
  if (uses === 0) return undefined;
  if (uses > 1 || !takesRowsOneByOne(trial))
    throw new UnsupportedError(
      `a step of ${name} that reads it twice, in a subquery or through an aggregate`,
    );

  const isAlone = [start, trial].every(
    (plan) => freeColumnsOf(plan).length === 0 && nodesOf(plan).every(({ kind }) => kind !== "scan"),
  );
  const next = (rows: Plan): Plan => withTypesOf(start, stepOver(rows), dialect);
  // Since a step takes rows one by one, the rows of n + 1 steps are the start and one step from those of n.
  let [rows, latest] = [start, withFreshColumns(start)];
  for (let steps = 0; steps < MOST_RECURSION_STEPS[isAlone ? "alone" : "overTables"]; steps++) {
    rows = combined("union", all, [withFreshColumns(start), next(rows)]);
    if (all) latest = next(latest);
  }
  const more = all
    ? next(latest)
    : combined("except", false, [next(withFreshColumns(rows)), withFreshColumns(rows)]);
  const goesOn: Expr = { kind: "subquery", form: "exists", plan: more, operands: [], type: BOOLEAN };
  return { kind: "filter", input: rows, predicate: predicate("within_budget", predicate("not", goesOn)) };
}
