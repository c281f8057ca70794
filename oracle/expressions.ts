import type { Bound, Expr, Literal, Range, Search } from "../spec/model/expr.js";
import { valueText } from "../spec/model/values.js";
import { convert } from "./casts.js";
import type { Operand } from "./numbers.js";
import type { Site } from "./relation.js";
import { scalarCall } from "./scalar-functions.js";
import { conjunction, disjunction, nestingOf, valueLiteral } from "./sql-text.js";
import { subquery } from "./subqueries.js";

/** SQLite before 3.46 has a parser stack of 100 entries, and one level can take seven. */
const DEEPEST_NESTING = 6;

function literalSql({ value, type }: Pick<Literal, "value" | "type">): string {
  const isDate = type.kind === "date" || type.kind === "time" || type.kind === "timestamp";
  const shown = isDate && typeof value === "number" && Math.abs(value) < (type.kind === "date" ? 1e8 : 8e15);
  return shown ? `(${value} /* ${valueText(value, type)} */)` : valueLiteral(value);
}

function pointOf({ low, high }: Range): Bound | undefined {
  return low?.closed && high?.closed && low.value === high.value ? low : undefined;
}

function search({ operand, ranges, nullAs }: Search, site: Site): string {
  const value = site.bindings.bind(site.express(operand));
  const limit = ({ value }: Bound): string => literalSql({ value, type: operand.type });
  const points = ranges.flatMap((range) => pointOf(range) ?? []).map(limit);
  const tests = ranges
    .filter((range) => !pointOf(range))
    .map(({ low, high }) =>
      conjunction([
        ...(low ? [`${value} ${low.closed ? ">=" : ">"} ${limit(low)}`] : []),
        ...(high ? [`${value} ${high.closed ? "<=" : "<"} ${limit(high)}`] : []),
      ]),
    );
  if (points.length > 0) tests.push(`${value} IN (${points.join(", ")})`);
  return `iif(${value} IS NULL, ${valueLiteral(nullAs)}, ${disjunction(tests)})`;
}

function formula(expr: Expr, site: Site): string {
  const { program, callHost } = site.printer;
  const { bind } = site.bindings;
  const operandOf = (arg: Expr): Operand => ({ sql: site.express(arg), type: arg.type });
  switch (expr.kind) {
    case "column":
      return site.column(expr.id);
    case "literal":
      return literalSql(expr);
    case "call": {
      const operands = expr.args.map(operandOf);
      return scalarCall({ call: expr, operands, type: expr.type, dialect: program.dialect, bind, callHost });
    }
    case "cast":
      return convert(operandOf(expr.operand), expr.type, program.dialect, bind);
    case "search":
      return search(expr, site);
    case "subquery":
      return subquery(expr, site);
  }
}

export function express(expr: Expr, site: Site): string {
  const sql = formula(expr, site);
  return nestingOf(sql) > DEEPEST_NESTING ? site.bindings.bind(sql) : sql;
}
