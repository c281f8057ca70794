/** Filter, Project and Calc. */
import { InputError, InvalidPlanError, UnsupportedError } from "../../../model/errors.js";
import { MAX_CALC_TERMS, MAX_PLAN_EXPRESSION_DEPTH } from "../../../model/limits.js";
import { Scope } from "./expressions.js";
import { aTerm, listOf, type Operator } from "./operator.js";
import { isEmptyOfUnknownWidth, projected, relationOf, widened, type Relation } from "./relation.js";
import type { Term } from "./terms.js";
import type { Attribute } from "./tree.js";
import { Windows } from "./windows.js";

export interface Output {
  readonly name: string;
  readonly term: Term;
}

export function filtered(operator: Operator, input: Relation, condition: Term): Relation {
  const predicate = new Scope(operator, input).condition(condition);
  return { ...input, plan: { kind: "filter", input: input.plan, predicate } };
}

export function bindFilter(operator: Operator): Relation {
  const condition = operator.required("condition", aTerm);
  operator.variables();
  const [input] = operator.inputs(1);
  return isEmptyOfUnknownWidth(input) ? input : filtered(operator, input, condition);
}

export function project(
  operator: Operator,
  input: Relation,
  outputs: readonly Output[],
  windows: Windows,
): Relation {
  const scope: Scope = new Scope(operator, input, {
    window: (term, over) => windows.over(term, over, scope),
  });
  const exprs = outputs.map(({ name, term }, position) => ({
    name: name || `$f${position}`,
    expr: scope.expr(term),
  }));
  return relationOf(
    projected(windows.plan(), exprs),
    outputs.map(({ name }) => name),
  );
}

/** One output, or several in the short form that Calcite uses in digests: `inputs=[0..2], exprs=[[…]]`. */
function outputsIn(attribute: Attribute, operator: Operator, input: Relation): Output[] {
  const { name, text, start } = attribute;
  if (name === "exprs" && text.startsWith("[")) {
    return operator.parse(attribute, listOf(aTerm)).map((term) => ({ name: "", term }));
  }
  if (
    name === "inputs" &&
    text === "0" &&
    !operator.node.attributes.some((other) => other.name === "exprs")
  ) {
    throw new UnsupportedError("inputs=[0], which is either the first column or a constant named inputs");
  }
  const span = name === "inputs" ? /^0(?:\.\.(\d{1,4}))?$/.exec(text) : null;
  if (!span) return [{ name, term: operator.parse(attribute, aTerm) }];
  return Array.from({ length: Number(span[1] ?? 0) + 1 }, (_, index) => ({
    name: input.names[index] ?? "",
    term: { kind: "ordinal", start, index },
  }));
}

export function bindProject(operator: Operator): Relation {
  operator.variables();
  const passed = operator.node.attributes.filter(({ text }) => /^\$\d+$/.test(text));
  const names = new Map(passed.map(({ name, text }) => [name, Number(text.slice(1))]));
  operator.reading.namesAbove.set(operator.inputNodes(1)[0], names);
  const [input] = operator.inputs(1);
  const outputs = operator.takeAll(() => true).flatMap((attribute) => outputsIn(attribute, operator, input));
  return project(operator, input, outputs, new Windows(input));
}

interface Extent {
  readonly size: number;
  readonly depth: number;
}

/** A Calc's slots. Each use of one stands for its whole definition, so a slot is evaluated only on demand. */
class Slots {
  private readonly terms: Term[] = [];
  private readonly extents = new Map<Term, Extent>();

  constructor(private readonly operator: Operator) {}

  get count(): number {
    return this.terms.length;
  }

  define(term: Term): void {
    this.terms.push(term);
  }

  at(index: number): Term {
    if (index < this.terms.length) return this.terms[index];
    throw new InvalidPlanError(`$t${index} is used before it is defined`);
  }

  parse(attribute: Attribute): Term {
    const term = this.operator.parse(attribute, aTerm, { slot: (index) => this.at(index) });
    const { size, depth } = this.extent(term);
    if (size <= MAX_CALC_TERMS && depth <= MAX_PLAN_EXPRESSION_DEPTH) return term;
    throw new InputError(
      `written out, this slot has more than ${MAX_CALC_TERMS} terms or ${MAX_PLAN_EXPRESSION_DEPTH} levels`,
      this.operator.reading.source.position(attribute.start),
    );
  }

  private extent(term: Term): Extent {
    if (term.kind === "lambda") return this.extent(term.body);
    if (term.kind === "member") return this.extent(term.struct);
    if (term.kind !== "call") return { size: 1, depth: 1 };
    const keys = term.over ? [...term.over.partitionBy, ...term.over.orderBy.map(({ key }) => key)] : [];
    const extent =
      this.extents.get(term) ??
      [...term.args, ...keys]
        .map((operand) => this.extent(operand))
        .reduce(
          (sum, { size, depth }) => ({ size: sum.size + size, depth: Math.max(sum.depth, depth + 1) }),
          { size: 1, depth: 1 },
        );
    this.extents.set(term, extent);
    return extent;
  }
}

/** The number of slots that `expr#0..7` or `proj#0..7` covers. */
function spanOf({ name }: Attribute): number {
  const span = /^\w+#0(?:\.\.(\d+))?$/.exec(name);
  if (!span) throw new UnsupportedError(`the attribute ${name} of a Calc`);
  return Number(span[1] ?? 0) + 1;
}

export function bindCalc(operator: Operator): Relation {
  operator.variables();
  const [inputs] = operator.takeAll(({ text }) => text === "{inputs}");
  const width = inputs ? spanOf(inputs) : 0;
  const input = { ...widened(operator.inputs(1)[0], width), open: false };
  if (width > input.columns.length) {
    throw new InvalidPlanError(`the Calc reads ${width} columns, but its input has ${input.columns.length}`);
  }
  const slots = new Slots(operator);
  for (let index = 0; index < width; index++) slots.define({ kind: "ordinal", start: inputs.start, index });

  const outputs: Output[] = [];
  let condition: Term | undefined;
  for (const attribute of operator.takeAll(() => true)) {
    if (attribute.name === `expr#${slots.count}`) slots.define(slots.parse(attribute));
    else if (attribute.name.startsWith("expr#"))
      throw new InvalidPlanError(`${attribute.name} is out of sequence`);
    else if (attribute.name === "$condition") condition = slots.parse(attribute);
    else if (attribute.text !== "{exprs}")
      outputs.push({ name: attribute.name, term: slots.parse(attribute) });
    else {
      for (let index = 0; index < spanOf(attribute); index++) {
        outputs.push({ name: input.names[index] ?? "", term: slots.at(index) });
      }
    }
  }
  const kept = condition ? filtered(operator, input, condition) : input;
  const windows = new Windows(kept);
  const result = project(operator, kept, outputs, windows);
  if (condition && !windows.isEmpty) throw new UnsupportedError("a Calc with both a condition and a window");
  return result;
}
