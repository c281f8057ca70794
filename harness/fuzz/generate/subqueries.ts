/** Subqueries in expressions, correlated or not. */
import { drawAggregate, drawCall } from "./aggregates.js";
import type { Context, Scope } from "./context.js";
import { drawScalarForm, formsOf } from "./forms.js";
import { drawSort, drawWindow } from "./ordering.js";
import { drawLink, drawOperator } from "./predicates.js";
import { drawRelation } from "./relations.js";
import { drawSetWord } from "./set-operations.js";
import { drawKind, drawLeaf, drawTerm } from "./terms.js";
import {
  BINDING,
  comparison,
  fieldsOf,
  phrase,
  type Field,
  type Kind,
  type QueryNode,
  type Term,
} from "./tree.js";

export function plainScope(relation: QueryNode, outer: readonly Field[] = []): Scope {
  return { fields: fieldsOf(relation), outer, depth: 1, subqueries: false };
}

/** The rows that a subquery or a lateral join ranges over, usually tied to the enclosing row. */
export function drawInnerRows(context: Context, enclosing: readonly Field[], correlation: number): QueryNode {
  const correlated = context.draw.decide("correlated", correlation);
  const outer = correlated ? enclosing : [];
  const input = drawRelation(context, { spine: [], depth: context.draw.pick([0, 0, 1]), outer });
  if (!correlated) return input;
  const predicate = drawLink(context, enclosing, fieldsOf(input), plainScope(input, outer));
  return { form: "filter", input, predicate };
}

function select(context: Context, input: QueryNode, kinds: readonly Kind[]): QueryNode {
  const items = kinds.map((kind) => ({
    field: context.newField(kind),
    term: drawTerm(context, plainScope(input), kind),
  }));
  return { form: "project", input, items };
}

function total(context: Context, input: QueryNode, kind: Kind): QueryNode {
  const call = drawCall(context, plainScope(input), kind);
  return { form: "aggregate", input, keys: [], calls: [context.itemOf(call)] };
}

function first(context: Context, input: QueryNode): QueryNode {
  const keys = fieldsOf(input).map((field) => ({ field, direction: context.draw.pick(["", " DESC"]) }));
  return { form: "sort", input, keys, limit: 1 };
}

function combined(context: Context, input: QueryNode, kind: Kind): QueryNode {
  const branches = [input, drawInnerRows(context, [], 0)].map((rows) => ({
    input: rows,
    terms: [drawTerm(context, plainScope(rows), kind)],
  }));
  const word = drawSetWord(context, context.draw.choose("operator", { union: 2, intersect: 1, except: 1 }));
  return { form: "setOp", word, fields: [context.newField(kind)], branches };
}

function oneColumn(context: Context, input: QueryNode, kind: Kind): QueryNode {
  return context.draw.build<QueryNode>("subqueryRows", {
    plain: [10, () => select(context, input, [kind])],
    // It has a row even where nothing matches, which turning it into a join easily loses.
    total: [6, () => total(context, input, kind)],
    distinct: [1, () => ({ form: "distinct", input: select(context, input, [kind]) })],
    first: [1, () => first(context, select(context, input, [kind]))],
    // The correlation is then below an operator, which must see one outer row's matches at a time.
    cut: [1, () => drawSort(context, select(context, input, [kind]), false)],
    grouped: [1, () => select(context, drawAggregate(context, input), [kind])],
    windowed: [0.4, () => select(context, drawWindow(context, input), [kind])],
    combined: [0.6, () => combined(context, input, kind)],
  });
}

export function scalarSubquery(context: Context, scope: Scope, kind: Kind): Term {
  const input = drawInnerRows(context, scope.fields, 0.65);
  const query = context.draw.build("scalarSubquery", {
    total: [8, () => total(context, input, kind)],
    first: [2, () => first(context, select(context, input, [kind]))],
    unchecked: [0.5, () => select(context, input, [kind])],
  });
  return phrase(kind)`(${query})`;
}

export function subqueryPredicate(context: Context, scope: Scope): Term {
  const { draw } = context;
  const kind = drawKind(context, scope);
  const forms = formsOf(context, "scalars", kind);
  const leaf = (wanted: Kind): Term => drawLeaf(context, scope, wanted);
  const subject = (): Term =>
    forms.length > 0 && draw.decide("featuredSubject", 0.6)
      ? drawScalarForm(context, forms, leaf)
      : leaf(kind);
  const rows = (correlation: number): QueryNode => drawInnerRows(context, scope.fields, correlation);
  const column = (): QueryNode => oneColumn(context, rows(0.3), kind);
  const exists = (): Term => phrase("boolean")`EXISTS (${oneColumn(context, rows(0.85), "integer")})`;
  const rowIn = (): Term => {
    const pair = [subject(), drawLeaf(context, scope, "integer")];
    return comparison`(${pair}) ${draw.pick(["IN", "NOT IN"])} (${select(context, rows(0.2), [kind, "integer"])})`;
  };
  return draw.build("subquery", {
    in: [4, () => comparison`${subject()} IN (${column()})`],
    notIn: [2, () => comparison`${subject()} NOT IN (${column()})`],
    exists: [3, exists],
    notExists: [2, () => phrase("boolean", BINDING.not)`NOT ${exists()}`],
    quantified: [
      2,
      () => comparison`${subject()} ${drawOperator(context)} ${draw.pick(["ANY", "ALL"])} (${column()})`,
    ],
    scalar: [
      2,
      () => comparison`${subject()} ${drawOperator(context)} ${scalarSubquery(context, scope, kind)}`,
    ],
    rowIn: [0.7, rowIn],
  });
}
