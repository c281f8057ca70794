/** Each scalar function of the model, in SQLite's terms. */
import { UnsupportedError } from "../spec/model/errors.js";
import type { Call, Expr } from "../spec/model/expr.js";
import { compared, convertedTo } from "../spec/model/operands.js";
import type { ComparisonFunction, ScalarFunction } from "../spec/model/scalar-functions.js";
import { BIGINT, type SqlType } from "../spec/model/types.js";
import type { Value } from "../spec/model/values.js";
import { abs, arithmetic, negate, realFunction, rounded, sign } from "./arithmetic.js";
import { convert, readable } from "./casts.js";
import { hashed } from "./choices.js";
import { addInterval, difference, extract, truncate } from "./dates.js";
import { LIBRARY_LOWERINGS } from "./library.js";
import { literalSql, type Operand, type Tools } from "./operands.js";
import { chunks, combine, conjunction, disjunction } from "./sql-text.js";
import { pad, repeat, replace, reverse, slice } from "./texts.js";

/** A call whose arguments are already printed. */
export interface Invocation extends Tools {
  readonly call: Call;
  readonly operands: readonly Operand[];
  readonly type: SqlType;
}

export type Lowering = (args: readonly string[], invocation: Invocation) => string;

export const COMPARISON_OPERATORS: Readonly<Record<ComparisonFunction, string>> = {
  eq: "=",
  ne: "<>",
  lt: "<",
  le: "<=",
  gt: ">",
  ge: ">=",
};

/** See Draw in spec/model/expr.ts. */
const drawn: Lowering = (_, tools) => {
  const { call, operands, type, bind, callHost } = tools;
  const { salt = 0, results } = call.draw ?? {};
  const values = operands.slice(1).map(({ sql, type }) => hashed({ tools }, { sql: bind(sql), type }));
  const hash = values.reduce<string>((soFar, value) => bind(callHost("extend_hash", soFar, value)), "0");
  const rank = `CAST(${callHost("tie_rank", String(salt), hash, "0")} AS INTEGER)`;
  if (!results) return rank;
  return `CASE ${rank} % ${results.length} ${results.map((value, at) => `WHEN ${at} THEN ${literalSql(value, type)}`).join(" ")} END`;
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

function numeric(fn: Parameters<typeof arithmetic>[0]): Lowering {
  return (_, invocation) => arithmetic(fn, invocation.operands, invocation.type, invocation);
}

function unary(lower: (operand: Operand, tools: Tools) => string): Lowering {
  return ([sql], invocation) => lower({ sql, type: invocation.type }, invocation);
}

function rounding(how: "floor" | "ceil" | "round"): Lowering {
  return ([sql], invocation) => {
    const digits = how === "round" ? Number(literalArgument(invocation, 1)) : 0;
    return rounded(how, { sql, type: invocation.type }, digits, invocation);
  };
}

const real: Lowering = (args, invocation) =>
  realFunction(invocation.call.fn, args, invocation.type, invocation);

function literalArgument({ call }: Invocation, index: number): Value {
  const arg = call.args[index];
  if (arg.kind !== "literal") throw new UnsupportedError(`${call.fn} with an argument that is not a literal`);
  return arg.value;
}

function unitOf(invocation: Invocation): string {
  return String(literalArgument(invocation, 0));
}

const caseWhen: Lowering = (values) => {
  const branches = chunks(values.slice(0, -1), 2).map(([when, then]) => `WHEN ${when} THEN ${then}`);
  const otherwise = values[values.length - 1];
  return branches.length === 0 ? otherwise : `(CASE ${branches.join(" ")} ELSE ${otherwise} END)`;
};

/** The first of those that are equal, whose zeros may differ. */
function extreme(comparison: "<" | ">"): Lowering {
  return (args, { type, dialect, bind }) => {
    const key = (atom: string): string => (type.kind === "decimal" ? `rtrim(${atom})` : atom);
    const better = (pair: readonly string[]): string => {
      const [a, b] = pair.map(bind);
      const withNull = dialect.variadicsSkipNulls ? ` ELSE coalesce(${a}, ${b})` : "";
      return `(CASE ${key(b)} ${comparison} ${key(a)} WHEN 1 THEN ${b} WHEN 0 THEN ${a}${withNull} END)`;
    };
    return combine(args, better, 2);
  };
}

const nullIf: Lowering = (args, invocation) => {
  const { call, type, dialect, bind } = invocation;
  const as = (index: number, converted: Expr): string => {
    const operand = { sql: bind(args[index]), type: call.args[index].type };
    return converted === call.args[index] ? operand.sql : convert(operand, converted.type, invocation);
  };
  const [a, b] = compared(call.args, dialect).map((converted, index) => as(index, converted));
  return `iif(${a} = ${b}, NULL, ${as(0, convertedTo(call.args[0], type, dialect))})`;
};

/** SQLite maps ASCII letters only. */
function caseMapping(name: "upper" | "lower"): Lowering {
  return ([sql], { dialect, bind, callHost }) => {
    const text = bind(sql);
    const mapped = callHost(`unicode_${name}`, text, `'${dialect.values.caseMapping}'`);
    return `iif(${text} GLOB '*[^ -~]*', ${mapped}, ${name}(${text}))`;
  };
}

const LOWERINGS: Readonly<Record<ScalarFunction, Lowering>> = {
  ...LIBRARY_LOWERINGS,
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
  nullif: nullIf,
  greatest: extreme(">"),
  least: extreme("<"),
  add: numeric("add"),
  subtract: numeric("subtract"),
  multiply: numeric("multiply"),
  divide: numeric("divide"),
  mod: numeric("mod"),
  negate: unary(negate),
  abs: unary(abs),
  sign: unary(sign),
  floor: rounding("floor"),
  ceil: rounding("ceil"),
  round: rounding("round"),
  power: real,
  sqrt: real,
  ln: real,
  log10: real,
  exp: real,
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
  extract: (_, invocation) => {
    const sql = extract(unitOf(invocation), invocation.operands[1], invocation.bind);
    return convert({ sql, type: BIGINT }, invocation.type, invocation);
  },
  date_trunc: (_, invocation) => truncate(unitOf(invocation), invocation.operands[1], invocation.bind),
  datetime_add: (_, { operands, bind }) => addInterval(operands[0], operands[1], bind),
  timestamp_diff: (_, invocation) =>
    difference(unitOf(invocation), invocation.operands[1], invocation.operands[2]),
  readable: ([text], invocation) => readable(text, String(literalArgument(invocation, 1)), invocation.bind),
  leading_number: ([text], { type }) =>
    `(CAST(${text} AS ${type.kind === "integer" ? "INTEGER" : "REAL"}) + 0)`,
  throw_unless: () => "1",
  sketch_estimate: ([state], { bind, callHost }) =>
    `CAST(${callHost("estimate_sketch", bind(state))} AS INTEGER)`,
  sketch_percentile: (args, { bind, callHost }) => callHost("sketch_percentile", ...args.map(bind)),
  within_budget: () => "1",
  unknown: drawn,
  volatile: drawn,
};

export function scalarCall(invocation: Invocation): string {
  const args = invocation.operands.map((operand) => operand.sql);
  return LOWERINGS[invocation.call.fn](args, invocation);
}
