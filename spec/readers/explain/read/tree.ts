/** The layout of EXPLAIN text: operators, their attributes as spans of text, and their inputs. */
import { InputError } from "../../../model/errors.js";
import { MAX_PLAN_DEPTH } from "../../../model/limits.js";
import type { PlanSource } from "./source.js";

/** `name=[text]`, where `text` starts at offset `start`. */
export interface Attribute {
  readonly name: string;
  readonly text: string;
  readonly start: number;
}

export interface OperatorNode {
  readonly name: string;
  /** Offsets of its name, and of the end of its line, subqueries included. */
  readonly start: number;
  readonly end: number;
  readonly attributes: readonly Attribute[];
  readonly inputs: OperatorNode[];
}

export interface PlanTree {
  readonly root: OperatorNode;
  /** Each subquery's plan, by the offset of its opening brace, with the offset after its closing one. */
  readonly subplans: ReadonlyMap<number, { readonly root: OperatorNode; readonly end: number }>;
}

const COST_SUFFIX = /[ \t]*[:,] *(?:rowcount|cumulative cost|id) = [^\n]*/y;

class TreeReader {
  readonly subplans = new Map<number, { root: OperatorNode; end: number }>();
  private readonly text: string;
  private offset = 0;

  constructor(private readonly source: PlanSource) {
    this.text = source.text;
  }

  /** Lines up to the end of the text or, in a subquery, to its closing brace. */
  block(depth: number): OperatorNode {
    const open: { node: OperatorNode; indent: number }[] = [];
    let root: OperatorNode | undefined;
    for (;;) {
      const space = this.take(/\s*/y) ?? "";
      if (this.offset === this.text.length || (depth > 0 && this.text[this.offset] === "}")) break;
      const indent = space.length - space.lastIndexOf("\n") - 1;
      while (open.length > 0 && open[open.length - 1].indent >= indent) open.pop();
      if (root && open.length === 0) {
        this.fail("a second plan starts here", "Indent each input further than its operator");
      }
      const level = depth + open.length + 1;
      if (level > MAX_PLAN_DEPTH) this.fail(`the plan nests more than ${MAX_PLAN_DEPTH} operators deep`);
      const node = this.operator(level);
      open.at(-1)?.node.inputs.push(node);
      open.push({ node, indent });
      root ??= node;
    }
    return root ?? this.fail("expected an operator");
  }

  private operator(depth: number): OperatorNode {
    const start = this.offset;
    const name = this.take(/[A-Za-z]\w*/y) ?? this.fail("expected an operator");
    const attributes: Attribute[] = [];
    if (this.take(/\(/y) && !this.take(/\)/y)) {
      do attributes.push(this.attribute(depth));
      while (this.take(/, ?/y));
      if (!this.take(/\)/y)) this.fail('expected "," or ")" after an attribute');
    }
    this.take(COST_SUFFIX);
    if (this.take(/[ \t]*(?=\n|$)/y) === undefined) this.fail("expected the end of the operator's line");
    return { name, start, end: this.offset, attributes, inputs: [] };
  }

  private attribute(depth: number): Attribute {
    const head = this.take(/.*?=\[/y) ?? this.fail("expected an attribute, as in name=[value]");
    const start = this.offset;
    // Brackets do not pair by kind, as in Sarg[(12..20]].
    for (let brackets = 1; brackets > 0;) {
      this.take(/[^'"()[\]{}\n]*/y);
      const opening = this.offset;
      if (this.take(/\{[ \t]*(?=\n)/y)) {
        const root = this.block(depth);
        if (!this.take(/\}/y)) this.fail("this subquery is never closed", undefined, opening);
        this.subplans.set(opening, { root, end: this.offset });
      } else if (this.take(/[([{]/y)) brackets++;
      else if (this.take(/[)\]}]/y)) brackets--;
      else if (!this.take(/'[^']*'|"[^"\n]*"|"/y)) {
        this.fail(
          "this attribute's brackets or quotes are never closed",
          "Check that the line is whole",
          start,
        );
      }
    }
    if (this.text[this.offset - 1] !== "]") this.fail('expected "]"', undefined, this.offset - 1);
    return { name: head.slice(0, -2), text: this.text.slice(start, this.offset - 1), start };
  }

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.offset;
    const found = pattern.exec(this.text)?.[0];
    this.offset += found?.length ?? 0;
    return found;
  }

  private fail(message: string, remedy?: string, offset = this.offset): never {
    throw new InputError(message, this.source.position(offset), remedy);
  }
}

export function readTree(source: PlanSource): PlanTree {
  const reader = new TreeReader(source);
  return { root: reader.block(0), subplans: reader.subplans };
}

/** The offset at which an operator and all its inputs end. */
export function subtreeEnd(node: OperatorNode): number {
  const last = node.inputs.at(-1);
  return last ? subtreeEnd(last) : node.end;
}
