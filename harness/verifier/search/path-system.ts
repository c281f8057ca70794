/** A path as variables and tests. Cells that the path makes equal are one variable. */
import { subexpressions, type Expr } from "../../../spec/model/expr.js";
import type { ColumnId } from "../../../spec/model/plan.js";
import { isComparison } from "../../../spec/model/scalar-functions.js";
import { columnsOf } from "../../../spec/model/traverse.js";
import type { Value } from "../../../spec/model/values.js";
import { RunAborted } from "../../../spec/program/aborts.js";
import type { Path } from "./paths.js";
import type { Field, TableData, Workspace } from "./workspace.js";

export interface Variable {
  readonly fields: readonly Field[];
  /** Its places in `PathSystem.cells`. */
  readonly places: readonly number[];
  readonly tests: PathTest[];
  readonly isKey: boolean;
}

export interface PathTest {
  readonly variables: readonly Variable[];
  readonly constants: readonly Value[];
  readonly isEquation: boolean;
  /** It compares numbers or times. */
  readonly isMeasured: boolean;
  holds(): boolean;
  /** The left operand less the right, for a comparison of numbers or times. Otherwise NaN. */
  gap(): number;
}

export interface PathRow {
  readonly data: TableData;
  /** By `data.fields`. */
  readonly variables: readonly Variable[];
  readonly keys: readonly (readonly Variable[])[];
}

interface Slot {
  readonly data: TableData;
  readonly idOf: (field: Field) => ColumnId;
}

const areEqualColumns = (expr: Expr): boolean =>
  expr.kind === "call" &&
  expr.fn === "eq" &&
  expr.args.every(({ kind, type }) => kind === "column" && type.kind === expr.args[0].type.kind);

/** Gives one column for all that must be equal. Two rows of a table that share a key are one row. */
function leadersOf(slots: readonly Slot[], conditions: readonly Expr[]): (id: ColumnId) => ColumnId {
  const links = new Map<ColumnId, ColumnId>();
  const leader = (id: ColumnId): ColumnId => (links.has(id) ? leader(links.get(id) as ColumnId) : id);
  const join = (a: ColumnId, b: ColumnId): unknown =>
    leader(a) === leader(b) || links.set(leader(a), leader(b));
  for (const [a, b = a] of conditions.filter(areEqualColumns).map(columnsOf)) join(a, b);
  for (let known = -1; known < links.size;) {
    known = links.size;
    for (const [at, { data, idOf }] of slots.entries()) {
      for (const other of slots.slice(0, at).filter((each) => each.data === data)) {
        const isShared = (field: Field): boolean => leader(idOf(field)) === leader(other.idOf(field));
        if (data.keys.some((key) => key.every(isShared)))
          data.fields.forEach((field) => join(idOf(field), other.idOf(field)));
      }
    }
  }
  return leader;
}

export class PathSystem {
  readonly variables: readonly Variable[];
  readonly rows: readonly PathRow[];
  readonly tests: readonly PathTest[];
  private readonly cells: Value[];

  constructor({ scans, conditions }: Path, workspace: Workspace) {
    const slots = scans.map((scan): Slot => ({
      data: workspace.dataOf(scan.table) as TableData,
      idOf: ({ position }) => scan.columns[position].id,
    }));
    const leader = leadersOf(slots, conditions);
    const cells = slots.flatMap(({ data, idOf }) => data.fields.map((field) => ({ field, id: idOf(field) })));
    const byLeader = new Map<ColumnId, Variable>();
    for (const [place, { field, id }] of cells.entries()) {
      const { fields = [], places = [], isKey = false } = byLeader.get(leader(id)) ?? {};
      byLeader.set(leader(id), {
        fields: [...fields, field],
        places: [...places, place],
        tests: [],
        isKey: isKey || field.data.keys.some((key) => key.includes(field)),
      });
    }
    const variableOf = (id: ColumnId): Variable => byLeader.get(leader(id)) as Variable;
    this.variables = [...byLeader.values()];
    this.cells = cells.map(() => null);
    this.rows = slots.map(({ data, idOf }) => {
      const variablesOf = (fields: readonly Field[]): Variable[] => fields.map(idOf).map(variableOf);
      return { data, variables: variablesOf(data.fields), keys: data.keys.map(variablesOf) };
    });

    const columns = cells.map(({ field, id }) => ({ ...field.data.table.columns[field.position], id }));
    const evaluator = (expr: Expr): (() => Value) => {
      const compiled = workspace.executor.compileRowValue({ columns }, expr, workspace.dialect);
      return () => {
        try {
          return compiled(this.cells, 0);
        } catch (error) {
          if (error instanceof RunAborted) return null;
          throw error;
        }
      };
    };
    this.tests = conditions
      .filter((condition) => !areEqualColumns(condition))
      .map((condition) => testOf(condition, [...new Set(columnsOf(condition).map(variableOf))], evaluator))
      .filter(({ variables }) => variables.length > 0);
    for (const test of this.tests) for (const { tests } of test.variables) tests.push(test);
  }

  get({ places }: Variable): Value {
    return this.cells[places[0]];
  }

  set({ places }: Variable, value: Value): void {
    for (let i = 0; i < places.length; i++) this.cells[places[i]] = value;
  }
}

function testOf(condition: Expr, variables: Variable[], evaluator: (expr: Expr) => () => Value): PathTest {
  const compared = condition.kind === "call" && condition.fn === "not" ? condition.args[0] : condition;
  const operands = compared.kind === "call" && isComparison(compared.fn) ? compared.args : [];
  const isMeasured = operands.length > 0 && !["text", "boolean"].includes(operands[0].type.kind);
  const [outcome, left, right] = [condition, ...(isMeasured ? operands : [])].map(evaluator);
  return {
    variables,
    constants: subexpressions(condition).flatMap((expr) => {
      if (expr.kind === "search") return expr.ranges.map(({ low, high }) => (low ?? high)?.value ?? null);
      return expr.kind === "literal" ? [expr.value] : [];
    }),
    isEquation: isMeasured && condition.kind === "call" && condition.fn === "eq",
    isMeasured,
    holds: () => outcome() === true,
    gap: () => (isMeasured ? Number(left() ?? NaN) - Number(right() ?? NaN) : NaN),
  };
}
