/** Engines' bitwise operators and TRY_CAST, in terms of the model's functions. */
import { cast } from "./casts.js";
import type { Dialect } from "./dialect.js";
import { fromScaled, tenTo } from "./exact.js";
import { literal, predicate, type Expr } from "./expr.js";
import type { BitFunction } from "./library-functions.js";
import type { Spelling, Spellings } from "./library-spellings.js";
import { onlyWidens } from "./nested-types.js";
import {
  BIGINT,
  DECIMAL,
  DOUBLE,
  INTEGER,
  mostUnsigned,
  NULL_TYPE,
  TEXT,
  typeName,
  type SqlType,
  type TypeKind,
} from "./types.js";
import { call } from "./typing.js";
import { MYSQL_BIT_OPERATORS } from "./unsigned.js";
import { exactInteger } from "./values.js";

const NULL = literal(null, NULL_TYPE);

function bitwise(fn: BitFunction): Spelling {
  return (args, dialect) =>
    args.length === 2 &&
    /^(integer,(integer|null)|null,integer)$/.test(args.map(({ type }) => type.kind).join())
      ? call(fn, args, dialect)
      : undefined;
}

const complement: Spelling = (args, dialect) =>
  args.length === 1 ? bitwise("bits_xor")([args[0], literal(-1, args[0].type)], dialect) : undefined;

/** An exact number as one of this type, or NULL if it does not fit. */
function fitted(value: Expr, type: SqlType, dialect: Dialect): Expr {
  if (type.kind === "decimal" && type.precision === undefined) return cast(value, type, dialect);
  const { bits = 32, precision = 0, scale = 0 } = type;
  const signedMost = type.kind === "integer" ? 2n ** BigInt(bits - 1) - 1n : tenTo(precision) - 1n;
  const most = type.unsigned ? mostUnsigned(type) : signedMost;
  const least = type.unsigned ? 0n : -most - BigInt(type.kind === "integer");
  const [low, high] =
    type.kind === "integer"
      ? [least, most].map((bound) => literal(exactInteger(bound), BIGINT))
      : [least, most].map((bound) => literal(fromScaled(bound, scale), { ...DECIMAL, precision, scale }));
  const rounded =
    value.type.kind === "integer" ? value : call("round", [value, literal(scale, INTEGER)], dialect);
  const fits = predicate("and", call("ge", [rounded, low], dialect), call("le", [rounded, high], dialect));
  return call("case", [fits, cast(value, type, dialect), NULL], dialect);
}

const CANNOT_FAIL =
  /^((integer|date|boolean) VARCHAR|(integer|decimal) DOUBLE|integer BOOLEAN|boolean (SMALLINT|INTEGER|BIGINT)|timestamp DATE|date TIMESTAMP)$/;

const FRACTION = "^ *[+-]?[0-9]{1,12}(\\.[0-9]{1,6})? *$";
/** The days that every month has. */
const DAY = "[12][0-9]{3}-(0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])";
/** The texts that every engine reads, and reads alike. */
const PLAIN_FORMS: Readonly<Partial<Record<TypeKind, string>>> = {
  integer: "^ *[+-]?[0-9]{1,18} *$",
  decimal: FRACTION,
  double: FRACTION,
  date: `^${DAY}$`,
  timestamp: `^${DAY}( ([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9])?$`,
};
const MAY_BE_A_VALUE = "[0-9]|[iI][nN][fF]|[nN][aA][nN]|[eE][pP][oO]";

function doubtAbout(value: Expr, dialect: Dialect): Expr {
  return predicate("doubts", literal("loose_text", TEXT), cast(value, TEXT, dialect));
}

/** (value, NULL of the target type). Engines differ on texts such as `1.5` and `1e2`. */
const tryCast: Spelling = (args, dialect) => {
  if (args.length !== 2) return undefined;
  const [value, { type }] = args;
  if (
    (onlyWidens(value.type, type) && !type.unsigned) ||
    CANNOT_FAIL.test(`${value.type.kind} ${typeName(type)}`)
  )
    return cast(value, type, dialect);
  const isExact = ({ kind }: SqlType): boolean => kind === "integer" || kind === "decimal";
  if (isExact(value.type) && isExact(type)) return fitted(value, type, dialect);
  if (value.type.kind === "double" && !value.type.forDecimal && type.kind === "integer" && !type.unsigned) {
    const [rounded, end] = [call("round", [value], dialect), literal(2 ** ((type.bits ?? 32) - 1), DOUBLE)];
    const fits = call("lt", [call("abs", [rounded], dialect), end], dialect);
    const isLeast = predicate(
      "and",
      call("eq", [call("negate", [rounded], dialect), end], dialect),
      doubtAbout(value, dialect),
    );
    return call("case", [fits, cast(value, type, dialect), isLeast, NULL, NULL], dialect);
  }
  const form = PLAIN_FORMS[type.kind];
  if (value.type.kind !== "text" || !form) return undefined;
  const has = (pattern: string): Expr =>
    call("regex_test", [value, literal(pattern, TEXT), literal("", TEXT)], dialect);
  const doubted = predicate("and", has(MAY_BE_A_VALUE), doubtAbout(value, dialect));
  const read = isExact(type)
    ? fitted(cast(value, type.kind === "integer" ? BIGINT : DECIMAL, dialect), type, dialect)
    : cast(value, type, dialect);
  return call("case", [has(form), read, doubted, NULL, NULL], dialect);
};

export const NUMBER_SPELLINGS: Spellings = {
  postgres: {
    "&": bitwise("bits_and"),
    "|": bitwise("bits_or"),
    "#": bitwise("bits_xor"),
    "<<": bitwise("shift_left"),
    ">>": bitwise("shift_right"),
    "~": complement,
    xor: bitwise("bits_xor"),
    try_cast: tryCast,
    safe_cast: tryCast,
  },
  calcite: { bitand: bitwise("bits_and"), bitor: bitwise("bits_or"), bitxor: bitwise("bits_xor") },
  mysql: MYSQL_BIT_OPERATORS,
};
