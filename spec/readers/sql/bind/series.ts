/** Binds GENERATE_SERIES between constants as the rows that it makes, and DuckDB's RANGE, which leaves out its end. */
import type { RangeFunction } from "libpg-query";
import { InputError, UnsupportedError } from "../../../model/errors.js";
import { literal, type Expr } from "../../../model/expr.js";
import { newColumn, type Plan } from "../../../model/plan.js";
import { BIGINT, INTEGER, isDatetime, TIMESTAMP, type SqlType } from "../../../model/types.js";
import { unify } from "../../../model/unify.js";
import { coerce } from "../../../model/casts.js";
import { constantNumber } from "./constants.js";
import { bindAll } from "./expression.js";
import { aliased, fieldsOf } from "./from.js";
import type { Rows, Scope } from "./scope.js";

const MOST_ROWS = 400;

/** Its ends and its step, as numbers of one unit. */
function rangeOf(args: readonly Expr[], { context: { dialect } }: Scope): { parts: Expr[]; type?: SqlType } {
  const [step = literal(1, INTEGER)] = args.slice(2);
  const ends = unify(args.slice(0, 2), dialect);
  if (ends.type.kind === "integer" && step.type.kind === "integer")
    return { parts: [...ends.args, step], type: unify([...ends.args, step], dialect).type };
  if (!isDatetime(ends.type) || step.type.kind !== "dayInterval") return { parts: [] };
  const type = { ...TIMESTAMP, zoned: ends.type.kind === "date" || ends.type.zoned };
  return { parts: [...ends.args.map((end) => coerce(end, type, dialect)), step], type };
}

/** Undefined for any other table function. */
export function bindSeries(
  { functions = [], ordinality, alias }: RangeFunction,
  scope: Scope,
): Rows | undefined {
  const { context } = scope;
  const [first] = functions.length === 1 && "List" in functions[0] ? (functions[0].List.items ?? []) : [];
  const call = first && "FuncCall" in first ? first.FuncCall : undefined;
  const fn = context.source.lastName(call?.funcname);
  if (!call || (fn !== "generate_series" && fn !== "range")) return undefined;
  if (!context.conventions.postgresRules || ordinality) return undefined;
  const written = bindAll(call.args, { ...scope, aggregates: undefined, windows: undefined });
  const args = written.length === 1 ? [literal(0, INTEGER), ...written] : written;
  if (args.length < 2 || args.length > 3)
    throw new UnsupportedError(`${fn.toUpperCase()} with ${args.length} arguments`);
  const { parts, type } = rangeOf(args, scope);
  const numbers = parts.map(constantNumber).filter((value): value is number => Number.isSafeInteger(value));
  if (!type || numbers.length < 3)
    throw new UnsupportedError(
      `${fn.toUpperCase()} other than of constant integers, or of instants by a fixed step`,
    );
  const [start, end, step] = numbers;
  if (step === 0) throw new InputError("the step of a series cannot be 0");
  const length = Math.max(
    fn === "range" ? Math.ceil((end - start) / step) : Math.floor((end - start) / step) + 1,
    0,
  );
  if (length > MOST_ROWS) throw new UnsupportedError(`${fn.toUpperCase()} of more than ${MOST_ROWS} rows`);
  const name = alias ? context.source.name(alias.aliasname) : { text: fn };
  const rows = Array.from({ length }, (_, index) => [start + index * step]);
  const plan: Plan = {
    kind: "values",
    columns: [newColumn(name.text, fn === "range" && type.kind === "integer" ? BIGINT : type)],
    rows,
  };
  const fields = fieldsOf({ plan, names: [name] });
  return aliased({ plan, fields, relations: [{ alias: { text: fn }, fields }] }, alias, context);
}
