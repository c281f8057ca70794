/** Builds projections. */
import { literal, ref, type Expr } from "../../../model/expr.js";
import {
  newColumn,
  outputIds,
  outputOf,
  passThrough,
  type Column,
  type ColumnId,
  type Plan,
  type Project,
  type ProjectItem,
} from "../../../model/plan.js";
import { INTEGER } from "../../../model/types.js";
import { shapeOf } from "./shape.js";

/** The input of a query with no FROM. */
export function oneRow(): Plan {
  return { kind: "values", columns: [newColumn("ZERO", INTEGER)], rows: [[0]] };
}

export function filterOf(input: Plan, predicate: Expr | undefined): Plan {
  return predicate ? { kind: "filter", input, predicate } : input;
}

/** A Project under construction. An input column keeps its id the first time that it is passed on. */
export class Projection {
  readonly items: ProjectItem[] = [];
  private readonly unused: Set<ColumnId>;
  private readonly byShape = new Map<string, Column>();

  constructor(private readonly input: Plan) {
    this.unused = new Set(outputIds(input));
  }

  add(expr: Expr, name: string): Column {
    const passed = expr.kind === "column" && this.unused.delete(expr.id);
    const column = passed ? { id: expr.id, name, type: expr.type } : newColumn(name, expr.type);
    this.items.push({ column, expr });
    if (!this.byShape.has(shapeOf(expr))) this.byShape.set(shapeOf(expr), column);
    return column;
  }

  find(expr: Expr): Column | undefined {
    return this.byShape.get(shapeOf(expr));
  }

  /** The column that holds `expr`. If there is none, one is added under its input name or `fallback`. */
  require(expr: Expr, fallback: string): Column {
    const inputName = (): string | undefined =>
      outputOf(this.input).find((column) => expr.kind === "column" && column.id === expr.id)?.name;
    return this.find(expr) ?? this.add(expr, inputName() ?? fallback);
  }

  build(): Project {
    return { kind: "project", input: this.input, items: this.items };
  }
}

export function firstColumns(input: Plan, count: number): Plan {
  const columns = outputOf(input);
  if (columns.length === count) return input;
  return { kind: "project", input, items: columns.slice(0, count).map(passThrough) };
}

/** The value of each output column: its literal if it has one, which converts more freely than a column. */
export function outputValues(plan: Plan): Expr[] {
  return outputOf(plan).map((column, index) => {
    if (plan.kind === "values" && plan.rows.length === 1) return literal(plan.rows[0][index], column.type);
    const defined = plan.kind === "project" ? plan.items[index].expr : undefined;
    return defined?.kind === "literal" ? defined : ref(column);
  });
}

/** Applies a conversion to the output columns. Returns the same plan when it changes none. */
export function convertColumns(plan: Plan, convert: (value: Expr, index: number) => Expr): Plan {
  const columns = outputOf(plan);
  const values = outputValues(plan);
  const converted = values.map(convert);
  if (converted.every((expr, index) => expr === values[index])) return plan;
  const projection = new Projection(plan);
  converted.forEach((expr, index) =>
    projection.add(expr === values[index] ? ref(columns[index]) : expr, columns[index].name),
  );
  return projection.build();
}
