/** How an engine departs from the model's functions. Each dialect has one table of these. */
import type { AggregateFunction, WindowFunction } from "../../model/aggregate-functions.js";
import type { Dialect } from "../../model/dialect.js";
import type { Doubt } from "../../model/doubt.js";
import type { Expr } from "../../model/expr.js";
import type { Plan } from "../../model/plan.js";
import { COMPARISONS, type ScalarFunction } from "../../model/scalar-functions.js";
import type { SqlType, TypeKind } from "../../model/types.js";
import type { Value } from "../../model/values.js";
import type { RunAborted } from "../aborts.js";

export type SiteName = ScalarFunction | AggregateFunction | WindowFunction | "cast" | "search";

/** One use of a function, an operator, a cast or an aggregate. */
export interface Site {
  readonly name: SiteName;
  readonly args: readonly Expr[];
  readonly type: SqlType;
  /** It is a column of the query's result, as it stands. */
  readonly isResult: boolean;
}

export interface Surroundings {
  readonly dialect: Dialect;
  /** Whether the expression is a table's own column. */
  isStored(expr: Expr): boolean;
  /** Whether it is the column of an AVG. */
  isAverage(expr: Expr): boolean;
}

/** What the engine computes, in the model's own functions. So every backend gets it without more ado. */
export interface Restatement {
  readonly of: readonly SiteName[];
  /** An expression of the same type, or undefined to leave this use as it is. */
  as(expr: Expr, site: Site, surroundings: Surroundings): Expr | undefined;
}

/** Arguments for which the engine may give another result, or another error, than the model. */
export interface Hazard {
  readonly of: readonly SiteName[];
  readonly doubt: Doubt;
  /** The uses that it concerns. All, if absent. */
  where?(site: Site): boolean;
  /** For which arguments. All, if absent. An aggregate's is asked about each row. */
  when?(values: readonly Value[], site: Site): boolean;
  /** In place of `when`, where much of the test depends on the use alone. */
  whenAt?(site: Site): (values: readonly Value[]) => boolean;
  /** Otherwise `when` is not asked if an argument is NULL. */
  readonly evenWithNull?: boolean;
}

export interface Departures {
  /** Each is tried once, in order, on every use. What one of them builds is not restated again. */
  readonly restatements: readonly Restatement[];
  /** The same for operators, but each is given what the one before it made. */
  readonly operators?: readonly ((node: Plan, surroundings: Surroundings) => Plan)[];
  /** These apply to the restated plan. */
  readonly hazards: readonly Hazard[];
  /** Errors of the model's that the engine may not raise. */
  readonly unraised: ReadonlyMap<RunAborted, Doubt>;
}

export const COMPARING: readonly SiteName[] = [...COMPARISONS, "is_distinct", "is_not_distinct", "nullif"];
export const ARITHMETIC: readonly SiteName[] = ["add", "subtract", "multiply", "divide", "mod"];
export const STATISTICS: readonly SiteName[] = ["var_pop", "var_samp", "stddev_pop", "stddev_samp"];
export const TRIMMING = ["trim", "ltrim", "rtrim"] as const;
export const PADDING = ["lpad", "rpad"] as const;

export function takes(kind: TypeKind): (site: Site) => boolean {
  return ({ args }) => args.some(({ type }) => type.kind === kind);
}

export function casts(from: readonly TypeKind[], to: readonly TypeKind[]): (site: Site) => boolean {
  return ({ args, type }) => from.includes(args[0].type.kind) && to.includes(type.kind);
}
