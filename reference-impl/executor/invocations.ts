/** The code that calls a function of the runtime. */
import type { Expr } from "../../spec/model/expr.js";
import type { SqlType } from "../../spec/model/types.js";
import type { Value } from "../../spec/model/values.js";
import type { Code } from "./code.js";
import { remembered } from "./runtime/remembered.js";

const MACHINE_KINDS: readonly SqlType["kind"][] = ["integer", "double", "boolean"];

/** Whether computing it takes longer than looking it up. */
function isSlow(expr: Expr, args: readonly Expr[]): boolean {
  if (expr.kind === "call" && (expr.fn === "add" || expr.fn === "subtract")) return false;
  return [expr, ...args].some(({ type }) => !MACHINE_KINDS.includes(type.kind));
}

/** `implementation` computes `expr` from its arguments, which the variables `values` hold. */
export function invocation(
  code: Code,
  implementation: (...args: never[]) => Value,
  expr: Expr,
  args: readonly Expr[],
  values: readonly string[],
): string {
  const varying = [...args.keys()].filter((at) => args[at].kind !== "literal");
  if (varying.length > 2 || !isSlow(expr, args))
    return `${code.constant(implementation)}(${values.join(", ")})`;
  const [first, second] = varying;
  const compute = (a: Value, b: Value): Value =>
    implementation(
      ...(args.map((arg, at) => (arg.kind === "literal" ? arg.value : at === first ? a : b)) as never[]),
    );
  return `${code.constant(remembered(compute))}(${values[first] ?? null}, ${values[second] ?? null})`;
}
