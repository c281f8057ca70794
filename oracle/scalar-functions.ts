/** Each scalar function of the model, in SQLite's terms. */
import type { Dialect } from "../spec/model/dialect.js";
import { UnsupportedError } from "../spec/model/errors.js";
import type { Call } from "../spec/model/expr.js";
import type { ComparisonFunction, ScalarFunction } from "../spec/model/scalar-functions.js";
import type { SqlType } from "../spec/model/types.js";
import type { Value } from "../spec/model/values.js";
import type { Bind } from "./bindings.js";
import { addInterval, difference, extract, truncate } from "./dates.js";
import type { CallHost } from "./host-functions.js";
import { arithmetic, remainder, rescale, type Operand } from "./numbers.js";
import { chunks, combine, conjunction, disjunction } from "./sql-text.js";
import { pad, repeat, replace, reverse, slice } from "./texts.js";

/** A call whose arguments are already printed. */
export interface Invocation {
  readonly call: Call;
  readonly operands: readonly Operand[];
  readonly type: SqlType;
  readonly dialect: Dialect;
  readonly bind: Bind;
  readonly callHost: CallHost;
}

type Lowering = (args: readonly string[], invocation: Invocation) => string;

export const COMPARISON_OPERATORS: Readonly<Record<ComparisonFunction, string>> = {
  eq: "=",
  ne: "<>",
  lt: "<",
  le: "<=",
  gt: ">",
  ge: ">=",
};

function infix(operator: string): Lowering {
  return (args) => combine(args, (some) => `(${some.join(` ${operator} `)})`);
}

function postfix(test: string): Lowering {
  return ([value]) => `(${value} ${test})`;
}

function native(name: string): Lowering {
  return (args) => `${name}(${args.join(", ")})`;
}

function numeric(operator: "+" | "-" | "*"): Lowering {
  return (args, { type, dialect, bind }) => arithmetic(operator, args, type, dialect, bind);
}

function literalArgument({ call }: Invocation, index: number): Value {
  const arg = call.args[index];
  if (arg.kind !== "literal") throw new UnsupportedError(`${call.fn} with an argument that is not a literal`);
  return arg.value;
}

function unitOf(invocation: Invocation): string {
  return String(literalArgument(invocation, 0));
}

/** A large integer is rounded to a double when the result has a fractional type. */
function wholeNumber(name: "floor" | "ceil"): Lowering {
  return ([value], { type }) => `${name}(${type.kind === "integer" ? "" : "1.0 * "}${value})`;
}

const caseWhen: Lowering = (values) => {
  const branches = chunks(values.slice(0, -1), 2).map(([when, then]) => `WHEN ${when} THEN ${then}`);
  const otherwise = values[values.length - 1];
  return branches.length === 0 ? otherwise : `(CASE ${branches.join(" ")} ELSE ${otherwise} END)`;
};

function extreme(name: "min" | "max"): Lowering {
  return (args, invocation) => {
    const skippingNulls = (pair: readonly string[]): string => {
      const [a, b] = pair.map(invocation.bind);
      return `coalesce(${name}(${a}, ${b}), ${a}, ${b})`;
    };
    return invocation.dialect.variadicsSkipNulls
      ? combine(args, skippingNulls, 2)
      : combine(args, (some) => `${name}(${some.join(", ")})`);
  };
}

/** SQLite maps ASCII letters only. */
function caseMapping(name: "upper" | "lower"): Lowering {
  return ([sql], { bind, callHost }) => {
    const text = bind(sql);
    return `iif(${text} GLOB '*[^ -~]*', ${callHost(`unicode_${name}`, text)}, ${name}(${text}))`;
  };
}

const LOWERINGS: Readonly<Record<ScalarFunction, Lowering>> = {
  eq: infix(COMPARISON_OPERATORS.eq),
  ne: infix(COMPARISON_OPERATORS.ne),
  lt: infix(COMPARISON_OPERATORS.lt),
  le: infix(COMPARISON_OPERATORS.le),
  gt: infix(COMPARISON_OPERATORS.gt),
  ge: infix(COMPARISON_OPERATORS.ge),
  and: conjunction,
  or: disjunction,
  not: ([value]) => `(NOT ${value})`,
  is_distinct: infix("IS NOT"),
  is_not_distinct: infix("IS"),
  is_null: postfix("IS NULL"),
  is_not_null: postfix("IS NOT NULL"),
  is_true: postfix("IS 1"),
  is_not_true: postfix("IS NOT 1"),
  is_false: postfix("IS 0"),
  is_not_false: postfix("IS NOT 0"),
  case: caseWhen,
  coalesce: (args) => combine(args, (some) => `coalesce(${some.join(", ")})`),
  nullif: native("nullif"),
  greatest: extreme("max"),
  least: extreme("min"),
  add: numeric("+"),
  subtract: numeric("-"),
  multiply: numeric("*"),
  divide: ([a, b], { type }) => (type.kind === "integer" ? `(${a} / ${b})` : `(1.0 * ${a} / ${b})`),
  mod: (args, { type, bind }) => remainder(args, type, bind),
  negate: ([value]) => `(- ${value})`,
  // SQLite's abs() raises an error for the least integer.
  abs: ([value], { bind }) => `max(${bind(value)}, - ${bind(value)})`,
  sign: native("sign"),
  floor: wholeNumber("floor"),
  ceil: wholeNumber("ceil"),
  round: ([value], invocation) =>
    invocation.operands[0].type.kind === "integer"
      ? wholeNumber("floor")([value], invocation)
      : rescale(value, Number(literalArgument(invocation, 1)), "round", invocation.bind),
  power: native("power"),
  sqrt: native("sqrt"),
  ln: native("ln"),
  log10: native("log10"),
  exp: native("exp"),
  concat_operator: infix("||"),
  concat: (args, invocation) =>
    infix("||")(
      invocation.dialect.variadicsSkipNulls ? args.map((arg) => `coalesce(${arg}, '')`) : args,
      invocation,
    ),
  upper: caseMapping("upper"),
  lower: caseMapping("lower"),
  length: native("length"),
  substring: ([text, start, length], { bind }) =>
    slice(text, bind(start), length && `${bind(start)} + ${length}`, bind),
  substr_from_zero: ([text, begin, end], { bind }) => slice(text, `${begin} + 1`, end && `${end} + 1`, bind),
  trim: native("trim"),
  ltrim: native("ltrim"),
  rtrim: native("rtrim"),
  replace: (args, { bind }) => replace(args, bind),
  reverse: ([text], { bind }) => reverse(text, bind),
  repeat: ([text, count], { bind }) => repeat(text, count, bind),
  lpad: (args, { bind }) => pad("left", args, bind),
  rpad: (args, { bind }) => pad("right", args, bind),
  position: ([needle, text]) => `instr(${text}, ${needle})`,
  // The session turns on case_sensitive_like.
  like: ([text, pattern, escape]) => `(${text} LIKE ${pattern}${escape === "''" ? "" : ` ESCAPE ${escape}`})`,
  extract: (_, invocation) => extract(unitOf(invocation), invocation.operands[1], invocation.bind),
  date_trunc: (_, invocation) => truncate(unitOf(invocation), invocation.operands[1], invocation.bind),
  datetime_add: (_, { operands, bind }) => addInterval(operands[0], operands[1], bind),
  timestamp_diff: (_, invocation) =>
    difference(unitOf(invocation), invocation.operands[1], invocation.operands[2]),
  throw_unless: () => "1",
  sketch_estimate: ([state], { bind, callHost }) =>
    `CAST(${callHost("estimate_sketch", bind(state))} AS INTEGER)`,
  sketch_percentile: (args, { bind, callHost }) => callHost("sketch_percentile", ...args.map(bind)),
  volatile: () => {
    throw new UnsupportedError("a volatile function, whose result differs from one evaluation to the next");
  },
};

export function scalarCall(invocation: Invocation): string {
  const args = invocation.operands.map((operand) => operand.sql);
  return LOWERINGS[invocation.call.fn](args, invocation);
}
