/** The layout of a physical plan: one operator to a line, as `Name[id]@group ( attribute=value, … )`. */
import { InputError, positionAt, UnsupportedError } from "../../model/errors.js";
import { MAX_PLAN_DEPTH } from "../../model/limits.js";
import { is, nestBrackets, splitAt, type Item, type Token } from "../sql/text/tokens.js";
import { LINE_START } from "./forms.js";
import type { Lexer } from "./lexer.js";

const OPERATOR_LINE = new RegExp(`(${LINE_START})(Physical\\w+|(?<=[|+]--)[A-Za-z]\\w*)(.*)`, "gm");

/** These print the operator that they stand for inside themselves. */
const WRAPPER = /^Physical(DeferMaterialize\w+|LazyMaterialize\w+Scan|StorageLayerAggregate)$/;

export class Operator {
  readonly inputs: Operator[] = [];
  /** Where each attribute's value starts among the tokens. Those of nested values count too. */
  private readonly starts = new Map<string, number>();

  constructor(
    /** Without `Physical`. */
    readonly name: string,
    /** The line after the name. */
    readonly rest: string,
    readonly offset: number,
    private readonly tokens: readonly Token[],
    private readonly text: string,
    readonly wrapper?: string,
  ) {
    tokens.forEach((token, index) => {
      const next: Token | undefined = tokens[index + 1];
      const opens =
        token.kind === "word" && is(next, "=") && next.offset === token.offset + token.text.length;
      if (opens && !this.starts.has(token.text)) this.starts.set(token.text, index + 2);
    });
  }

  get attributes(): string[] {
    return [...this.starts.keys()];
  }

  has(attribute: string): boolean {
    return this.starts.has(attribute);
  }

  /** Values are read only on demand, since some, such as runtime filters, leave brackets open. */
  value(attribute: string): Item[] {
    const start = this.starts.get(attribute);
    if (start === undefined) {
      const remedy =
        "Check that the line is whole. Older releases of Doris print too little for some operators";
      throw new UnsupportedError(`Physical${this.name} without ${attribute}`, {}, remedy);
    }
    let end = start;
    for (let depth = 0; end < this.tokens.length; end++) {
      const token = this.tokens[end];
      if (depth === 0 && is(token, ",", ")", "]", "}")) break;
      depth += is(token, "(", "[", "{") ? 1 : is(token, ")", "]", "}") ? -1 : 0;
    }
    if (end === this.tokens.length)
      throw new InputError(`the line ends inside ${attribute}`, {}, "Paste it whole");
    return nestBrackets(this.tokens.slice(start, end), this.text);
  }

  word(attribute: string): string {
    return this.value(attribute)[0]?.text ?? "";
  }

  count(attribute: string): number {
    const [item, extra] = this.value(attribute);
    if (item?.kind !== "number" || extra || !/^\d+$/.test(item.text)) {
      throw new InputError(`${attribute} must be a whole number`);
    }
    return Number(item.text);
  }

  list(attribute: string): Item[][] {
    return listOf(this.value(attribute), attribute);
  }

  optionalList(attribute: string): Item[][] {
    return this.has(attribute) ? this.list(attribute) : [];
  }

  /** Every token after the name. For the one operator that prints no attributes. */
  allItems(): Item[] {
    return nestBrackets(this.tokens, this.text);
  }
}

export function listOf([group, extra]: readonly Item[], what: string): Item[][] {
  if (group?.kind !== "group" || extra) throw new InputError(`${what} must be a list in brackets`);
  return group.items.length === 0 ? [] : splitAt(group.items, ",");
}

function operatorAt(text: string, offset: number, name: string, rest: string, lexer: Lexer): Operator {
  const inner = WRAPPER.test(name) ? /Physical\w+/.exec(rest) : null;
  const skipped = inner ? inner.index + inner[0].length : 0;
  const own = rest.slice(skipped);
  const tokens = lexer.tokens(own, offset + name.length + skipped);
  return new Operator(
    (inner?.[0] ?? name).replace(/^Physical/, ""),
    own,
    offset,
    tokens,
    text,
    inner ? name : undefined,
  );
}

export function readTree(text: string, lexer: Lexer): Operator {
  const open: { operator: Operator; column: number }[] = [];
  let root: Operator | undefined;
  for (const { 1: prefix, 2: name, 3: rest, index } of text.matchAll(OPERATOR_LINE)) {
    if (!root && !name.startsWith("Physical")) continue;
    const [column, offset] = [prefix.length, index + prefix.length];
    while (open.length > 0 && open[open.length - 1].column >= column) open.pop();
    if (root && open.length === 0) {
      throw new InputError(
        "a second plan starts here",
        positionAt(text, offset),
        "Keep the indentation that Doris printed",
      );
    }
    if (open.length >= MAX_PLAN_DEPTH) {
      throw new InputError(
        `the plan nests more than ${MAX_PLAN_DEPTH} operators deep`,
        positionAt(text, offset),
      );
    }
    const operator = operatorAt(text, offset, name, rest, lexer);
    open.at(-1)?.operator.inputs.push(operator);
    open.push({ operator, column });
    root ??= operator;
  }
  if (!root) throw new InputError("expected an operator", positionAt(text, 0));
  return root;
}

export function operatorsOf(root: Operator): Operator[] {
  return [root, ...root.inputs.flatMap(operatorsOf)];
}
