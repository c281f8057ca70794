/**
 * A generated query, as plain data. Operators nest freely, and print.ts folds them into SELECT blocks.
 * Expressions are SQL text with holes, so that one line adds a function to the generator.
 */

/**
 * Floats are kept away from anything that rounding could flip. A `ratio` is stored or is one correctly
 * rounded quotient, so it may be compared with a constant. An `approximate` is only ever output.
 * An `array` holds integers, and a `struct` an integer `n` and a text `s`.
 */
export type Kind =
  | "integer"
  | "decimal"
  | "text"
  | "boolean"
  | "date"
  | "timestamp"
  | "ratio"
  | "approximate"
  | "array"
  | "struct";

export interface Field {
  readonly form: "field";
  readonly id: number;
  readonly kind: Kind;
  /** The table column that it came from, as SQL spells it, or a plain name for a computed value. */
  readonly name: string;
}

/** How tightly a phrase binds. An operand is parenthesised unless it binds tighter than its parent. */
export const BINDING = { or: 1, and: 2, not: 3, comparison: 4, arithmetic: 5, atom: 6 } as const;

export type Part = string | Term | QueryNode;

export interface Phrase {
  readonly form: "phrase";
  /** A `clause`, such as FILTER (…), is no value, and may be left out. */
  readonly kind: Kind | "clause";
  readonly binding: number;
  readonly parts: readonly Part[];
}

export type Term = Field | Phrase;

/** An output column. One that passes a field on is that field. */
export interface Item {
  readonly field: Field;
  readonly term: Term;
}

export interface Branch {
  readonly input: QueryNode;
  readonly terms: readonly Term[];
}

export interface OrderKey {
  readonly field: Field;
  /** As in ` DESC NULLS LAST`. */
  readonly direction: string;
}

export type JoinWord = "JOIN" | `${"LEFT" | "RIGHT" | "FULL" | "CROSS" | "LEFT SEMI" | "LEFT ANTI"} JOIN`;
export type SetWord = `${"UNION" | "INTERSECT" | "EXCEPT"}${"" | " ALL"}`;

/** Grouping sets list positions among the keys. */
export type Grouping = "ROLLUP" | "CUBE" | readonly (readonly number[])[];

export type QueryNode =
  | {
      readonly form: "table";
      readonly name: string;
      readonly fields: readonly Field[];
      readonly hint?: string;
    }
  | {
      readonly form: "values";
      readonly fields: readonly Field[];
      readonly rows: readonly (readonly Term[])[];
    }
  | { readonly form: "filter"; readonly input: QueryNode; readonly predicate: Term }
  | { readonly form: "project"; readonly input: QueryNode; readonly items: readonly Item[] }
  | { readonly form: "distinct"; readonly input: QueryNode }
  /** A derived table, a common table expression or a view, where the printer would not need one. */
  | { readonly form: "nested"; readonly input: QueryNode; readonly as: "derived" | "common" | "view" }
  /** Text whose columns have the fields' names. `$0` stands for the first branch, with columns c1, c2 and so on. */
  | {
      readonly form: "written";
      readonly text: string;
      readonly fields: readonly Field[];
      readonly branches: readonly Branch[];
    }
  | {
      readonly form: "join";
      readonly word: JoinWord;
      readonly left: QueryNode;
      readonly right: QueryNode;
      readonly on?: Term;
      readonly lateral?: boolean;
      readonly hint?: string;
    }
  | {
      readonly form: "aggregate";
      readonly input: QueryNode;
      readonly keys: readonly Item[];
      readonly calls: readonly Item[];
      readonly grouping?: Grouping;
      readonly hint?: string;
    }
  | {
      readonly form: "setOp";
      readonly word: SetWord;
      readonly fields: readonly Field[];
      readonly branches: readonly Branch[];
    }
  | {
      readonly form: "sort";
      readonly input: QueryNode;
      readonly keys: readonly OrderKey[];
      readonly limit?: number;
      readonly offset?: number;
    };

export type QueryNodeOf<Form extends QueryNode["form"]> = Extract<QueryNode, { form: Form }>;

export function isTerm(part: Part): part is Term {
  return typeof part !== "string" && (part.form === "field" || part.form === "phrase");
}

export function isExact({ kind }: Term): boolean {
  return kind !== "ratio" && kind !== "approximate";
}

export function passOn(field: Field): Item {
  return { field, term: field };
}

export function fieldsOf(relation: QueryNode): readonly Field[] {
  switch (relation.form) {
    case "table":
    case "values":
    case "setOp":
    case "written":
      return relation.fields;
    case "project":
      return relation.items.map((item) => item.field);
    case "aggregate":
      return [...relation.keys, ...relation.calls].map((item) => item.field);
    case "join":
      if (/SEMI|ANTI/.test(relation.word)) return fieldsOf(relation.left);
      return [...fieldsOf(relation.left), ...fieldsOf(relation.right)];
    default:
      return fieldsOf(relation.input);
  }
}

export function hasSubquery(term: Term): boolean {
  if (term.form === "field") return false;
  return term.parts.some((part) => typeof part !== "string" && (!isTerm(part) || hasSubquery(part)));
}

type Hole = Part | number | readonly Term[];
type PhraseTag = (text: TemplateStringsArray, ...holes: Hole[]) => Phrase;

function partsOf(hole: Hole): Part[] {
  if (typeof hole === "number") return [String(hole)];
  if (!Array.isArray(hole)) return [hole as Part];
  return hole.flatMap((term: Term, index) => (index === 0 ? [term] : [", ", term]));
}

/** A template tag for a phrase. A list of terms in a hole is joined with commas. */
export function phrase(kind: Phrase["kind"], binding: number = BINDING.atom): PhraseTag {
  return (text, ...holes) => ({
    form: "phrase",
    kind,
    binding,
    parts: text.flatMap((piece, index) => (index === 0 ? [piece] : [...partsOf(holes[index - 1]), piece])),
  });
}

export const clause = phrase("clause");
export const comparison = phrase("boolean", BINDING.comparison);

export function connect(word: "AND" | "OR", terms: readonly Term[]): Term {
  if (terms.length === 1) return terms[0];
  const parts = terms.flatMap((term, index) => (index === 0 ? [term] : [` ${word} `, term]));
  return { form: "phrase", kind: "boolean", binding: word === "AND" ? BINDING.and : BINDING.or, parts };
}
