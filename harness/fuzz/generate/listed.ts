/** Calls of the functions that a schema lists, beyond the portable ones that the generator knows itself. */
import type { Context } from "./context.js";
import { BINDING, type Kind, type Part, type Phrase, type Term } from "./tree.js";

export interface ListedFunction {
  /** Signatures that share a name are drawn as one, so that a function with many is no likelier. */
  readonly name: string;
  readonly form: "scalar" | "aggregate";
  readonly result: Kind;
  readonly operands: readonly Kind[];
  /** SQL text, in which a number stands for that operand. */
  readonly parts: readonly (string | number)[];
}

function listed({ schema }: Context, form: ListedFunction["form"], kind: Kind): ListedFunction[] {
  return schema.functions?.filter((each) => each.form === form && each.result === kind) ?? [];
}

export function hasListed({ schema }: Context, form: ListedFunction["form"], kind: Kind): boolean {
  return schema.functions?.some((each) => each.form === form && each.result === kind) === true;
}

export function drawListed(
  context: Context,
  form: ListedFunction["form"],
  kind: Kind,
  operand: (kind: Kind) => Term,
): Phrase {
  const { draw } = context;
  const candidates = listed(context, form, kind);
  const name = draw.pick([...new Set(candidates.map((each) => each.name))]);
  const chosen = draw.pick(candidates.filter((each) => each.name === name));
  const operands = chosen.operands.map(operand);
  // Even a field, since it may be printed as the expression that defines it.
  const bracketed = (term: Term): Part[] => ["(", term, ")"];
  const parts = chosen.parts.flatMap((part) =>
    typeof part === "string" ? [part] : bracketed(operands[part]),
  );
  return {
    form: "phrase",
    kind,
    binding: BINDING.atom,
    parts: form === "scalar" ? ["(", ...parts, ")"] : parts,
  };
}
