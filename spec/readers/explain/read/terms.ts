/** The syntax of expressions, before columns and functions are looked up. */
import { InputError, UnsupportedError } from "../../../model/errors.js";
import type { Literal } from "../../../model/expr.js";
import { MAX_PLAN_EXPRESSION_DEPTH } from "../../../model/limits.js";
import type { Frame } from "../../../model/plan.js";
import type { SqlType } from "../../../model/types.js";
import { EXCLUSION_NAMES, spelledAs } from "../spelling/vocabulary.js";
import type { Cursor } from "./cursor.js";
import { readLiteral, readType } from "./literals.js";
import { readSarg, type Sarg } from "./sarg.js";
import type { PlanSource } from "./source.js";
import type { OperatorNode, PlanTree } from "./tree.js";

export type Term = { readonly start: number } & (
  | {
      readonly kind: "ordinal";
      readonly index: number;
      /** Within this input of a HyperGraph. */ readonly node?: number;
    }
  | { readonly kind: "field"; readonly variable: string; readonly name: string }
  /** `$2.TYPE`: a field of a struct, or of a field of it. */
  | { readonly kind: "member"; readonly struct: Term; readonly path: readonly string[] }
  | { readonly kind: "literal"; readonly literal: Literal }
  /** `CURRENT_TIMESTAMP`, or the `YEAR` of `FLAG(YEAR)`. */
  | { readonly kind: "word"; readonly word: string }
  | { readonly kind: "sarg"; readonly sarg: Sarg }
  | { readonly kind: "plan"; readonly root: OperatorNode }
  | { readonly kind: "lambda"; readonly body: Term }
  /** The one parameter of the lambda around it. */
  | { readonly kind: "element" }
  | CallTerm
);

export interface CallTerm {
  readonly kind: "call";
  readonly start: number;
  readonly name: string;
  readonly args: readonly Term[];
  readonly distinct: boolean;
  /** A cast's target. */
  readonly type?: SqlType;
  readonly ignoreNulls: boolean;
  readonly withinGroup?: readonly OrderTerm<number>[];
  readonly withinDistinct?: readonly Term[];
  readonly filter?: Term;
  readonly over?: WindowTerm;
}

export interface OrderTerm<Key = Term> {
  readonly key: Key;
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

/** `distance` is absent for UNBOUNDED, and `sign` is 0 for CURRENT ROW. */
export interface BoundTerm {
  readonly sign: -1 | 0 | 1;
  readonly distance?: Term;
}

export interface FrameTerm extends Pick<Frame, "unit" | "exclude"> {
  readonly start: BoundTerm;
  readonly end: BoundTerm;
}

export interface WindowTerm {
  readonly partitionBy: readonly Term[];
  readonly orderBy: readonly OrderTerm[];
  readonly frame?: FrameTerm;
}

const NAME = /(?:[=<>!]+ (?:SOME|ALL)|\/INT|[=<>!+*/%|&^~-]+|[A-Za-z_$][\w$]*(?: [A-Z]+)*)(?=\()/y;

/** How some values that the model lacks begin. */
const FOREIGN: readonly (readonly [RegExp, string])[] = [
  [/X'/y, "a binary literal"],
  [/\([\w, ]*\) ->/y, "a lambda expression"],
  [/(?:MULTI)?(?:POINT|LINESTRING|POLYGON) /y, "a geometry literal"],
];

/** `DESC`, `ASC-nulls-first`, `DESC LAST`, `NULLS FIRST` and the like, or nothing. NULL sorts high unless it says otherwise. */
export function readDirection<Key>(cursor: Cursor, key: Key): OrderTerm<Key> {
  const descending = /desc/i.test(cursor.match(/S?(?:ASC|DESC)(?:ending)?\b/iy)?.[0] ?? "");
  const nulls = cursor.match(/(?:-nulls-|NULLS )?(first|last)\b/iy)?.[1].toLowerCase();
  return { key, descending, nullsFirst: nulls === undefined ? descending : nulls === "first" };
}

/** `[0, 2 DESC]` */
export function readCollation(cursor: Cursor): OrderTerm<number>[] {
  cursor.expect("[");
  return cursor.list("]", () => readDirection(cursor, cursor.integer()));
}

/** `{0, 2}` */
export function readOrdinalSet(cursor: Cursor): number[] {
  cursor.expect("{");
  return cursor.list("}", () => cursor.integer());
}

export function tooDeep(source: PlanSource, offset: number): InputError {
  return new InputError(
    `the expression nests more than ${MAX_PLAN_EXPRESSION_DEPTH} deep`,
    source.position(offset),
  );
}

/** Ways to refer to a value, beside `$3`. */
export interface References {
  /** The term that a Calc's `$t3` stands for. */
  readonly slot?: (index: number) => Term;
  /** The input's columns, where the text names them as Flink does. */
  readonly names?: readonly string[];
}

const INFIX = /(?:[=<>!+*/%|-]+|AND|OR)(?= )/y;
const POSTFIX = /IS (?:NOT )?(?:NULL|TRUE|FALSE)\b/y;

const plainCall = (start: number, name: string, args: readonly Term[]): CallTerm => ({
  kind: "call",
  start,
  name,
  args,
  distinct: false,
  ignoreNulls: false,
});

export class TermReader {
  private depth = 0;
  /** The parameter of the lambda that is being read. */
  private parameter?: string;

  constructor(
    private readonly cursor: Cursor,
    private readonly subplans: PlanTree["subplans"],
    private readonly references: References = {},
  ) {}

  /** A reader that goes on from here, with other references. */
  over(references: References): TermReader {
    return new TermReader(this.cursor, this.subplans, references);
  }

  term(): Term {
    const start = this.cursor.offset;
    return this.cursor.source.at(start, () => {
      if (++this.depth > MAX_PLAN_EXPRESSION_DEPTH) throw tooDeep(this.cursor.source, start);
      const term =
        this.lambda(start) ??
        this.flinkTerm(start) ??
        this.reference(start) ??
        this.constant(start) ??
        this.call(start) ??
        this.word(start);
      this.depth--;
      const test = this.references.names && this.cursor.match(POSTFIX);
      return test ? plainCall(start, test[0], [term]) : term;
    });
  }

  /** `ROWS BETWEEN 1 PRECEDING AND CURRENT ROW` in either letter case, or `ROWS 1 PRECEDING`. */
  frame(): FrameTerm | undefined {
    const { cursor } = this;
    const unit = cursor.match(/(?:rows|range|groups)\b/iy)?.[0].toLowerCase() as Frame["unit"] | undefined;
    let bounds: Pick<FrameTerm, "start" | "end"> = { start: { sign: -1 }, end: { sign: 0 } };
    if (unit && cursor.match(/between\b/iy)) {
      const start = this.bound();
      if (!cursor.match(/and\b/iy)) cursor.fail();
      bounds = { start, end: this.bound() };
    } else if (unit) bounds = { ...bounds, start: this.bound() };
    const excluded = cursor.match(/EXCLUDE (CURRENT ROW|GROUP|TIES|NO OTHERS?)/y);
    const exclude = excluded && spelledAs(EXCLUSION_NAMES, excluded[1]);
    return unit || exclude ? { unit: unit ?? "range", ...bounds, ...(exclude && { exclude }) } : undefined;
  }

  private bound(): BoundTerm {
    if (this.cursor.take("CURRENT ROW")) return { sign: 0 };
    const distance = this.cursor.take("UNBOUNDED") ? undefined : this.term();
    const [side] = this.cursor.match(/PRECEDING|FOLLOWING/y) ?? this.cursor.fail();
    return { sign: side === "PRECEDING" ? -1 : 1, distance };
  }

  /** `(X) -> body` outside any other lambda, or its parameter. */
  private lambda(start: number): Term | undefined {
    const { cursor, parameter } = this;
    if (parameter !== undefined) {
      if (cursor.match(/\w+(?![\w(.:])/y)?.[0] === parameter) return { kind: "element", start };
      cursor.offset = start;
      return undefined;
    }
    this.parameter = cursor.match(/\(([A-Za-z_]\w*)\) ->/y)?.[1];
    if (this.parameter === undefined) return undefined;
    const body = this.term();
    this.parameter = undefined;
    return { kind: "lambda", start, body };
  }

  /** A column's name, `CAST(a AS INTEGER)`, or `(a + b)`. */
  private flinkTerm(start: number): Term | undefined {
    const { cursor } = this;
    const { names } = this.references;
    if (names === undefined) return undefined;
    if (cursor.take("CAST(")) {
      const operand = this.term();
      const type = cursor.take("AS ") ? readType(cursor) : undefined;
      cursor.expect(")");
      if (!type && !cursor.take(":")) throw new UnsupportedError("a CAST whose type the text does not show");
      return { ...plainCall(start, "CAST", [operand]), type: type ?? readType(cursor) };
    }
    if (cursor.take("(")) {
      let term = this.term();
      const operators: string[] = [];
      const operands = [term];
      for (let operator; (operator = cursor.match(INFIX)?.[0]); operands.push(this.term()))
        operators.push(operator);
      if (new Set(operators).size > 1) cursor.fail();
      if (operators.length > 0) term = plainCall(start, operators[0], operands);
      cursor.expect(")");
      return term;
    }
    const index = names.indexOf(cursor.match(/[\p{L}\p{N}_$]+(?![\p{L}\p{N}_$('[.:])/uy)?.[0] ?? " ");
    if (index >= 0) return { kind: "ordinal", start, index };
    cursor.offset = start;
    return undefined;
  }

  private reference(start: number): Term | undefined {
    const { cursor } = this;
    const access = cursor.match(/\$(t?)(\d+)\.([^\s,()[\]]+)/y);
    if (access) {
      // A Calc puts a variable in one slot, and reads its fields in others.
      const row = access[1] ? this.references.slot?.(Number(access[2])) : undefined;
      if (row?.kind === "field" && row.name === "") return { ...row, start, name: access[3] };
      const struct: Term = row ?? { kind: "ordinal", start, index: Number(access[2]) };
      return { kind: "member", start, struct, path: access[3].split(".") };
    }
    const parameter = cursor.match(/\?\d+/y);
    if (parameter)
      return { kind: "call", start, name: parameter[0], args: [], distinct: false, ignoreNulls: false };
    const ordinal = cursor.match(/\$(\d+)/y);
    if (ordinal) return { kind: "ordinal", start, index: Number(ordinal[1]) };
    const slot = this.references.slot && cursor.match(/\$t(\d+)/y);
    if (slot) return this.references.slot?.(Number(slot[1]));
    const inNode = cursor.match(/node\((\d+)\)_field\((\d+)\)/y);
    if (inNode) return { kind: "ordinal", start, node: Number(inNode[1]), index: Number(inNode[2]) };
    const field = cursor.match(/(\$cor\d+)(?:\.([^\s,()[\]]+))?/y);
    return field && { kind: "field", start, variable: field[1], name: field[2] ?? "" };
  }

  private constant(start: number): Term | undefined {
    const { cursor } = this;
    const subplan = this.subplans.get(start);
    if (subplan) {
      cursor.offset = subplan.end;
      return { kind: "plan", start, root: subplan.root };
    }
    if (cursor.take("Sarg[")) return { kind: "sarg", start, sarg: readSarg(cursor) };
    const flag = cursor.match(/FLAG\((\w+)\)/y);
    if (flag) return { kind: "word", start, word: flag[1] };
    const foreign = FOREIGN.find(([pattern]) => cursor.match(pattern));
    if (foreign) throw new UnsupportedError(foreign[1]);
    const literal = readLiteral(cursor);
    return literal && { kind: "literal", start, literal };
  }

  private word(start: number): Term {
    const [word] = this.cursor.match(/[A-Z_]+\b/y) ?? this.cursor.fail();
    return { kind: "word", start, word };
  }

  private terms(): Term[] {
    return this.cursor.list(")", () => this.term());
  }

  private call(start: number): Term | undefined {
    const { cursor } = this;
    const name = cursor.match(NAME)?.[0];
    if (name === undefined) return undefined;
    cursor.expect("(");
    if (cursor.take("APPROXIMATE "))
      throw new UnsupportedError(`approximate ${name}, which has no single result`);
    const distinct = cursor.take("DISTINCT ");
    const args = this.terms();
    const type = cursor.take(":") ? readType(cursor) : undefined;
    const ignoreNulls = cursor.match(/(IGNORE|RESPECT) NULLS/y)?.[1] === "IGNORE";
    const withinDistinct = cursor.take("WITHIN DISTINCT (") ? this.terms() : undefined;
    const withinGroup = cursor.take("WITHIN GROUP (") ? readCollation(cursor) : undefined;
    if (withinGroup) cursor.expect(")");
    const filter = cursor.take("FILTER ") ? this.term() : undefined;
    const over = cursor.take("OVER (") ? this.window() : undefined;
    const clauses = { distinct, type, ignoreNulls, withinDistinct, withinGroup, filter, over };
    const term: Term = { kind: "call", start, name, args, ...clauses };
    const path = cursor.match(/\.([^\s,()[\]]+)/y)?.[1].split(".");
    return path ? { kind: "member", start, struct: term, path } : term;
  }

  private window(): WindowTerm {
    const { cursor } = this;
    const clause = <T>(keyword: string, item: () => T): T[] => {
      const items = cursor.take(keyword) ? [item()] : [];
      while (items.length > 0 && cursor.take(",")) items.push(item());
      return items;
    };
    const partitionBy = clause("PARTITION BY ", () => this.term());
    const orderBy = clause("ORDER BY ", () => readDirection(cursor, this.term()));
    const frame = this.frame();
    cursor.expect(")");
    return { partitionBy, orderBy, frame };
  }
}
