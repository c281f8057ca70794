/** Binds the library's constructs that are no plain calls or operators. */
import type { CollateClause, Node } from "libpg-query";
import { coerce } from "../../../model/casts.js";
import { UnsupportedError } from "../../../model/errors.js";
import type { Expr } from "../../../model/expr.js";
import { COLLATE_NOCASE } from "../../../model/text-functions.js";
import { TEXT } from "../../../model/types.js";
import { call } from "../../../model/typing.js";
import { strictly, unknownCall } from "../../../model/unknown-functions.js";
import { PIPES_MARKER, XOR_MARKER } from "../text/library-syntax.js";
import { asCondition, bindExpr, locationOf } from "./expression.js";
import type { Scope } from "./scope.js";
import { markerOf } from "./shorthands.js";

const BY_CODE_POINT = /^(c|posix|ucs_basic|pg_c_utf8|binary)$/i;

/** Any other collation makes an unknown function of its text. */
export function bindCollate({ arg, collname }: CollateClause, scope: Scope): Expr {
  const { source, dialect } = scope.context;
  const name = source.lastName(collname);
  const text = coerce(bindExpr(arg, scope), TEXT, dialect);
  if (dialect.conventions.postgresRules && /^nocase$/i.test(name))
    return unknownCall(COLLATE_NOCASE, [text], TEXT);
  return (dialect.conventions.postgresRules ? BY_CODE_POINT : /_(0900|nopad)_bin$/i).test(name)
    ? call("by_code_point", [text], dialect)
    : strictly(unknownCall(`collate ${name}`, [text], TEXT));
}

/** The operands of an OR, among which the pre-pass has marked each XOR and each `||`. */
export function bindDisjuncts(nodes: readonly Node[], scope: Scope): Expr[] {
  const { source, dialect } = scope.context;
  const disjuncts: Expr[] = [];
  nodes.forEach((node, index) => {
    if (markerOf(node) === XOR_MARKER || markerOf(node) === PIPES_MARKER) return;
    const operand = bindExpr(node, scope);
    const pipes = [nodes[index - 1], nodes[index + 1]].find((each) => markerOf(each) === PIPES_MARKER);
    if (pipes && operand.type.kind === "text") {
      const place = source.position(locationOf(pipes));
      throw new UnsupportedError(
        "|| beside text, whose meaning depends on sql_mode",
        place,
        "Write OR or CONCAT",
      );
    }
    const condition = asCondition(operand, node, scope);
    const earlier = markerOf(nodes[index - 1]) === XOR_MARKER ? disjuncts.pop() : undefined;
    disjuncts.push(earlier ? call("ne", [earlier, condition], dialect) : condition);
  });
  return disjuncts;
}
