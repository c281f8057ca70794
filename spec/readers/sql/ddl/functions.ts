/** CREATE FUNCTION and CREATE AGGREGATE. */
import type { DeclaredFunction } from "../../../model/catalog.js";
import { LocatedError } from "../../../model/errors.js";
import { typeName, type SqlType } from "../../../model/types.js";
import { readColumnType } from "./column-types.js";
import type { Cursor } from "./cursor.js";
import type { Draft } from "./draft.js";

function readResult(cursor: Cursor, draft: Draft): SqlType | undefined {
  try {
    const { type } = readColumnType(cursor, draft);
    return type.kind === "opaque" ? undefined : type;
  } catch (error) {
    if (error instanceof LocatedError) return undefined;
    throw error;
  }
}

export function readFunction(cursor: Cursor, draft: Draft, isAggregate: boolean): void {
  cursor.take("if not exists");
  const name = cursor.path("a function name").reverse()[0].text.toLowerCase();
  let kind: DeclaredFunction["kind"] = isAggregate ? "aggregate" : "deterministic";
  let returns: SqlType | undefined;
  let [strict, hasBody] = [false, false];
  while (!cursor.done) {
    if (cursor.take("strict", "returns null on null input")) strict = true;
    else if (cursor.take("returns setof", "returns table")) kind = "table";
    else if (cursor.take("returns")) returns = readResult(cursor, draft);
    else if (cursor.take("volatile", "not deterministic"))
      kind = kind === "deterministic" ? "volatile" : kind;
    else if (cursor.take("as", "return", "begin", "properties", "soname", "external")) hasBody = true;
    else cursor.next();
  }
  // Overloads share a name here, so only what holds of them all is kept.
  const other = draft.functions.get(name);
  const agree = !other || (other.returns && returns && typeName(other.returns) === typeName(returns));
  draft.functions.set(name, {
    name,
    returns: agree ? returns : undefined,
    kind: other && kind === "deterministic" ? other.kind : kind,
    arbitrary: !hasBody && returns !== undefined && agree === true && (other?.arbitrary ?? true),
    strict: strict && (other?.strict ?? true),
  });
}
