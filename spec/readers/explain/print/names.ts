/** The names by which EXPLAIN text knows columns. Only correlated references use them. */
import { outputOf, type Column, type Plan } from "../../../model/plan.js";
import { uniqueNames, type PlanStyle } from "../spelling/vocabulary.js";

/** A name that could be taken for the end of an attribute or a line is replaced. */
export function printableName(column: Column, position: number): string {
  return /^$|^\s|=\[|[\r\n]/.test(column.name) ? `$f${position}` : column.name;
}

/** Pinot's names may repeat. Calcite's never do. */
export function projectedNames(columns: readonly Column[], style: PlanStyle): string[] {
  const names = columns.map(printableName);
  return style === "calcite" ? uniqueNames(names) : names;
}

/** Undefined for a call that prints as `agg#0`, which is `$f` and its position to other operators. */
export function aggregateCallName(column: Column, style: PlanStyle): string | undefined {
  const name = printableName(column, 0);
  const reserved = /^(\$f\d+|group|groups|indicator|aggType|leafReturnFinalResult|collations|limit)$/;
  return style === "calcite" && !reserved.test(name) ? name : undefined;
}

/** The names that a reader derives for a plan's output. Empty where the text shows none. */
export function fieldNames(plan: Plan, style: PlanStyle): string[] {
  switch (plan.kind) {
    case "scan":
      return plan.table.columns.map(({ name }) => name);
    case "values":
      return plan.columns.map(() => "");
    case "project":
      return projectedNames(outputOf(plan), style);
    case "filter":
    case "sort":
    case "exchange":
      return fieldNames(plan.input, style);
    case "setOp":
      return fieldNames(plan.inputs[0], style);
    case "window":
      return [...fieldNames(plan.input, style), ...plan.calls.map(() => "")];
    case "join":
      if (plan.mark) return [...fieldNames(plan.left, style), ""];
      return joinedNames([plan.left, plan.right], style).slice(0, outputOf(plan).length);
    case "aggregate": {
      const input = outputOf(plan.input);
      const names = fieldNames(plan.input, style);
      const keys = plan.keys.map((key) => names[input.findIndex(({ id }) => id === key)] ?? "");
      return [...keys, ...plan.calls.map(({ column }) => aggregateCallName(column, style) ?? "")];
    }
  }
}

export function joinedNames(inputs: readonly Plan[], style: PlanStyle): string[] {
  const names = inputs.flatMap((input) => fieldNames(input, style));
  if (inputs.length === 1) return names;
  return uniqueNames(names).map((name, position) => (names[position] === "" ? "" : name));
}

/** How a correlated reference names a field: `#3`, its position, if no plain name singles it out. */
export function fieldText(names: readonly string[], position: number): string {
  const name = names[position];
  const alone = names.filter((other) => other.toLowerCase() === name.toLowerCase()).length === 1;
  const certain = alone && !names.slice(0, position).includes("");
  return certain && /^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(name) ? name : `#${position}`;
}
