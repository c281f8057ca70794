/** Correlated references, such as `$cor0.DEPTNO`: which operator binds the variable, and which column is meant. */
import { doubtThat, type Doubt } from "../../../model/doubt.js";
import { InvalidPlanError, UnsupportedError } from "../../../model/errors.js";
import type { Column } from "../../../model/plan.js";
import type { RowShape } from "./relation.js";

/** The fields that some text reads from each variable, with repeats. */
export type Uses = ReadonlyMap<string, readonly string[]>;

/** An enclosing operator whose row may be read. */
export interface Binder {
  readonly row: RowShape;
  /** The variables that its line says it binds. */
  readonly declared: readonly string[];
  readonly uses: Uses;
  /** A Correlate's `requiredColumns`. Absent for an operator with subqueries, which may bind without saying so. */
  readonly required?: readonly number[];
  /** The positions to which the projection above it gives these names. */
  readonly namesAbove?: ReadonlyMap<string, number>;
}

const NAMED_ABOVE = doubtThat(
  "a column of Values has the name that the projection above gives it",
  "the text does not show that",
);

/** `expr#3=[$cor0]` in a Calc, or `$cor0.NAME` or `$t3.NAME`. */
const DEFINITION_OR_USE = /expr#(\d+)=\[(\$cor\d+)\]|(\$cor\d+|\$t\d+)\.([^\s,()[\]]+)/g;

/** A column, and then fields of its struct. The dots of `"F1"."C2"` are part of one column's name. */
export const fieldPath = (written: string): string[] => written.split(/(?<!")\./);

export function usesIn(text: string): Uses {
  const uses = new Map<string, string[]>();
  const slots = new Map<string, string>();
  for (const [, slot, held, row, path] of text.matchAll(DEFINITION_OR_USE)) {
    if (slot !== undefined) slots.set(`$t${slot}`, held);
    else {
      const variable = slots.get(row) ?? row;
      const [field] = fieldPath(path);
      if (uses.get(variable)?.push(field) === undefined) uses.set(variable, [field]);
    }
  }
  return uses;
}

function namedPosition({ names }: RowShape, field: string): number | undefined {
  const written = /^#(\d+)$/.exec(field);
  if (written) return Number(written[1]) < names.length ? Number(written[1]) : undefined;
  const exact = names.indexOf(field);
  const position = exact >= 0 ? exact : names.findIndex((name) => name.toLowerCase() === field.toLowerCase());
  return position >= 0 ? position : undefined;
}

/** By its name or else, when one field and one column are left over, by elimination. */
function positionOf({ row, uses, required }: Binder, variable: string, field: string): number | undefined {
  const named = namedPosition(row, field);
  if (named !== undefined) {
    // An earlier column whose name is hidden may be the one that has this name, and have renamed the other.
    const doubtful = !required?.length && !field.startsWith("#") && row.names.slice(0, named).includes("");
    return doubtful ? undefined : named;
  }
  const fields = [...new Set(uses.get(variable))];
  const taken = fields.map((other) => namedPosition(row, other));
  const candidates = required?.length ? required : [...row.names.keys()].filter((at) => row.names[at] === "");
  const free = candidates.filter((position) => !taken.includes(position));
  if (free.length === 1 && taken.filter((position) => position === undefined).length === 1) return free[0];
  // Calcite's own name for a column of Values.
  const numbered = /^EXPR\$(\d+)$/.exec(field);
  const allUnnamed = row.names.every((name) => name === "");
  return numbered && allUnnamed && Number(numbered[1]) < row.names.length ? Number(numbered[1]) : undefined;
}

/** Many plans leave out `variablesSet`. The binder then encloses every use, and has every field that is read. */
function guessBinder(binders: readonly Binder[], variable: string): Binder {
  const enclosing = binders.filter(({ required }) => required === undefined);
  if (enclosing.length === 0) throw new InvalidPlanError(`no operator binds the variable ${variable}`);
  const fields = enclosing[0].uses.get(variable) ?? [];
  const fitting = enclosing.filter((binder) =>
    fields.every((field) => positionOf(binder, variable, field) !== undefined),
  );
  const preferences: ((binder: Binder) => boolean)[] = [
    ({ uses }) => uses.get(variable)?.length === fields.length,
    ({ declared }) => declared.length === 0,
  ];
  const candidates = preferences.reduce(
    (kept, test) => (kept.some(test) ? kept.filter(test) : kept),
    fitting,
  );
  if (candidates.length === 1) return candidates[0];
  const why =
    candidates.length === 0 ? "no enclosing row has its fields" : "several enclosing rows have its fields";
  throw new UnsupportedError(`the variable ${variable}, which no variablesSet names: ${why}`);
}

/** `binders` are the enclosing operators, outermost first. */
export function correlatedColumn(
  binders: readonly Binder[],
  variable: string,
  field: string,
  doubts: Set<Doubt>,
): Column {
  const binder =
    binders.findLast(({ declared }) => declared.includes(variable)) ?? guessBinder(binders, variable);
  const shown = positionOf(binder, variable, field);
  const above = binder.namesAbove?.get(field);
  const position = shown ?? (above !== undefined && binder.row.names[above] === "" ? above : undefined);
  if (position !== shown) doubts.add(NAMED_ABOVE);
  // Calcite goes by position, so a name that the row seems to lack is no proof of a malformed plan.
  if (position === undefined) {
    throw new UnsupportedError(
      `${variable}.${field}, since the text does not show which column has that name`,
    );
  }
  if (binder.required?.length && !binder.required.includes(position)) {
    throw new UnsupportedError(
      `${variable}.${field}, which is column ${position} by name but not among requiredColumns`,
    );
  }
  return binder.row.columns[position];
}
