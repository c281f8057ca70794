/** Whole plans as EXPLAIN text. */
import { nullableOperands } from "../../../model/nullability.js";
import { outputIds, outputOf, passThrough, type ColumnId, type Plan } from "../../../model/plan.js";
import { freeColumnsOf, inputsOf, mapInputs, mapSubplans, subplansOf } from "../../../model/traverse.js";
import type { PlanStyle } from "../spelling/vocabulary.js";
import { fieldText, joinedNames } from "./names.js";
import { operatorText } from "./operators.js";
import { flatMap } from "../../../model/lists.js";

/** The text of each correlated reference that is in scope. */
type Outer = ReadonlyMap<ColumnId, string>;

class Printer {
  readonly labels = new Map<Plan, string>();
  private variables = 0;

  constructor(
    private readonly style: PlanStyle,
    private readonly showsSubplans: boolean,
  ) {}

  print(plan: Plan, outer: Outer, indent: string): string {
    const inputs = inputsOf(plan);
    const ids = flatMap(inputs, outputIds);
    const correlated = subplansOf(plan).some((sub) => freeColumnsOf(sub).some((id) => ids.includes(id)));
    const lateral = plan.kind === "join" && plan.lateral ? this.bind([plan.left], outer) : undefined;
    const subqueries = correlated ? this.bind(inputs, outer) : undefined;

    const label = operatorText(
      plan,
      {
        style: this.style,
        nullable: nullableOperands(plan),
        column: (id) => (ids.includes(id) ? `$${ids.indexOf(id)}` : (outer.get(id) ?? "$?")),
        subplan: (subplan) => {
          const text = this.print(subplan, subqueries?.outer ?? outer, "");
          return this.showsSubplans ? `\n${text}` : "…";
        },
      },
      { lateral: lateral?.variable, subqueries: subqueries?.variable },
    );
    this.labels.set(plan, label.replace(/\r?\n/g, "\\n"));
    const below = inputs.map((input, index) =>
      this.print(input, index === 1 && lateral ? lateral.outer : outer, `${indent}  `),
    );
    return `${indent}${label}\n${below.join("")}`;
  }

  private bind(inputs: readonly Plan[], outer: Outer): { variable: string; outer: Outer } {
    const variable = `$cor${this.variables++}`;
    const names = joinedNames(inputs, this.style);
    const fields = inputs
      .flatMap(outputIds)
      .map((id, position) => [id, `${variable}.${fieldText(names, position)}`] as const);
    return { variable, outer: new Map([...outer, ...fields]) };
  }
}

/** The text lists an aggregate's keys as a set, so they come out in input order. */
function withAscendingKeys(plan: Plan): Plan {
  const positional = plan.kind === "setOp";
  const node = mapSubplans(mapInputs(plan, positional ? printable : withAscendingKeys), printable);
  if (node.kind !== "aggregate") return node;
  const ids = outputIds(node.input);
  return { ...node, keys: node.keys.toSorted((a, b) => ids.indexOf(a) - ids.indexOf(b)) };
}

/** The same columns in the same order, through a Project if ascending keys have moved them. */
function printable(plan: Plan): Plan {
  const input = withAscendingKeys(plan);
  if (outputIds(input).join() === outputIds(plan).join()) return input;
  return { kind: "project", input, items: outputOf(plan).map(passThrough) };
}

/** One operator a line, two spaces a level, and a final newline. */
export function printPlan(plan: Plan, style: PlanStyle): string {
  return new Printer(style, true).print(printable(plan), new Map(), "");
}

/** One line for each node, subqueries' nodes included. Ordinals count the columns of `outputOf`. */
export function operatorLabels(plan: Plan, style: PlanStyle): Map<Plan, string> {
  const printer = new Printer(style, false);
  printer.print(plan, new Map(), "");
  return printer.labels;
}
