/** Resolves column references. */
import type { ColumnRef } from "libpg-query";
import { UnsupportedError } from "../../../model/errors.js";
import { literal, predicate, type Expr } from "../../../model/expr.js";
import { DOUBLE } from "../../../model/types.js";
import { call } from "../../../model/typing.js";
import { parameter } from "../../../model/unknown-functions.js";
import type { Name } from "../text/parser.js";
import { bindField } from "./nested.js";
import { shapeOf } from "./shape.js";
import { sessionLiteral, stringLiteral } from "./literals.js";
import {
  errorAt,
  fieldsNamed,
  matching,
  sameName,
  type Field,
  type RangeVariable,
  type Scope,
} from "./scope.js";

const NAMES_SUGGESTED = 12;

function chain(scope: Scope): Scope[] {
  return scope.parent ? [scope, ...chain(scope.parent)] : [scope];
}

function choices(kind: string, names: readonly Name[]): string | undefined {
  const texts = [...new Set(names.map((name) => name.text))];
  const shown = texts.slice(0, NAMES_SUGGESTED).join(", ") + (texts.length > NAMES_SUGGESTED ? ", …" : "");
  return texts.length === 0 ? undefined : `The ${kind} here are ${shown}`;
}

/** The FROM item that `qualifier`, such as `sales.emp`, names. */
export function findRelation(qualifier: readonly Name[], scope: Scope): RangeVariable {
  const { context } = scope;
  const [alias, schema] = qualifier.toReversed();
  const inSchema = ({ table }: RangeVariable): boolean =>
    schema === undefined ||
    table?.schema === undefined ||
    table.schema.toLowerCase() === schema.text.toLowerCase();
  for (const level of chain(scope)) {
    const found = matching(
      level.relations.filter(inSchema),
      (each) => each.alias,
      alias,
      context.conventions,
    );
    if (found.length > 1)
      throw errorAt(context, alias, `table name ${alias.text} is ambiguous`, "Give each an alias");
    if (found.length === 1) return found[0];
  }
  if (chain(scope).some((level) => fieldsNamed(level.fields, alias, context).length > 0)) {
    throw new UnsupportedError(`a field of the column ${alias.text}`);
  }
  const visible = chain(scope).flatMap((level) => level.relations.map((relation) => relation.alias));
  throw errorAt(context, alias, `unknown table or alias ${alias.text}`, choices("tables", visible));
}

/** The one value of the fields that share a name. */
export function onlyValue(fields: readonly Field[], name: Name, scope: Scope): Expr {
  const [{ expr }] = fields;
  if (fields.every((field) => shapeOf(field.expr) === shapeOf(expr))) return expr;
  throw errorAt(scope.context, name, `column ${name.text} is ambiguous`, "Qualify it with its table");
}

function findUnqualified(name: Name, scope: Scope): Field[] | undefined {
  const { context } = scope;
  const levels = chain(scope).flatMap(({ fields, aliases }) => {
    const lists = aliases?.first ? [aliases.fields, fields] : [fields, aliases?.fields ?? []];
    return lists.map((list) => fieldsNamed(list, name, context)).filter((found) => found.length > 0);
  });
  return levels.find(([field]) => sameName(field.name, name, context.conventions)) ?? levels[0];
}

/** A table's row as one value. Only a column that is never NULL tells a row of NULLs from one that a join lacks. */
function wholeRow({ alias, fields, table }: RangeVariable, { context: { dialect } }: Scope): Expr {
  const marker = table?.columns.findIndex(({ notNull }) => notNull) ?? -1;
  if (marker < 0) throw new UnsupportedError(`the whole row of ${alias.text} as a value`);
  const row = call(
    "row",
    fields.map(({ expr }) => expr),
    dialect,
  );
  const members = row.type.members?.map((member, index) => ({ ...member, name: fields[index].name.text }));
  const type = { ...row.type, members };
  const args = [predicate("is_not_null", fields[marker].expr), { ...row, type }, literal(null, type)];
  return { kind: "call", fn: "case", args, type };
}

function notAColumn(name: Name, scope: Scope): Expr {
  const { context } = scope;
  const relations = chain(scope).flatMap((level) => level.relations);
  if (
    context.conventions.postgresRules &&
    matching(relations, ({ alias }) => alias, name, context.conventions).length > 0
  )
    return wholeRow(findRelation([name], scope), scope);
  if (name.quoted && context.conventions.mysqlText) return stringLiteral(name.text, context);
  if (!name.quoted && name.text.toLowerCase() === "user") return sessionLiteral("user", context);
  if (!name.quoted && name.text.toLowerCase() === "pi" && context.conventions.calciteShapes)
    return literal(Math.PI, DOUBLE);
  if (/^([$?]\d+|[:@]\w+)$/.test(name.text)) return parameter(name.text);
  const visible = chain(scope).flatMap((level) => level.fields.map((field) => field.name));
  throw errorAt(context, name, `unknown column ${name.text}`, choices("columns", visible));
}

export function isStar(reference: ColumnRef): boolean {
  return (reference.fields ?? []).some((field) => "A_Star" in field);
}

/** The struct that all but the last name of `a.b.c` stand for, unless they name a table. */
function structAt(reference: ColumnRef, path: readonly Name[], scope: Scope): Expr | undefined {
  const { context } = scope;
  const levels = chain(scope);
  const isNamed = (name: Name): boolean =>
    levels.some(
      ({ relations }) => matching(relations, ({ alias }) => alias, name, context.conventions).length > 0,
    );
  const isStruct = (name: Name): boolean =>
    levels.some(({ fields }) =>
      fieldsNamed(fields, name, context).some(({ expr }) => expr.type.kind === "struct"),
    );
  if (isNamed(path[path.length - 2]) || !path.slice(0, -1).some(isStruct)) return undefined;
  return bindColumn({ ...reference, fields: reference.fields?.slice(0, -1) }, scope);
}

export function bindColumn(reference: ColumnRef, scope: Scope): Expr {
  const { context } = scope;
  const path = context.source.names(reference.fields, reference.location);
  if (isStar(reference) && path.length > 1 && context.conventions.postgresRules)
    return wholeRow(findRelation(path.slice(0, -1), scope), scope);
  if (isStar(reference)) throw new UnsupportedError("* as a value");
  const name = path[path.length - 1];
  const struct = path.length > 1 ? structAt(reference, path, scope) : undefined;
  if (struct) return bindField(struct, name.text, context.dialect);
  let found: Field[] | undefined;
  if (path.length === 1) {
    found = findUnqualified(name, scope);
    if (found === undefined) return notAColumn(name, scope);
  } else {
    const { alias, fields } = findRelation(path.slice(0, -1), scope);
    found = fieldsNamed(fields, name, context);
    if (found.length === 0) {
      const remedy = choices(
        "columns",
        fields.map((field) => field.name),
      );
      throw errorAt(context, name, `unknown column ${alias.text}.${name.text}`, remedy);
    }
  }
  const value = onlyValue(found, name, scope);
  if (value.kind !== "column") return value;
  const written = { ...value };
  context.references.set(written, name);
  return written;
}
