/** Engines' bitwise operators and TRY_CAST, in terms of the model's functions. */
import { cast } from "./casts.js";
import type { Dialect } from "./dialect.js";
import { fromScaled, tenTo } from "./exact.js";
import { literal, predicate, type Expr } from "./expr.js";
import type { BitFunction } from "./library-functions.js";
import type { Spelling, Spellings } from "./library-spellings.js";
import { onlyWidens } from "./nested-types.js";
import { BIGINT, DECIMAL, INTEGER, NULL_TYPE, TEXT, type SqlType } from "./types.js";
import { call } from "./typing.js";
import { exactInteger } from "./values.js";

const NULL = literal(null, NULL_TYPE);

function bitwise(fn: BitFunction): Spelling {
  return (args, dialect) =>
    args.length === 2 && args.every(({ type }) => type.kind === "integer")
      ? call(fn, args, dialect)
      : undefined;
}

const complement: Spelling = (args, dialect) =>
  args.length === 1 ? bitwise("bits_xor")([args[0], literal(-1, args[0].type)], dialect) : undefined;

/** An exact number as one of this type, or NULL if it does not fit. */
function fitted(value: Expr, type: SqlType, dialect: Dialect): Expr {
  const { bits = 32, precision = 0, scale = 0 } = type;
  const most = type.kind === "integer" ? 2n ** BigInt(bits - 1) - 1n : tenTo(precision) - 1n;
  const [low, high] =
    type.kind === "integer"
      ? [-most - 1n, most].map((bound) => literal(exactInteger(bound), BIGINT))
      : [-most, most].map((bound) => literal(fromScaled(bound, scale), { ...DECIMAL, precision, scale }));
  const rounded =
    value.type.kind === "integer" ? value : call("round", [value, literal(scale, INTEGER)], dialect);
  const fits = predicate("and", call("ge", [rounded, low], dialect), call("le", [rounded, high], dialect));
  return call("case", [fits, cast(value, type, dialect), NULL], dialect);
}

/** (value, NULL of the target type). Engines differ on texts such as `1.5` and `1e2`. */
const tryCast: Spelling = (args, dialect) => {
  if (args.length !== 2) return undefined;
  const [value, { type }] = args;
  if (onlyWidens(value.type, type)) return cast(value, type, dialect);
  const isExact = ({ kind }: SqlType): boolean => kind === "integer" || kind === "decimal";
  if (isExact(value.type) && isExact(type)) return fitted(value, type, dialect);
  if (value.type.kind !== "text" || type.kind !== "integer") return undefined;
  const has = (pattern: string): Expr =>
    call("regex_test", [value, literal(pattern, TEXT), literal("", TEXT)], dialect);
  const doubted = predicate("and", has("[0-9]"), predicate("doubts", literal("loose_number", TEXT), value));
  const read = fitted(cast(value, BIGINT, dialect), type, dialect);
  return call("case", [has("^ *[+-]?[0-9]{1,18} *$"), read, doubted, NULL, NULL], dialect);
};

export const NUMBER_SPELLINGS: Spellings = {
  postgres: {
    "&": bitwise("bits_and"),
    "|": bitwise("bits_or"),
    "#": bitwise("bits_xor"),
    "<<": bitwise("shift_left"),
    ">>": bitwise("shift_right"),
    "~": complement,
    try_cast: tryCast,
  },
  calcite: {},
  mysql: {},
};
