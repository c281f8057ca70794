/** Binds the operators that MySQL has and PostgreSQL's grammar lacks, or binds in another order. */
import type { A_Expr } from "libpg-query";
import { coerce } from "../../../model/casts.js";
import type { Expr } from "../../../model/expr.js";
import { libraryCall } from "../../../model/library-spellings.js";
import { TEXT } from "../../../model/types.js";
import { call } from "../../../model/typing.js";
import { unknownCall } from "../../../model/unknown-functions.js";
import { is } from "../text/tokens.js";
import { bindCondition, bindExpr } from "./expression.js";
import type { Context, Scope } from "./scope.js";

/** Loosest first. To PostgreSQL they all bind alike, from the left. */
const TIGHTNESS: Readonly<Record<string, number>> = { "~": 0, "!~": 0, "|": 1, "&": 2, "<<": 3, ">>": 3 };

function isBracketed(inner: A_Expr, outer: A_Expr, { source }: Context): boolean {
  const between = source.tokens.slice(source.indexAt(inner.location), source.indexAt(outer.location));
  return between.filter((token) => is(token, ")")).length > between.filter((token) => is(token, "(")).length;
}

/** A chain of bitwise operators, grouped as MySQL does. */
export function regrouped(node: A_Expr, context: Context): A_Expr {
  const tightness = ({ name, kind, lexpr }: A_Expr): number | undefined =>
    kind === "AEXPR_OP" && lexpr ? TIGHTNESS[context.source.lastName(name)] : undefined;
  const inner = node.lexpr && "A_Expr" in node.lexpr ? node.lexpr.A_Expr : undefined;
  const own = tightness(node);
  if (own === undefined || !inner || tightness(inner) === undefined || isBracketed(inner, node, context))
    return node;
  const left = regrouped(inner, context);
  if ((tightness(left) ?? own) >= own) return { ...node, lexpr: { A_Expr: left } };
  return { ...left, rexpr: { A_Expr: { ...node, lexpr: left.rexpr } } };
}

/** `~`, `!` and BINARY, which the pre-pass wrote as a marked `+`. Undefined for any other operator. */
export function bindMarkedPrefix({ location, rexpr }: A_Expr, scope: Scope): Expr | undefined {
  const { source, dialect } = scope.context;
  switch (source.tokenAt(location).mark) {
    case "complement": {
      const operand = bindExpr(rexpr, scope);
      const known = dialect.conventions.unsignedBits ? libraryCall("~", [operand], dialect) : undefined;
      return known ?? unknownCall("~", [operand]);
    }
    case "not":
      return call("not", [bindCondition(rexpr, scope)], dialect);
    case "binary":
      return unknownCall("binary", [coerce(bindExpr(rexpr, scope), TEXT, dialect)], TEXT);
    default:
      return undefined;
  }
}
