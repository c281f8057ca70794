/** Compiles an expression of the model to a JavaScript expression. NULL is `null`. */
import type { Caution } from "../../spec/model/doubt.js";
import { UnsupportedError } from "../../spec/model/errors.js";
import {
  argsOf,
  type Bound,
  type Call,
  type Expr,
  type Search,
  type Subquery,
} from "../../spec/model/expr.js";
import { compared, convertedTo, operandsOf } from "../../spec/model/operands.js";
import type { Plan } from "../../spec/model/plan.js";
import { isComparison, type ComparisonFunction } from "../../spec/model/scalar-functions.js";
import type { SqlType } from "../../spec/model/types.js";
import { compareCode, convertedCode } from "./comparisons.js";
import { variableOf, type Env, type ExprContext } from "./context.js";
import { SAW_EQUAL, SAW_FALSE, SAW_NULL, SAW_TRUE } from "../../spec/program/probes.js";
import { invocation } from "./invocations.js";
import { conversion } from "./runtime/conversions.js";
import { heeding } from "./runtime/doubts.js";
import { unknownValue, volatileValue } from "./runtime/draws.js";
import { SCALARS, SEES_NULLS } from "./runtime/scalars.js";

const TESTS = {
  is_null: "=== null",
  is_not_null: "!== null",
  is_true: "=== true",
  is_not_true: "!== true",
  is_false: "=== false",
  is_not_false: "!== false",
} as const;

const typesOf = (args: readonly Expr[]): SqlType[] => args.map(({ type }) => type);

/** Compiles expressions over one row. */
export class ExprCompiler {
  /** The variables that hold the arguments of the expression being watched. */
  private readonly evaluated = new Map<Expr, string>();

  constructor(
    private readonly context: ExprContext,
    private readonly env: Env,
    /** The operator that holds the expressions, and how to call their subqueries. */
    private readonly owner?: {
      readonly node: Plan;
      subquery(expr: Subquery, operands: readonly string[]): string;
    },
  ) {}

  /** Code that is truthy exactly when the expression is TRUE. */
  isTrue(expr: Expr): string {
    if (expr.kind === "call" && (expr.fn === "and" || expr.fn === "or")) {
      return `(${expr.args.map((arg) => this.isTrue(arg)).join(expr.fn === "and" ? " && " : " || ")})`;
    }
    if (
      expr.kind === "call" &&
      isComparison(expr.fn) &&
      !expr.cautions?.length &&
      !this.evaluated.has(expr)
    ) {
      const sighting = this.sighting(expr, expr.fn, operandsOf(expr, this.context.dialect));
      if (sighting) return `(${sighting.code}, ${sighting.variable} & ${SAW_TRUE})`;
    }
    return `(${expr.kind === "column" ? this.probed(expr, this.value(expr)) : this.value(expr)} === true)`;
  }

  value(expr: Expr): string {
    return (
      this.evaluated.get(expr) ??
      ("cautions" in expr && expr.cautions?.length ? this.watched(expr, expr.cautions) : this.formula(expr))
    );
  }

  /** Evaluates the arguments first, for the cautions to see. */
  private watched(expr: Expr, cautions: readonly Caution[]): string {
    const args = argsOf(expr);
    return this.named(args, (values) => {
      args.forEach((arg, index) => this.evaluated.set(arg, values[index]));
      const result = this.formula(expr);
      args.forEach((arg) => this.evaluated.delete(arg));
      return `${this.context.code.constant(heeding(cautions))}(${values.join(", ")}), ${result}`;
    });
  }

  private formula(expr: Expr): string {
    const { code, dialect } = this.context;
    switch (expr.kind) {
      case "column":
        return variableOf(this.env, expr.id);
      case "literal":
        return code.constant(expr.value);
      case "cast": {
        const convert = conversion(expr.operand.type, expr.type, dialect);
        return convert
          ? this.strict([expr.operand], (values) => invocation(code, convert, expr, [expr.operand], values))
          : this.value(expr.operand);
      }
      case "search":
        return this.probed(expr, this.search(expr));
      case "subquery": {
        if (!this.owner) throw new UnsupportedError("a subquery outside a query");
        const call = this.owner.subquery(
          expr,
          expr.operands.map((operand) => this.value(operand)),
        );
        return expr.form === "scalar" ? call : this.probed(expr, call);
      }
      case "call":
        return this.call(expr);
    }
  }

  private call(expr: Call): string {
    const { code, dialect } = this.context;
    const { fn } = expr;
    const args = operandsOf(expr, dialect);
    if (isComparison(fn)) return this.comparison(expr, fn, args);
    switch (fn) {
      case "and":
      case "or":
        return this.connective(args, fn === "or");
      case "not":
        return this.strict(args, ([value]) => `!${value}`);
      case "is_null":
      case "is_not_null":
        return this.probed(expr, `(${this.value(args[0])} ${TESTS[fn]})`);
      case "is_true":
      case "is_not_true":
      case "is_false":
      case "is_not_false":
        return `(${this.value(args[0])} ${TESTS[fn]})`;
      case "is_distinct":
      case "is_not_distinct":
        return this.probed(
          expr,
          this.named(args, ([a, b]) => `${fn === "is_distinct" ? "!" : ""}${this.same(a, b, args)}`),
        );
      case "nullif":
        return this.nullIf(expr);
      case "coalesce":
        return `(${args.map((arg) => this.value(arg)).join(" ?? ")})`;
      case "case":
        return `(${args.map((arg, i) => (i === args.length - 1 ? this.value(arg) : i % 2 === 0 ? `${this.isTrue(arg)} ? ` : `${this.value(arg)} : `)).join("")})`;
      case "unknown":
      case "volatile": {
        if (!this.context.run) throw new UnsupportedError(`an ${fn} function outside a query`);
        const draw = code.constant(fn === "unknown" ? unknownValue : volatileValue);
        const values = args.slice(1).map((arg) => this.value(arg));
        return `${draw}(${this.context.run}, ${code.constant(expr)}, [${values.join(", ")}])`;
      }
      default: {
        const implementation = SCALARS[fn]({ ...expr, args }, dialect);
        const invoke = (values: readonly string[]): string =>
          invocation(code, implementation, expr, args, values);
        const result = SEES_NULLS.includes(fn) ? this.named(args, invoke) : this.strict(args, invoke);
        return fn === "like" ? this.probed(expr, result) : result;
      }
    }
  }

  /** Evaluates each argument once, and lets `use` name it freely. */
  private named(args: readonly Expr[], use: (values: readonly string[]) => string): string {
    const steps: string[] = [];
    const values = args.map((arg) => {
      const value = this.value(arg);
      if (/^\w+$/.test(value)) return value;
      const temporary = this.context.code.temporary();
      steps.push(`${temporary} = ${value}`);
      return temporary;
    });
    return `(${[...steps, use(values)].join(", ")})`;
  }

  private strict(args: readonly Expr[], use: (values: readonly string[]) => string, ifNull = "null"): string {
    return this.named(args, (values) => {
      const doubtful = values.filter((_, i) => args[i].kind !== "literal" || args[i].value === null);
      return doubtful.length === 0
        ? use(values)
        : `${doubtful.map((value) => `${value} === null`).join(" || ")} ? ${ifNull} : ${use(values)}`;
    });
  }

  private same(a: string, b: string, args: readonly Expr[]): string {
    const equal = compareCode(this.context, "eq", a, b, typesOf(args));
    return `(${a} === null || ${b} === null ? ${a} === ${b} : ${equal})`;
  }

  private nullIf({ args, type }: Call): string {
    const { dialect } = this.context;
    const operands = compared(args, dialect);
    return this.named(args, (values) => {
      const [a, b] = values.map((value, i) => convertedCode(this.context, value, args[i], operands[i]));
      return `${this.same(a, b, operands)} ? null : ${convertedCode(this.context, values[0], args[0], convertedTo(args[0], type, dialect))}`;
    });
  }

  /** AND stops at the first FALSE and OR at the first TRUE, so an earlier operand can guard a later one. */
  private connective(args: readonly Expr[], decisive: boolean): string {
    const values = args.map(() => this.context.code.temporary());
    const decided = args.map((arg, i) => `(${values[i]} = ${this.value(arg)}) === ${decisive}`).join(" || ");
    return `(${decided} ? ${decisive} : ${values.map((value) => `${value} === null`).join(" || ")} ? null : ${!decisive})`;
  }

  private comparison(expr: Call, fn: ComparisonFunction, args: readonly Expr[]): string {
    const sighting = this.sighting(expr, fn, args);
    if (!sighting) return this.strict(args, ([a, b]) => compareCode(this.context, fn, a, b, typesOf(args)));
    const { code, variable } = sighting;
    return `(${code}, ${variable} === ${SAW_NULL} ? null : (${variable} & ${SAW_TRUE}) !== 0)`;
  }

  /** Where there are probes: code that compares, notes the operands and the SAW_ bits, and leaves those in a variable. */
  private sighting(
    expr: Call,
    fn: ComparisonFunction,
    args: readonly Expr[],
  ): { code: string; variable: string } | undefined {
    const { code, probes } = this.context;
    if (!probes || !this.owner) return undefined;
    const probe = probes.add({ kind: "predicate", node: this.owner.node, expr });
    const bits = this.strict(
      args,
      (values) => {
        const notes = values.flatMap((value, side) => {
          const arg = args[side];
          if (arg.kind !== "literal")
            return `${code.constant(probes.operands)}[${2 * probe + side}] = ${value}`;
          probes.operands[2 * probe + side] = arg.value;
          return [];
        });
        const [a, b] = values;
        const holds = compareCode(this.context, fn, a, b, typesOf(args));
        const outcome =
          holds === `${a} === ${b}`
            ? `${holds} ? ${SAW_TRUE | SAW_EQUAL} : ${SAW_FALSE}`
            : `(${holds} ? ${SAW_TRUE} : ${SAW_FALSE}) | (${a} === ${b} ? ${SAW_EQUAL} : 0)`;
        return `(${[...notes, outcome].join(", ")})`;
      },
      String(SAW_NULL),
    );
    const variable = code.temporary();
    return {
      code: `${variable} = ${bits}, ${code.constant(probes.readings)}[${probe}] |= ${variable}`,
      variable,
    };
  }

  private search({ operand, ranges, nullAs }: Search): string {
    return this.named(
      [convertedTo(operand, { ...operand.type, zeros: undefined }, this.context.dialect)],
      ([value]) => {
        const test = (fn: ComparisonFunction, bound: Bound): string =>
          compareCode(this.context, fn, value, this.context.code.constant(bound.value), [operand.type]);
        const inRanges = ranges.map(({ low, high }) => {
          if (low?.closed && high?.closed && low.value === high.value) return test("eq", low);
          const above = low ? test(low.closed ? "ge" : "gt", low) : "true";
          return `${above} && ${high ? test(high.closed ? "le" : "lt", high) : "true"}`;
        });
        return `${value} === null ? ${nullAs} : ${[...inRanges, "false"].join(" || ")}`;
      },
    );
  }

  private probed(expr: Expr, result: string): string {
    const { code, probes } = this.context;
    if (!probes || !this.owner) return result;
    const reading = `${code.constant(probes.readings)}[${probes.add({ kind: "predicate", node: this.owner.node, expr })}]`;
    const value = code.temporary();
    return `(${value} = ${result}, ${reading} |= ${value} === null ? ${SAW_NULL} : ${value} ? ${SAW_TRUE} : ${SAW_FALSE}, ${value})`;
  }
}
