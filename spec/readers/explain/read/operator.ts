/** One line of the text while it is being bound. */
import type { Catalog } from "../../../model/catalog.js";
import type { Dialect } from "../../../model/dialect.js";
import type { Doubt } from "../../../model/doubt.js";
import { InvalidPlanError, UnsupportedError } from "../../../model/errors.js";
import type { Plan } from "../../../model/plan.js";
import { Cursor } from "./cursor.js";
import type { Guesses } from "./guesses.js";
import type { Relation, RowShape } from "./relation.js";
import type { PlanSource } from "./source.js";
import { TermReader, type References, type Term } from "./terms.js";
import type { Attribute, OperatorNode, PlanTree } from "./tree.js";
import { usesIn, type Binder } from "./variables.js";

/** What all operators of one plan share. */
export interface Reading {
  readonly source: PlanSource;
  readonly tree: PlanTree;
  readonly catalog: Catalog;
  readonly dialect: Dialect;
  readonly distributed: boolean;
  readonly assumptions: Set<string>;
  readonly sessionValues: Set<Doubt>;
  readonly doubts: Set<Doubt>;
  /** The names that the projection above an operator gives to its columns, by position. */
  readonly namesAbove: Map<OperatorNode, ReadonlyMap<string, number>>;
  /** The other side of the pair. */
  readonly other?: Plan;
  readonly guesses: Guesses;
  /** While the step of a recursion is bound: its rows, by the name that it scans. */
  readonly spools: Map<string, Relation>;
  /** How many calls enclose the term that is being bound. */
  callDepth: number;
  bind(node: OperatorNode, binders: readonly Binder[]): Relation;
}

export type Parse<T> = (cursor: Cursor, terms: TermReader) => T;

/** Hands out each attribute once, so that none can be overlooked. */
export class Operator {
  private unread: readonly Attribute[];
  private declared?: readonly string[];

  constructor(
    readonly node: OperatorNode,
    /** The operator that it is read as, such as `MergeJoin`. */
    readonly kind: string,
    readonly reading: Reading,
    readonly binders: readonly Binder[],
  ) {
    this.unread = node.attributes;
  }

  /** Checks the number of inputs. */
  inputNodes(least: number, most = least): readonly OperatorNode[] {
    const { inputs, name } = this.node;
    if (inputs.length >= least && inputs.length <= most) return inputs;
    const wanted = `${most > least ? "at least " : ""}${least} input${least === 1 ? "" : "s"}`;
    throw new InvalidPlanError(`${name} takes ${wanted} but has ${inputs.length}`);
  }

  inputs(least: number, most = least): Relation[] {
    return this.inputNodes(least, most).map((input) => this.reading.bind(input, this.binders));
  }

  takeAll(test: (attribute: Attribute) => boolean): Attribute[] {
    const taken = this.unread.filter(test);
    const gone = new Set(taken);
    this.unread = this.unread.filter((attribute) => !gone.has(attribute));
    return taken;
  }

  parse<T>(attribute: Attribute, parse: Parse<T>, references?: References): T {
    const { source, tree } = this.reading;
    const cursor = new Cursor(attribute, source);
    const value = source.at(attribute.start, () =>
      parse(cursor, new TermReader(cursor, tree.subplans, references)),
    );
    cursor.finish();
    return value;
  }

  optional<T>(name: string, parse: Parse<T>, references?: References): T | undefined {
    const attribute = this.unread.find((candidate) => candidate.name === name);
    this.takeAll((candidate) => candidate === attribute);
    return attribute && this.parse(attribute, parse, references);
  }

  has(name: string): boolean {
    return this.unread.some((attribute) => attribute.name === name);
  }

  required<T>(name: string, parse: Parse<T>, references?: References): T {
    const value = this.optional(name, parse, references);
    if (value === undefined) throw new UnsupportedError(`${this.node.name} without the attribute ${name}`);
    return value;
  }

  flag(name: string): boolean {
    return this.optional(name, oneOf({ true: true, false: false })) ?? false;
  }

  /** Attributes that have no bearing on results. */
  ignore(...names: readonly string[]): void {
    this.takeAll(({ name }) => names.includes(name));
  }

  /** Its `variablesSet`. */
  variables(): readonly string[] {
    this.declared ??= this.takeAll(
      ({ name, text }) => name === "variablesSet" && text.startsWith("["),
    ).flatMap(({ text }) => text.match(/\$cor\d+/g) ?? []);
    return this.declared;
  }

  /** This operator as its subqueries see it. */
  binder(row: RowShape): Binder {
    const uses = usesIn(this.reading.source.text.slice(this.node.start, this.node.end));
    return { row, declared: this.variables(), uses, namesAbove: this.reading.namesAbove.get(this.node) };
  }

  finish(): void {
    const [attribute] = this.unread;
    if (attribute === undefined) return;
    const position = this.reading.source.position(attribute.start - attribute.name.length - 2);
    throw new UnsupportedError(`the attribute ${attribute.name} of ${this.node.name}`, position);
  }
}

export const aTerm: Parse<Term> = (_, terms) => terms.term();

/** One of some words, in any letter case. The keys are in lower case. */
export function oneOf<T>(words: Readonly<Record<string, T>>): Parse<T> {
  return (cursor) => {
    const { offset } = cursor;
    const word = cursor.match(/\w+/y)?.[0].toLowerCase() ?? "";
    if (Object.hasOwn(words, word)) return words[word];
    cursor.offset = offset;
    return cursor.fail();
  };
}

/** `[a, b]` */
export function listOf<T>(item: Parse<T>): Parse<T[]> {
  return (cursor, terms) => {
    cursor.expect("[");
    return cursor.list("]", () => item(cursor, terms));
  };
}
