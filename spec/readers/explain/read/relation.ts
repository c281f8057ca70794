/** A plan as the operator above it sees it: columns by position, and by name for correlated references. */
import { InvalidPlanError, UnsupportedError } from "../../../model/errors.js";
import { literal, type Expr } from "../../../model/expr.js";
import {
  newColumn,
  outputOf,
  passThrough,
  type Column,
  type Plan,
  type ProjectItem,
  type SortKey,
} from "../../../model/plan.js";
import { NULL_TYPE, type SqlType } from "../../../model/types.js";
import { MAX_PLAN_COLUMNS } from "../../../model/limits.js";
import type { OrderTerm } from "./terms.js";

export interface RowShape {
  readonly columns: readonly Column[];
  /** Calcite's name for each column. Empty where the text does not show it. */
  readonly names: readonly string[];
  /**
   * An empty Values hides its width, so the row goes on for an unknown number of columns. They are
   * NULL in any row that exists.
   */
  readonly open: boolean;
}

export interface Relation extends RowShape {
  readonly plan: Plan;
}

export function relationOf(plan: Plan, names: readonly string[], open = false): Relation {
  return { plan, columns: outputOf(plan), names, open };
}

/** `tuples=[[]]`, and whatever has no rows because of it. */
export function emptyRelation(): Relation {
  return relationOf({ kind: "values", columns: [], rows: [] }, [], true);
}

export function isEmptyOfUnknownWidth({ plan, open }: Relation): boolean {
  return open && plan.kind === "values";
}

/** Makes the hidden columns of an open relation real, up to `width`. */
export function widened(relation: Relation, width: number, types: readonly SqlType[] = []): Relation {
  const { plan, columns, names, open } = relation;
  if (!open || width <= columns.length) return relation;
  if (width > MAX_PLAN_COLUMNS) throw new UnsupportedError(`a row of more than ${MAX_PLAN_COLUMNS} columns`);
  const added = Array.from({ length: width - columns.length }, (_, index) => {
    const position = columns.length + index;
    return newColumn(`$f${position}`, types[position] ?? NULL_TYPE);
  });
  const nulls = added.map((column) => ({ column, expr: literal(null, column.type) }));
  const wider: Plan =
    plan.kind === "values"
      ? { ...plan, columns: [...columns, ...added] }
      : { kind: "project", input: plan, items: [...columns.map(passThrough), ...nulls] };
  return relationOf(wider, [...names, ...added.map(() => "")], true);
}

/** Widens an open relation until it has each of these columns. */
export function reaching(relation: Relation, ordinals: readonly number[]): Relation {
  return widened(
    relation,
    ordinals.reduce((most, ordinal) => Math.max(most, ordinal + 1), 0),
  );
}

export function columnAt(columns: readonly Column[], ordinal: number): Column {
  if (ordinal < columns.length) return columns[ordinal];
  const count = `${columns.length} column${columns.length === 1 ? "" : "s"}`;
  throw new InvalidPlanError(`$${ordinal} is out of range: the input has ${count}`);
}

export function sortKeys(order: readonly OrderTerm<number>[], columns: readonly Column[]): SortKey[] {
  return order.map(({ key, ...direction }) => ({ column: columnAt(columns, key).id, ...direction }));
}

export interface NamedExpr {
  readonly name: string;
  readonly expr: Expr;
}

/** An input column keeps its id the first time that it is passed on. */
export function projected(input: Plan, outputs: readonly NamedExpr[]): Plan {
  const unused = new Set(outputOf(input).map(({ id }) => id));
  const items = outputs.map(({ name, expr }): ProjectItem => {
    const passed = expr.kind === "column" && unused.delete(expr.id);
    return { column: passed ? { id: expr.id, name, type: expr.type } : newColumn(name, expr.type), expr };
  });
  return { kind: "project", input, items };
}

/** The plan with these expressions, one for each of its columns, in their place. */
export function converted(plan: Plan, exprs: readonly Expr[]): Plan {
  if (exprs.every((expr) => expr.kind === "column")) return plan;
  return projected(
    plan,
    outputOf(plan).map(({ name }, index) => ({ name, expr: exprs[index] })),
  );
}
