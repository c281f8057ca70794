/** Binds CHECK constraints, and states the constraints that a type implies as checks. */
import type { TableColumn } from "../../../model/catalog.js";
import { LocatedError, positionAt, UnsupportedError } from "../../../model/errors.js";
import { anyOf, literal, predicate, ref, subexpressions, type Expr } from "../../../model/expr.js";
import { BIGINT } from "../../../model/types.js";
import { bindCondition } from "../bind/expression.js";
import { rootScope, type Field } from "../bind/scope.js";
import { Source } from "../text/parser.js";
import { groupOf, raw, type Item } from "../text/tokens.js";
import type { Draft, DraftTable } from "./draft.js";

/** Undefined, after a warning, if the condition is one that relcheck cannot evaluate. */
function bindCheck(
  condition: readonly Item[],
  offset: number,
  fields: readonly Field[],
  table: DraftTable,
  draft: Draft,
): Expr | undefined {
  const { text, dialect } = draft;
  const at: Item = { kind: "raw", text: "", offset };
  try {
    const source = new Source(text, [raw("select where", at), groupOf(condition, at)], dialect.conventions);
    const root = rootScope(source, { tables: [], warnings: [] }, dialect);
    if (source.tokens.some((token) => token.kind === "word" && token.text.toLowerCase() === "select")) {
      throw new UnsupportedError("a subquery");
    }
    const scope = { ...root, fields, relations: [{ alias: table.name, fields }], clause: "CHECK" };
    const check = bindCondition(
      "SelectStmt" in source.root ? source.root.SelectStmt.whereClause : undefined,
      scope,
    );
    if (subexpressions(check).some((part) => part.kind === "call" && part.fn === "volatile")) {
      throw new UnsupportedError("a volatile function");
    }
    return check;
  } catch (error) {
    const excused = error instanceof UnsupportedError || (error instanceof LocatedError && draft.isDump);
    if (!excused) throw error;
    table.warnings.push(
      `the CHECK at line ${positionAt(text, offset).line} is not honoured (${error.message})`,
    );
    return undefined;
  }
}

export function checksOf(table: DraftTable, columns: readonly TableColumn[], draft: Draft): Expr[] {
  const fields = table.columns.map(({ name }, index): Field => ({ name, expr: ref(columns[index]) }));
  const implied = table.columns.flatMap(({ range, labels, checks = [] }, index) => {
    const { expr } = fields[index];
    const bounds = (range ?? []).flatMap((bound, side) =>
      bound === undefined ? [] : [predicate(side === 0 ? "ge" : "le", expr, literal(bound, BIGINT))],
    );
    const members = labels
      ? [anyOf(labels.map((label) => predicate("eq", expr, literal(label, expr.type))))]
      : [];
    const value = [{ name: { text: "value" }, expr }];
    const conditions = checks.map((condition) =>
      bindCheck(condition, condition[0]?.offset ?? 0, value, table, draft),
    );
    return [...bounds, ...members, ...conditions];
  });
  const written = table.constraints.map((constraint) =>
    constraint.kind === "check"
      ? bindCheck(constraint.condition, constraint.offset, fields, table, draft)
      : undefined,
  );
  return [...implied, ...written].filter((check) => check !== undefined);
}
