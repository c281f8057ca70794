/** The signatures of the library's functions. */
import { coerce } from "./casts.js";
import type { Dialect } from "./dialect.js";
import { InputError, UnsupportedError } from "./errors.js";
import type { Expr } from "./expr.js";
import { JSON_SIGNATURES } from "./json-typing.js";
import { NAMED_DOUBTS, type LibraryFunction } from "./library-functions.js";
import { NESTED_SIGNATURES } from "./nested-typing.js";
import { regexForm } from "./regex-syntax.js";
import { isKnownZone } from "./time-zones.js";
import { BOOLEAN, DAY_INTERVAL, INTEGER, TEXT, TIME, TIMESTAMP, type SqlType } from "./types.js";
import type { Signature } from "./typing.js";
import { unify, type Typed } from "./unify.js";

const constantAt = (args: readonly Expr[], index: number): string => {
  const arg = args[index];
  if (arg.kind !== "literal") throw new UnsupportedError("a computed argument where a constant must stand");
  return String(arg.value);
};

/** `accepts` checks the constants, which plan text may have got wrong. */
function taking(
  parameters: readonly SqlType[],
  type: SqlType,
  accepts: (args: readonly Expr[]) => boolean = () => true,
): Signature {
  const typed = (written: readonly Expr[], dialect: Dialect): Typed => {
    const args = written.map((arg, index) => coerce(arg, parameters[index], dialect));
    if (args.some((arg, index) => arg.type.kind !== parameters[index].kind) || !accepts(args))
      throw new InputError("the function cannot take these arguments");
    return { args, type };
  };
  return [parameters.length, parameters.length, typed];
}

const hasPattern = (args: readonly Expr[]): boolean =>
  regexForm(constantAt(args, 1)) !== undefined && /^[gi]*$/.test(constantAt(args, 2));
const hasZone = (args: readonly Expr[]): boolean => isKnownZone(constantAt(args, 1));

function ofIntegers(type: (args: readonly Expr[], common: SqlType) => SqlType): Signature {
  const typed = (written: readonly Expr[], dialect: Dialect): Typed => {
    const { args, type: common } = unify(written, dialect);
    if (common.kind !== "integer") throw new InputError("a bitwise operator takes integers");
    return { args, type: type(args, common) };
  };
  return [2, 2, typed];
}

function timeBetween(written: readonly Expr[], dialect: Dialect): Typed {
  const ends = written[0].type.kind === "time" ? TIME : TIMESTAMP;
  return taking([ends, ends], DAY_INTERVAL)[2](written, dialect);
}

const BITWISE = ofIntegers((_, common) => common);
const SHIFT = ofIntegers(([value]) => value.type);

export const LIBRARY_SIGNATURES: Readonly<Record<LibraryFunction, Signature>> = {
  ...NESTED_SIGNATURES,
  ...JSON_SIGNATURES,
  md5: taking([TEXT], TEXT),
  octet_length: taking([TEXT], INTEGER),
  split_part: taking([TEXT, TEXT, INTEGER], TEXT),
  regex_test: taking([TEXT, TEXT, TEXT], BOOLEAN, hasPattern),
  regex_group: taking([TEXT, TEXT, TEXT, INTEGER], TEXT, hasPattern),
  regex_replace: taking([TEXT, TEXT, TEXT, TEXT], TEXT, hasPattern),
  fold_case: taking([TEXT], TEXT),
  by_code_point: [
    1,
    1,
    ([written], dialect) => {
      const text = coerce(written, TEXT, dialect);
      return { args: [text], type: { ...text.type, ignoresCase: undefined } };
    },
  ],
  doubts: taking([TEXT, TEXT], BOOLEAN, (args) => Object.hasOwn(NAMED_DOUBTS, constantAt(args, 0))),
  bits_and: BITWISE,
  bits_or: BITWISE,
  bits_xor: BITWISE,
  shift_left: SHIFT,
  shift_right: SHIFT,
  time_between: [2, 2, timeBetween],
  time_add: taking([TIME, DAY_INTERVAL], TIME),
  seconds_of: taking([DAY_INTERVAL], { kind: "decimal", precision: 24, scale: 6 }),
  to_zone: taking([TIMESTAMP, TEXT], TIMESTAMP, hasZone),
  from_zone: taking([TIMESTAMP, TEXT], { ...TIMESTAMP, zoned: true }, hasZone),
};
