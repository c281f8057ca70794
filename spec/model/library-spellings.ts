/** The library's functions and operators by the names that engines give them. SQL and plan text share it. */
import { ARRAY_SPELLINGS } from "./array-functions.js";
import { COLLECTION_SPELLINGS } from "./collection-functions.js";
import type { Dialect } from "./dialect.js";
import type { Expr } from "./expr.js";
import { JSON_SPELLINGS } from "./json-functions.js";
import { multiValueCall } from "./multi-values.js";
import { NUMBER_SPELLINGS } from "./number-functions.js";
import { matchesInPinot, TEXT_SPELLINGS } from "./text-functions.js";
import { TIME_SPELLINGS } from "./time-functions.js";

/** Undefined for arguments that the model has no meaning for. */
export type Spelling = (args: readonly Expr[], dialect: Dialect) => Expr | undefined;

/** By lower-case name, under each engine that it has been compared with. Elsewhere it is an unknown function. */
export type Spellings = Readonly<
  Record<"postgres" | "calcite" | "mysql", Readonly<Record<string, Spelling>>>
>;

export function libraryCall(name: string, args: readonly Expr[], dialect: Dialect): Expr | undefined {
  const { postgresRules, mysqlText, pinotFunctions } = dialect.conventions;
  if (pinotFunctions)
    return /^regexp_?like$/.test(name) ? matchesInPinot(args, dialect) : multiValueCall(name, args, dialect);
  for (const subject of [
    ARRAY_SPELLINGS,
    COLLECTION_SPELLINGS,
    JSON_SPELLINGS,
    TEXT_SPELLINGS,
    NUMBER_SPELLINGS,
    TIME_SPELLINGS,
  ]) {
    const spellings = postgresRules ? subject.postgres : mysqlText ? subject.mysql : subject.calcite;
    const expr = Object.hasOwn(spellings, name) ? spellings[name](args, dialect) : undefined;
    if (expr) return expr;
  }
  return undefined;
}
