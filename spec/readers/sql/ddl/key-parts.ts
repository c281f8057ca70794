/** Reads what keys, unique indexes and EXCLUDE constraints are made of. */
import { is, isParenthesised } from "../text/tokens.js";
import type { Cursor } from "./cursor.js";
import type { DraftKey, KeyPart } from "./draft.js";

export function readCollationName(cursor: Cursor): string {
  if (cursor.peek()?.kind === "string") return cursor.next().text;
  return cursor.path("a collation").reverse()[0].text;
}

export function takeNullsCollide(cursor: Cursor): boolean {
  return cursor.take("nulls not distinct", "nulls distinct") === "nulls not distinct";
}

function readOperand(cursor: Cursor): KeyPart {
  if (cursor.sees("(")) return { expression: cursor.group("an expression").items };
  const argument = cursor.peek(1);
  const [size, ...others] = isParenthesised(argument) ? argument.items : [];
  if (size?.kind === "number" && others.length === 0) {
    const column = cursor.name("a column name");
    cursor.next();
    return { column, prefix: Number(size.text) };
  }
  if (is(argument, "(", ".")) return { expression: [...cursor.until("("), cursor.group("arguments")] };
  return { column: cursor.name("a column name") };
}

/** Leaves the operator class and the direction that may follow. */
function readKeyPart(cursor: Cursor): KeyPart {
  const part = readOperand(cursor);
  return cursor.take("collate") ? { ...part, collation: readCollationName(cursor) } : part;
}

export function readKeyParts(cursor: Cursor): Pick<DraftKey, "parts" | "overlapping"> {
  const listed = cursor.list("the key's columns");
  if (listed.length === 0) throw cursor.expected("at least one column in the key");
  const parts: KeyPart[] = [];
  const overlapping: KeyPart[] = [];
  for (const each of listed) {
    const part = readKeyPart(each);
    each.until("with", "without");
    const isEquality = each.done || (each.take("with =") !== undefined && each.done);
    (isEquality ? parts : overlapping).push(part);
  }
  return { parts, ...(overlapping.length > 0 && { overlapping }) };
}

/** `USING gist (room WITH =, during WITH &&) WHERE (…)` */
export function readExclusion(cursor: Cursor): DraftKey {
  const { offset } = cursor;
  cursor.until("(");
  const parts = readKeyParts(cursor);
  cursor.until("where");
  const where = cursor.take("where") ? cursor.group("a condition").items : undefined;
  return { kind: "key", offset, ...parts, where };
}
