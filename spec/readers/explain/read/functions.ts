/** Calcite's and Pinot's scalar functions, as calls of the model. */
import { subscripted } from "../../../model/array-functions.js";
import { cast } from "../../../model/casts.js";
import type { Catalog } from "../../../model/catalog.js";
import {
  dateCeil,
  DERIVED_FUNCTIONS,
  integerQuotient,
  likeIgnoringCase,
} from "../../../model/derived-functions.js";
import type { Dialect } from "../../../model/dialect.js";
import { UnsupportedError } from "../../../model/errors.js";
import { anyOf, literal, type Expr } from "../../../model/expr.js";
import { libraryCall } from "../../../model/library-spellings.js";
import { pinotFunction } from "../../../model/pinot-functions.js";
import { foreignCall } from "../../../model/function-calls.js";
import type { ScalarFunction } from "../../../model/scalar-functions.js";
import { INTEGER, isDatetime, isNumeric, TEXT, type SqlType } from "../../../model/types.js";
import { call } from "../../../model/typing.js";
import { orUnknown, parameter } from "../../../model/unknown-functions.js";
import { volatileCall } from "../../../model/volatile-functions.js";
import { SCALAR_NAMES, spelledAs, TRIM_SIDES } from "../spelling/vocabulary.js";

/** A flag, such as `FLAG(YEAR)`, arrives as a text literal. */
type Builder = (args: readonly Expr[], dialect: Dialect) => Expr;

const ALIASES: ReadonlyMap<string, ScalarFunction> = new Map([
  ["!=", "ne"],
  ["%", "mod"],
  ["IS UNKNOWN", "is_null"],
  ["IS NOT UNKNOWN", "is_not_null"],
  ["<=>", "is_not_distinct"],
  ["NVL", "coalesce"],
  ["IFNULL", "coalesce"],
  ["IF", "case"],
  ["DATE_TRUNC", "date_trunc"],
  ["POW", "power"],
  ["LENGTH", "length"],
  ["CHARACTER_LENGTH", "length"],
  // Pinot prints its own functions without underscores.
  ["CHARLENGTH", "length"],
  ["CHARACTERLENGTH", "length"],
  ["ISNULL", "is_null"],
]);

const wordOf = (expr: Expr | undefined): string => (expr?.kind === "literal" ? String(expr.value) : "");

function additive(fn: "add" | "subtract"): Builder {
  return (args, dialect) => {
    if (args.length === 1) return fn === "add" ? args[0] : call("negate", args, dialect);
    // Before 2019 an interval printed as a bare number, of months or of milliseconds.
    if (args.some(({ type }) => isDatetime(type)) && args.some(({ type }) => isNumeric(type))) {
      throw new UnsupportedError("a date plus or minus a number, whose unit the text does not show");
    }
    // Nor does it show whether a difference of two instants counts days or months.
    const isDifference = fn === "subtract" && args.every(({ type }) => isDatetime(type));
    const known = (): Expr => call(fn, args, dialect);
    return isDifference ? orUnknown(known, "difference of times", args) : known();
  };
}

const floor: Builder = (args, dialect) => {
  if (args.length !== 2) return call("floor", args, dialect);
  return call("date_trunc", [args[1], args[0]], dialect);
};

const ceil: Builder = (args, dialect) => {
  if (args.length === 2) return dateCeil(args.toReversed(), dialect);
  return call("ceil", args, dialect);
};

const extract: Builder = (args, dialect) => {
  const extracted = call("extract", args, dialect);
  if (wordOf(args[0]) !== "DOW") return extracted;
  if (dialect.sundayInPlans === undefined)
    throw new UnsupportedError(`the ${dialect.name} dialect's numbering of the days of the week`);
  return call("add", [extracted, literal(dialect.sundayInPlans, INTEGER)], dialect);
};

const trim: Builder = (args, dialect) => {
  const side = args.length === 3 ? spelledAs(TRIM_SIDES, wordOf(args[0])) : undefined;
  return side ? call(side, [args[2], args[1]], dialect) : call("trim", args, dialect);
};

const inList: Builder = ([operand, ...items], dialect) => {
  if (items.length === 0) throw new UnsupportedError("IN without a list");
  return anyOf(items.map((item) => call("eq", [operand, item], dialect)));
};

/** Hive's `BETWEEN(negated, x, low, high)`. */
const between: Builder = (args, dialect) => {
  if (args.length !== 4 || args[0].kind !== "literal") throw new UnsupportedError("BETWEEN in this form");
  const [negated, operand, low, high] = args;
  const within = call(
    "and",
    [call("ge", [operand, low], dialect), call("le", [operand, high], dialect)],
    dialect,
  );
  return wordOf(negated) === "true" ? call("not", [within], dialect) : within;
};

const BUILDERS: ReadonlyMap<string, Builder> = new Map<string, Builder>([
  ["+", additive("add")],
  ["DATETIME_PLUS", additive("add")],
  ["-", additive("subtract")],
  ["FLOOR", floor],
  ["CEIL", ceil],
  ["CEILING", ceil],
  ["EXTRACT", extract],
  ["TRIM", trim],
  [
    "ITEM",
    (args, dialect) =>
      args.length === 2 ? subscripted(args[0], args[1], dialect) : call("item", args, dialect),
  ],
  ["BETWEEN", between],
  ["IN", inList],
  ["NOT IN", (args, dialect) => call("not", [inList(args, dialect)], dialect)],
  ["/INT", integerQuotient],
  ["ILIKE", likeIgnoringCase],
  ["NOT LIKE", (args, dialect) => call("not", [call("like", args, dialect)], dialect)],
  ["SPACE", (args, dialect) => call("repeat", [literal(" ", TEXT), ...args], dialect)],
  [
    "SUBSTR",
    (args, dialect) => call(dialect.substrBase === 0 ? "substr_from_zero" : "substring", args, dialect),
  ],
]);

/** How to build a call of this name. `type` is the call's suffix, which only a cast has. */
export function scalarBuilder(
  written: string,
  type: SqlType | undefined,
  dialect: Dialect,
  catalog: Catalog,
): Builder {
  const name = written.toUpperCase();
  const foreign: Builder = (args, dialect) => foreignCall(name, args, catalog, dialect);
  if (catalog.functions?.get(name.toLowerCase())?.arbitrary) return foreign;
  if (/^\?\d+$/.test(name)) return () => parameter(name);
  if (name === "CAST" && type) {
    return (args, dialect) => {
      if (args.length !== 1) throw new UnsupportedError("CAST with a format");
      return cast(args[0], type, dialect);
    };
  }
  const fn = ALIASES.get(name) ?? spelledAs(SCALAR_NAMES, name);
  const own = pinotFunction(name, dialect);
  const derive = DERIVED_FUNCTIONS.get(name.toLowerCase());
  const builder: Builder | undefined =
    (own && ((args, dialect) => own(args, dialect, name))) ??
    BUILDERS.get(name) ??
    (fn && ((args, dialect) => call(fn, args, dialect))) ??
    (derive && ((args, dialect) => derive(args, dialect, name.toLowerCase())));
  if (type) throw new UnsupportedError(`the function ${written}`);
  return (args, dialect) =>
    volatileCall(name, args, dialect) ??
    libraryCall(name.toLowerCase(), args, dialect) ??
    (builder ?? foreign)(args, dialect);
}
