/** What the DDL of every engine has in common. */

export const quoteName = (name: string, quote = '"'): string =>
  quote + name.replaceAll(quote, quote + quote) + quote;

/** A table's keys as constraints. The model lists a primary key first, but does not mark it. */
export function keysSql(
  keys: readonly (readonly number[])[],
  columns: readonly { readonly sql: string; readonly notNull: boolean }[],
): string[] {
  return keys.map((key, index) => {
    const isPrimary = index === 0 && key.every((position) => columns[position].notNull);
    return `${isPrimary ? "PRIMARY KEY" : "UNIQUE"} (${key.map((position) => columns[position].sql).join(", ")})`;
  });
}
