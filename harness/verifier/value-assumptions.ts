/** What the model of values leaves out, as far as some programs touch it. */
import { allSubexpressions, argsOf, type Expr } from "../../spec/model/expr.js";
import { columnTypesOf, type Plan } from "../../spec/model/plan.js";
import { exprsOf, keyColumnsOf, nodesOf } from "../../spec/model/traverse.js";
import { isDatetime, isInterval, isUuid, type SqlType } from "../../spec/model/types.js";
import type { ValueRules } from "../../spec/model/value-rules.js";
import { livenessOf } from "../../spec/program/prepare/liveness.js";
import type { Program } from "../../spec/program/program.js";
import { LONGEST_TEXT } from "./search/edge-values.js";
import { storedZerosOf } from "./search/stored-zeros.js";
import { flatMap } from "../../spec/model/lists.js";

/** A function, cast, aggregate or operator, applied to values. */
interface Use {
  readonly name: string;
  readonly operands: readonly SqlType[];
  readonly result?: SqlType;
}

interface Touched {
  /** The types of the table columns that are read. */
  readonly stored: readonly SqlType[];
  readonly uses: readonly Use[];
  readonly rules: ValueRules;
  readonly missesZeros: boolean;
}

const ORDERING = /^(lt|le|gt|ge|greatest|least|min|max|sort)$/;
/** These take no notice of what a value is. */
const INDIFFERENT = /^(is_null|is_not_null|count|case|coalesce|any_value|single_value|exists|scalar)$/;
const ROUNDING =
  /^(add|subtract|multiply|divide|mod|power|sqrt|ln|log10|exp|sum0?|avg|var_.*|stddev_.*|cast)$/;

function useOf(expr: Expr): Use[] {
  if (expr.kind === "column" || expr.kind === "literal") return [];
  const operands = argsOf(expr).map(({ type }) => type);
  const isRange = expr.kind === "search" && expr.ranges.some(({ low, high }) => low?.value !== high?.value);
  const name =
    expr.kind === "call" ? expr.fn : expr.kind === "subquery" ? (expr.comparison ?? expr.form) : expr.kind;
  return [{ name: isRange ? "lt" : name, operands, result: expr.type }];
}

function touchedBy(program: Program): Pick<Touched, "stored" | "uses"> {
  const liveness = livenessOf(program);
  const nodes = nodesOf(program.plan).filter((node) => liveness.has(node));
  const types = columnTypesOf(nodes);
  const typesOf = (ids: readonly number[]): SqlType[] =>
    ids.map((id) => types.get(id)).filter((type) => type !== undefined);
  const usesOf = (node: Plan): Use[] => {
    const isLive = ({ column }: { column: { id: number } }): boolean =>
      liveness.get(node)?.has(column.id) === true;
    const calls =
      node.kind === "aggregate" || node.kind === "window" ? [...node.calls].filter(isLive) : undefined;
    const exprs =
      node.kind === "project"
        ? node.items.filter(isLive).map(({ expr }) => expr)
        : calls
          ? flatMap(calls, ({ args, filter }) => (filter ? [...args, filter] : args))
          : exprsOf(node);
    const sorted = node.kind === "sort" ? node.keys : node.kind === "window" ? node.orderBy : [];
    return [
      ...flatMap(allSubexpressions(exprs), useOf),
      ...(calls ?? []).map(({ fn, args, column }) => ({
        name: fn,
        operands: args.map(({ type }) => type),
        result: column.type,
      })),
      { name: "sort", operands: typesOf(sorted.map(({ column }) => column)) },
      { name: "key", operands: typesOf(keyColumnsOf(node)) },
    ];
  };
  return {
    stored: flatMap(nodes, (node) => (node.kind === "scan" ? typesOf([...(liveness.get(node) ?? [])]) : [])),
    uses: [
      ...flatMap(nodes, usesOf),
      { name: "sort", operands: typesOf(program.order.map(({ column }) => column)) },
    ],
  };
}

/** A column of such a type is read, and such a value is looked at by one of the `named` uses. */
function looksAt({ stored, uses }: Touched, is: (type: SqlType) => boolean, named = /./): boolean {
  return (
    stored.some(is) &&
    uses.some(({ name, operands }) => named.test(name) && !INDIFFERENT.test(name) && operands.some(is))
  );
}

const computes = ({ uses }: Touched, is: (type: SqlType) => boolean): boolean =>
  uses.some(({ name, operands, result }) => {
    const isExactCast = name === "cast" && operands[0].kind === "integer" && operands[0].bits !== 64;
    return result !== undefined && is(result) && (ROUNDING.test(name) || name === "case") && !isExactCast;
  });

const isLoose = ({ kind, scale }: SqlType): boolean => kind === "decimal" && scale === undefined;

const ASSUMPTIONS: readonly (readonly [assumption: string, isTouched: (touched: Touched) => boolean])[] = [
  [
    "no DOUBLE or REAL column holds NaN or an infinity",
    (touched) => touched.rules.nonFinite !== "ordered" && looksAt(touched, ({ kind }) => kind === "double"),
  ],
  [
    "no DECIMAL column holds NaN or an infinity",
    (touched) =>
      touched.rules.scalePerValue &&
      [ROUNDING, ORDERING].some((named) => looksAt(touched, ({ kind }) => kind === "decimal", named)),
  ],
  [
    "no INTERVAL column holds months, or a fraction of a millisecond",
    (touched) => looksAt(touched, isInterval),
  ],
  [
    "a BOOLEAN column holds no number but 0 and 1",
    ({ rules, stored }) =>
      rules.storesBooleansAsIntegers === true && stored.some(({ kind }) => kind === "boolean"),
  ],
  [
    "a DECIMAL column of no declared scale holds no trailing zeros",
    (touched) => touched.missesZeros && looksAt(touched, isLoose, /^(cast|divide|avg|var_.*|stddev_.*)$/),
  ],
  [
    "floats that differ by less than a billionth count as equal",
    (touched) => computes(touched, ({ kind, coarse }) => kind === "double" && !coarse),
  ],
  [
    "a sum of floats comes out the same in every order of addition",
    ({ uses }) =>
      uses.some(({ name, operands }) => /^(sum0?|avg)$/.test(name) && operands[0].kind === "double"),
  ],
  [
    "decimal quotients that agree to four fraction digits count as equal",
    (touched) => computes(touched, ({ coarse }) => coarse === true),
  ],
  [
    "dates lie in the years 1001 to 9999",
    (touched) =>
      looksAt(touched, isDatetime, /^([lg][te]|cast|extract|date_trunc|datetime_add|timestamp_diff)$/),
  ],
  [
    "the session's time zone is UTC",
    (touched) => looksAt(touched, ({ zoned }) => zoned === true, /^(?!key|sort)/),
  ],
  [
    "text is ordered by code point",
    (touched) => looksAt(touched, (type) => type.kind === "text" && !isUuid(type), ORDERING),
  ],
  [
    `no text is longer than ${LONGEST_TEXT} characters`,
    ({ uses }) =>
      uses.some(
        ({ name, operands, result }) =>
          name === "cast" &&
          (result?.length ?? 0) >= LONGEST_TEXT &&
          (operands[0].length ?? Infinity) > (result?.length ?? 0) &&
          operands[0].kind === "text",
      ),
  ],
];

export function valueAssumptions(programs: readonly Program[]): string[] {
  const parts = programs.map(touchedBy);
  const touched = {
    stored: flatMap(parts, ({ stored }) => stored),
    uses: flatMap(parts, ({ uses }) => uses),
    rules: programs[0].dialect.values,
    missesZeros: storedZerosOf(programs).areMissed,
  };
  return ASSUMPTIONS.flatMap(([assumption, isTouched]) => (isTouched(touched) ? [assumption] : []));
}
