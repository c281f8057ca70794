/** The statements of a user's schema that may run in the scratch database. A dump holds many that may not. */
import { splitScript } from "../../spec/readers/sql/ddl/script.js";
import { is, spelling, type Item } from "../../spec/readers/sql/text/tokens.js";

export interface Definition {
  readonly sql: string;
  /** It gives a table its columns or constraints. Without any other, only the queries that need it fail. */
  readonly shapesTables: boolean;
}

const TABLES = /^((create( unlogged)?|alter|drop) table|create unique index) /;
const OTHERS =
  /^(create( or replace)? (schema|type|domain|sequence|index|view|recursive view)|drop (index|view)) /;
const FUNCTIONS = /^create( or replace)? function /;
/** These name roles and places outside the database, or hide rows from their owner. */
const LEFT_OUT = / (owner to|authorization|row level security|set tablespace|(en|dis)able trigger) /;

function isInSql(items: readonly Item[]): boolean {
  const at = items.findIndex((item) => is(item, "language"));
  return at < 0 || /^(sql|plpgsql)$/i.test(items[at + 1]?.text ?? "");
}

export function definitionsOf(ddl: string): Definition[] {
  return splitScript(ddl, false).flatMap(({ items, endOffset }) => {
    const words = `${items.map(spelling).join(" ")} `;
    const shapesTables = TABLES.test(words);
    const allowed = shapesTables || OTHERS.test(words) || (FUNCTIONS.test(words) && isInSql(items));
    return allowed && !LEFT_OUT.test(words)
      ? [{ sql: ddl.slice(items[0].offset, endOffset), shapesTables }]
      : [];
  });
}
