/** Binds the expressions of generated columns. */
import { cast } from "../../../model/casts.js";
import { positionsIn } from "../../../model/catalog.js";
import { UnsupportedError } from "../../../model/errors.js";
import { predicate, TRUE, type Expr } from "../../../model/expr.js";
import { sameType } from "../../../model/types.js";
import type { Item } from "../text/tokens.js";
import { keyOf } from "./draft.js";
import type { Bound, RowScope } from "./row-scope.js";

/** The value that the column stores, and the checks without which an INSERT fails. */
function stored(items: readonly Item[], position: number, scope: RowScope): { value: Bound; checks: Expr[] } {
  const written = scope.value(items);
  const { type, notNull } = scope.columns[position];
  if (written.kind === "unreadable") return { value: written, checks: [] };
  if (positionsIn(scope, [written]).some((read) => scope.table.columns[read].generatedAs))
    return {
      value: { kind: "unreadable", why: "it reads a generated column that is not honoured" },
      checks: [],
    };
  try {
    const value = sameType(written.type, type) ? written : cast(written, type, scope.draft.dialect);
    // Computing the value must raise no error, and text that is too long is refused rather than cut.
    const whole = type.kind === "text" && written.type.kind === "text" ? written : value;
    const checks = [
      predicate("is_not_distinct", value, whole),
      ...(notNull ? [predicate("is_not_null", value)] : []),
    ];
    return { value, checks };
  } catch (error) {
    if (!(error instanceof UnsupportedError)) throw error;
    return { value: { kind: "unreadable", why: error.message }, checks: [] };
  }
}

function isConstrained(position: number, scope: RowScope): boolean {
  const field = scope.fields[position];
  return (
    scope.columns[position].notNull ||
    scope.table.constraints.some((constraint) => {
      if (constraint.kind === "check") return scope.mentioned(constraint.condition).includes(field);
      if (constraint.kind !== "key") return false;
      return [...constraint.parts, { expression: constraint.where ?? [] }].some((part) =>
        "column" in part
          ? scope.positionOf(part.column) === position
          : scope.mentioned(part.expression).includes(field),
      );
    })
  );
}

/** Puts each expression in its column's place in the scope, and returns the checks that they imply. */
export function bindGeneratedColumns(scope: RowScope): Expr[] {
  const { table, columns, fields } = scope;
  return table.columns.flatMap(({ name, generatedAs }, position) => {
    if (generatedAs === undefined) return [];
    const { value, checks } = stored(generatedAs, position, scope);
    if (value.kind === "unreadable") {
      columns[position] = { ...columns[position], generated: {} };
      scope.unhonoured(`the expression of ${keyOf(table)}.${name.text}`, value.why, {
        columns: [position],
        suspects: { row: TRUE },
        onlyIfRead: !isConstrained(position, scope),
      });
    } else {
      columns[position] = { ...columns[position], generated: { from: value } };
      fields[position] = { name, expr: value };
    }
    return checks;
  });
}
