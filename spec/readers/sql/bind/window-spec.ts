/** Binds OVER (…): partitioning, order and frame. */
import type { Node, SortBy, WindowDef } from "libpg-query";
import type { WindowFunction } from "../../../model/aggregate-functions.js";
import { InputError, UnsupportedError } from "../../../model/errors.js";
import type { Expr } from "../../../model/expr.js";
import { DEFAULT_FRAME, type Frame } from "../../../model/plan.js";
import { isNumeric, typeName } from "../../../model/types.js";
import { MS_PER_DAY } from "../../../model/values.js";
import { constantNumber } from "./constants.js";
import { bindAll, bindExpr } from "./expression.js";
import { intervalFromText } from "../../../model/interval-literals.js";
import { errorAt, matching, type Context, type Scope } from "./scope.js";
import { checkWidth, shapeOf } from "./shape.js";

export interface OrderItem {
  readonly expr: Expr;
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

export interface WindowSpec {
  readonly partitionBy: readonly Expr[];
  readonly orderBy: readonly OrderItem[];
  readonly frame: Frame;
  /** Equal for windows that are written alike. */
  readonly shape: string;
}

/** The bits of `frameOptions`, as PostgreSQL's parsenodes.h defines them. */
const FRAME = {
  written: 0x1,
  rows: 0x4,
  groups: 0x8,
  startUnbounded: 0x20,
  endUnbounded: 0x100,
  startPreceding: 0x800,
  endPreceding: 0x1000,
  excludeCurrentRow: 0x8000,
  excludeGroup: 0x10000,
  excludeTies: 0x20000,
} as const;

const ROWS_SO_FAR: Frame = { ...DEFAULT_FRAME, unit: "rows" };

export function bindOrder(
  nodes: readonly Node[] | undefined,
  context: Context,
  bindKey: (node: Node | undefined) => Expr,
): OrderItem[] {
  checkWidth(nodes?.length ?? 0);
  return (nodes ?? []).map((item) => {
    const {
      node,
      sortby_dir: direction,
      sortby_nulls: nulls,
      location,
    }: SortBy = "SortBy" in item ? item.SortBy : {};
    if (direction === "SORTBY_USING")
      throw new UnsupportedError("ORDER BY … USING", context.source.position(location));
    const descending = direction === "SORTBY_DESC";
    const byDefault = descending === context.dialect.nullsSortHigh;
    const nullsFirst = nulls === "SORTBY_NULLS_FIRST" || (nulls !== "SORTBY_NULLS_LAST" && byDefault);
    const expr = bindKey(node);
    if (expr.type.kind === "opaque") throw new UnsupportedError(`ordering by ${typeName(expr.type)} values`);
    return { expr, descending, nullsFirst };
  });
}

export function windowSpec(
  partitionBy: readonly Expr[],
  orderBy: readonly OrderItem[],
  frame: Frame,
): WindowSpec {
  const order = orderBy.map((item) => [shapeOf(item.expr), item.descending, item.nullsFirst]);
  const bounds = [frame.unit, String(frame.start), String(frame.end), frame.exclude];
  return { partitionBy, orderBy, frame, shape: JSON.stringify([partitionBy.map(shapeOf), order, bounds]) };
}

/** The definition with the parts that it takes from a named window filled in. */
function resolve(window: WindowDef, visible: readonly WindowDef[], context: Context): WindowDef {
  const { source, conventions } = context;
  const reference = window.refname;
  if (reference === undefined) return window;
  const name = source.name(reference);
  const [found] = matching(visible, (each) => source.name(each.name), name, conventions);
  if (found === undefined)
    throw errorAt(context, name, `unknown window ${name.text}`, "Define it in a WINDOW clause");
  const base = resolve(found, visible.slice(0, visible.indexOf(found)), context);
  const hasFrame = ((window.frameOptions ?? 0) & FRAME.written) !== 0;
  if (window.partitionClause || (window.orderClause && base.orderClause)) {
    throw errorAt(context, name, `the PARTITION BY or ORDER BY of window ${name.text} cannot be replaced`);
  }
  const { partitionClause, orderClause = window.orderClause } = base;
  return { ...(hasFrame ? window : base), partitionClause, orderClause };
}

function rangeDistance(offset: Expr, orderBy: readonly OrderItem[]): number {
  if (orderBy.length !== 1) throw new InputError("RANGE with an offset needs exactly one ORDER BY key");
  const key = orderBy[0].expr.type;
  const isText = offset.kind === "literal" && typeof offset.value === "string";
  const distance = isText && !isNumeric(key) ? intervalFromText(String(offset.value)) : offset;
  const value = constantNumber(distance) ?? NaN;
  if (isNumeric(key) && isNumeric(distance.type)) return value;
  if (distance.type.kind === "dayInterval") {
    if (key.kind === "timestamp" || key.kind === "time") return value;
    if (key.kind === "date" && value % MS_PER_DAY === 0) return value / MS_PER_DAY;
  }
  throw new UnsupportedError(`a RANGE offset of ${typeName(distance.type)} over ${typeName(key)}`);
}

function bindFrame(window: WindowDef, orderBy: readonly OrderItem[], scope: Scope): Frame {
  const has = (bit: number): boolean => ((window.frameOptions ?? 0) & bit) !== 0;
  if (!has(FRAME.written)) return DEFAULT_FRAME;
  const unit = has(FRAME.rows) ? "rows" : has(FRAME.groups) ? "groups" : "range";
  if (unit === "groups" && orderBy.length === 0) throw new InputError("a GROUPS frame needs ORDER BY");
  const bound = (node: Node | undefined, preceding: boolean): number => {
    if (node === undefined) return 0;
    const offset = bindExpr(node, scope);
    const value = constantNumber(offset);
    if (value === undefined) throw new UnsupportedError("a frame offset that is not a constant");
    const distance = unit === "range" ? rangeDistance(offset, orderBy) : Number(value);
    if (value === null || !(distance >= 0) || (unit !== "range" && !Number.isInteger(distance))) {
      throw new InputError(
        `a frame offset must be ${unit === "range" ? "a value" : "an integer"} of at least 0`,
      );
    }
    return preceding ? 0 - distance : distance;
  };
  const start = has(FRAME.startUnbounded) ? -Infinity : bound(window.startOffset, has(FRAME.startPreceding));
  const end = has(FRAME.endUnbounded) ? Infinity : bound(window.endOffset, has(FRAME.endPreceding));
  if (has(FRAME.excludeCurrentRow)) return { unit, start, end, exclude: "currentRow" };
  if (has(FRAME.excludeGroup)) return { unit, start, end, exclude: "group" };
  return has(FRAME.excludeTies) ? { unit, start, end, exclude: "ties" } : { unit, start, end };
}

export function bindWindowSpec(over: WindowDef, fn: WindowFunction, scope: Scope): WindowSpec {
  const { context } = scope;
  // `OVER w` is parsed as a name, and `OVER (w)` as a reference.
  const window = resolve(over.name ? { refname: over.name } : over, scope.namedWindows ?? [], context);
  const orderBy = bindOrder(window.orderClause, context, (node) => bindExpr(node, scope));
  const frame = bindFrame(window, orderBy, scope);
  const numbersRows = fn === "row_number" && context.conventions.calciteShapes;
  return windowSpec(bindAll(window.partitionClause, scope), orderBy, numbersRows ? ROWS_SO_FAR : frame);
}
