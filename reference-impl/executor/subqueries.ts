/** Compiles each subquery to a function of its operands and its correlated columns. */
import { ref, type Subquery } from "../../spec/model/expr.js";
import { compared } from "../../spec/model/operands.js";
import { outputOf, type Plan } from "../../spec/model/plan.js";
import { freeColumnsOf } from "../../spec/model/traverse.js";
import { KeyedBuffer } from "./buffers.js";
import { bind, spend, variableOf, type Context, type Env } from "./context.js";
import { compareCode, convertedCode } from "./comparisons.js";
import { ExprCompiler } from "./expressions.js";
import { forEachCandidate, isPlainIn } from "./lookups.js";
import { filledOncePerRun, remembering, type EachRow } from "./reuse.js";
import { SEVERAL_ROWS } from "../../spec/program/aborts.js";

/** Compiles the expressions of `node` over the row in `env`. */
export function expressionsOf(context: Context, node: Plan, env: Env): ExprCompiler {
  const subquery = (expr: Subquery, operands: readonly string[]): string => {
    const correlated = freeColumnsOf(expr.plan).map((id) => variableOf(env, id));
    return `${defineSubquery(context, expr)}(${[...operands, ...correlated].join(", ")})`;
  };
  return new ExprCompiler(context, env, { node, subquery });
}

function defineSubquery(context: Context, expr: Subquery): string {
  const { code } = context;
  const free = freeColumnsOf(expr.plan);
  const operands = expr.operands.map(() => code.name("p"));
  const correlated = free.map(() => code.name("p"));
  const columns = expr.form === "exists" ? [] : outputOf(expr.plan);
  const streamed: EachRow = (handle) =>
    context.produce(expr.plan, { outer: bind(new Map(), free, correlated) }, (env) =>
      handle(columns.map(({ id }) => variableOf(env, id))),
    );
  const parameters = [...operands, ...correlated];
  const key = isPlainIn(expr, context.dialect) ? operands[0] : undefined;
  const name = code.define(parameters, () =>
    answer(
      context,
      expr,
      operands,
      free.length > 0 ? streamed : oncePerRun(context, columns.length, streamed, key),
    ),
  );
  return free.length > 0 ? remembering(context, expr.plan, name, parameters) : name;
}

/** With a `key`, it may leave out rows that cannot change whether that is among them. */
function oncePerRun(context: Context, width: number, eachRow: EachRow, key?: string): EachRow {
  const buffer = filledOncePerRun(context, width, eachRow);
  if (key)
    return (handle) => forEachCandidate(context, buffer, 0, key, (at) => handle(buffer.load(at, width)));
  spend(context, `${buffer.name}.count`);
  return (handle) => buffer.forEach((at) => handle(buffer.load(at, width)));
}

function answer(context: Context, expr: Subquery, operands: readonly string[], eachRow: EachRow): void {
  const { code } = context;
  const columns = outputOf(expr.plan);
  switch (expr.form) {
    case "exists":
      eachRow(() => code.line("return true;"));
      return code.line("return false;");
    case "scalar": {
      const found = code.local("undefined");
      eachRow(([value]) =>
        code.line(`if (${found} !== undefined) throw ${code.constant(SEVERAL_ROWS)}; ${found} = ${value};`),
      );
      return code.line(`return ${found} ?? null;`);
    }
    case "some": {
      const result = code.local("false");
      eachRow((values) => {
        const unknown = values.map((value, i) => `${operands[i]} === null || ${value} === null`);
        const possible = values.map((value, i) => {
          const sides = [expr.operands[i], ref(columns[i])];
          const converted = compared(sides, context.dialect);
          const [a, b] = [operands[i], value].map((side, at) =>
            convertedCode(context, side, sides[at], converted[at]),
          );
          const holds = compareCode(
            context,
            expr.comparison ?? "eq",
            a,
            b,
            converted.map(({ type }) => type),
          );
          return `(${unknown[i]} || ${holds})`;
        });
        code.line(
          `if (${possible.join(" && ")}) { if (${unknown.join(" || ")}) ${result} = null; else return true; }`,
        );
      });
      return code.line(`return ${result};`);
    }
    case "unique": {
      const seen = new KeyedBuffer(code, columns.length + 1, columns.length);
      seen.fill(() =>
        eachRow((values) =>
          code.block(`if (${["true", ...values.map((value) => `${value} !== null`)].join(" && ")})`, () =>
            code.line(`if (${seen.cell(seen.findOrAdd(values, ["0"]), values.length)}++ > 0) return false;`),
          ),
        ),
      );
      return code.line("return true;");
    }
  }
}
