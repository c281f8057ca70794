/** Binds a recursive CTE, by writing out a fixed number of its steps. */
import type { Node } from "libpg-query";
import { cast } from "../../../model/casts.js";
import { InputError, UnsupportedError } from "../../../model/errors.js";
import { predicate, type Expr } from "../../../model/expr.js";
import { hasLimit, newColumn, outputOf, type Plan, type SetOp } from "../../../model/plan.js";
import { inputsOf, withFreshColumns } from "../../../model/traverse.js";
import { BOOLEAN, sameType } from "../../../model/types.js";
import type { Name } from "../text/parser.js";
import { convertColumns } from "./projection.js";
import { bindQuery } from "./query.js";
import type { BoundQuery, Cte, Scope } from "./scope.js";

/** A database on which the recursion goes deeper is skipped. */
export const MOST_RECURSION_STEPS = 12;

function combined(op: SetOp["op"], all: boolean, inputs: readonly Plan[]): Plan {
  return {
    kind: "setOp",
    op,
    all,
    inputs,
    columns: outputOf(inputs[0]).map(({ name, type }) => newColumn(name, type)),
  };
}

/** Whether the plan's rows for two sets of `input` rows together are its rows for each. Undefined if it does not read them. */
function takesRowsOneByOne(plan: Plan, isInput: (node: Plan) => boolean): boolean | undefined {
  if (isInput(plan)) return true;
  const answers = inputsOf(plan).map((input) => takesRowsOneByOne(input, isInput));
  const side = answers.findIndex((answer) => answer !== undefined);
  if (side < 0) return undefined;
  if (plan.kind === "join")
    return answers[side] && (plan.joinType === "inner" || plan.joinType === (side === 0 ? "left" : "right"));
  return (
    answers[side] &&
    (plan.kind === "filter" || plan.kind === "project" || (plan.kind === "sort" && !hasLimit(plan)))
  );
}

/** Undefined if the query is not a UNION whose right side reads the CTE. `rename` applies the CTE's column names. */
export function bindRecursion(
  node: Node | undefined,
  name: Name,
  scope: Scope,
  rename: (query: BoundQuery) => BoundQuery,
): BoundQuery | undefined {
  const select = node && "SelectStmt" in node ? node.SelectStmt : {};
  if (
    select.op !== "SETOP_UNION" ||
    select.withClause ||
    select.sortClause ||
    select.limitCount ||
    select.limitOffset
  )
    return undefined;
  const { plan: start, names } = rename(bindQuery({ SelectStmt: select.larg ?? {} }, scope));
  const columns = outputOf(start);
  const stepOver = (plan: Plan): { plan: Plan; cte: Cte } => {
    const cte: Cte = { name, query: { plan, names }, uses: 0 };
    const step = bindQuery({ SelectStmt: select.rarg ?? {} }, { ...scope, ctes: [cte, ...scope.ctes] }).plan;
    if (outputOf(step).length !== columns.length)
      throw new InputError(`the two parts of ${name.text} differ in their number of columns`);
    const asStart = (value: Expr, at: number): Expr =>
      sameType(value.type, columns[at].type) ? value : cast(value, columns[at].type, scope.context.dialect);
    return { plan: cte.uses === 0 ? step : convertColumns(step, asStart), cte };
  };

  const marker: Plan = {
    kind: "values",
    columns: columns.map(({ type }) => newColumn("@recursion", type)),
    rows: [],
  };
  const trial = stepOver(marker);
  if (trial.cte.uses === 0) return undefined;
  const isMarker = (plan: Plan): boolean =>
    plan.kind === "values" && plan.columns[0].name === marker.columns[0].name;
  if (trial.cte.uses > 1 || !takesRowsOneByOne(trial.plan, isMarker)) {
    throw new UnsupportedError(
      `a step of ${name.text} that reads it twice, in a subquery or through an aggregate`,
    );
  }

  // Since a step takes rows one by one, the rows of n + 1 steps are the start and one step from those of n.
  const all = select.all === true;
  let [rows, latest] = [start, start];
  for (let steps = 0; steps < MOST_RECURSION_STEPS; steps++) {
    rows = combined("union", all, [withFreshColumns(start), stepOver(rows).plan]);
    if (all) latest = stepOver(latest).plan;
  }
  const more = all
    ? stepOver(latest).plan
    : combined("except", false, [stepOver(rows).plan, withFreshColumns(rows)]);
  const goesOn: Expr = { kind: "subquery", form: "exists", plan: more, operands: [], type: BOOLEAN };
  return {
    plan: { kind: "filter", input: rows, predicate: predicate("within_budget", predicate("not", goesOn)) },
    names,
  };
}
