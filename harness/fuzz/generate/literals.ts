import type { Draw } from "./draw.js";
import { BINDING, phrase, type Kind, type Phrase } from "./tree.js";

/** Simplest first. Texts have one length, because Calcite pads shorter CHAR literals that share a column. */
const LITERALS: Readonly<Record<Kind, readonly string[]>> = {
  integer: ["1", "0", "2", "1", "0", "2", "3", "5", "10", "-1"],
  decimal: ["1.5", "0.5", "2.0", "0.25", "-1.5"],
  text: ["'a'", "'b'", "'a'", "'A'", "'1'"],
  boolean: ["TRUE", "FALSE"],
  date: ["DATE '2020-01-01'", "DATE '2020-02-29'", "DATE '2019-12-31'"],
  timestamp: ["TIMESTAMP '2020-01-01 00:00:00'", "TIMESTAMP '2020-02-29 23:59:59'"],
  ratio: ["1", "0", "2"],
  approximate: ["1"],
  array: ["ARRAY[1]", "ARRAY[0, 1]", "ARRAY[2, 1, 1]"],
  struct: ["CAST(ROW(1, 'a') AS pair)", "CAST(ROW(0, NULL) AS pair)"],
};

const TYPES: Readonly<Record<Kind, string>> = {
  integer: "INTEGER",
  decimal: "DECIMAL(6, 2)",
  text: "VARCHAR(10)",
  boolean: "BOOLEAN",
  date: "DATE",
  timestamp: "TIMESTAMP",
  ratio: "DOUBLE PRECISION",
  approximate: "DOUBLE PRECISION",
  array: "INTEGER ARRAY",
  struct: "pair",
};

function literal(kind: Kind, text: string): Phrase {
  return phrase(kind, text.startsWith("-") ? BINDING.arithmetic : BINDING.atom)`${text}`;
}

export function drawLiteral(draw: Draw, kind: Kind): Phrase {
  return literal(kind, draw.pick(LITERALS[kind]));
}

export function simplestLiteral(kind: Kind): Phrase {
  return literal(kind, LITERALS[kind][0]);
}

export function nullOf(kind: Kind): Phrase {
  return phrase(kind)`CAST(NULL AS ${TYPES[kind]})`;
}
