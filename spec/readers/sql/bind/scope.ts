/** What a name can mean at one place in a query. */
import type { WindowDef } from "libpg-query";
import type { Catalog, Table } from "../../../model/catalog.js";
import type { Conventions, Dialect } from "../../../model/dialect.js";
import type { Doubt } from "../../../model/doubt.js";
import { InputError } from "../../../model/errors.js";
import type { FailingConstant } from "../../../model/query.js";
import type { Expr } from "../../../model/expr.js";
import { outputIds, type ColumnId, type Plan } from "../../../model/plan.js";
import type { Name, Source } from "../text/parser.js";
import type { Token } from "../text/tokens.js";
import type { AggregateUse } from "./aggregate-calls.js";
import type { WindowUse } from "./window-calls.js";
import type { Unnesting } from "./unnest.js";

/** What the whole statement shares, and what binding it finds out. */
export interface Context {
  readonly source: Source;
  readonly catalog: Catalog;
  readonly dialect: Dialect;
  readonly conventions: Conventions;
  readonly defaultSchema?: string;
  readonly sessionValues: Set<Doubt>;
  readonly doubts: Set<Doubt>;
  /** The `tableKey` of the table that each hinted token names. */
  readonly hintedTables: Map<Token, string>;
  /** The name that each column reference was written as, for messages. */
  readonly references: WeakMap<Expr, Name>;
  /** Arithmetic on constants that has no value. */
  readonly failures: Map<Expr, FailingConstant>;
  sharesChoices: boolean;
  /** Both are held against the limits. */
  depth: number;
  copiedNodes: number;
}

export interface Field {
  readonly name: Name;
  readonly expr: Expr;
}

/** A FROM item that a qualified name can refer to. */
export interface RangeVariable {
  readonly alias: Name;
  readonly fields: readonly Field[];
  /** Set for a stored table. */
  readonly table?: Table;
}

/** A bound FROM item or clause. `fields` are the columns of `*`, which bare names can also reach. */
export interface Rows {
  readonly plan: Plan;
  readonly relations: readonly RangeVariable[];
  readonly fields: readonly Field[];
}

/** A bound query, with the name that each output column answers to. */
export interface BoundQuery {
  readonly plan: Plan;
  readonly names: readonly Name[];
}

export interface Cte {
  readonly name: Name;
  /** Absent while a recursive one is being defined. */
  readonly query?: BoundQuery;
  uses: number;
}

export interface Scope {
  readonly context: Context;
  readonly parent?: Scope;
  /** The innermost first. */
  readonly ctes: readonly Cte[];
  readonly relations: readonly RangeVariable[];
  readonly fields: readonly Field[];
  /** The columns of this query's own FROM clause. */
  readonly columns: ReadonlySet<ColumnId>;
  /** The clause being bound, for messages. */
  readonly clause: string;
  /** The select list's aliases, where they may be used, and whether they hide `fields`. */
  readonly aliases?: { readonly fields: readonly Field[]; readonly first: boolean };
  /** Collect the calls of this query. Absent where such a call is not allowed. */
  readonly aggregates?: AggregateUse[];
  readonly windows?: WindowUse[];
  readonly unnesting?: Unnesting;
  readonly namedWindows?: readonly WindowDef[];
}

export function rootScope(source: Source, catalog: Catalog, dialect: Dialect, defaultSchema?: string): Scope {
  const context: Context = {
    source,
    catalog,
    dialect,
    conventions: dialect.conventions,
    defaultSchema,
    sessionValues: new Set(),
    doubts: new Set(),
    hintedTables: new Map(),
    references: new WeakMap(),
    failures: new Map(),
    sharesChoices: false,
    depth: 0,
    copiedNodes: 0,
  };
  return { context, ctes: [], relations: [], fields: [], columns: new Set(), clause: "this place" };
}

export function scopeOver(rows: Rows, parent: Scope, clause: string): Scope {
  const { context, ctes } = parent;
  const { relations, fields, plan } = rows;
  return { context, parent, ctes, relations, fields, columns: new Set(outputIds(plan)), clause };
}

function identity({ text, quoted }: Name, { folding }: Conventions): string {
  if (quoted && folding !== "none") return text;
  return folding === "upper" ? text.toUpperCase() : text.toLowerCase();
}

export function sameName(a: Name, b: Name, conventions: Conventions): boolean {
  return identity(a, conventions) === identity(b, conventions);
}

/** The candidates that a name means by the dialect's rules or, failing that, in any letter case. */
export function matching<T>(
  candidates: readonly T[],
  nameOf: (candidate: T) => Name,
  name: Name,
  conventions: Conventions,
): T[] {
  const lower = name.text.toLowerCase();
  const alike = candidates.filter((candidate) => nameOf(candidate).text.toLowerCase() === lower);
  const same = alike.filter((candidate) => sameName(nameOf(candidate), name, conventions));
  const found = same.length > 0 ? same : alike;
  // Where case does not matter, a quoted name still picks its own spelling over another.
  const exact = name.quoted ? found.filter((candidate) => nameOf(candidate).text === name.text) : [];
  return conventions.folding === "none" && exact.length > 0 ? exact : found;
}

export function fieldsNamed(fields: readonly Field[], name: Name, context: Context): Field[] {
  return matching(fields, (field) => field.name, name, context.conventions);
}

export function errorAt(
  context: Context,
  at: Name | number | undefined,
  message: string,
  remedy?: string,
): InputError {
  return new InputError(message, at === undefined ? {} : context.source.position(at), remedy);
}
