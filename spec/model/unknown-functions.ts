/**
 * Calls of functions that relcheck does not implement. Each gives some value that depends only on its name
 * and arguments, or NULL. A call's first argument is its name.
 */
import { UnsupportedError } from "./errors.js";
import { literal, predicate, type Call, type Expr } from "./expr.js";
import { memberAt } from "./nested-types.js";
import { BOOLEAN, isNumeric, isUuid, TEXT, type SqlType } from "./types.js";

/** Nothing says what an unknown function returns. It is held as a number until its use asks for another kind. */
export const GUESSED: SqlType = { kind: "integer", bits: 64, guessed: true };

/** As a value these would stand for one row, where they make many. */
const MAKES_ROWS =
  /^(unnest|generate_(series|subscripts)|(pos)?explode\w*|inline|stack|regexp_(matches|split_to_table)|string_to_table|jsonb?_(array_elements|each|object_keys|path_query|populate_recordset|to_recordset)(_text)?|arraytomv)$/i;

const AGGREGATE_NAMES = [
  ".*agg(_distinct)?",
  "collect\\w*|fusion|intersection|list|first|last|arbitrary|any|product|mean|geomean|median|mode|mad|sem|std",
  "corr\\w*|covar_?\\w+|regr_\\w+|skew\\w*|kurt\\w*|entropy|variance_(pop|samp)|fourth_?moment",
  "approx_\\w+|percentile\\w+|(reservoir_)?quantile\\w*|(linear_)?histogram\\w*|hist|ndv|topn\\w*",
  "(expr|arg_?)(min|max)\\w*|(min|max)_by|(first|last)_?with_?time|(min|max|sum|avg|count|minmaxrange)_?mv|min_?max_?range",
  "f(sum|avg)|kahan_sum|sum_?(kahan|precision|no_overflow|int|long)|(min|max)_?long|avg_weighted|weighted_avg|wavg",
  "count_(star|by_enum)|distinct_?(count|sum|avg)\\w*|multi_distinct_\\w+|segment_?partitioned\\w+|id_?set",
  "group_(concat|array\\w*|bit\\w*|uniq\\w*)|(bitmap|hll)_(union|intersect)\\w*|intersect_count|orthogonal_bitmap_\\w+",
  "funnel_?\\w+|window_funnel|retention|sequence_(match|count)|frequent\\w+sketch|st_?(union|collect)",
];
const AGGREGATE = new RegExp(`^(${AGGREGATE_NAMES.join("|")})$`, "i");

const PREDICATE = /^(!?~\*?|@>|<@|&&|\?[|&]?|@@|\^@|(not )?(similar to|rlike|regexp)|regexp_like|overlaps)$/i;

/** A query does not say that a function is an aggregate, so beyond its clauses this goes by the names that engines use. */
export function soundsLikeAggregate(name: string): boolean {
  return AGGREGATE.test(name);
}

export function nameOfCall({ args }: Pick<Call, "args">): string {
  return args[0].kind === "literal" ? String(args[0].value) : "";
}

export function unknownCall(name: string, args: readonly Expr[], type?: SqlType): Call {
  if (MAKES_ROWS.test(name))
    throw new UnsupportedError(`the function ${name.toUpperCase()}, which makes rows`);
  if (type?.kind === "array" || type?.kind === "struct")
    throw new UnsupportedError("an array or a struct from an unknown function");
  const result = type ?? (args.length > 1 && PREDICATE.test(name) ? BOOLEAN : GUESSED);
  return { kind: "call", fn: "unknown", args: [literal(name.toUpperCase(), TEXT), ...args], type: result };
}

/** A parameter is a constant that may have any value. */
export function parameter(name: string): Call {
  return { ...unknownCall(name, []), arbitrary: true };
}

export function isParameter(expr: Expr): expr is Call & { fn: "unknown" } {
  return expr.kind === "call" && expr.fn === "unknown" && /^[$?:@]\w+$/.test(nameOfCall(expr));
}

/** NULL where an argument is. */
export function strictly(call: Call): Expr {
  const tests = call.args.slice(1).map((arg) => predicate("is_null", arg));
  const branches = tests.flatMap((test) => [test, literal(null, call.type)]);
  return tests.length === 0 ? call : { kind: "call", fn: "case", args: [...branches, call], type: call.type };
}

/** An operator or a cast that the model lacks for these types is an unknown function too. */
export function orUnknown(known: () => Expr, name: string, args: readonly Expr[], type?: SqlType): Expr {
  try {
    return known();
  } catch (error) {
    if (error instanceof UnsupportedError) return strictly(unknownCall(name, args, type));
    throw error;
  }
}

/** The expression as a value of the kind that its use asks for, if its own type was only a guess. */
export function guessedAs(expr: Expr, wanted: SqlType): Expr {
  const { kind, name } = wanted;
  const type: SqlType = { kind, ...((kind === "opaque" || isUuid(wanted)) && { name }) };
  if (!expr.type.guessed || kind === "integer" || kind === "null") return expr;
  if (isParameter(expr) && kind === "array" && !wanted.form && !memberAt(wanted).type.members)
    return { ...expr, type: wanted };
  if (isParameter(expr) && !wanted.members) return { ...expr, type };
  if (isNumeric(type)) return expr;
  return strictly({ ...unknownCall(`as ${kind}`, [expr], type), converts: true });
}
