/**
 * The allow-list. The model grows, and a field, function or type that the encoding ignored could make a proof
 * false. So a program gets none unless everything that it runs is named here.
 */
import { argsOf, subexpressions, type Expr } from "../../spec/model/expr.js";
import { outputOf, type Plan } from "../../spec/model/plan.js";
import { isComparison } from "../../spec/model/scalar-functions.js";
import type { SqlType } from "../../spec/model/types.js";
import { liveExprs, type Liveness } from "../../spec/program/prepare/liveness.js";
import { NoProof } from "../smt/formula.js";
import { sortOf } from "../values/cells.js";
import { CONTROL_FORMS } from "../values/expressions.js";
import { BEHAVIOURS } from "../values/uninterpreted.js";
import { BAG_FUNCTIONS } from "./aggregate-calls.js";
import { GROUP_FUNCTIONS } from "./aggregates.js";
import { POSITIONAL_FUNCTIONS } from "./windows.js";

type Fields = Readonly<Partial<Record<string, readonly string[]>>>;

const NODE_FIELDS: Fields = {
  scan: ["table", "columns"],
  values: ["columns", "rows"],
  filter: ["input", "predicate"],
  project: ["input", "items"],
  join: ["joinType", "left", "right", "condition", "lateral", "mark"],
  aggregate: ["input", "keys", "groupingSets", "calls"],
  window: ["input", "partitionBy", "orderBy", "frame", "calls", "tiesBy"],
  setOp: ["op", "all", "inputs", "columns"],
  sort: ["input", "keys", "offset", "fetch", "trims"],
  exchange: ["input", "strategy", "keys", "order", "pipelineBreaker", "bucketsOf"],
};
const EXPR_FIELDS: Fields = {
  column: ["id"],
  literal: ["value"],
  call: ["fn", "args", "cautions", "arbitrary", "converts", "draw"],
  cast: ["operand", "cautions"],
  search: ["operand", "ranges", "nullAs", "cautions"],
  subquery: ["form", "plan", "operands", "comparison"],
};
const CALL_FIELDS = ["column", "fn", "args", "distinct", "filter", "ignoreNulls"];
const DIVIDING = ["avg", "var_pop", "var_samp", "stddev_pop", "stddev_samp"];
const FRAME_FIELDS = ["unit", "start", "end", "exclude"];
const TYPE_FIELDS = [
  "kind",
  "bits",
  "precision",
  "scale",
  "length",
  "fixed",
  "varying",
  "zoned",
  "forDecimal",
  "coarse",
  "guessed",
  "name",
];

const REASONS: Readonly<Partial<Record<string, string>>> = {
  zeros: "a result depends on a decimal's trailing zeros or the sign of a zero, which have no encoding",
  guessed: "it computes with the result of a function whose type is not known; declare the function",
  draw: "an unknown aggregate has no encoding",
  withinDistinct: "WITHIN DISTINCT has no encoding",
};

const GUESSED_TYPE = "an undeclared function returns the kind of value that it is compared with";

function requireFields(what: string, holder: object, allowed: readonly string[]): void {
  const [field] =
    Object.entries(holder).find(([name, value]) => value !== undefined && !allowed.includes(name)) ?? [];
  if (field) throw new NoProof(REASONS[field] ?? `${what} with "${field}" has no encoding`);
}

function requireKind(holder: Plan | Expr, fields: Fields, common: readonly string[]): void {
  const own = fields[holder.kind];
  if (!own) throw new NoProof(`"${holder.kind}" has no encoding`);
  requireFields(`"${holder.kind}"`, holder, ["kind", ...common, ...own]);
}

/** Equal values of these types may be spelled apart, as 2 and 2.0 or 0 and -0. A text, a quotient or an unknown function shows it. */
const hasOwnScale = ({ kind, scale }: SqlType): boolean => kind === "decimal" && scale === undefined;

function showsZeros(expr: Expr): boolean {
  if (expr.kind === "call" && expr.fn === "unknown")
    return expr.args.some(({ type }) => !type.guessed && (hasOwnScale(type) || type.kind === "double"));
  if (expr.kind === "call")
    return expr.fn === "divide" && hasOwnScale(expr.type) && expr.args.some(({ type }) => hasOwnScale(type));
  if (expr.kind !== "cast" || expr.type.kind !== "text") return false;
  return hasOwnScale(expr.operand.type) || expr.operand.type.kind === "double";
}

/** What an unknown function returns may be of any type, so it may be compared and passed on, but not computed with. */
function computesWithGuess(expr: Expr): boolean {
  if (!argsOf(expr).some(({ type }) => type.guessed)) return false;
  if (expr.kind !== "call") return expr.kind === "cast";
  const passesOn = CONTROL_FORMS.includes(expr.fn) && (expr.type.guessed || expr.type.kind === "boolean");
  return !(passesOn || expr.fn === "unknown" || isComparison(expr.fn));
}

export function admitType(type: SqlType): void {
  sortOf(type);
  requireFields("a type", type, TYPE_FIELDS);
}

function admitOperation(expr: Expr): void {
  requireKind(expr, EXPR_FIELDS, ["type"]);
  if (computesWithGuess(expr)) throw new NoProof(REASONS.guessed);
  if (showsZeros(expr)) throw new NoProof(REASONS.zeros);
  if (
    expr.kind === "call" &&
    !isComparison(expr.fn) &&
    !CONTROL_FORMS.includes(expr.fn) &&
    !BEHAVIOURS[expr.fn]
  )
    throw new NoProof(
      `${expr.fn === "volatile" ? "a volatile function" : `the function ${expr.fn}`} has no encoding`,
    );
}

export function admitExpr(whole: Expr): void {
  for (const expr of subexpressions(whole)) {
    admitType(expr.type);
    admitOperation(expr);
  }
}

/** Of the outermost operation alone. Its operands may carry zeros, so long as it does not show them. */
export function isEncodedOnOneRow(expr: Expr): boolean {
  try {
    for (const { type } of [expr, ...argsOf(expr)]) admitType({ ...type, zeros: undefined });
    admitOperation(expr);
    return true;
  } catch (error) {
    if (error instanceof NoProof) return false;
    throw error;
  }
}

export function admitCollations(liveness: Liveness): void {
  for (const [node, live] of liveness) {
    if (node.kind !== "scan") continue;
    const collated = node.table.columns.find(
      ({ collation }, at) => collation && live.has(node.columns[at].id),
    );
    if (collated) throw new NoProof(`the collation of ${collated.name} has no encoding`);
  }
}

/** Throws NoProof, with the first thing that is not allowed. */
export function admit(liveness: Liveness): void {
  admitCollations(liveness);
  for (const [node, live] of liveness) {
    requireKind(node, NODE_FIELDS, ["origin", "hints"]);
    for (const { id, type } of outputOf(node)) if (live.has(id)) admitType(type);
    liveExprs(node, live).forEach(admitExpr);
    const guesses = (plan: Plan, at: number): boolean => outputOf(plan)[at].type.guessed === true;
    if (
      node.kind === "setOp" &&
      node.inputs.some((input) =>
        node.columns.some(({ id }, at) => live.has(id) && guesses(input, at) !== guesses(node, at)),
      )
    )
      throw new NoProof(REASONS.guessed);
    if (node.kind === "window") requireFields("a frame", node.frame, FRAME_FIELDS);
    if (node.kind !== "aggregate" && node.kind !== "window") continue;
    const functions = [
      ...BAG_FUNCTIONS,
      ...(node.kind === "window" ? POSITIONAL_FUNCTIONS : GROUP_FUNCTIONS),
    ];
    for (const call of node.calls.filter(({ column }) => live.has(column.id))) {
      requireFields(call.fn.toUpperCase(), call, CALL_FIELDS);
      if (call.fn !== "count" && call.args.some(({ type }) => type.guessed))
        throw new NoProof(REASONS.guessed);
      if (DIVIDING.includes(call.fn) && hasOwnScale(call.args[0].type)) throw new NoProof(REASONS.zeros);
      if (!functions.includes(call.fn)) throw new NoProof(`${call.fn.toUpperCase()} has no encoding`);
    }
  }
}

/** What the model takes for granted about the engine, at any place that the program runs. */
export function doubtedIn(liveness: Liveness): string[] {
  return [...liveness]
    .flatMap(([node, live]) => liveExprs(node, live))
    .flatMap((whole) => subexpressions(whole))
    .flatMap((expr) => [
      ...("cautions" in expr ? (expr.cautions ?? []) : []).map(({ doubt }) => doubt.assumption),
      ...(expr.kind === "call" && isComparison(expr.fn) && expr.args.some(({ type }) => type.guessed)
        ? [GUESSED_TYPE]
        : []),
    ]);
}
