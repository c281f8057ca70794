/** Values and queries in the forms of a query's features. */
import type { Context } from "./context.js";
import type { Draw } from "./draw.js";
import { FEATURES, type Form, type QueryForm } from "./features.js";
import { plainScope } from "./subqueries.js";
import { drawLeaf } from "./terms.js";
import { BINDING, type Kind, type Part, type Phrase, type QueryNode, type Term } from "./tree.js";

const INNERMOST_CHOICE = /«([^«»]*)»/;

function withChoicesMade(draw: Draw, form: string): string {
  let text = form;
  while (INNERMOST_CHOICE.test(text))
    text = text.replace(INNERMOST_CHOICE, (_, options: string) => draw.pick(options.split(";")));
  return text;
}

/** The forms of the query's features, with a result of this kind or of any. */
export function formsOf({ features }: Context, use: "scalars" | "aggregates", kind?: Kind): Form[] {
  return features
    .flatMap((name) => FEATURES[name][use] ?? [])
    .filter(([result]) => kind === undefined || result === kind);
}

/** `operand` is asked once for each place. */
export function drawForm({ draw }: Context, forms: readonly Form[], operand: (kind: Kind) => Term): Phrase {
  const [kind, text] = draw.pick(forms);
  const parts = withChoicesMade(draw, text)
    .split(/\$([a-z]+)/)
    .flatMap((piece, at): Part[] => (at % 2 === 0 ? [piece] : ["(", operand(piece as Kind), ")"]));
  return { form: "phrase", kind, binding: BINDING.atom, parts };
}

export function drawScalarForm(
  context: Context,
  forms: readonly Form[],
  operand: (kind: Kind) => Term,
): Phrase {
  const drawn = drawForm(context, forms, operand);
  return { ...drawn, parts: ["(", ...drawn.parts, ")"] };
}

export function queryFormsOf({ features }: Context): QueryForm[] {
  return features.flatMap((name) => FEATURES[name].queries ?? []);
}

export function drawQueryForm(context: Context, drawInput: (first: boolean) => QueryNode): QueryNode {
  const { inputs, output, text } = context.draw.pick(queryFormsOf(context));
  const branches = inputs.map((kinds, position) => {
    const input = drawInput(position === 0);
    return { input, terms: kinds.map((kind) => drawLeaf(context, plainScope(input), kind)) };
  });
  return {
    form: "written",
    text: withChoicesMade(context.draw, text),
    branches,
    fields: Object.entries(output).map(([name, kind]) => context.newField(kind, name)),
  };
}
