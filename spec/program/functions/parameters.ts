/** A reader types each use of a parameter by itself. This makes them all one value, on both sides of a check. */
import { mapArgs, subexpressions, type Call, type Expr } from "../../model/expr.js";
import type { Plan } from "../../model/plan.js";
import { exprsOf, mapExprs, nodesOf, transformUp } from "../../model/traverse.js";
import { typeName, type SqlType } from "../../model/types.js";
import { isParameter, nameOfCall, strictly, unknownCall } from "../../model/unknown-functions.js";

/** In each list, a value of one kind is also a value of the later ones. */
const WIDENINGS: readonly (readonly SqlType["kind"][])[] = [
  ["integer", "decimal", "double"],
  ["date", "timestamp"],
];

const widens = (from: SqlType, to: SqlType): boolean =>
  WIDENINGS.some((kinds) => kinds.includes(from.kind) && kinds.indexOf(from.kind) < kinds.indexOf(to.kind));

const isNullTest = (expr: Expr): expr is Call =>
  expr.kind === "call" && (expr.fn === "is_null" || expr.fn === "is_not_null") && isParameter(expr.args[0]);

/** The use whose values suit the most others. One that only tests for NULL says nothing of the type. */
function leadingUse(uses: readonly Call[], tested: ReadonlySet<Expr>): Call {
  const telling = uses.filter((use) => !tested.has(use));
  const typed = telling.find(({ type }) => !type.guessed) ?? telling.at(0) ?? uses[0];
  return (
    telling.find(({ draw }) => draw?.results) ??
    telling.reduce((narrowest, use) => (widens(use.type, narrowest.type) ? use : narrowest), typed)
  );
}

function converted(leading: Call, { type }: Call): Expr {
  if (
    typeName(leading.type) === typeName(type) ||
    (leading.type.kind === type.kind && !type.members && !type.name)
  )
    return leading;
  if (widens(leading.type, type)) return { kind: "cast", operand: leading, type };
  return strictly({ ...unknownCall(`${nameOfCall(leading)} as ${type.kind}`, [leading]), type });
}

export function withOneValueEach(plans: readonly Plan[]): readonly Plan[] {
  const parts = plans
    .flatMap((plan) => nodesOf(plan).flatMap(exprsOf))
    .flatMap((expr) => subexpressions(expr));
  const uses = new Map<string, Call[]>();
  for (const use of parts.filter(isParameter)) {
    if (!uses.get(nameOfCall(use))?.push(use)) uses.set(nameOfCall(use), [use]);
  }
  if (uses.size === 0) return plans;
  const tested = new Set(parts.filter(isNullTest).map(({ args }) => args[0]));
  const leading = new Map([...uses].map(([name, own]) => [name, leadingUse(own, tested)]));
  const leadOf = (use: Call): Call => leading.get(nameOfCall(use)) ?? use;
  const visit = (expr: Expr): Expr => {
    if (isParameter(expr)) return converted(leadOf(expr), expr);
    return mapArgs(expr, (arg) => (isNullTest(expr) && isParameter(arg) ? leadOf(arg) : visit(arg)));
  };
  return plans.map((plan) => transformUp(plan, (node) => mapExprs(node, visit)));
}
