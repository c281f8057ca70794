/** The engines' volatile functions. SQL and plan text share them. */
import type { Dialect } from "./dialect.js";
import { literal, type Call, type Expr } from "./expr.js";
import { BIGINT, DOUBLE, INTEGER, TEXT, TIMESTAMP, type SqlType } from "./types.js";
import { call } from "./typing.js";

/** By upper-case name. None gives NULL. */
const RESULTS: readonly (readonly [names: RegExp, type: SqlType])[] = [
  [/^(RAND|RANDOM|RANDOM_NORMAL)$/, DOUBLE],
  [/^(RAND_INTEGER|RANDOM_BETWEEN|STAGEID|WORKERID)$/, INTEGER],
  [/^(NEXTVAL|REQID|UUID_SHORT|UUID_NUMERIC)$/, BIGINT],
  [
    /^(UUID(_?V[47])?|GEN_RANDOM_UUID|UUID_GENERATE_V(1|1MC|4)|GENERATE_UUID|(GEN_)?RANDOM_BYTES|TIMEOFDAY)$/,
    TEXT,
  ],
  [/^(CLOCK_TIMESTAMP|SYSDATE)$/, TIMESTAMP],
];

export function volatileType(name: string): SqlType | undefined {
  return RESULTS.find(([names]) => names.test(name))?.[1];
}

/** Undefined for any other function. */
export function volatileCall(written: string, args: readonly Expr[], dialect: Dialect): Expr | undefined {
  const name = written.toUpperCase();
  const type = volatileType(name);
  const draw = (shown: string, type: SqlType): Call => ({
    ...call("volatile", [literal(shown, TEXT), ...args], dialect),
    type,
  });
  if (!type || !/^RAND(OM)?$/.test(name) || args.length !== 2) return type && draw(name, type);
  // With two arguments, it gives a number from the first to the second.
  const bounds = call("greatest", args, dialect);
  const number = draw("RANDOM_BETWEEN", bounds.type);
  return call("greatest", [bounds.args[0], call("least", [bounds.args[1], number], dialect)], dialect);
}
