/** Binds EXISTS, UNIQUE, IN, SOME, ALL and scalar subqueries. */
import type { SubLink } from "libpg-query";
import { collectionSubquery } from "../../../model/collected-rows.js";
import { InputError, UnsupportedError } from "../../../model/errors.js";
import { predicate, ref, type Expr, type Subquery } from "../../../model/expr.js";
import { outputOf, type Plan } from "../../../model/plan.js";
import { NEGATED } from "../../../model/scalar-functions.js";
import { BOOLEAN } from "../../../model/types.js";
import { call } from "../../../model/typing.js";
import { collectionAt } from "./nested.js";
import { bindRow, COMPARISON_OPERATORS } from "./operators.js";
import { convertColumns } from "./projection.js";
import { bindQuery } from "./query.js";
import type { Scope } from "./scope.js";
import { rememberText } from "./shape.js";

function expectColumns(plan: Plan, width: number): void {
  const { length } = outputOf(plan);
  if (length !== width)
    throw new InputError(`this subquery has ${length} columns where ${width} is expected`);
}

function quantified(link: SubLink, plan: Plan, scope: Scope): Subquery {
  const { source, dialect } = scope.context;
  const operator = link.operName ? source.lastName(link.operName) : "=";
  const written = COMPARISON_OPERATORS.get(operator);
  if (written === undefined) throw new UnsupportedError(`the operator ${operator} with ANY or ALL`);
  const comparison = link.subLinkType === "ALL_SUBLINK" ? NEGATED[written] : written;
  const left = bindRow(link.testexpr, scope);
  expectColumns(plan, left.length);
  if (left.length > 1 && comparison !== "eq")
    throw new UnsupportedError(`a row compared by ${operator} ANY or ALL`);
  const pairs = outputOf(plan).map(
    (column, index) => call(comparison, [left[index], ref(column)], dialect).args,
  );
  const converted = convertColumns(
    plan,
    (value, index) => call(comparison, [left[index], value], dialect).args[1],
  );
  const operands = pairs.map(([operand]) => operand);
  return { kind: "subquery", form: "some", plan: converted, operands, comparison, type: BOOLEAN };
}

function subqueryOf(link: SubLink, plan: Plan, scope: Scope): Subquery {
  switch (link.subLinkType) {
    case "EXISTS_SUBLINK": {
      const form = scope.context.source.tokenAt(link.location).mark === "unique" ? "unique" : "exists";
      return { kind: "subquery", form, plan, operands: [], type: BOOLEAN };
    }
    case "EXPR_SUBLINK":
      expectColumns(plan, 1);
      return { kind: "subquery", form: "scalar", plan, operands: [], type: outputOf(plan)[0].type };
    case "ANY_SUBLINK":
    case "ALL_SUBLINK":
      return quantified(link, plan, scope);
    default:
      throw new UnsupportedError("this kind of subquery");
  }
}

export function bindSubquery(link: SubLink, scope: Scope): Expr {
  const collection = link.subLinkType === "ARRAY_SUBLINK" ? collectionAt(link.location, scope) : undefined;
  const { plan } = bindQuery(link.subselect, scope, collection === "array");
  if (collection) return collectionSubquery(plan, collection, scope.context.dialect);
  const subquery = subqueryOf(link, plan, scope);
  rememberText(subquery.plan, scope.context.source.fingerprint({ SubLink: link }));
  return link.subLinkType === "ALL_SUBLINK" ? predicate("not", subquery) : subquery;
}
