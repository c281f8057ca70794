/** Binds EXISTS, UNIQUE, IN, SOME, ALL and scalar subqueries. */
import type { Node, SubLink } from "libpg-query";
import { collectionSubquery } from "../../../model/collected-rows.js";
import { doubtThat } from "../../../model/doubt.js";
import { InputError, UnsupportedError } from "../../../model/errors.js";
import { predicate, ref, type Expr, type Subquery } from "../../../model/expr.js";
import { outputOf, passThrough, type Plan } from "../../../model/plan.js";
import { NEGATED } from "../../../model/scalar-functions.js";
import { withFreshColumns } from "../../../model/traverse.js";
import { BOOLEAN } from "../../../model/types.js";
import { call } from "../../../model/typing.js";
import { foreignCallsOf } from "../../../program/functions/calls.js";
import { hasSeveralAnswers } from "./from.js";
import { collectionAt } from "./nested.js";
import { bindRow, COMPARISON_OPERATORS } from "./operators.js";
import { convertColumns } from "./projection.js";
import { bindQuery } from "./query.js";
import type { Scope } from "./scope.js";
import { checkSize, planSize, rememberText } from "./shape.js";

const DRAWN_ONCE = doubtThat(
  "a subquery that calls a volatile function runs once, unless it is correlated",
  "MySQL runs it for each row",
);

function expectColumns(plan: Plan, width: number): void {
  const { length } = outputOf(plan);
  if (length !== width)
    throw new InputError(`this subquery has ${length} columns where ${width} is expected`);
}

export function quantifiedOperator(operator: string): UnsupportedError {
  const written = operator
    .replace(/^!(?=~~)/, "NOT ")
    .replace("~~*", "ILIKE")
    .replace("~~", "LIKE");
  return new UnsupportedError(`the operator ${written} with ANY or ALL`);
}

function quantified(link: SubLink, plan: Plan, scope: Scope): Subquery {
  const { source, dialect } = scope.context;
  const operator = link.operName ? source.lastName(link.operName) : "=";
  const written = COMPARISON_OPERATORS.get(operator);
  if (written === undefined) throw quantifiedOperator(operator);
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
  if (scope.context.conventions.mysqlText && foreignCallsOf(plan).some(({ fn }) => fn === "volatile"))
    scope.context.doubts.add(DRAWN_ONCE);
  const subquery = subqueryOf(link, plan, scope);
  rememberText(subquery.plan, scope.context.source.fingerprint({ SubLink: link }));
  return link.subLinkType === "ALL_SUBLINK" ? predicate("not", subquery) : subquery;
}

/** The fields of a subquery that is compared with a row, each as a subquery. Undefined for any other node. */
export function bindRowSubquery(node: Node | undefined, scope: Scope): Expr[] | undefined {
  if (!node || !("SubLink" in node) || node.SubLink.subLinkType !== "EXPR_SUBLINK") return undefined;
  const { context } = scope;
  const { plan } = bindQuery(node.SubLink.subselect, scope);
  if (hasSeveralAnswers(plan)) context.sharesChoices = true;
  checkSize(planSize(plan) * outputOf(plan).length);
  return outputOf(plan).map(({ type }, index) => {
    const input = withFreshColumns(plan);
    const field: Plan = { kind: "project", input, items: [passThrough(outputOf(input)[index])] };
    return { kind: "subquery", form: "scalar", plan: field, operands: [], type };
  });
}
