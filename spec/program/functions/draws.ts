/** Gives each call of an unknown or a volatile function its `draw`, which is all that a backend needs of it. */
import {
  exprKey,
  literal,
  ref,
  subexpressions,
  TRUE,
  type Call,
  type Expr,
  type Literal,
} from "../../model/expr.js";
import { DEFAULT_FRAME, newColumn, outputOf, passThrough, type Plan } from "../../model/plan.js";
import {
  exprsOf,
  freeColumnsOf,
  inputsOf,
  mapInputs,
  mapSubplans,
  transformUp,
} from "../../model/traverse.js";
import { BIGINT, INTEGER } from "../../model/types.js";
import { nameOfCall } from "../../model/unknown-functions.js";
import type { Value } from "../../model/values.js";
import { hashText } from "../choices.js";
import { foreignCallsOf, mapForeignCalls } from "./calls.js";
import { constantsOf, FRACTION, NEVER_REPEATS, resultsOf } from "./results.js";

/** What the plans do with volatile values. */
export interface DrawUses {
  /** They compare them with each other. */
  readonly compared?: boolean;
  /** They tell them apart by equality alone. */
  readonly unordered?: boolean;
}

/** Keeps what is already settled. */
export function withResults(plan: Plan, constants: readonly Literal[], uses: DrawUses = {}): Plan {
  const settled = (call: Call): Call => {
    const results = resultsOf(call, constants);
    const neverRepeats = call.fn === "volatile" && NEVER_REPEATS.test(nameOfCall(call));
    const unnamed = (): Value[] =>
      results.filter((result) => constants.every(({ value }) => value !== result));
    const spare = neverRepeats && uses.unordered && { spare: unnamed().length };
    return {
      ...call,
      draw: { results, distinct: neverRepeats && uses.compared === true, ...spare, ...call.draw },
    };
  };
  return transformUp(plan, (original) => {
    const node = mapForeignCalls(original, settled);
    if (node.kind !== "aggregate" || node.calls.every(({ fn }) => fn !== "unknown")) return node;
    const calls = node.calls.map((call) =>
      call.fn === "unknown"
        ? { draw: { results: resultsOf({ ...call, type: call.column.type }, constants) }, ...call }
        : call,
    );
    return { ...node, calls };
  });
}

/** Numbers the rows, in an order that leaves nothing to chance but which of two equal rows comes first. */
function numbered(input: Plan): { plan: Plan; key: Expr[] } {
  const column = newColumn("evaluation", BIGINT);
  const orderBy = outputOf(input).map(({ id }) => ({ column: id, descending: false, nullsFirst: true }));
  const calls = [{ column, fn: "row_number" as const, args: [] }];
  const plan: Plan = { kind: "window", input, partitionBy: [], orderBy, frame: DEFAULT_FRAME, calls };
  return { plan, key: outputOf(plan).map(ref) };
}

/** The draw of RAND_INTEGER must fall below its bound. */
function bounded(call: Call, bound: Expr | undefined): Expr {
  if (nameOfCall(call) !== "RAND_INTEGER" || bound?.type.kind !== "integer") return call;
  const results = call.draw?.results?.filter((value) => value !== null && Number(value) >= 0);
  const least: Expr = { kind: "call", fn: "greatest", args: [bound, literal(1, INTEGER)], type: bound.type };
  return {
    kind: "call",
    fn: "mod",
    args: [{ ...call, draw: { ...call.draw, results } }, least],
    type: call.type,
  };
}

/**
 * A volatile call becomes a function of the row that it is evaluated for, with a number that tells equal rows
 * apart. So a backend may evaluate it as often as it likes. `repeated` says that the node runs more than once.
 */
function keyedByRow(node: Plan, repeated: boolean, saltOf: (call: Call) => number): Plan {
  if (node.kind === "join" && node.joinType === "inner") {
    const { condition, origin } = node;
    const pairs = { ...node, condition: TRUE, origin: undefined };
    return keyedByRow({ kind: "filter", input: pairs, predicate: condition, origin }, repeated, saltOf);
  }
  // Within one operator, the copies of a written call are one evaluation, and calls with one seed give one sequence.
  const firsts = new Map<string | number, Call>();
  const evaluationOf = (call: Call): Call => {
    const isSeeded = FRACTION.test(nameOfCall(call)) && call.args.length > 1;
    const identity = isSeeded ? exprKey({ ...call, site: undefined }) : call.site;
    if (identity === undefined) return call;
    if (!firsts.has(identity)) firsts.set(identity, call);
    return firsts.get(identity) ?? call;
  };
  const keyed = (plan: Plan, key: readonly Expr[], repeats: boolean): Plan =>
    mapForeignCalls(plan, (call) => {
      if (call.fn !== "volatile") return call;
      const draw = { ...call.draw, salt: saltOf(evaluationOf(call)), repeats };
      return bounded({ ...call, args: [call.args[0], ...key], draw }, call.args.slice(1).at(-1));
    });
  if (node.kind !== "filter" && node.kind !== "project")
    return keyed(node, inputsOf(node).flatMap(outputOf).map(ref), true);
  const { plan: input, key } = numbered(node.input);
  const drawn = keyed({ ...node, input }, key, repeated);
  return node.kind === "project"
    ? drawn
    : { kind: "project", input: drawn, items: outputOf(node).map(passThrough) };
}

export function withDraws(root: Plan): Plan {
  if (foreignCallsOf(root).length === 0) return root;
  const salts = new Map<number | Call, number>();
  const saltOf = (call: Call): number => {
    const evaluation = call.draw?.salt ?? call;
    const salt = salts.get(evaluation) ?? hashText(`volatile ${salts.size}`);
    salts.set(evaluation, salt);
    return salt;
  };
  const byName = (call: Call): Call =>
    call.fn === "unknown" ? { ...call, draw: { ...call.draw, salt: hashText(nameOfCall(call)) } } : call;
  const lower = (original: Plan, repeated: boolean): Plan => {
    const below = (child: Plan): Plan => lower(child, repeated || freeColumnsOf(child).length > 0);
    const node = mapForeignCalls(mapSubplans(mapInputs(original, below), below), byName);
    const parts = exprsOf(node).flatMap((expr) => subexpressions(expr));
    return parts.some((part) => part.kind === "call" && part.fn === "volatile")
      ? keyedByRow(node, repeated, saltOf)
      : node;
  };
  return lower(withResults(root, constantsOf([root])), false);
}
