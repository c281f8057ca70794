/** What a schema's types, CHECKs and foreign keys say about the rows of a plan. */
import { tableKey } from "../../../spec/model/catalog.js";
import { conjuncts, exprKey, predicate, ref, type Expr, type Range } from "../../../spec/model/expr.js";
import { outputOf, type ColumnId, type Plan, type Scan } from "../../../spec/model/plan.js";
import { isComparison, MIRRORED, NEGATED } from "../../../spec/model/scalar-functions.js";
import { nodesOf, substitute } from "../../../spec/model/traverse.js";
import { overlap, valuesPassing } from "./intervals.js";

/** Over the scan's own columns. None is FALSE in any row. */
function checksOf({ table, columns }: Scan): Expr[] {
  const renamed = new Map(table.columns.map(({ id }, at) => [id, ref(columns[at])]));
  return table.checks.flatMap(conjuncts).map((check) => substitute(check, renamed));
}

const scansOf = (plans: readonly Plan[]): Scan[] =>
  plans.flatMap((plan) => nodesOf(plan)).filter((node) => node.kind === "scan");

/** At least the values, NULL aside, that a column may hold. */
export function storedRanges(scan: Scan, position: number): Range[] {
  const { id, type } = scan.columns[position];
  const limit = type.kind === "integer" && type.bits !== 64 ? 2 ** ((type.bits ?? 32) - 1) : undefined;
  let ranges: Range[] = [
    limit ? { low: { value: -limit, closed: true }, high: { value: limit - 1, closed: true } } : {},
  ];
  for (const test of checksOf(scan).map(valuesPassing)) {
    if (test?.operand.kind === "column" && test.operand.id === id) ranges = overlap(ranges, test.ranges);
  }
  return ranges;
}

/** Whether a comparison with this outcome would make a CHECK of one of the inputs' tables FALSE. */
export function breaksCheck(inputs: readonly Plan[], test: Expr, outcome: boolean): boolean {
  if (test.kind !== "call" || !isComparison(test.fn)) return false;
  const [a, b] = test.args;
  const denied = outcome ? NEGATED[test.fn] : test.fn;
  // What a CHECK must say for `denied` to hold of every row.
  const stronger = { le: ["lt", "eq"], ge: ["gt", "eq"], ne: ["lt", "gt"], lt: [], gt: [], eq: [] } as const;
  const keys = [denied, ...stronger[denied]]
    .flatMap((fn) => [predicate(fn, a, b), predicate(MIRRORED[fn], b, a)])
    .map(exprKey);
  return scansOf(inputs).some((scan) => checksOf(scan).some((check) => keys.includes(exprKey(check))));
}

/** The scan of which the plan keeps every row. */
function wholeTable(plan: Plan): Scan | undefined {
  if (plan.kind === "project") return wholeTable(plan.input);
  return plan.kind === "scan" ? plan : undefined;
}

/** If the condition says no more than a foreign key from `children` to all of `parent`, that key's columns. */
export function referringColumns(
  children: readonly Plan[],
  condition: Expr,
  parent: Plan,
): ColumnId[] | undefined {
  const target = wholeTable(parent);
  const tests = conjuncts(condition).map(exprKey);
  for (const { table, columns } of target ? scansOf(children) : []) {
    for (const key of table.foreignKeys) {
      if (!target || key.parent !== tableKey(target.table)) continue;
      const pairs = key.columns.map((at, i) => [ref(columns[at]), ref(target.columns[key.parentColumns[i]])]);
      const equalities = pairs
        .flatMap(([a, b]) => [predicate("eq", a, b), predicate("eq", b, a)])
        .map(exprKey);
      if (tests.every((test) => equalities.includes(test))) return key.columns.map((at) => columns[at].id);
    }
  }
  return undefined;
}

/** An EXISTS or an IN, as the rows that it searches and the condition that it searches them for. */
export function lookupOf(test: Expr): { parent: Plan; condition: Expr } | undefined {
  if (test.kind !== "subquery") return undefined;
  if (test.form === "some" && test.comparison === "eq" && test.operands.length === 1) {
    return { parent: test.plan, condition: predicate("eq", test.operands[0], ref(outputOf(test.plan)[0])) };
  }
  let body = test.plan;
  while (body.kind === "project") body = body.input;
  return test.form === "exists" && body.kind === "filter"
    ? { parent: body.input, condition: body.predicate }
    : undefined;
}
