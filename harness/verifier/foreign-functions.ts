/** What a case may claim where it calls functions that relcheck does not implement. */
import { doubtThat } from "../../spec/model/doubt.js";
import { literal, type Call } from "../../spec/model/expr.js";
import { newColumn, outputOf, passThrough, type Plan } from "../../spec/model/plan.js";
import type { Query } from "../../spec/model/query.js";
import { keyColumnsOf, nodesOf } from "../../spec/model/traverse.js";
import { nameOfCall } from "../../spec/model/unknown-functions.js";
import { foreignCallsOf } from "../../spec/program/functions/calls.js";
import { withResults } from "../../spec/program/functions/draws.js";
import { withOneValueEach } from "../../spec/program/functions/parameters.js";
import { constantsOf, FRACTION, NEVER_REPEATS } from "../../spec/program/functions/results.js";
import { Influence } from "./analysis/influence.js";
import type { Caveats } from "./doubts.js";
import type { CaseDoubt, Original } from "./pair.js";

type Foreign = Pick<Call, "arbitrary" | "converts" | "args"> & { readonly fn: string };

const isUnknown = ({ fn, arbitrary }: Omit<Foreign, "args">): boolean => fn === "unknown" && !arbitrary;
const isVolatile = ({ fn }: Omit<Foreign, "args">): boolean => fn === "volatile";
const sidesOf = ({ left, right }: Original): Query[] => (right ? [left, right] : [left]);
const callsOf = (pair: Original): Foreign[] => sidesOf(pair).flatMap(({ plan }) => foreignCallsOf(plan));

function namesOf(calls: readonly Foreign[]): string {
  const named = calls.some(({ converts }) => !converts) ? calls.filter(({ converts }) => !converts) : calls;
  return [...new Set(named.map(nameOfCall))].join(", ");
}

function withPlans(pair: Original, plans: readonly Plan[]): Original {
  const [left, right] = sidesOf(pair).map((query, side) => ({ ...query, plan: plans[side] }));
  return { ...pair, left, right };
}

const EQUALITY_TEST = /^(eq|ne|is_\w+)\((result|'[^']*')(,(result|'[^']*'))?\)$/;

/** Whether the plan would give the same answer, but for the values themselves, if its draws were any others that differ. */
function ignoresOrder({ plan, loose, uses }: Influence): boolean {
  const sorts = nodesOf(plan).some(
    (node) => node.kind !== "aggregate" && keyColumnsOf(node).some((id) => loose.has(id)),
  );
  return !sorts && [...uses].every((use) => EQUALITY_TEST.test(use) || NEVER_REPEATS.test(use.split("(")[0]));
}

/** Makes each such function the same on both sides. */
export function withFunctionResults(pair: Original): Original {
  if (callsOf(pair).length === 0) return pair;
  const plans = withOneValueEach(sidesOf(pair).map(({ plan }) => plan));
  const draws = plans.map((plan) => new Influence(plan, isVolatile, ""));
  const uses = { compared: draws.some(({ compared }) => compared), unordered: draws.every(ignoresOrder) };
  return withPlans(
    pair,
    plans.map((plan) => withResults(plan, constantsOf(plans), uses)),
  );
}

/** The pair as it may be under any meaning of its unknown functions, without the output columns that they decide. */
function underAnyFunctions(pair: Original): Original {
  const sides = sidesOf(pair).map(({ plan }, side) => new Influence(plan, isUnknown, `side ${side}`));
  const width = Math.min(...sides.map(({ plan }) => outputOf(plan).length));
  const blanked = [...Array(width).keys()].filter((at) =>
    sides.some(({ plan, loose }) => loose.has(outputOf(plan)[at].id)),
  );
  const plans = sides.map(({ plan }): Plan => {
    const items = outputOf(plan).map((column, at) =>
      blanked.includes(at)
        ? { column: newColumn(column.name, column.type), expr: literal(null, column.type) }
        : passThrough(column),
    );
    return blanked.length === 0 ? plan : { kind: "project", input: plan, items };
  });
  return { ...withPlans(pair, plans), anyFunctions: { blanked } };
}

/** A draw is one of a few values. They reach every answer only if each side does no more than test and pass them on, or both do the same. */
function drawsSuffice(pair: Original): boolean {
  if (!pair.right) return false;
  const plain = (use: string): boolean => {
    const [, name, args] = /^(\w*)\((.*)\)$/s.exec(use) ?? [];
    return (
      FRACTION.test(name) ||
      NEVER_REPEATS.test(name) ||
      (/^(eq|ne|lt|le|gt|ge|is_\w+)$/.test(name) && !/(^|,)value(,|$)/.test(args)) ||
      use === "min" ||
      use === "max"
    );
  };
  const [left, right] = sidesOf(pair).map(({ plan }) => [...new Influence(plan, isVolatile, "").uses].sort());
  return [...left, ...right].every(plain) || left.join() === right.join();
}

export function functionCaveats(pair: Original): Caveats {
  const calls = callsOf(pair);
  const [unknown, volatile] = [calls.filter(isUnknown), calls.filter(isVolatile)];
  const arbitrary = calls.filter((call) => call.arbitrary);
  const doubts: CaseDoubt[] = [];
  if (unknown.length > 0) {
    doubts.push({
      assumption: `relcheck does not know ${namesOf(unknown)}, and takes each to be deterministic`,
      reason: `the results differ, but that may depend on what ${namesOf(unknown)} returns, which relcheck does not know; --confirm can settle it`,
      readings: [underAnyFunctions(pair)],
    });
  }
  // SQL does not say which calls are aggregates, but the other side may show that one was taken wrongly.
  const aggregates = new Set(unknown.filter((call) => "column" in call).map(nameOfCall));
  const mistaken = unknown.filter((call) => !("column" in call) && aggregates.has(nameOfCall(call)));
  if (mistaken.length > 0) {
    doubts.push(
      doubtThat(
        `${namesOf(mistaken)} is an aggregate in only some places`,
        "it is likelier one in all; declare it with CREATE AGGREGATE",
      ),
    );
  }
  if (volatile.length > 0 && !drawsSuffice(pair)) {
    doubts.push(
      doubtThat(`${namesOf(volatile)} takes only a few values`, "other values may make them agree"),
    );
  }
  return {
    doubts,
    assumptions: [
      ...(arbitrary.length > 0
        ? [`${namesOf(arbitrary)} may give any value, and always the same for the same arguments`]
        : []),
      ...(volatile.length > 0
        ? [`${namesOf(volatile)} may give any value at each evaluation; how likely each is was not compared`]
        : []),
    ],
  };
}
