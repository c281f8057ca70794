/** Resolves keys, unique indexes and EXCLUDE constraints. */
import { positionsIn, type UniqueIndex } from "../../../model/catalog.js";
import { allOf, literal, predicate, TRUE, type Expr } from "../../../model/expr.js";
import { INTEGER } from "../../../model/types.js";
import { call } from "../../../model/typing.js";
import type { Name } from "../text/parser.js";
import { collationOf } from "./collations.js";
import { ddlError, keyOf, type Draft, type DraftKey, type DraftTable, type KeyPart } from "./draft.js";
import type { Bound, RowScope } from "./row-scope.js";

export function primaryKeyOf(table: DraftTable, draft: Draft): readonly Name[] | undefined {
  const [first, second] = table.constraints.flatMap((each) =>
    each.kind === "key" && each.primary
      ? [
          [...each.parts, ...(each.overlapping ?? [])].flatMap((part) =>
            "column" in part ? [part.column] : [],
          ),
        ]
      : [],
  );
  if (second)
    throw ddlError(
      draft,
      second[0] ?? table.name,
      `table ${keyOf(table)} has two primary keys`,
      "Make one UNIQUE",
    );
  return first;
}

function bindPart(part: KeyPart, scope: RowScope): Bound {
  if (part.collation !== undefined && collationOf(part.collation, "", scope.draft)?.folds)
    return { kind: "unreadable", why: `the collation ${part.collation}` };
  if ("expression" in part) return scope.value(part.expression);
  const { expr } = scope.fields[scope.positionOf(part.column)];
  if (part.prefix === undefined) return expr;
  if (expr.type.kind !== "text") return { kind: "unreadable", why: "a prefix of a value that is not text" };
  return call("substring", [expr, literal(1, INTEGER), literal(part.prefix, INTEGER)], scope.draft.dialect);
}

/** The positions of a key that `Table.keys` can state: it is on whole stored columns, for every row. */
function plainPositions({ parts, where, overlapping }: DraftKey, scope: RowScope): number[] | undefined {
  const bound = parts.map((part) => bindPart(part, scope));
  if (where || overlapping || !bound.every((part) => part.kind === "column")) return undefined;
  return [...new Set(bound.flatMap((part) => positionsIn(scope, [part])))];
}

/** The positions of the columns that a key reads. */
export function keyColumns({ parts, overlapping = [], where = [] }: DraftKey, scope: RowScope): number[] {
  const fields = [...parts, ...overlapping, { expression: where }].flatMap((part) =>
    "column" in part ? [scope.fields[scope.positionOf(part.column)]] : scope.mentioned(part.expression),
  );
  return positionsIn(
    scope,
    fields.map(({ expr }) => expr),
  );
}

const isReadable = (bound: Bound): bound is Expr => bound.kind !== "unreadable";

/** Undefined, after leaving a gap, if relcheck cannot tell whether two rows clash. */
function indexOf(key: DraftKey, scope: RowScope): UniqueIndex | undefined {
  const parts = key.parts.map((part) => bindPart(part, scope));
  const where = key.where ? scope.condition(key.where) : TRUE;
  // Rows that differ in what can be read, or that hold a NULL, cannot clash whatever the rest is.
  const present = [
    ...(key.overlapping ?? []),
    ...key.parts.filter((_, index) => !isReadable(parts[index])),
  ].flatMap((part) =>
    "column" in part && !key.nullsCollide ? [scope.fields[scope.positionOf(part.column)].expr] : [],
  );
  const index = {
    parts: parts.filter(isReadable),
    where: allOf([
      isReadable(where) ? where : TRUE,
      ...present.map((expr) => predicate("is_not_null", expr)),
    ]),
    nullsCollide: key.nullsCollide === true,
  };
  const unreadable = [...parts, where].find((bound) => bound.kind === "unreadable");
  if (!unreadable && !key.overlapping) return index;
  scope.unhonoured(
    scope.title(key.overlapping ? "EXCLUDE constraint" : "unique key", key.offset),
    unreadable?.why ?? "an operator other than =",
    { columns: keyColumns(key, scope), suspects: { pair: index } },
  );
  return undefined;
}

export function keysOf(scope: RowScope): { keys: number[][]; uniqueIndexes: UniqueIndex[] } {
  const declared = scope.table.constraints.filter((constraint) => constraint.kind === "key");
  const keys = new Map<string, number[]>();
  const uniqueIndexes: UniqueIndex[] = [];
  for (const key of [
    ...declared.filter((each) => each.primary),
    ...declared.filter((each) => !each.primary),
  ]) {
    const positions = plainPositions(key, scope);
    if (positions) keys.set(positions.join(), positions);
    const repeatsNull =
      !scope.draft.dialect.uniqueNullsCollide &&
      positions?.some((position) => !scope.columns[position].notNull);
    const index = !positions || (key.nullsCollide && repeatsNull) ? indexOf(key, scope) : undefined;
    if (index) uniqueIndexes.push(index);
  }
  return { keys: [...keys.values()], uniqueIndexes };
}
