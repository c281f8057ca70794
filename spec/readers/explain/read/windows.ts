/** Windows in both forms: the Window operator, and OVER inside a Project or Calc. */
import { coerce } from "../../../model/casts.js";
import { aggregateType, type WindowFunction } from "../../../model/aggregate-functions.js";
import { InvalidPlanError, UnsupportedError } from "../../../model/errors.js";
import { exprKey, ref, type Expr } from "../../../model/expr.js";
import {
  DEFAULT_FRAME,
  newColumn,
  outputIds,
  passThrough,
  type Frame,
  type Plan,
  type ProjectItem,
  type WindowCall,
} from "../../../model/plan.js";
import { isNumeric, typeName, type SqlType } from "../../../model/types.js";
import { MS_PER_DAY } from "../../../model/values.js";
import { RANKING_NAMES, spelledAs } from "../spelling/vocabulary.js";
import { aggregateFunction } from "./aggregates.js";
import { Scope } from "./expressions.js";
import { aTerm, listOf, oneOf, type Operator, type Parse } from "./operator.js";
import { isEmptyOfUnknownWidth, relationOf, type Relation } from "./relation.js";
import {
  readCollation,
  readOrdinalSet,
  type BoundTerm,
  type CallTerm,
  type Term,
  type WindowTerm,
} from "./terms.js";
import { HiddenModifiers, type WindowLayout as Layout } from "./window-modifiers.js";

const FRAMED_AGGREGATE = /^(count|sum0?|min|max|avg|(bit|bool|var|stddev)_\w+)$/;

type Bind = (term: Term) => Expr;

function windowFunction(name: string): WindowFunction {
  const fn = spelledAs(RANKING_NAMES, name.toUpperCase()) ?? aggregateFunction(name);
  if (fn && (Object.hasOwn(RANKING_NAMES, fn) || FRAMED_AGGREGATE.test(fn))) return fn as WindowFunction;
  throw new UnsupportedError(`the window function ${name}`);
}

/** A RANGE offset is counted in the order key's own unit. */
function frameDistance(distance: Expr, unit: Frame["unit"], keys: readonly SqlType[]): number {
  if (distance.kind !== "literal" || typeof distance.value !== "number" || distance.value < 0) {
    throw new UnsupportedError("a window frame whose offset is not a literal of at least 0");
  }
  const { value, type } = distance;
  const key = keys.length === 1 ? keys[0] : undefined;
  if (unit !== "range" && isNumeric(type) && Number.isInteger(value)) return value;
  if (unit === "range" && key && isNumeric(key) && isNumeric(type)) return value;
  if (unit === "range" && type.kind === "dayInterval") {
    if (key?.kind === "timestamp" || key?.kind === "time") return value;
    if (key?.kind === "date" && value % MS_PER_DAY === 0) return value / MS_PER_DAY;
  }
  throw new UnsupportedError(
    `a ${unit.toUpperCase()} frame with this ${typeName(type)} offset and these order keys`,
  );
}

/** Collects calls with OVER, then puts the operators that compute them above an input. */
export class Windows {
  private readonly computed = new Map<string, ProjectItem>();
  private readonly groups = new Map<string, Layout & { calls: WindowCall[] }>();
  private readonly results = new Map<string, Expr>();
  private binding = false;

  constructor(private readonly input: Relation) {}

  get isEmpty(): boolean {
    return this.groups.size === 0;
  }

  /** The expression form. Calls that are written alike share one column. */
  over(term: CallTerm, window: WindowTerm, scope: Scope): Expr {
    if (this.binding) throw new UnsupportedError("a window function inside another");
    this.binding = true;
    const bind: Bind = (operand) => scope.expr(operand);
    const layout = this.layout(window, bind);
    const call = this.call(term, `w${this.results.size}`, bind, scope);
    this.binding = false;

    const layoutKey = JSON.stringify(layout, (_, value: unknown) =>
      typeof value === "number" ? `${value}` : value,
    );
    const { fn, args, distinct, filter, ignoreNulls } = call;
    const key = [
      layoutKey,
      fn,
      distinct,
      ignoreNulls,
      filter && exprKey(filter),
      ...args.map(exprKey),
    ].join();
    const known = this.results.get(key);
    if (known) return known;
    this.add(layoutKey, layout, call);
    this.results.set(key, ref(call.column));
    return ref(call.column);
  }

  add(key: string, layout: Layout, call: WindowCall): void {
    if (this.groups.get(key)?.calls.push(call) === undefined)
      this.groups.set(key, { ...layout, calls: [call] });
  }

  layout({ partitionBy, orderBy, frame }: WindowTerm, bind: Bind): Layout {
    const keys = orderBy.map(({ key }) => this.columnOf(bind(key)));
    const offset = ({ sign, distance }: BoundTerm, unit: Frame["unit"]): number => {
      if (sign === 0) return 0;
      const size = distance
        ? frameDistance(
            bind(distance),
            unit,
            keys.map(({ type }) => type),
          )
        : Infinity;
      return size === 0 ? 0 : sign * size;
    };
    const bounds = frame && {
      ...frame,
      start: offset(frame.start, frame.unit),
      end: offset(frame.end, frame.unit),
    };
    if (bounds?.start === Infinity || bounds?.end === -Infinity) {
      throw new InvalidPlanError("a window frame starts after the last row or ends before the first");
    }
    return {
      partitionBy: partitionBy.map((key) => this.columnOf(bind(key)).id),
      orderBy: orderBy.map(({ descending, nullsFirst }, i) => ({
        column: keys[i].id,
        descending,
        nullsFirst,
      })),
      frame: bounds ?? DEFAULT_FRAME,
    };
  }

  call(term: CallTerm, name: string, bind: Bind, scope: Scope): WindowCall {
    const fn = windowFunction(term.name);
    if (term.withinGroup) throw new UnsupportedError("a window function with WITHIN GROUP");
    if (term.withinDistinct) throw new UnsupportedError("a window function with WITHIN DISTINCT");
    const operands = term.args.map(bind);
    // The text leaves the default's conversion implicit, as in LAG($2, 1, '0').
    if ((fn === "lag" || fn === "lead") && operands.length === 3)
      operands[2] = coerce(operands[2], operands[0].type, scope.reading.dialect);
    const args = operands.map((arg) => (arg.kind === "literal" ? arg : ref(this.columnOf(arg))));
    const count = fn === "ntile" ? args[0] : /^(lag|lead|nth_value)$/.test(fn) ? args[1] : undefined;
    const least = fn === "lag" || fn === "lead" ? -Infinity : 1;
    if (
      count &&
      !(count.kind === "literal" && Number.isInteger(count.value) && Number(count.value) >= least)
    ) {
      throw new UnsupportedError(`${term.name} with a count that is not a suitable integer literal`);
    }
    return {
      column: newColumn(name, aggregateType(fn, args, scope.reading.dialect)),
      fn,
      args,
      ...(term.distinct && { distinct: true }),
      ...(term.filter && { filter: ref(this.columnOf(scope.condition(term.filter))) }),
      ...(term.ignoreNulls && { ignoreNulls: true }),
    };
  }

  /** The input with a column for each call, after any that it takes to compute their operands. */
  plan(): Plan {
    const { plan, columns } = this.input;
    const items = [...columns.map(passThrough), ...this.computed.values()];
    const below: Plan = this.computed.size === 0 ? plan : { kind: "project", input: plan, items };
    return [...this.groups.values()].reduce(
      (input: Plan, group) => ({ kind: "window", input, ...group }),
      below,
    );
  }

  private columnOf(expr: Expr): ProjectItem["column"] {
    const own = expr.kind === "column" && this.input.columns.find(({ id }) => id === expr.id);
    if (own) return own;
    const key = exprKey(expr);
    const name = `$f${this.input.columns.length + this.computed.size}`;
    const item = this.computed.get(key) ?? { column: newColumn(name, expr.type), expr };
    this.computed.set(key, item);
    return item.column;
  }
}

/** `window(partition {1} order by [0 DESC] rows between … and … aggs [COUNT($1)])` */
const aWindow: Parse<WindowTerm & { readonly calls: readonly Term[] }> = (cursor, terms) => {
  const start = cursor.offset;
  const ordinal = (index: number): Term => ({ kind: "ordinal", start, index });
  cursor.expect("window(");
  const partitionBy = (cursor.take("partition") ? readOrdinalSet(cursor) : []).map(ordinal);
  const order = cursor.take("order by") ? readCollation(cursor) : [];
  const frame = terms.frame();
  const calls = cursor.take("aggs") ? listOf(aTerm)(cursor, terms) : [];
  cursor.expect(")");
  return { partitionBy, orderBy: order.map((key) => ({ ...key, key: ordinal(key.key) })), frame, calls };
};

export function bindWindow(operator: Operator): Relation {
  const groups = operator
    .takeAll(({ name }) => /^window#\d+$/.test(name))
    .map((group) => operator.parse(group, aWindow));
  const constants = operator.optional("constants", listOf(aTerm));
  // Only relcheck's own adapter says so.
  const showsModifiers = operator.optional("modifiers", oneOf({ shown: true }));
  const [input] = operator.inputs(1);
  if (isEmptyOfUnknownWidth(input)) return input;
  if (input.open)
    throw new UnsupportedError("a window above an empty Values, whose width the text does not show");

  const scope = new Scope(operator, input);
  const width = input.columns.length;
  const bind: Bind = (term) =>
    scope.at(term, () => {
      if (term.kind !== "ordinal" || term.index < width) return scope.expr(term);
      if (!constants)
        throw new UnsupportedError(`$${term.index}, a window constant that the text does not show`);
      return scope.expr(constants[term.index - width] ?? term);
    });
  const windows = new Windows(input);
  const hidden = showsModifiers ? undefined : new HiddenModifiers(operator.reading, input.plan);
  const results = groups.flatMap((group, index) => {
    const layout = windows.layout(group, bind);
    return group.calls.map((term, position) =>
      scope.at(term, () => {
        if (term.kind !== "call" || term.over)
          throw new UnsupportedError("a window's entry that is not a plain call");
        const written = windows.call(term, `w${index}$o${position}`, bind, scope);
        const { call, exclude } = hidden?.restore(layout, written, group.frame !== undefined) ?? {
          call: written,
          ...layout.frame,
        };
        windows.add(
          `${index} ${exclude}`,
          exclude ? { ...layout, frame: { ...layout.frame, exclude } } : layout,
          call,
        );
        return call.column;
      }),
    );
  });
  const plan = windows.plan();
  const items = [...input.columns, ...results].map(passThrough);
  const inPlace = outputIds(plan).join() === items.map(({ column }) => column.id).join();
  const exact: Plan = inPlace ? plan : { kind: "project", input: plan, items };
  return relationOf(exact, [...input.names, ...results.map(({ name }) => name)]);
}
