/** Ties a view's time column to a column of its base table, so that the watermark can be stated in both. */
import { InputError } from "../../../model/errors.js";
import { literal, type ColumnRef, type Expr, type Literal } from "../../../model/expr.js";
import { keyExpression, type SelectBlock } from "../../../model/select-block.js";
import { BIGINT, INTEGER, isDatetime, type SqlType } from "../../../model/types.js";
import { MS_PER_DAY } from "../../../model/values.js";
import type { Watermark } from "../../../model/view.js";
import type { ViewProperties } from "./properties.js";

/** How an expression tells the time. All three lengths are in milliseconds. */
interface Clock {
  readonly column: ColumnRef;
  /** What 1 means in the base column, and in the expression. */
  readonly baseUnit: number;
  readonly unit: number;
  /** The span of base times that share one value of the expression. */
  readonly bucket: number;
}

const TRUNCATIONS: Readonly<Record<string, number | undefined>> = {
  second: 1000,
  minute: 60_000,
  hour: 3_600_000,
  day: MS_PER_DAY,
};

/** `integerUnit` is what 1 means if the expression is an integer that nothing else explains. */
function clockOf(expr: Expr, integerUnit: number): Clock | undefined {
  if (expr.type.kind !== "integer" && !isDatetime(expr.type)) return undefined;
  const unit = expr.type.kind === "integer" ? integerUnit : expr.type.kind === "date" ? MS_PER_DAY : 1;
  if (expr.kind === "column") return { column: expr, baseUnit: unit, unit, bucket: unit };
  if (expr.kind === "cast") {
    // An integer and a timestamp convert as epoch milliseconds.
    const betweenIntegers = expr.type.kind === "integer" && expr.operand.type.kind === "integer";
    const inner = clockOf(expr.operand, betweenIntegers ? integerUnit : 1);
    if (inner === undefined || betweenIntegers) return inner;
    const castUnit = expr.type.kind === "date" ? MS_PER_DAY : 1;
    return { ...inner, unit: castUnit, bucket: Math.max(inner.bucket, castUnit) };
  }
  if (expr.kind !== "call") return undefined;
  const constant = expr.args.find((arg) => arg.kind === "literal")?.value;
  const operand = expr.args.find((arg) => arg.kind !== "literal");
  if (operand === undefined) return undefined;
  if (expr.fn === "date_trunc") {
    const [inner, bucket] = [clockOf(operand, 1), TRUNCATIONS[String(constant)]];
    return inner && bucket ? { ...inner, bucket: Math.max(inner.bucket, bucket) } : undefined;
  }
  if (expr.fn !== "multiply" || typeof constant !== "number" || constant < 1) return undefined;
  // With a factor that is the unit's own length, as in days * 86400000, the unit is the base column's.
  const productUnit = constant === integerUnit ? 1 : integerUnit;
  const inner = clockOf(operand, productUnit * constant);
  return inner && Number.isInteger(inner.unit / constant)
    ? { ...inner, unit: inner.unit / constant }
    : undefined;
}

function timeLiteral(value: number, type: SqlType): Literal {
  return literal(value, type.kind !== "integer" ? type : value === (value | 0) ? INTEGER : BIGINT);
}

function positionOf(block: SelectBlock, name: string): number {
  const names = block.select.map(({ column }) => column.name);
  return names.includes(name)
    ? names.indexOf(name)
    : names.findIndex((other) => other.toLowerCase() === name.toLowerCase());
}

export function watermarkOf(
  block: SelectBlock,
  timeColumn: string,
  { unitMs, watermarkMs }: ViewProperties,
): Watermark {
  const viewColumn = positionOf(block, timeColumn);
  const expr = viewColumn < 0 ? undefined : keyExpression(block, block.select[viewColumn].expr);
  if (expr === undefined) {
    const clauses = block.grouping ? "GROUP BY and in the select list" : "the select list";
    throw new InputError(
      `time column '${timeColumn}' must appear in ${clauses}`,
      {},
      `timeColumn names a column of the view${block.grouping ? " that is a group key" : ""}`,
    );
  }
  const clock = clockOf(expr, unitMs);
  if (clock === undefined) {
    throw new InputError(
      `time column '${timeColumn}' does not follow from one time column of the base table`,
      {},
      "Use an integer, DATE or TIMESTAMP column, its truncation to a day or less, or its multiple",
    );
  }
  const misfit = [clock.bucket, unitMs].find((bucket) => watermarkMs % bucket !== 0);
  if (misfit !== undefined) {
    throw new InputError(
      `watermarkMs ${watermarkMs} is not aligned to the time bucket of ${misfit} ms, so a bucket would straddle the watermark`,
      {},
      `Use a multiple of it, such as ${Math.floor(watermarkMs / misfit) * misfit}`,
    );
  }
  return {
    milliseconds: watermarkMs,
    baseColumn: block.scan.columns.findIndex(({ id }) => id === clock.column.id),
    inBase: timeLiteral(watermarkMs / clock.baseUnit, clock.column.type),
    viewColumn,
    inView: timeLiteral(watermarkMs / clock.unit, expr.type),
  };
}
