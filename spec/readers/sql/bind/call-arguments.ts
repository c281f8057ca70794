/** Checks and converts the arguments of aggregate and window functions. */
import type { FuncCall } from "libpg-query";
import type { AggregateFunction, WindowFunction } from "../../../model/aggregate-functions.js";
import { coerce, unmodelledConversion } from "../../../model/casts.js";
import { InputError, UnsupportedError } from "../../../model/errors.js";
import type { Expr } from "../../../model/expr.js";
import { asGuess } from "../../../model/json-typing.js";
import { isJson } from "../../../model/json-values.js";
import {
  BOOLEAN,
  DOUBLE,
  INTEGER,
  isDatetime,
  isInterval,
  isNumeric,
  typeName,
} from "../../../model/types.js";
import { bitsOf } from "../../../model/unsigned.js";
import type { Context } from "./scope.js";

const NUMERIC_AGGREGATE = /^(sum0?|avg|var_|stddev_|percentile)/;

/** The position of the first argument that must be a constant, such as a precision or an offset. */
export function firstParameter(fn: AggregateFunction | WindowFunction): number {
  if (fn === "ntile" || fn === "literal_agg") return 0;
  return /^(percentile|(raw_)?(hll|hll_plus|theta)|nth_value)$/.test(fn) ? 1 : Infinity;
}

function checkedArguments(
  fn: AggregateFunction | WindowFunction,
  args: readonly Expr[],
  context: Context,
): Expr[] {
  const name = fn.toUpperCase();
  const { dialect } = context;
  const isOffset = fn === "lag" || fn === "lead";
  return args.map((written, index) => {
    const arg = NUMERIC_AGGREGATE.test(fn) || fn === "min" || fn === "max" ? asGuess(written) : written;
    const unreadable =
      (arg.type.kind === "opaque" && !isJson(arg.type)) ||
      ((isInterval(arg.type) || (arg.type.members && !dialect.conventions.pinotFunctions)) &&
        NUMERIC_AGGREGATE.test(fn));
    if (unreadable && fn !== "count") throw new UnsupportedError(`${name} of ${typeName(arg.type)} values`);
    if (index >= firstParameter(fn) || (isOffset && index === 1)) {
      if (arg.kind !== "literal" || arg.value === null)
        throw new UnsupportedError(`${name} with a computed parameter`);
      const counts = isOffset || fn === "ntile" || fn === "nth_value";
      if (counts && (arg.type.kind !== "integer" || (!isOffset && Number(arg.value) < 1))) {
        throw new InputError(`${name} needs ${isOffset ? "an" : "a positive"} integer here`);
      }
      return arg;
    }
    if (isOffset && index === 2) return coerce(arg, args[0].type, dialect);
    if (fn.startsWith("bool_") && arg.type.guessed) return coerce(arg, BOOLEAN, dialect);
    const mayBeNumber = arg.type.kind === "time" || (isDatetime(arg.type) && dialect.typing.convertsAnything);
    if (mayBeNumber && NUMERIC_AGGREGATE.test(fn)) throw unmodelledConversion(arg.type, DOUBLE);
    if (arg.type.kind === "boolean" && dialect.booleanIsInteger && NUMERIC_AGGREGATE.test(fn))
      return coerce(arg, INTEGER, dialect);
    const convertible = arg.type.kind === "text" && dialect.implicitTextCasts;
    const converts =
      NUMERIC_AGGREGATE.test(fn) && !isNumeric(arg.type) && (convertible || fn === "percentile");
    return converts ? coerce(arg, DOUBLE, dialect) : arg;
  });
}

export function argumentsOf(
  fn: AggregateFunction | WindowFunction,
  node: FuncCall,
  written: readonly Expr[],
  context: Context,
): Expr[] {
  if (fn.startsWith("bit_") && context.conventions.mysqlText) {
    const bits =
      context.conventions.unsignedBits && written.length === 1 && bitsOf(written[0], context.dialect);
    if (!bits) throw new UnsupportedError(`${fn.toUpperCase()} of these values in this dialect`);
    return [bits];
  }
  if (fn === "count" && !node.agg_star && !node.args) throw new InputError("COUNT needs * or an argument");
  const args = checkedArguments(fn, written, context);
  // COUNT(1) counts rows.
  const countsRows = fn === "count" && !node.agg_distinct;
  return countsRows ? args.filter((arg) => arg.kind !== "literal" || arg.value === null) : args;
}
