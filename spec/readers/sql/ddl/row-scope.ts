/** Binds the expressions of a table's definition, and collects what cannot be honoured. */
import type { SchemaGap, TableColumn } from "../../../model/catalog.js";
import { LocatedError, positionAt, UnsupportedError } from "../../../model/errors.js";
import { ref, subexpressions, type Expr } from "../../../model/expr.js";
import { nameOfCall } from "../../../model/unknown-functions.js";
import { bindCondition, bindExpr } from "../bind/expression.js";
import { rootScope, sameName, type Field } from "../bind/scope.js";
import { nameOf, Source, type Name } from "../text/parser.js";
import { groupOf, is, raw, type Item } from "../text/tokens.js";
import { columnIndex, keyOf, type Draft, type DraftTable } from "./draft.js";

/** An expression, or why relcheck cannot run it. */
export type Bound = Expr | { readonly kind: "unreadable"; readonly why: string };

/** The items, with the contents of each group after it. */
export function flattened(items: readonly Item[]): Item[] {
  return items.flatMap((item) => (item.kind === "group" ? [item, ...flattened(item.items)] : [item]));
}

export class RowScope {
  readonly gaps: SchemaGap[] = [];
  /** By position. A generated column stands for its expression. */
  readonly fields: Field[];

  constructor(
    readonly table: DraftTable,
    readonly columns: TableColumn[],
    readonly draft: Draft,
  ) {
    this.fields = table.columns.map(({ name }, index) => ({ name, expr: ref(columns[index]) }));
  }

  positionOf(name: Name): number {
    return columnIndex(this.draft, this.table, name);
  }

  /** As in "the CHECK of t at line 3". */
  title(what: string, offset: number): string {
    return `the ${what} of ${keyOf(this.table)} at line ${positionAt(this.draft.text, offset).line}`;
  }

  /** The fields whose names stand among the items. */
  mentioned(items: readonly Item[], fields: readonly Field[] = this.fields): Field[] {
    const names = flattened(items).flatMap((item) =>
      item.kind === "word" || item.kind === "name" ? [nameOf(item)] : [],
    );
    return fields.filter((field) =>
      names.some((name) => sameName(field.name, name, this.draft.dialect.conventions)),
    );
  }

  /** A constraint that generated rows may break. */
  unhonoured(title: string, why: string, gap: Omit<SchemaGap, "doubt">): void {
    const doubt = {
      assumption: `${title} is not honoured (${why})`,
      reason: `the results differ only on rows that may break ${title}, which is not honoured (${why})`,
    };
    this.gaps.push({ ...gap, doubt });
  }

  condition(items: readonly Item[], fields: readonly Field[] = this.fields): Bound {
    return this.bind(items, fields, bindCondition, this.draft.isDump);
  }

  /** With `excusesErrors`, wrong text is merely unreadable. */
  value(items: readonly Item[], excusesErrors = this.draft.isDump): Bound {
    return this.bind(items, this.fields, bindExpr, excusesErrors);
  }

  private bind(
    items: readonly Item[],
    fields: readonly Field[],
    binder: typeof bindExpr,
    excusesErrors: boolean,
  ): Bound {
    const { text, dialect } = this.draft;
    const at: Item = { kind: "raw", text: "", offset: items[0]?.offset ?? this.table.name.offset ?? 0 };
    try {
      if (flattened(items).some((item) => is(item, "select"))) throw new UnsupportedError("a subquery");
      const source = new Source(text, [raw("select where", at), groupOf(items, at)], dialect.conventions);
      const root = rootScope(source, { tables: [], warnings: [] }, dialect);
      const scope = { ...root, fields, relations: [{ alias: this.table.name, fields }], clause: "CHECK" };
      const expr = binder(
        "SelectStmt" in source.root ? source.root.SelectStmt.whereClause : undefined,
        scope,
      );
      if (subexpressions(expr).some((part) => part.kind === "call" && part.fn === "volatile"))
        throw new UnsupportedError("a volatile function");
      const unknown = subexpressions(expr)
        .filter((part) => part.kind === "call")
        .find(({ fn, converts }) => fn === "unknown" && !converts);
      if (unknown) throw new UnsupportedError(`the function ${nameOfCall(unknown)}`);
      return expr;
    } catch (error) {
      if (error instanceof UnsupportedError || (error instanceof LocatedError && excusesErrors))
        return { kind: "unreadable", why: error.message };
      throw error;
    }
  }
}
