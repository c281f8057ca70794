/** Trees of relational operators. */
import { drawAggregate } from "./aggregates.js";
import type { Context, Scope } from "./context.js";
import { drawQueryForm, formsOf, queryFormsOf } from "./forms.js";
import { drawLiteral, nullOf } from "./literals.js";
import { drawSort, drawWindow, narrowed } from "./ordering.js";
import { drawLink, drawPredicate } from "./predicates.js";
import { drawSetOperation, drawSetWord } from "./set-operations.js";
import { drawInnerRows, scalarSubquery, subqueryPredicate } from "./subqueries.js";
import { drawComputed, drawFeatured, drawKind } from "./terms.js";
import {
  comparison,
  connect,
  fieldsOf,
  type Field,
  type JoinWord,
  type Kind,
  type QueryNode,
  type SetWord,
  type Term,
} from "./tree.js";
import { FOCUS } from "./variation.js";

const OPERATOR_WEIGHTS = {
  table: 4,
  filter: 6,
  project: 4,
  join: 5,
  aggregate: 4,
  distinct: 1.2,
  union: 2.2,
  intersect: 0.8,
  except: 0.8,
  sort: 1.5,
  window: 1,
  lateral: 0.4,
  nested: 0.6,
  values: 0.4,
  empty: 0.3,
  // Only a feature asks for these.
  view: 0,
  written: 0,
};

export type Operator = keyof typeof OPERATOR_WEIGHTS;

/** An operator of two inputs, whose first is what follows it in the spine. */
interface Fork {
  readonly operator: Operator;
  readonly second: Spine;
}

export type Spine = readonly (Operator | Fork)[];

export interface Request {
  /** The operators wanted from the root down. Below them, operators are drawn freely. */
  readonly spine: Spine;
  /** How many free operators may still be stacked. */
  readonly depth: number;
  readonly outer: readonly Field[];
  readonly isRoot?: boolean;
}

const LEAF_WEIGHTS = { table: 30, values: 1, empty: 0.5 };
const BRANCHING = { join: 0, union: 0, intersect: 0, except: 0, lateral: 0 };

function drawOperator({ draw, tablesLeft }: Context, depth: number): Operator {
  if (depth <= 0) return draw.choose("leaf", LEAF_WEIGHTS);
  return draw.choose("operator", tablesLeft > 1 ? OPERATOR_WEIGHTS : { ...OPERATOR_WEIGHTS, ...BRANCHING });
}

/** The spine, with the operators that the query's features need. They stand at its ends, so as not to part it. */
export function withFeaturedOperators(context: Context, spine: Spine): Spine {
  const { draw, features } = context;
  const lacks = (...operators: Operator[]): boolean => !operators.some((each) => spine.includes(each));
  const needs: [boolean, readonly Operator[]][] = [
    [formsOf(context, "scalars").length > 0 && lacks("filter", "project"), ["filter", "project"]],
    [formsOf(context, "aggregates").length > 0 && lacks("aggregate"), ["aggregate"]],
    [queryFormsOf(context).length > 0, ["written"]],
    [features.includes("views"), ["view"]],
    [features.includes("views") && draw.decide("viewOverView", 0.4), ["view"]],
  ];
  return needs.reduce<Spine>((longer, [needed, operators]) => {
    if (!needed) return longer;
    return draw.chance(0.5) ? [draw.pick(operators), ...longer] : [...longer, draw.pick(operators)];
  }, spine);
}

export function drawRelation(context: Context, request: Request): QueryNode {
  const focus = request.spine.length > 0 ? FOCUS.aimedOperator : FOCUS.otherOperator;
  return context.draw.within("relation", focus, () => drawOperatorOverInputs(context, request));
}

function drawOperatorOverInputs(context: Context, request: Request): QueryNode {
  const { draw } = context;
  const { spine, depth, outer } = request;
  const top = spine[0] ?? drawOperator(context, depth);
  const { operator, second } = typeof top === "string" ? { operator: top, second: undefined } : top;
  const below: Request = { spine: spine.slice(1), depth: spine.length > 0 ? depth : depth - 1, outer };
  const input = (): QueryNode => drawRelation(context, below);
  /** An input that the spine need not run through. */
  const sibling = (): QueryNode => {
    if (second?.length) return drawRelation(context, { ...below, spine: second });
    return draw.decide("repeatSpine", context.tablesLeft > 1 ? 0.3 : 0)
      ? input()
      : drawRelation(context, { spine: [], depth: draw.integer(0, Math.min(below.depth, 1)), outer });
  };
  const onlySecond = below.spine.length === 0 && (second?.length ?? 0) > 0;
  const setOperation = (word: SetWord): QueryNode =>
    drawSetOperation(context, word, (first) => (first === onlySecond ? sibling() : input()), onlySecond);
  switch (operator) {
    case "table":
      return drawTable(context);
    case "values":
      return drawValues(context);
    case "empty":
      return drawEmpty(context);
    case "filter":
      return drawFilter(context, input(), outer);
    case "project":
      return drawProject(context, input(), request);
    case "join": {
      const [main, other] = [input(), sibling()];
      return !second && draw.decide("spineRight", 0.35)
        ? drawJoin(context, other, main)
        : drawJoin(context, main, other);
    }
    case "lateral":
      return drawLateral(context, input());
    case "aggregate": {
      const rows = input();
      return drawAggregate(context, rows, readableFields(context, rows));
    }
    case "distinct":
      return { form: "distinct", input: narrowed(context, input(), 3) };
    case "union":
    case "intersect":
    case "except":
      return setOperation(drawSetWord(context, operator));
    case "sort":
      return drawSort(context, input(), request.isRoot ?? false);
    case "window":
      return drawWindow(context, input());
    case "nested":
      return {
        form: "nested",
        input: input(),
        as: outer.length === 0 && draw.decide("with", 0.6) ? "common" : "derived",
      };
    case "view":
      return { form: "nested", input: input(), as: "view" };
    case "written":
      return drawQueryForm(context, (first) =>
        first ? input() : drawRelation(context, { spine: [], depth: 0, outer }),
      );
  }
}

function scopeOf(context: Context, fields: readonly Field[], outer: readonly Field[]): Scope {
  return { fields, outer, depth: 2, subqueries: context.tablesLeft > 0 };
}

/** Reading one input of a join alone is what lets optimizers remove the join, or move an operator past it. */
function readableFields({ draw }: Context, input: QueryNode): readonly Field[] {
  if (input.form !== "join" || fieldsOf(input).length === fieldsOf(input.left).length) return fieldsOf(input);
  const side = draw.choose("reads", { both: 6, left: 2.5, right: 1.2 });
  return fieldsOf(side === "both" ? input : input[side]);
}

function drawTable(context: Context): QueryNode {
  // Two different tables can differ in nullability and placement, which a table and itself cannot.
  const table = context.draw.weighted(context.schema.tables, (other) =>
    other === context.lastTable ? 0.35 : 1,
  );
  const { name, columns } = table;
  context.lastTable = table;
  context.tablesLeft--;
  return { form: "table", name, fields: columns.map((column) => context.newField(column.kind, column.name)) };
}

function drawValues(context: Context): QueryNode {
  const { draw } = context;
  const kinds: Kind[] = ["integer", ...draw.sample<Kind>(["integer", "text", "boolean"], draw.integer(0, 2))];
  const row = (): Term[] => kinds.map((kind) => (draw.chance(0.15) ? nullOf(kind) : drawLiteral(draw, kind)));
  const rows = Array.from({ length: Number(draw.choose("valuesRows", { 1: 3, 2: 2, 3: 2 })) }, row);
  return { form: "values", fields: kinds.map((kind) => context.newField(kind)), rows };
}

function drawEmpty(context: Context): QueryNode {
  const input = drawTable(context);
  return context.draw.build<QueryNode>("empty", {
    false: [3, () => ({ form: "filter", input, predicate: comparison`FALSE` })],
    contradiction: [2, () => ({ form: "filter", input, predicate: comparison`1 = 0` })],
    limit: [1, () => ({ form: "sort", input, keys: [], limit: 0 })],
  });
}

function drawFilter(context: Context, input: QueryNode, outer: readonly Field[]): QueryNode {
  const scope = scopeOf(context, readableFields(context, input), outer);
  const predicate = context.draw.build("filter", {
    any: [12, () => drawPredicate(context, scope)],
    subquery: [scope.subqueries ? 1.2 : 0, () => subqueryPredicate(context, scope)],
    link: [
      input.form === "join" &&
      scope.fields.length > Math.max(...[input.left, input.right].map((side) => fieldsOf(side).length))
        ? 2
        : 0,
      () => drawLink(context, scope.fields.slice(0, 3), scope.fields.slice(-4), scope),
    ],
    several: [
      18 * context.draw.dense,
      () =>
        connect(
          context.draw.pick(["AND", "AND", "OR"]),
          [1, 2, 3, 4, 5].map(() => drawPredicate(context, scope)),
        ),
    ],
  });
  return { form: "filter", input, predicate };
}

function drawProject(context: Context, input: QueryNode, { outer, isRoot }: Request): QueryNode {
  const { draw } = context;
  const scope = scopeOf(context, readableFields(context, input), outer);
  const subqueries = scope.subqueries ? 1 : 0;
  const added = (): Term =>
    draw.build("item", {
      feature: [formsOf(context, "scalars").length > 0 ? 25 : 0, () => drawFeatured(context, scope)],
      computed: [8, () => drawComputed(context, scope, drawKind(context, scope))],
      predicate: [2, () => drawPredicate(context, scope)],
      constant: [1.5, () => drawLiteral(draw, drawKind(context, scope))],
      otherKind: [
        1,
        () => drawComputed(context, scope, draw.pick(["text", "decimal", "date", "approximate"])),
      ],
      scalarSubquery: [0.6 * subqueries, () => scalarSubquery(context, scope, "integer")],
      subqueryPredicate: [0.5 * subqueries, () => subqueryPredicate(context, scope)],
    });
  const count = Number(draw.choose("computedItems", { 0: 3, 1: 5, 2: 2, 6: (isRoot ? 20 : 2) * draw.dense }));
  const kept = context.someFields(scope.fields, draw.integer(count > 0 ? 0 : 1, 3));
  // Without a number to read, the operator above would compute on constants.
  const number = draw.style && !isRoot ? context.fieldOfKind(scope.fields, "integer") : undefined;
  const terms = [...kept, ...(number ? [number] : []), ...Array.from({ length: count }, added)];
  return { form: "project", input, items: [...new Set(terms)].map((term) => context.itemOf(term)) };
}

function drawJoin(context: Context, left: QueryNode, right: QueryNode): QueryNode {
  const words = {
    inner: "JOIN",
    left: "LEFT JOIN",
    right: "RIGHT JOIN",
    full: "FULL JOIN",
    cross: "CROSS JOIN",
    semi: "LEFT SEMI JOIN",
    anti: "LEFT ANTI JOIN",
  } as const;
  const weights = { inner: 8, left: 6, right: 2.5, full: 2.5, cross: 1, semi: 0.7, anti: 0.7 };
  const word: JoinWord = words[context.draw.choose("join", weights)];
  if (word === "CROSS JOIN") return { form: "join", word, left, right };
  const fields = [...fieldsOf(left), ...fieldsOf(right)];
  const subqueries = context.tablesLeft > 0 && context.draw.decide("subqueryInJoin", 0.15);
  const on = drawLink(context, fieldsOf(left), fieldsOf(right), { fields, outer: [], depth: 1, subqueries });
  const strategy = context.draw.choose("joinHint", {
    none: 30,
    lookup: 1,
    hash: 0.5,
    dynamic_broadcast: 0.5,
  });
  const hint = strategy === "none" ? undefined : `joinOptions(join_strategy='${strategy}')`;
  return { form: "join", word, left, right, on, hint };
}

function drawLateral(context: Context, left: QueryNode): QueryNode {
  const rows = drawInnerRows(context, fieldsOf(left), 1);
  const right = context.draw.build("lateral", {
    rows: [3, () => narrowed(context, rows, 2)],
    aggregate: [2, () => drawAggregate(context, rows)],
    sort: [1, () => drawSort(context, rows, false)],
  });
  return context.draw.decide("outerLateral", 0.4)
    ? { form: "join", word: "LEFT JOIN", left, right, on: comparison`TRUE`, lateral: true }
    : { form: "join", word: "CROSS JOIN", left, right, lateral: true };
}
