/** UNION, INTERSECT and EXCEPT. */
import type { Context } from "./context.js";
import { drawLiteral } from "./literals.js";
import { drawPredicate } from "./predicates.js";
import { plainScope } from "./subqueries.js";
import { drawComputed, drawLeaf } from "./terms.js";
import {
  fieldsOf,
  isExact,
  phrase,
  type Branch,
  type Field,
  type QueryNode,
  type SetWord,
  type Term,
} from "./tree.js";

const MOST_COLUMNS = 7;

/** The first branch's columns: a few of its input's, perhaps with a constant. */
function leadingTerms(context: Context, input: QueryNode): Term[] {
  const { draw } = context;
  const fields = fieldsOf(input).filter(isExact);
  const keys = context.favouredFields(fields);
  const others = fields.filter((field) => !keys.includes(field));
  const terms: Term[] = draw.build("branchColumns", {
    some: [5, () => context.someFields(fields, draw.integer(1, 3))],
    keys: [3, () => draw.sample([...keys, ...draw.sample(others, draw.integer(0, 2))], Infinity)],
    all: [2, () => fields.slice(0, MOST_COLUMNS)],
  });
  const constant = terms.length === 0 || draw.decide("branchConstant", 0.1);
  return constant ? [...terms, drawLiteral(draw, "integer")] : terms;
}

/** Columns of `input` that line up with the first branch's: namesakes, but for an occasional twist. */
function matchingTerms(
  context: Context,
  input: QueryNode,
  leading: readonly Term[],
  fields: readonly Field[],
): Term[] {
  const { draw } = context;
  const scope = plainScope(input);
  const terms = fields.map(({ name, kind }, position) => {
    if (leading[position].form === "phrase")
      return draw.chance(0.6) ? leading[position] : drawLiteral(draw, kind);
    const namesakes = scope.fields.filter((field) => field.name === name && field.kind === kind);
    return namesakes.length > 0 ? draw.pick(namesakes) : drawLeaf(context, scope, kind);
  });
  const position = draw.integer(0, fields.length - 1);
  const { kind } = fields[position];
  const partner = fields.findIndex((field, index) => index !== position && field.kind === kind);
  return draw.build("alignment", {
    aligned: [12, () => terms],
    otherColumn: [2, () => terms.with(position, drawLeaf(context, scope, kind))],
    swapped: [partner < 0 ? 0 : 2, () => terms.with(position, terms[partner]).with(partner, terms[position])],
    computed: [1.5, () => terms.with(position, drawComputed(context, scope, kind))],
    notNull: [
      0.7,
      () =>
        terms.map(
          (term, i) => phrase(fields[i].kind)`COALESCE(${term}, ${drawLiteral(draw, fields[i].kind)})`,
        ),
    ],
    constant: [0.7, () => terms.with(position, drawLiteral(draw, kind))],
  });
}

/** The same operators over other tables, where the schema has some with the same columns. */
function overOtherTables({ draw, schema }: Context, input: QueryNode): QueryNode {
  const kinds = (columns: readonly { name: string; kind: string }[]): string =>
    columns.map(({ name, kind }) => `${name} ${kind}`).join();
  return JSON.parse(JSON.stringify(input), (_, node: QueryNode | null) => {
    if (node?.form !== "table") return node;
    const alike = schema.tables.filter(({ columns }) => kinds(columns) === kinds(node.fields));
    return { ...node, name: draw.pick(alike).name };
  }) as QueryNode;
}

export function drawSetWord({ draw }: Context, operator: "union" | "intersect" | "except"): SetWord {
  if (operator === "union") return draw.decide("unionDistinct", 0.3) ? "UNION" : "UNION ALL";
  if (operator === "intersect") return draw.decide("intersectAll", 0.3) ? "INTERSECT ALL" : "INTERSECT";
  return draw.decide("exceptAll", 0.3) ? "EXCEPT ALL" : "EXCEPT";
}

/** The first input that is drawn sets the columns, and so needs no projection over it. `reversed` puts it last. */
export function drawSetOperation(
  context: Context,
  word: SetWord,
  drawInput: (first: boolean) => QueryNode,
  reversed = false,
): QueryNode {
  const { draw } = context;
  const input = drawInput(true);
  const terms = leadingTerms(context, input);
  const fields = terms.map((term) =>
    term.form === "field" ? context.newField(term.kind, term.name) : context.newField("integer"),
  );
  const count = draw.decide("thirdBranch", context.tablesLeft > 1 ? 0.2 : 0) ? 3 : 2;
  const filtered = (): Branch => ({
    input: { form: "filter", input, predicate: drawPredicate(context, plainScope(input)) },
    terms,
  });
  if (draw.decide("sameSource", 0.12)) {
    return { form: "setOp", word, fields, branches: Array.from({ length: count }, filtered) };
  }
  const others = Array.from({ length: count - 1 }, (): Branch => {
    if (draw.decide("twinBranch", context.tablesLeft > 0 ? 0.12 : 0)) {
      context.tablesLeft--;
      return { input: overOtherTables(context, input), terms };
    }
    const other = drawInput(false);
    return { input: other, terms: matchingTerms(context, other, terms, fields) };
  });
  const branches = [{ input, terms }, ...others];
  return { form: "setOp", word, fields, branches: reversed ? branches.reverse() : branches };
}
