import { ref } from "../spec/model/expr.js";
import { convertedTo } from "../spec/model/operands.js";
import { outputOf, type Plan, type SetOp } from "../spec/model/plan.js";
import type { Chain } from "./chain.js";
import { Site, want, type Printer, type PrintedRows, type Scope } from "./relation.js";
import { chunks, over, selectList } from "./sql-text.js";

/** SQLite allows 500, but recurses on each. */
const MOST_TERMS = 50;

/** The step that combines some SELECTs by an associative operator. The first names the columns. */
export function compound(chain: Chain, operator: string, selects: readonly string[]): string {
  const steps = chunks(selects, MOST_TERMS).map((some) =>
    chain.add(operator, some.join(`\n    ${operator} `)),
  );
  if (steps.length === 1) return steps[0];
  const parts = steps.map((step) => `SELECT * FROM ${chain.materialize(step)}`);
  return compound(chain, operator, parts);
}

export function printSetOp(printer: Printer, node: SetOp, scope: Scope): PrintedRows {
  const { chain, wanted } = printer;
  const keepsAll = node.op === "union" && node.all;
  const positions = [...node.columns.keys()].filter((i) => !keepsAll || wanted.has(node.columns[i].id));
  const names = positions.map((i) => chain.names.fresh(node.columns[i].name));
  const select = (input: Plan): string => {
    const sources = positions.map((i) => ref(outputOf(input)[i]));
    want(
      printer,
      sources.map(({ id }) => id),
    );
    const site = new Site(printer, printer.print(input, scope));
    const items = sources.map((source, i) => {
      const converted = convertedTo(source, node.columns[positions[i]].type, printer.program.dialect);
      return `${site.express(converted)} AS ${names[i]}`;
    });
    return `SELECT ${selectList([...scope.context, ...items])} FROM ${site.source()}`;
  };
  // SQLite has no INTERSECT ALL or EXCEPT ALL. Numbering the copies of each row makes a bag a set.
  const copy = chain.names.fresh("copy");
  const asSet = (bag: string): string =>
    node.all
      ? `SELECT *, row_number() ${over([...scope.context, ...names])} AS ${copy} FROM ${chain.add("bag", bag)}`
      : bag;

  const selects = node.inputs.map(select);
  const columns = new Map(positions.map((position, i) => [node.columns[position].id, names[i]]));
  if (keepsAll) return { step: compound(chain, "UNION ALL", selects), columns, scope };
  if (selects.length === 1 && !node.all) selects[0] = selects[0].replace("SELECT", "SELECT DISTINCT");
  // What EXCEPT takes away one input at a time, it can take away at once.
  const terms =
    node.op === "except" && selects.length > 2
      ? [selects[0], `SELECT * FROM ${compound(chain, "UNION ALL", selects.slice(1))}`]
      : selects;
  return {
    step: chain.materialize(compound(chain, node.op.toUpperCase(), terms.map(asSet))),
    columns,
    scope,
  };
}
