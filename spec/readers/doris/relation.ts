/** What an operator outputs, by slot, and the expressions over that. */
import type { AggregateFunction } from "../../model/aggregate-functions.js";
import type { Catalog, Table } from "../../model/catalog.js";
import type { Dialect } from "../../model/dialect.js";
import type { Doubt } from "../../model/doubt.js";
import { InputError, InvalidPlanError, UnsupportedError } from "../../model/errors.js";
import { literal, ref, type Expr } from "../../model/expr.js";
import {
  newColumn,
  outputOf,
  passThrough,
  type Column,
  type Plan,
  type ProjectItem,
} from "../../model/plan.js";
import { INTEGER, type SqlType } from "../../model/types.js";
import { bindCondition, bindExpr } from "../sql/bind/expression.js";
import { rootScope, type Field, type Scope } from "../sql/bind/scope.js";
import { Source } from "../sql/text/parser.js";
import { groupOf, raw, type Item } from "../sql/text/tokens.js";
import { slotsIn, toSql, type Named } from "./expressions.js";
import { slotIdOf, type SlotId } from "./lexer.js";
import type { ScanSlots } from "./scan-slots.js";
import type { Operator } from "./tree.js";

export interface Slot {
  /** One, unless it holds a state in several parts. */
  readonly columns: readonly Column[];
  /** Set for an aggregate's partial state, with its function as Doris names it and the type of its finished value. */
  readonly state?: { readonly name: string; readonly fn: AggregateFunction; readonly type: SqlType };
}

export interface SlottedPlan {
  readonly plan: Plan;
  readonly slots: ReadonlyMap<SlotId, Slot>;
}

/** One reading of a plan's text, and what it finds out. */
export interface Reading {
  readonly text: string;
  readonly catalog: Catalog;
  readonly dialect: Dialect;
  readonly names: ReadonlyMap<SlotId, string>;
  readonly scans: ReadonlyMap<Operator, Table>;
  readonly scanSlots: ScanSlots;
  readonly lazy: ReadonlySet<SlotId>;
  readonly root: Operator;
  /** The types that the pair's other side returns. */
  readonly otherTypes: readonly SqlType[];
  readonly assumptions: Set<string>;
  readonly sessionValues: Set<Doubt>;
  read(operator: Operator): SlottedPlan;
}

export type OperatorReader = (operator: Operator, reading: Reading) => SlottedPlan;

/** A delete sign, a row id and their like. No row of the model is deleted, so each reads as 0. */
const HIDDEN_COLUMN = /^__DORIS_/;

export function inputsOf(operator: Operator, reading: Reading, count: number): SlottedPlan[] {
  if (operator.inputs.length !== count) {
    const found = `Physical${operator.name} has ${operator.inputs.length} inputs where it takes ${count}`;
    throw new InvalidPlanError(
      found,
      {},
      "Check that the plan is whole, with the indentation that Doris printed",
    );
  }
  return operator.inputs.map(reading.read);
}

export const slotName = (id: SlotId, { names }: Reading): string => names.get(id) ?? "";
const isHidden = (id: SlotId, reading: Reading): boolean => HIDDEN_COLUMN.test(slotName(id, reading));

export function slotOf({ slots }: Pick<SlottedPlan, "slots">, id: SlotId, reading: Reading): Slot {
  const slot = slots.get(id);
  if (slot) return slot;
  const name = slotName(id, reading);
  if (reading.lazy.has(id)) throw new UnsupportedError(`the late fetch of ${name}#${id}`);
  const tables = [...reading.scans.values()];
  const isKnown = tables.some(({ columns }) =>
    columns.some((column) => column.name.toLowerCase() === name.toLowerCase()),
  );
  if (name === "" || isKnown || reading.text.includes(`\`#${id}`)) {
    throw new InvalidPlanError(`no input supplies ${name}#${id}`);
  }
  throw new InputError(`no table that the plan scans has a column ${name}`, {}, "Check the schema");
}

export function valueOf(relation: Pick<SlottedPlan, "slots">, id: SlotId, reading: Reading): Expr {
  if (!relation.slots.has(id) && isHidden(id, reading)) return literal(0, INTEGER);
  const { columns, state } = slotOf(relation, id, reading);
  if (state) throw new InvalidPlanError(`${slotName(id, reading)}#${id} is a partial state, not a value`);
  return ref(columns[0]);
}

/** Binds items that are SQL already. `collect` takes the aggregate and window calls. */
export function bindSql(
  sql: readonly Item[],
  relation: Pick<SlottedPlan, "slots">,
  reading: Reading,
  collect: Pick<Scope, "aggregates" | "windows"> = {},
  bind = bindExpr,
): Expr {
  const { text, catalog, dialect } = reading;
  if (sql.length === 0) throw new InputError("an expression is missing");
  const fields = [...new Set(slotsIn(sql))].map((id): Field => ({
    name: { text: `#${id}` },
    expr: valueOf(relation, id, reading),
  }));
  const columns = new Set(fields.flatMap(({ expr }) => (expr.kind === "column" ? [expr.id] : [])));
  const source = new Source(text, [raw("select where", sql[0]), groupOf(sql, sql[0])], dialect.conventions);
  const scope = {
    ...rootScope(source, catalog, dialect),
    fields,
    columns,
    clause: "this operator",
    ...collect,
  };
  const expr = bind("SelectStmt" in source.root ? source.root.SelectStmt.whereClause : undefined, scope);
  for (const value of scope.context.sessionValues) reading.sessionValues.add(value);
  return expr;
}

export function readExpr(
  items: readonly Item[],
  relation: Pick<SlottedPlan, "slots">,
  reading: Reading,
): Expr {
  const id = items.length === 1 ? slotIdOf(items[0]) : undefined;
  return id === undefined ? bindSql(toSql(items), relation, reading) : valueOf(relation, id, reading);
}

export function readCondition(
  items: readonly Item[],
  relation: Pick<SlottedPlan, "slots">,
  reading: Reading,
): Expr {
  return bindSql(toSql(items), relation, reading, {}, bindCondition);
}

/** Columns for expressions over a plan, for an operator that takes only columns. */
export class Extension {
  private readonly added: ProjectItem[] = [];

  constructor(private readonly input: Plan) {}

  column(expr: Expr): Column {
    const existing =
      expr.kind === "column" ? outputOf(this.input).find(({ id }) => id === expr.id) : undefined;
    if (existing) return existing;
    const column = newColumn("expr", expr.type);
    this.added.push({ column, expr });
    return column;
  }

  argument(expr: Expr): Expr {
    return expr.kind === "literal" ? expr : ref(this.column(expr));
  }

  plan(): Plan {
    const items = [...outputOf(this.input).map(passThrough), ...this.added];
    return this.added.length === 0 ? this.input : { kind: "project", input: this.input, items };
  }
}

/** Outputs these slots and no others. */
export function projected(
  input: Plan,
  outputs: Iterable<readonly [SlotId, Expr | Slot]>,
  reading: Reading,
): SlottedPlan {
  const items = new Map<number, ProjectItem>();
  const slots = new Map<SlotId, Slot>();
  for (const [id, output] of outputs) {
    if (slots.has(id)) continue;
    const added: ProjectItem[] =
      "columns" in output
        ? output.columns.map(passThrough)
        : [{ column: newColumn(slotName(id, reading), output.type), expr: output }];
    for (const item of added) items.set(item.column.id, item);
    slots.set(id, "columns" in output ? output : { columns: [added[0].column] });
  }
  return { plan: { kind: "project", input, items: [...items.values()] }, slots };
}

/** A slot that is only passed on or renamed keeps its column, and so the order that rows have by it. */
export function readOutput({ items }: Named, relation: SlottedPlan, reading: Reading): Expr | Slot {
  const id = items.length === 1 ? slotIdOf(items[0]) : undefined;
  return (id !== undefined && relation.slots.get(id)) || readExpr(items, relation, reading);
}
