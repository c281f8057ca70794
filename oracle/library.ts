/** The library's functions, in SQLite's terms. */
import type { LibraryFunction } from "../spec/model/library-functions.js";
import { DAY } from "./dates.js";
import { callDecimal } from "./decimals.js";
import type { HostFunction } from "./host-functions.js";
import { JSON_LOWERINGS } from "./json.js";
import { NESTED_LOWERINGS, strict } from "./nested.js";
import { floorDivide, floorMod } from "./numbers.js";
import type { Lowering } from "./scalar-functions.js";

const hosted = (fn: HostFunction): Lowering => strict((args, { callHost }) => callHost(fn, ...args));

const splitPart = strict(([text, separator, n], { bind }) => {
  const rest = `substr(rest, instr(rest, ${separator}) + length(${separator}))`;
  const isCut = `${separator} <> '' AND instr(rest, ${separator})`;
  const next = `SELECT taken + 1, ${rest} FROM folding WHERE ${isCut}`;
  const part = `iif(${isCut}, substr(rest, 1, instr(rest, ${separator}) - 1), rest)`;
  const cuts = `(length(${text}) - length(replace(${text}, ${separator}, ''))) / max(length(${separator}), 1)`;
  const place = bind(`iif(${n} > 0, ${n}, ${cuts} + 2 + ${n})`);
  const folding = `WITH RECURSIVE folding(taken, rest) AS (SELECT 1, ${text} UNION ALL ${next})`;
  return `coalesce((${folding} SELECT ${part} FROM folding WHERE taken = ${place}), '')`;
});

function shift(operator: "<<" | ">>"): Lowering {
  return ([value, count], { type: { bits = 32 } }) => {
    const shifted = `(${value} ${operator} (${count} & ${Math.max(bits, 32) - 1}))`;
    return bits === 64 ? shifted : `(${shifted} << ${64 - bits} >> ${64 - bits})`;
  };
}

function byOffset(sign: "+" | "-", fn: HostFunction): Lowering {
  return ([instant, zone], { bind, callHost }) => {
    const offset = callHost(fn, bind(`CAST(${floorDivide(instant, 1000, bind)} AS TEXT)`), bind(zone));
    return `(${bind(instant)} ${sign} 1000 * CAST(${offset} AS INTEGER))`;
  };
}

export const LIBRARY_LOWERINGS: Readonly<Record<LibraryFunction, Lowering>> = {
  ...NESTED_LOWERINGS,
  ...JSON_LOWERINGS,
  md5: hosted("md5"),
  octet_length: ([text]) => `length(CAST(${text} AS BLOB))`,
  split_part: splitPart,
  regex_test: (args, invocation) => `CAST(${hosted("regex_test")(args, invocation)} AS INTEGER)`,
  regex_group: hosted("regex_group"),
  regex_replace: hosted("regex_replace"),
  fold_case: ([text]) => `lower(${text})`,
  by_code_point: ([text]) => text,
  doubts: ([, value]) => `iif(${value} IS NULL, NULL, 1)`,
  bits_and: ([a, b]) => `(${a} & ${b})`,
  bits_or: ([a, b]) => `(${a} | ${b})`,
  bits_xor: strict(([a, b]) => `((${a} | ${b}) & ~(${a} & ${b}))`),
  shift_left: shift("<<"),
  shift_right: shift(">>"),
  time_between: ([to, from]) => `(${to} - ${from})`,
  time_add: ([time, step]) => floorMod(`(${time} + ${step})`, DAY),
  seconds_of: ([interval], tools) =>
    callDecimal(
      tools,
      "decimal_of",
      tools.callHost("seconds_digits", tools.bind(`CAST(${interval} AS TEXT)`)),
    ),
  to_zone: byOffset("+", "offset_at"),
  from_zone: byOffset("-", "offset_of_clock"),
};
