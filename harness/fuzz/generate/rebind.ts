/** Mends a query from which a part was cut, so that shrinking can remove any part without knowing who reads it. */
import { simplestLiteral } from "./literals.js";
import { fieldsOf, isTerm, type Field, type Item, type QueryNode, type Term } from "./tree.js";

/** The field itself if it is visible, else a namesake, else any of its kind. */
function standIn(field: Field, visible: readonly Field[]): Field | undefined {
  const alike = visible.filter(({ kind }) => kind === field.kind);
  return alike.find(({ id }) => id === field.id) ?? alike.find(({ name }) => name === field.name) ?? alike[0];
}

function rebindTerm(term: Term, visible: readonly Field[]): Term {
  if (term.form === "field") return standIn(term, visible) ?? simplestLiteral(term.kind);
  const parts = term.parts.map((part) => {
    if (typeof part === "string") return part;
    return isTerm(part) ? rebindTerm(part, visible) : rebind(part, visible);
  });
  return { ...term, parts };
}

function rebindItems(items: readonly Item[], visible: readonly Field[]): Item[] {
  return items.map(({ field, term }) => {
    const bound = rebindTerm(term, visible);
    return { field: bound.form === "field" ? { ...field, name: bound.name } : field, term: bound };
  });
}

export function rebind(relation: QueryNode, outer: readonly Field[] = []): QueryNode {
  if (relation.form === "table" || relation.form === "values") return relation;
  if (relation.form === "join") {
    const left = rebind(relation.left, outer);
    const right = rebind(relation.right, relation.lateral ? [...fieldsOf(left), ...outer] : outer);
    const on = relation.on && rebindTerm(relation.on, [...fieldsOf(left), ...fieldsOf(right), ...outer]);
    return { ...relation, left, right, on };
  }
  if (relation.form === "setOp" || relation.form === "written") {
    const branches = relation.branches.map((branch) => {
      const input = rebind(branch.input, outer);
      return { input, terms: branch.terms.map((term) => rebindTerm(term, [...fieldsOf(input), ...outer])) };
    });
    if (relation.form === "written") return { ...relation, branches };
    const fields = relation.fields.map((field, position) => {
      const term = branches[0].terms[position];
      return term.form === "field" ? { ...field, name: term.name } : field;
    });
    return { ...relation, fields, branches };
  }
  const input = rebind(relation.input, outer);
  const own = fieldsOf(input);
  switch (relation.form) {
    case "filter":
      return { ...relation, input, predicate: rebindTerm(relation.predicate, [...own, ...outer]) };
    case "project":
      return { ...relation, input, items: rebindItems(relation.items, [...own, ...outer]) };
    case "aggregate":
      return {
        ...relation,
        input,
        keys: rebindItems(relation.keys, own),
        calls: rebindItems(relation.calls, own),
      };
    case "sort": {
      const keys = relation.keys.flatMap((key) => {
        const field = standIn(key.field, own);
        return field ? [{ ...key, field }] : [];
      });
      return { ...relation, input, keys };
    }
    default:
      return { ...relation, input };
  }
}
