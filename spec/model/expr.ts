import type { Table } from "./catalog.js";
import type { Caution } from "./doubt.js";
import type { Column, ColumnId, Plan } from "./plan.js";
import type { ComparisonFunction, ScalarFunction } from "./scalar-functions.js";
import { BOOLEAN, type SqlType } from "./types.js";
import type { Value } from "./values.js";
import { flatMap, mapKeeping, withField } from "./lists.js";

export type Expr = ColumnRef | Literal | Call | Cast | Search | Subquery;

/** A column of the operator's input or, when correlated, of an enclosing operator's. */
export interface ColumnRef {
  readonly kind: "column";
  readonly id: ColumnId;
  readonly type: SqlType;
}

export interface Literal {
  readonly kind: "literal";
  readonly value: Value;
  readonly type: SqlType;
}

interface Operation {
  /** Set by `prepare`, unless an empty list says beforehand that the engine computes just this. */
  readonly cautions?: readonly Caution[];
}

/** Build one with `call` of typing.ts, which checks and coerces the arguments. */
export interface Call extends Operation {
  readonly kind: "call";
  readonly fn: ScalarFunction;
  readonly args: readonly Expr[];
  readonly type: SqlType;
  /** An unknown function that may be any function, since a schema declares it or it is a parameter. */
  readonly arbitrary?: boolean;
  /** An unknown function that only gives another one's result a type. */
  readonly converts?: boolean;
  /** Where a volatile call is written. Within one operator, its copies are one evaluation. */
  readonly site?: number;
  /** How an unknown or a volatile function gets its value. */
  readonly draw?: Draw;
}

/** The value is one of `results`, picked by `tieRank` of the salt and the hash of the arguments. */
export interface Draw {
  /** Without them, the value is the rank itself. */
  readonly results?: readonly Value[];
  /** Volatile calls with one salt are copies of one evaluation, as in a CTE that is computed once. */
  readonly salt?: number;
  /** Its values are compared with each other, and two real ones are never equal. */
  readonly distinct?: boolean;
  /** Set if nothing but equality tells real values apart, and no two are equal: how many `results` no plan names. */
  readonly spare?: number;
  /** It may be evaluated twice with equal arguments, and need not then give equal values. */
  readonly repeats?: boolean;
}

/** Build one with `cast` of casts.ts, which lists the conversions and their meaning. */
export interface Cast extends Operation {
  readonly kind: "cast";
  readonly operand: Expr;
  readonly type: SqlType;
}

export interface Bound {
  readonly value: NonNullable<Value>;
  readonly closed: boolean;
}

/** A missing bound is infinite. A point has two equal closed bounds. */
export interface Range {
  readonly low?: Bound;
  readonly high?: Bound;
}

/** Whether the operand lies in one of the ranges, which are ascending and disjoint. */
export interface Search extends Operation {
  readonly kind: "search";
  readonly operand: Expr;
  readonly ranges: readonly Range[];
  /** The result for a NULL operand. */
  readonly nullAs: boolean | null;
  readonly type: SqlType;
}

/**
 * - exists: whether the plan has a row.
 * - scalar: its one value; NULL without a row, an error with several.
 * - some: the three-valued OR, over its rows, of `operands comparison row`. IN is `eq`, the only
 *   comparison that takes several operands. ALL is a negated SOME.
 * - unique: whether its rows that hold no NULL are all different.
 *
 * On a cluster, the plan sees whole tables, whichever worker evaluates it.
 */
export interface Subquery {
  readonly kind: "subquery";
  readonly form: "exists" | "scalar" | "some" | "unique";
  readonly plan: Plan;
  readonly operands: readonly Expr[];
  readonly comparison?: ComparisonFunction;
  readonly type: SqlType;
}

export function ref(column: Column): ColumnRef {
  return { kind: "column", id: column.id, type: column.type };
}

export function literal(value: Value, type: SqlType): Literal {
  return { kind: "literal", value, type };
}

export const TRUE = literal(true, BOOLEAN);
export const FALSE = literal(false, BOOLEAN);

/** A boolean call whose arguments need no coercion. */
export function predicate(fn: ScalarFunction, ...args: Expr[]): Call {
  return { kind: "call", fn, args, type: BOOLEAN };
}

function operandsOf(fn: "and" | "or", expr: Expr): Expr[] {
  if (expr.kind === "literal" && expr.value === (fn === "and")) return [];
  return expr.kind === "call" && expr.fn === fn ? flatMap(expr.args, (arg) => operandsOf(fn, arg)) : [expr];
}

function connect(fn: "and" | "or", exprs: readonly Expr[]): Expr {
  const args = flatMap(exprs, (expr) => operandsOf(fn, expr));
  if (args.length === 0) return fn === "and" ? TRUE : FALSE;
  return args.length === 1 ? args[0] : { kind: "call", fn, args, type: BOOLEAN };
}

export const conjuncts = (expr: Expr): Expr[] => operandsOf("and", expr);
export const disjuncts = (expr: Expr): Expr[] => operandsOf("or", expr);
export const allOf = (exprs: readonly Expr[]): Expr => connect("and", exprs);
export const anyOf = (exprs: readonly Expr[]): Expr => connect("or", exprs);

const NO_ARGS: readonly Expr[] = [];

/** The direct operands. A subquery's plan is not one. */
export function argsOf(expr: Expr): readonly Expr[] {
  switch (expr.kind) {
    case "column":
    case "literal":
      return NO_ARGS;
    case "call":
      return expr.args;
    case "cast":
    case "search":
      return [expr.operand];
    case "subquery":
      return expr.operands;
  }
}

/** Returns the same expression when no operand changes. */
export function mapArgs(expr: Expr, change: (arg: Expr) => Expr): Expr {
  switch (expr.kind) {
    case "column":
    case "literal":
      return expr;
    case "call":
      return withField(expr, "args", mapKeeping(expr.args, change));
    case "cast":
    case "search":
      return withField(expr, "operand", change(expr.operand));
    case "subquery":
      return withField(expr, "operands", mapKeeping(expr.operands, change));
  }
}

/** The expression and all that it nests, outermost first, short of subqueries' plans. */
export function subexpressions(expr: Expr, found: Expr[] = []): Expr[] {
  found.push(expr);
  const args = argsOf(expr);
  for (let i = 0; i < args.length; i++) subexpressions(args[i], found);
  return found;
}

export function allSubexpressions(exprs: readonly Expr[]): Expr[] {
  const found: Expr[] = [];
  for (let i = 0; i < exprs.length; i++) subexpressions(exprs[i], found);
  return found;
}

const keys = new WeakMap<Expr, string>();

/** Equal for expressions that are written alike over the same columns. */
export function exprKey(expr: Expr): string {
  let key = keys.get(expr);
  if (key === undefined) keys.set(expr, (key = canonicalJson(expr)));
  return key;
}

/** With fields in the order of their names, and a table as its name. */
function canonicalJson(value: unknown): string {
  if (typeof value === "bigint") return `"${value}n"`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "null";
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join()}]`;
  let fields = "";
  for (const name of Object.keys(value).sort()) {
    const field = (value as Record<string, unknown>)[name];
    if (field === undefined || typeof field === "function") continue;
    const shown = name === "table" ? [(field as Table).schema, (field as Table).name] : field;
    fields += `${fields && ","}"${name}":${canonicalJson(shown)}`;
  }
  return `{${fields}}`;
}
