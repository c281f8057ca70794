import type { Expr } from "../spec/model/expr.js";
import type { Join } from "../spec/model/plan.js";
import { columnsOf, freeColumnsOf } from "../spec/model/traverse.js";
import { allSame, copiesOf, Site, want, type Printer, type PrintedRows, type Scope } from "./relation.js";
import { conjunction, selectList } from "./sql-text.js";
import { anyRow, printNested, where } from "./subqueries.js";

/** The right input, and the conditions that keep a pair within one evaluation. */
interface RightSide {
  readonly rows: PrintedRows;
  readonly links: readonly string[];
}

/** The relation with second names for its context, which the other side of a join has too. */
export function linkedTo(
  printer: Printer,
  relation: PrintedRows,
  extraItems: readonly string[] = [],
): RightSide {
  const { context } = relation.scope;
  if (context.length === 0) return { rows: relation, links: [] };
  const { names, items } = copiesOf(printer, context);
  const list = selectList([...items, ...relation.columns.values(), ...extraItems]);
  const step = printer.chain.add("linked", `SELECT ${list} FROM ${relation.step}`);
  return {
    rows: { ...relation, step, scope: { ...relation.scope, context: names } },
    links: [allSame(context, names)],
  };
}

/** A join has no step before it in which to compute columns. A condition that needs some is tabulated for all pairs. */
function pairCondition(
  printer: Printer,
  condition: Expr,
  left: PrintedRows,
  { rows, links }: RightSide,
): string {
  const both: PrintedRows = { ...left, columns: new Map([...left.columns, ...rows.columns]) };
  const pairs = printer.chain.add("pairs", `SELECT * FROM ${left.step}, ${rows.step}${where(links)}`);
  const site = new Site(printer, { ...both, step: pairs });
  const sql = site.express(condition);
  if (site.bindings.isEmpty) return sql;
  const read = [...new Set([...left.scope.context, ...both.columns.values()])];
  const { names, items } = copiesOf(printer, read);
  const holds = printer.chain.names.fresh("holds");
  const table = printer.chain.compute(
    "pair_conditions",
    `SELECT ${selectList([...items, `${sql} AS ${holds}`])} FROM ${site.source()}`,
  );
  return `(SELECT ${holds} FROM ${printer.chain.materialize(table)} WHERE ${allSame(names, read)})`;
}

function joinRows(
  printer: Printer,
  join: Join,
  left: PrintedRows,
  right: RightSide,
  condition: string,
): PrintedRows {
  const { chain } = printer;
  const { rows, links } = right;
  const columns = new Map([...left.columns, ...rows.columns]);
  const keepsRight = join.joinType === "right" || join.joinType === "full";
  const context = left.scope.context.map((name, i) =>
    keepsRight ? `coalesce(${name}, ${rows.scope.context[i]}) AS ${name}` : name,
  );
  // Outer joins are where SQLite's own rewrites have gone wrong, so it gets none to make.
  if (join.joinType !== "inner") chain.materialize(rows.step);
  if (keepsRight) chain.materialize(left.step);
  const from =
    join.joinType === "right"
      ? `${rows.step} LEFT JOIN ${left.step}`
      : `${left.step} ${join.joinType.toUpperCase()} JOIN ${rows.step}`;
  const list = selectList([...context, ...columns.values()]);
  const step = chain.add(
    `${join.joinType}_join`,
    `SELECT ${list} FROM ${from} ON ${conjunction([...links, condition])}`,
  );
  return { step: keepsRight ? chain.materialize(step) : step, columns, scope: left.scope };
}

export function printJoin(printer: Printer, join: Join, scope: Scope): PrintedRows {
  const { chain } = printer;
  want(printer, [...columnsOf(join.condition), ...(join.lateral ? freeColumnsOf(join.right) : [])]);
  const left = printer.print(join.left, scope);
  const right = join.lateral
    ? printNested(printer, join.right, left)
    : linkedTo(printer, printer.print(join.right, scope));
  const condition = pairCondition(printer, join.condition, left, right);
  if (join.joinType === "semi" || join.joinType === "anti") {
    const matches = `SELECT 1 FROM ${chain.materialize(right.rows.step)}${where([...right.links, condition])}`;
    const test = `${join.joinType === "anti" ? "NOT " : ""}EXISTS (${matches})`;
    return { ...left, step: chain.add(`${join.joinType}_join`, `SELECT * FROM ${left.step} WHERE ${test}`) };
  }
  if (!join.mark) return joinRows(printer, join, left, right, condition);
  const mark = chain.names.fresh(join.mark.name);
  const value = anyRow(condition, chain.materialize(right.rows.step) + where(right.links));
  const step = chain.compute("mark_join", `SELECT *, ${value} AS ${mark} FROM ${left.step}`);
  return { step, columns: new Map([...left.columns, [join.mark.id, mark]]), scope };
}
