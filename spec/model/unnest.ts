/**
 * UNNEST, in terms of the other operators: each row meets a list of positions, and keeps those that its
 * array has. So every rule and every backend handles it. A run that meets a longer array is given up.
 */
import type { Dialect } from "./dialect.js";
import { doubtThat, type Doubt } from "./doubt.js";
import { UnsupportedError } from "./errors.js";
import { anyOf, literal, ref, subexpressions, TRUE, type Expr } from "./expr.js";
import { memberAt } from "./nested-types.js";
import { cellsOf } from "./nested-values.js";
import { newColumn, type Column, type Plan } from "./plan.js";
import { exprsOf, nodesOf } from "./traverse.js";
import { INTEGER, typeName } from "./types.js";
import { call } from "./typing.js";

/** Positions beyond those of the arrays that the query writes out. */
const SPARE_POSITIONS = 16;

export const newPosition = (): Column => newColumn("ORDINALITY", INTEGER);

const SIDE_BY_SIDE = doubtThat(
  "UNNEST takes several arrays side by side",
  "Calcite 1.42 takes every combination",
);
const ELEMENT_ORDER = doubtThat(
  "a multiset's or a map's elements are numbered in the order of their values",
  "an engine has an order of its own",
);

export function doubtsAboutUnnest(
  arrays: readonly Expr[],
  isNumbered: boolean,
  { conventions }: Dialect,
): Doubt[] {
  const areSeveral = arrays.length > 1;
  return [
    ...(areSeveral && !conventions.postgresRules ? [SIDE_BY_SIDE] : []),
    ...((areSeveral || isNumbered) && arrays.some(({ type }) => type.form) ? [ELEMENT_ORDER] : []),
  ];
}

function writtenLength(expr: Expr): number {
  if (expr.type.kind !== "array") return 0;
  if (expr.kind === "literal") return cellsOf(String(expr.value ?? "")).length;
  return expr.kind === "call" && expr.fn === "array" ? expr.args.length : 0;
}

/** Each row of `input` once for each position that one of its `arrays` has. Without an input they are correlated. */
export function withPositions(
  input: Plan | undefined,
  arrays: readonly Expr[],
  position: Column,
  dialect: Dialect,
): Plan {
  const most = [...arrays, ...(input ? nodesOf(input).flatMap(exprsOf) : [])]
    .flatMap((expr) => subexpressions(expr))
    .reduce((longest, expr) => Math.max(longest, writtenLength(expr) + SPARE_POSITIONS), 0);
  const rows = Array.from({ length: most }, (_, index) => [index + 1]);
  const positions: Plan = { kind: "values", columns: [position], rows };
  const condition = anyOf(
    arrays.map((array) => call("has_item", [array, ref(position), literal(most, INTEGER)], dialect)),
  );
  const own: Plan = { kind: "filter", input: positions, predicate: condition };
  if (!input) return own;
  // On a cluster a Values is on one worker, unless it is lateral.
  return dialect.hasCluster
    ? { kind: "join", joinType: "inner", left: input, right: own, condition: TRUE, lateral: true }
    : { kind: "join", joinType: "inner", left: input, right: positions, condition };
}

export function fieldAt(struct: Expr, index: number, dialect: Dialect): Expr {
  return call("item", [struct, literal(index + 1, INTEGER)], dialect);
}

/** The field of this name, in any letter case unless one has that very spelling. */
export function fieldNamed(struct: Expr, name: string, dialect: Dialect): Expr | undefined {
  const names = struct.type.kind === "struct" ? (struct.type.members ?? []).map((each) => each.name) : [];
  const index = names.includes(name)
    ? names.indexOf(name)
    : names.findIndex((each) => each.toLowerCase() === name.toLowerCase());
  return index < 0 ? undefined : fieldAt(struct, index, dialect);
}

export function cannotUnnest({ type }: Expr): UnsupportedError {
  return new UnsupportedError(
    `UNNEST of ${type.guessed ? "the result of an unknown function" : typeName(type)}`,
  );
}

/** The columns that an array gives at a position: its element or, of a struct, each field by its name. */
export function unnestedColumns(
  array: Expr,
  position: Column,
  dialect: Dialect,
): { name?: string; expr: Expr }[] {
  if (array.type.kind !== "array") throw cannotUnnest(array);
  const element = call("item", [array, ref(position)], dialect);
  const { kind, members = [] } = memberAt(array.type).type;
  if (kind !== "struct") return [{ expr: element }];
  return members.map(({ name }, index) => ({ name, expr: fieldAt(element, index, dialect) }));
}
