/** Encodes one program, operator by operator. Only live columns are encoded, as only they are run. */
import type { Dialect } from "../../spec/model/dialect.js";
import type { Expr } from "../../spec/model/expr.js";
import { outputOf, type Column, type Plan } from "../../spec/model/plan.js";
import { freeColumnsOf } from "../../spec/model/traverse.js";
import { livenessOf, type Liveness } from "../../spec/program/prepare/liveness.js";
import type { Program } from "../../spec/program/program.js";
import { NoProof, type Formula, type Term } from "../smt/formula.js";
import { constant, isTrue, type Cell, type Cells } from "../values/cells.js";
import type { Shared } from "../values/context.js";
import { Expressions } from "../values/expressions.js";
import { Hazards, type Hazard } from "../values/hazards.js";
import { admit, doubtedIn } from "./admission.js";
import { aggregateRows } from "./aggregates.js";
import { joinRows } from "./joins.js";
import { sortRows } from "./ordering.js";
import {
  loneRow,
  where,
  type Place,
  type SymbolicRelation,
  type Side,
  type SymbolicRow,
} from "./relation.js";
import { setRows } from "./set-operations.js";
import { subqueryCell } from "./subqueries.js";
import { windowRows } from "./windows.js";

export const NO_CELLS: Cells = new Map();

interface Evaluation {
  readonly rows: SymbolicRelation;
  readonly hazards: readonly Hazard[];
}

export class Encoder implements Side {
  readonly f: Formula;
  readonly dialect: Dialect;
  readonly valueOf: Shared["valueOf"];
  readonly lengths: Shared["lengths"];
  readonly assumptions: Shared["assumptions"];
  readonly hazards: Hazards;
  readonly liveness: Liveness;
  private readonly evaluations = new WeakMap<Cells, Map<Plan, Evaluation>>();
  private variables = 0;
  private choices = 0;

  constructor(
    shared: Shared,
    readonly program: Program,
  ) {
    ({
      f: this.f,
      dialect: this.dialect,
      valueOf: this.valueOf,
      lengths: this.lengths,
      assumptions: this.assumptions,
    } = shared);
    this.hazards = new Hazards(this.f);
    this.liveness = livenessOf(program);
    admit(this.liveness);
    for (const assumption of doubtedIn(this.liveness)) this.assumptions.add(assumption);
  }

  variable(): Term {
    return this.f.variable(this.variables++);
  }

  choice(rows: SymbolicRelation): Term[] {
    const choice = this.choices++;
    return rows.map((_, index) => this.f.unknown(`choice ${choice} ${index}`, "Int"));
  }

  liveOutput(plan: Plan): Column[] {
    return outputOf(plan).filter(({ id }) => this.liveness.get(plan)?.has(id));
  }

  over<T>(row: SymbolicRow, { view, outer }: Place, encode: (value: (expr: Expr) => Cell) => T): T {
    const cells = new Map([...outer, ...row.cells]);
    this.f.spend(cells.size);
    const expressions = new Expressions(this, cells, (expr, operands) =>
      subqueryCell(this, expr, operands, { view, outer: cells }),
    );
    return this.hazards.onRow(row.present, () => encode((expr) => expressions.value(expr)));
  }

  /** Where all rows are listed, a plan is evaluated once for each enclosing row, and so makes its choices once. */
  rowsOf(plan: Plan, place: Place): SymbolicRelation {
    if (!place.view.listsAll) return this.encode(plan, place);
    const scope = freeColumnsOf(plan).length === 0 ? NO_CELLS : place.outer;
    const evaluated = this.evaluations.get(scope) ?? new Map<Plan, Evaluation>();
    this.evaluations.set(scope, evaluated);
    const { list } = this.hazards;
    const earlier = evaluated.get(plan);
    if (earlier) {
      this.f.spend(earlier.hazards.length);
      for (const hazard of earlier.hazards) list.push(hazard);
      return earlier.rows;
    }
    const start = list.length;
    const rows = this.encode(plan, place);
    const distinct = new Map(
      list.splice(start).map((each) => [`${each.kind} ${each.fails.id} ${each.reached.id}`, each]),
    );
    evaluated.set(plan, { rows, hazards: [...distinct.values()] });
    return this.rowsOf(plan, place);
  }

  private encode(plan: Plan, place: Place): SymbolicRelation {
    const { f } = this;
    const stored = place.view.stored(this, plan);
    if (stored) return place.cluster ? stored : stored.map((row) => ({ ...row, worker: f.zero }));
    const live = this.liveOutput(plan);
    switch (plan.kind) {
      case "scan":
        throw new Error("a view of the database lacks a table");
      case "values":
        return plan.rows.map((values, index) => ({
          ...loneRow(f, place.cluster?.homeOf(plan)),
          path: [f.number(index)],
          cells: new Map(
            live.map((column) => [column.id, constant(f, values[plan.columns.indexOf(column)], column.type)]),
          ),
        }));
      case "filter":
        return where(f, this.rowsOf(plan.input, place), (row) =>
          isTrue(
            f,
            this.over(row, place, (value) => value(plan.predicate)),
          ),
        );
      case "project": {
        const items = plan.items.filter(({ column }) => live.includes(column));
        return this.rowsOf(plan.input, place).map((row) => ({
          ...row,
          cells: this.over(
            row,
            place,
            (value) => new Map(items.map(({ column, expr }) => [column.id, value(expr)])),
          ),
        }));
      }
      case "join":
        return joinRows(this, plan, place);
      case "aggregate":
        return aggregateRows(this, plan, place);
      case "window":
        return windowRows(this, plan, place);
      case "setOp":
        return setRows(this, plan, place);
      case "sort":
        return sortRows(this, plan, place);
      case "exchange":
        if (!place.cluster) throw new NoProof("an exchange stands off the cluster");
        return place.cluster.exchange(this, plan, place);
    }
  }
}
