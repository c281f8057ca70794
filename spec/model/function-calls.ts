/** A call of a function that has no meaning in the model, as a reader finds it. */
import type { Catalog } from "./catalog.js";
import type { Dialect } from "./dialect.js";
import { UnsupportedError } from "./errors.js";
import type { Expr } from "./expr.js";
import { strictly, unknownCall } from "./unknown-functions.js";

/** One spelling for SQL and for plans. Pinot ignores the underscores in a name. */
export function canonicalName(name: string, { conventions }: Dialect): string {
  return (conventions.pinotFunctions ? name.replaceAll("_", "") : name).toUpperCase();
}

/** Its order is one more thing that its result may depend on. The keys follow its arguments. */
export function unknownAggregateName(
  name: string,
  order: readonly { readonly descending: boolean }[],
  dialect: Dialect,
): string {
  return (
    canonicalName(name, dialect) + order.map(({ descending }) => (descending ? " DESC" : " ASC")).join("")
  );
}

/** By the schema's declaration, if it has one. */
export function foreignCall(name: string, args: readonly Expr[], catalog: Catalog, dialect: Dialect): Expr {
  const declared = catalog.functions?.get(name.toLowerCase().split(".").at(-1) ?? "");
  if (!declared) return unknownCall(canonicalName(name, dialect), args);
  if (declared.kind === "table")
    throw new UnsupportedError(`the function ${name.toUpperCase()}, which makes rows`);
  const call = unknownCall(declared.name, args, declared.returns);
  const made =
    declared.kind === "volatile"
      ? { ...call, fn: "volatile" as const }
      : { ...call, arbitrary: declared.arbitrary };
  return declared.strict ? strictly(made) : made;
}
