import type { Dialect } from "../../../spec/model/dialect.js";
import { readsOnly } from "./styles.js";
import type { Draw } from "./draw.js";
import type { FeatureName } from "./features.js";
import type { Schema, SchemaTable } from "./schema.js";
import { isExact, type Field, type Item, type Kind, type Term } from "./tree.js";

/** What an expression may read, and how much more it may nest. */
export interface Scope {
  readonly fields: readonly Field[];
  /** The fields of enclosing queries. */
  readonly outer: readonly Field[];
  readonly depth: number;
  readonly subqueries: boolean;
}

const FAVOUR = 3;
const TERMS_RECALLED = 2;

/** The state of generating one query. */
export class Context {
  /** How many more tables the query may read before operators stop branching. */
  tablesLeft = 5;
  lastTable?: SchemaTable;
  private lastId = 0;
  private readonly terms: Term[] = [];

  constructor(
    readonly draw: Draw,
    readonly schema: Schema,
    readonly dialect: Dialect,
    /** Those that this query is to have. */
    readonly features: readonly FeatureName[] = [],
  ) {}

  newField(kind: Kind, name = "x"): Field {
    return { form: "field", id: ++this.lastId, kind, name };
  }

  itemOf(term: Term): Item {
    return { field: term.form === "field" ? term : this.newField(term.kind as Kind), term };
  }

  remember(term: Term): Term {
    if (this.draw.dense) this.terms.push(term);
    return term;
  }

  /** The last few terms, where they fit. Many rules look for one term in two places. */
  recall({ fields }: Scope, kind: Kind): Term[] {
    return this.terms.slice(-TERMS_RECALLED).filter((term) => term.kind === kind && readsOnly(term, fields));
  }

  /** Up to `count` of the fields, with a liking for keys and for computed values. */
  someFields(fields: readonly Field[], count: number): Field[] {
    const { draw, schema } = this;
    return draw.sample(fields, count, ({ name }) => {
      if (name === "x") return draw.style ? FAVOUR ** 2 : FAVOUR;
      return schema.favoured.includes(name) ? FAVOUR : 1;
    });
  }

  fieldOfKind(fields: readonly Field[], kind: Kind): Field | undefined {
    const alike = fields.filter((field) => field.kind === kind);
    return this.someFields(alike, 1)[0];
  }

  /** One field for each favoured name that `fields` has, so often a whole bucket key. */
  favouredFields(fields: readonly Field[]): Field[] {
    return this.schema.favoured
      .flatMap((name) =>
        this.draw.sample(
          fields.filter((field) => field.name === name && isExact(field)),
          1,
        ),
      )
      .slice(0, 3);
  }
}
