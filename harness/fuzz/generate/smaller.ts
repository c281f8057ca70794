/** The queries that are one cut smaller than a given one, boldest cuts first. They may need `rebind`. */
import { simplestLiteral } from "./literals.js";
import {
  clause,
  connect,
  isTerm,
  BINDING,
  type Branch,
  type Item,
  type Part,
  type Phrase,
  type QueryNode,
  type QueryNodeOf,
  type Term,
} from "./tree.js";

type Shrinker<T> = (value: T) => Iterable<T>;

function* mapped<T, U>(values: Iterable<T>, change: (value: T) => U): Generator<U> {
  for (const value of values) yield change(value);
}

/** The list without each of its items in turn, unless that leaves fewer than `least`. */
export function withoutEach<T>(items: readonly T[], least = 0): T[][] {
  return items.length > least ? items.map((_, index) => items.toSpliced(index, 1)) : [];
}

function* withEachSmaller<T>(items: readonly T[], shrinker: Shrinker<T>): Generator<T[]> {
  for (const [index, item] of items.entries()) {
    yield* mapped(shrinker(item), (smaller) => items.with(index, smaller));
  }
}

function descendants(term: Phrase): Term[] {
  return term.parts
    .filter(isTerm)
    .flatMap((part) => [part, ...(part.form === "phrase" ? descendants(part) : [])]);
}

function subqueriesOf(part: Part): QueryNode[] {
  if (typeof part === "string" || part.form === "field") return [];
  return isTerm(part) ? part.parts.flatMap(subqueriesOf) : [part];
}

function smallerParts(part: Part): Iterable<Part> {
  if (typeof part === "string") return [];
  return isTerm(part) ? smallerTerms(part) : smallerRelations(part);
}

function* smallerOperands(term: Term): Generator<Term> {
  if (term.form === "field") return;
  yield* mapped(withEachSmaller(term.parts, smallerParts), (parts) => ({ ...term, parts }));
}

function* smallerTerms(term: Term): Generator<Term> {
  if (term.form === "field") return;
  if (term.kind === "clause") {
    yield clause``;
  } else {
    yield* descendants(term).filter(({ kind }) => kind === term.kind);
    // No field has this id, so `rebind` puts one of the right kind in its place.
    yield { form: "field", id: 0, kind: term.kind, name: "" };
    yield simplestLiteral(term.kind);
  }
  if (term.binding === BINDING.and || term.binding === BINDING.or) {
    const word = term.binding === BINDING.and ? "AND" : "OR";
    yield* mapped(withoutEach(term.parts.filter(isTerm), 2), (terms) => connect(word, terms));
  }
  yield* smallerOperands(term);
}

function itemShrinker(shrinker: Shrinker<Term>): Shrinker<Item> {
  return (item) => mapped(shrinker(item.term), (term) => ({ ...item, term }));
}

function* smallerJoins(join: QueryNodeOf<"join">): Generator<QueryNode> {
  yield* [join.left, join.right];
  yield* mapped(smallerRelations(join.left), (left) => ({ ...join, left }));
  yield* mapped(smallerRelations(join.right), (right) => ({ ...join, right }));
  if (join.hint) yield { ...join, hint: undefined };
  if (join.lateral) yield { ...join, lateral: false };
  if (join.on === undefined) return;
  yield { ...join, word: "JOIN" };
  yield* mapped(smallerTerms(join.on), (on) => ({ ...join, on }));
}

function* smallerBranches(branch: Branch): Generator<Branch> {
  yield* mapped(smallerRelations(branch.input), (input) => ({ ...branch, input }));
  yield* mapped(withEachSmaller(branch.terms, smallerTerms), (terms) => ({ ...branch, terms }));
}

function* smallerSetOperations(operation: QueryNodeOf<"setOp">): Generator<QueryNode> {
  const { fields, branches } = operation;
  for (const { input, terms } of branches) {
    yield input;
    yield {
      form: "project",
      input,
      items: fields.map((field, position) => ({ field, term: terms[position] })),
    };
  }
  yield* mapped(withoutEach(branches, 2), (fewer) => ({ ...operation, branches: fewer }));
  for (const [position, fewer] of withoutEach(fields, 1).entries()) {
    const narrower = branches.map((branch) => ({ ...branch, terms: branch.terms.toSpliced(position, 1) }));
    yield { ...operation, fields: fewer, branches: narrower };
  }
  yield* mapped(withEachSmaller(branches, smallerBranches), (smaller) => ({
    ...operation,
    branches: smaller,
  }));
}

function* smallerAggregates(aggregate: QueryNodeOf<"aggregate">): Generator<QueryNode> {
  const { keys, calls, grouping } = aggregate;
  yield { ...aggregate, hint: undefined };
  yield { ...aggregate, grouping: undefined };
  yield* mapped(withoutEach(calls, keys.length > 0 ? 0 : 1), (fewer) => ({ ...aggregate, calls: fewer }));
  for (const [position, fewer] of withoutEach(keys, calls.length > 0 ? 0 : 1).entries()) {
    const renumbered = (set: readonly number[]): number[] =>
      set.filter((key) => key !== position).map((key) => (key > position ? key - 1 : key));
    yield {
      ...aggregate,
      keys: fewer,
      grouping: typeof grouping === "object" ? grouping.map(renumbered) : grouping,
    };
  }
  if (typeof grouping === "object") {
    yield* mapped(withoutEach(grouping, 1), (sets) => ({ ...aggregate, grouping: sets }));
  }
  yield* mapped(withEachSmaller(calls, itemShrinker(smallerOperands)), (items) => ({
    ...aggregate,
    calls: items,
  }));
  yield* mapped(withEachSmaller(keys, itemShrinker(smallerTerms)), (items) => ({
    ...aggregate,
    keys: items,
  }));
}

function* smallerSorts(sort: QueryNodeOf<"sort">): Generator<QueryNode> {
  yield { ...sort, offset: undefined };
  yield { ...sort, limit: undefined };
  yield* mapped(withoutEach(sort.keys), (keys) => ({ ...sort, keys }));
  yield* mapped(
    withEachSmaller(sort.keys, (key) => [{ ...key, direction: "" }]),
    (keys) => ({ ...sort, keys }),
  );
}

function* smallerValues(values: QueryNodeOf<"values">): Generator<QueryNode> {
  yield* mapped(withoutEach(values.rows, 1), (rows) => ({ ...values, rows }));
  for (const [position, fields] of withoutEach(values.fields, 1).entries()) {
    yield { ...values, fields, rows: values.rows.map((row) => row.toSpliced(position, 1)) };
  }
}

export function* smallerRelations(relation: QueryNode): Generator<QueryNode> {
  if (relation.form === "table") return yield* relation.hint ? [{ ...relation, hint: undefined }] : [];
  if (relation.form === "values") return yield* smallerValues(relation);
  if (relation.form === "join") return yield* smallerJoins(relation);
  if (relation.form === "setOp") return yield* smallerSetOperations(relation);
  if (relation.form === "written") {
    yield* relation.branches.map(({ input }) => input);
    return yield* mapped(withEachSmaller(relation.branches, smallerBranches), (branches) => ({
      ...relation,
      branches,
    }));
  }
  yield relation.input;
  if (relation.form === "filter") yield* subqueriesOf(relation.predicate);
  if (relation.form === "project") yield* relation.items.flatMap((item) => subqueriesOf(item.term));
  if (relation.form === "project")
    yield* mapped(withoutEach(relation.items, 1), (items) => ({ ...relation, items }));
  yield* mapped(smallerRelations(relation.input), (input) => ({ ...relation, input }));
  switch (relation.form) {
    case "filter":
      return yield* mapped(smallerTerms(relation.predicate), (predicate) => ({ ...relation, predicate }));
    case "project":
      return yield* mapped(withEachSmaller(relation.items, itemShrinker(smallerTerms)), (items) => ({
        ...relation,
        items,
      }));
    case "aggregate":
      return yield* smallerAggregates(relation);
    case "sort":
      return yield* smallerSorts(relation);
  }
}
