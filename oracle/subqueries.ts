/**
 * Subqueries and lateral inputs, without correlation. A correlated plan is printed once, for all the
 * different values of the outer columns that it reads, and each outer row then looks up its own rows.
 */
import { ref, type Subquery } from "../spec/model/expr.js";
import { compared } from "../spec/model/operands.js";
import { outputIds, outputOf, type ColumnId, type Plan } from "../spec/model/plan.js";
import { freeColumnsOf, nodesOf } from "../spec/model/traverse.js";
import {
  allSame,
  columnOf,
  copiesOf,
  ONE_EVALUATION,
  want,
  type Printer,
  type PrintedRows,
  Site,
} from "./relation.js";
import { COMPARISON_OPERATORS } from "./scalar-functions.js";
import { conjunction } from "./sql-text.js";

/** The columns that a plan may read from outside, for its expressions or its arbitrary choices. */
export function outerColumnsOf(printer: Printer, plan: Plan, isOuter: (id: ColumnId) => boolean): ColumnId[] {
  const { choices } = printer.program;
  const hashed = choices.size === 0 ? [] : nodesOf(plan).flatMap((node) => choices.get(node)?.columns ?? []);
  return [...new Set([...freeColumnsOf(plan), ...hashed.filter(isOuter)])];
}

/** The rows of `plan` for every row of `outer`, and the conditions that pick those of one. */
export function printNested(
  printer: Printer,
  plan: Plan,
  outer: PrintedRows,
): { rows: PrintedRows; links: string[] } {
  const ids = outerColumnsOf(printer, plan, (id) => outer.columns.has(id) || outer.scope.correlated.has(id));
  if (ids.length === 0) return { rows: printer.print(plan, ONE_EVALUATION), links: [] };
  const columns = ids.map((id) => columnOf(outer, id));
  const { names, items } = copiesOf(printer, columns);
  const evaluations = printer.chain.add(
    "outer_values",
    `SELECT DISTINCT ${items.join(", ")} FROM ${outer.step}`,
  );
  const correlated = new Map(ids.map((id, i) => [id, names[i]]));
  return {
    rows: printer.print(plan, { context: names, correlated, evaluations }),
    links: [allSame(names, columns)],
  };
}

export function where(conditions: readonly string[]): string {
  return conditions.length === 0 ? "" : ` WHERE ${conjunction(conditions)}`;
}

/** The three-valued OR of a condition over some rows, which is what IN computes. */
export function anyRow(condition: string, from: string): string {
  return `(1 IN (SELECT ${condition} FROM ${from}))`;
}

export function subquery({ form, plan, operands, comparison = "eq" }: Subquery, site: Site): string {
  const { printer } = site;
  const ids = form === "exists" ? [] : outputIds(plan);
  want(printer, ids);
  const { rows, links } = printNested(printer, plan, site.relation);
  const step = printer.chain.materialize(rows.step);
  const values = ids.map((id) => columnOf(rows, id));
  switch (form) {
    case "exists":
      return `(EXISTS (SELECT 1 FROM ${step}${where(links)}))`;
    case "scalar":
      return `(SELECT ${values[0]} FROM ${step}${where(links)})`;
    case "some": {
      const inner = new Site(printer, rows);
      const pairs = operands.map((operand, i) => {
        const [a, b] = compared([operand, ref(outputOf(plan)[i])], printer.program.dialect);
        const value = inner.bindings.bind(inner.express(b));
        return [site.bindings.bind(site.express(a)), value];
      });
      const from = printer.chain.materialize(inner.source());
      // SQLite indexes the rows of a plain IN once.
      if (comparison === "eq" && pairs.length === 1 && links.length === 0)
        return `(${pairs[0][0]} IN (SELECT ${pairs[0][1]} FROM ${from}))`;
      const tests = pairs.map(([a, b]) => `${a} ${COMPARISON_OPERATORS[comparison]} ${b}`);
      return anyRow(conjunction(tests), from + where(links));
    }
    case "unique": {
      const complete = where([...links, ...values.map((value) => `${value} IS NOT NULL`)]);
      return `(NOT EXISTS (SELECT 1 FROM ${step}${complete} GROUP BY ${values.join(", ") || "NULL"} HAVING count(*) > 1))`;
    }
  }
}
