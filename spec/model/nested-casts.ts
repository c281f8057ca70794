/** Casts to and from arrays and structs. No backend converts members, so a cast must not need that. */
import { cast } from "./casts.js";
import type { Dialect } from "./dialect.js";
import { UnsupportedError } from "./errors.js";
import { literal, type Expr } from "./expr.js";
import { parseNested } from "./nested-text.js";
import { memberAt, onlyWidens } from "./nested-types.js";
import { unpack } from "./nested-values.js";
import { typeName, type SqlType } from "./types.js";

/** The members of a value that is written out. */
function writtenMembers(operand: Expr, type: SqlType): readonly Expr[] | undefined {
  if (operand.kind === "call" && operand.fn === (type.kind === "array" ? "array" : "row"))
    return operand.args;
  if (operand.kind !== "literal" || operand.type.kind !== "text" || !type.members) return undefined;
  const text = { kind: "text" } as const;
  const ofTexts = { ...type, members: type.members.map(({ name }) => ({ name, type: text })) };
  const value = parseNested(String(operand.value), ofTexts);
  return typeof value === "string" ? unpack(value, ofTexts).map((each) => literal(each, text)) : undefined;
}

/** The array from which a multiset or a map of this type is built. */
function elementsOf(operand: Expr, { form }: SqlType): Expr | undefined {
  if (operand.kind === "call" && operand.fn === `${form}_of`) return operand.args[0];
  return form === "multiset" && operand.type.kind === "array" && !operand.type.form ? operand : undefined;
}

export function nestedCast(operand: Expr, type: SqlType, dialect: Dialect): Expr {
  if (onlyWidens(operand.type, type)) return { kind: "cast", operand, type };
  const elements = type.form && elementsOf(operand, type);
  if (type.form && elements)
    return {
      kind: "call",
      fn: `${type.form}_of`,
      args: [cast(elements, { ...type, form: undefined }, dialect)],
      type,
    };
  const members = type.form ? undefined : writtenMembers(operand, type);
  if (!members || (type.kind !== "array" && members.length !== type.members?.length))
    throw new UnsupportedError(`CAST from ${typeName(operand.type)} to ${typeName(type)}`);
  const args = members.map((member, index) => cast(member, memberAt(type, index).type, dialect));
  return { kind: "call", fn: type.kind === "array" ? "array" : "row", args, type };
}
