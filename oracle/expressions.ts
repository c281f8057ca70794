import {
  literal,
  type Bound,
  type Cast,
  type Expr,
  type Literal,
  type Range,
  type Search,
} from "../spec/model/expr.js";
import { convertedTo, operandsOf } from "../spec/model/operands.js";
import { isNumeric, isReal } from "../spec/model/types.js";
import { valueText } from "../spec/model/values.js";
import { convert } from "./casts.js";
import { literalSql, type Operand } from "./operands.js";
import type { Site } from "./relation.js";
import { scalarCall } from "./scalar-functions.js";
import { conjunction, disjunction, nestingOf, valueLiteral } from "./sql-text.js";
import { subquery } from "./subqueries.js";

/** SQLite before 3.46 has a parser stack of 100 entries, and one level can take seven. */
const DEEPEST_NESTING = 6;

function commented({ value, type }: Pick<Literal, "value" | "type">): string {
  const isDate = type.kind === "date" || type.kind === "time" || type.kind === "timestamp";
  const shown = isDate && value !== null && Math.abs(Number(value)) < (type.kind === "date" ? 1e8 : 8e15);
  return shown ? `(${literalSql(value, type)} /* ${valueText(value, type)} */)` : literalSql(value, type);
}

/** A cast that only restates a constant is printed as one, so that it calls no function of the host's. */
function restated({ operand, type }: Cast): Literal | undefined {
  if (operand.kind !== "literal" || type.zeros || type.precision !== undefined || isReal(type))
    return undefined;
  const widens =
    operand.type.kind === "integer"
      ? isNumeric(type)
      : operand.type.kind === "decimal" && type.kind === "double";
  return widens && type.kind !== "integer" ? literal(operand.value, type) : undefined;
}

function pointOf({ low, high }: Range): Bound | undefined {
  return low?.closed && high?.closed && low.value === high.value ? low : undefined;
}

function search({ operand, ranges, nullAs }: Search, site: Site): string {
  const value = site.bindings.bind(
    site.express(convertedTo(operand, { ...operand.type, zeros: undefined }, site.tools.dialect)),
  );
  const limit = ({ value }: Bound): string => commented({ value, type: operand.type });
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
  const { tools } = site;
  const operandOf = (arg: Expr): Operand => ({ sql: site.express(arg), type: arg.type });
  switch (expr.kind) {
    case "column":
      return site.column(expr.id);
    case "literal":
      return commented(expr);
    case "call": {
      const operands = operandsOf(expr, tools.dialect).map(operandOf);
      return scalarCall({
        dialect: tools.dialect,
        bind: tools.bind,
        callHost: tools.callHost,
        call: expr,
        operands,
        type: expr.type,
      });
    }
    case "cast": {
      const constant = restated(expr);
      return constant ? commented(constant) : convert(operandOf(expr.operand), expr.type, tools);
    }
    case "search":
      return search(expr, site);
    case "subquery":
      return subquery(expr, site);
  }
}

export function express(expr: Expr, site: Site): string {
  const sql = formula(expr, site);
  return expr.kind !== "column" && nestingOf(sql) > DEEPEST_NESTING ? site.bindings.bind(sql) : sql;
}
