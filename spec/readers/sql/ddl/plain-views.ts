/** CREATE VIEW and DROP VIEW. */
import { tableKey, type Catalog, type View } from "../../../model/catalog.js";
import { InputError, LocatedError, positionText, UnsupportedError } from "../../../model/errors.js";
import { ref } from "../../../model/expr.js";
import { outputOf } from "../../../model/plan.js";
import type { Query } from "../../../model/query.js";
import { withFreshColumns } from "../../../model/traverse.js";
import { Projection } from "../bind/projection.js";
import { bindSubstatement } from "../bind/statement.js";
import { is, splitAt, isParenthesised } from "../text/tokens.js";
import { nameOf } from "../text/parser.js";
import type { Cursor } from "./cursor.js";
import { keyOf, newTable, type Draft, type DraftPlainView } from "./draft.js";

const keyIn = (view: Parameters<typeof keyOf>[0]): string => keyOf(view).toLowerCase();

/** Whether the rest of a CREATE statement makes a plain view. If so, it is consumed. */
export function readPlainView(cursor: Cursor, draft: Draft): boolean {
  if (cursor.sees("algorithm", "definer", "sql"))
    cursor.until("view", "function", "procedure", "trigger", "event");
  const kind = cursor.take("view", "recursive view");
  if (kind === undefined) return false;
  const optional = cursor.take("if not exists");
  const view = newTable(cursor.path("a view name"));
  const [columns] = cursor.until("as");
  cursor.take("as");
  const rest = cursor.until();
  const trailer = is(rest.at(-1), "option", "only") ? rest.findLastIndex((item) => is(item, "with")) : -1;
  const columnNames = isParenthesised(columns)
    ? splitAt(columns.items, ",").flatMap(([first]) =>
        first && first.kind !== "group" ? [nameOf(first)] : [],
      )
    : [];
  const query = trailer > 0 ? rest.slice(0, trailer) : rest;
  if (!optional || !draft.plainViews.has(keyIn(view)))
    draft.plainViews.set(keyIn(view), { ...view, columnNames, query, recursive: kind !== "view" });
  return true;
}

export function readDropView(cursor: Cursor, draft: Draft): void {
  cursor.take("if exists");
  for (const part of cursor.remainingParts())
    draft.plainViews.delete(keyIn(newTable(part.path("a view name"))));
}

function bindView(view: DraftPlainView, catalog: Catalog, { text, dialect }: Draft): Query {
  if (view.recursive) throw new UnsupportedError("CREATE RECURSIVE VIEW");
  const { query, names } = bindSubstatement(view.query, text, catalog, dialect, view.schema?.text);
  if (view.columnNames.length > names.length)
    throw new InputError("it names more columns than its query has");
  const renaming = new Projection(query.plan);
  outputOf(query.plan).forEach((column, at) =>
    renaming.add(ref(column), (view.columnNames[at] ?? names[at]).text),
  );
  return { ...query, plan: renaming.build() };
}

/** `catalog` gives the finished catalog, in which a view finds the others. */
export function plainViewsOf(draft: Draft, catalog: () => Catalog): View[] {
  // A dump stands a table in for a view, and later the reverse, so a table of the same name is the last word.
  const tables = new Set(draft.tables.map(keyIn));
  return [...draft.plainViews.values()]
    .filter((view) => !tables.has(keyIn(view)))
    .map((view) => {
      const head = { schema: view.schema?.text, name: view.name.text };
      let bound: Query | undefined;
      let binding = false;
      const bind = (): Query => {
        if (binding) throw new InputError(`the view ${tableKey(head)} is defined by itself`);
        binding = true;
        try {
          return bindView(view, catalog(), draft);
        } catch (error) {
          if (!(error instanceof LocatedError)) throw error;
          // The error is reported at the query that names the view, so its place in the schema goes into the words.
          const place = positionText(error.position);
          error.message = `${error.message}, in the view ${tableKey(head)}${place && ` (${place} of the schema)`}`;
          error.position = {};
          throw error;
        } finally {
          binding = false;
        }
      };
      return { ...head, expand: () => ({ ...(bound ??= bind()), plan: withFreshColumns(bound.plan) }) };
    });
}
