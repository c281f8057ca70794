/**
 * Aggregates in any phase. Each call says what it does: `partial_f(…)` gives a state, and a call on a state
 * merges it. One operator may do both, as in the phases of a DISTINCT aggregate.
 */
import { aggregateType, type AggregateFunction } from "../../model/aggregate-functions.js";
import { cast } from "../../model/casts.js";
import { InputError, InvalidPlanError, UnsupportedError } from "../../model/errors.js";
import { exprKey, literal, ref, type Expr } from "../../model/expr.js";
import { newColumn, type AggregateCall, type Column, type Plan } from "../../model/plan.js";
import { rollUpOf } from "../../model/reaggregation.js";
import { BIGINT, INTEGER, TEXT } from "../../model/types.js";
import { call } from "../../model/typing.js";
import { sketchOf } from "../../program/sketches/index.js";
import type { AggregateUse } from "../sql/bind/aggregate-calls.js";
import { groupOf, isParenthesised, type Item } from "../sql/text/tokens.js";
import { named, toSql, word } from "./expressions.js";
import { slotIdOf } from "./lexer.js";
import { bindSql, Extension, inputsOf, projected, readExpr } from "./relation.js";
import type { OperatorReader, Reading, SlottedPlan, Slot } from "./relation.js";

type Call = Omit<AggregateCall, "column">;
type State = NonNullable<Slot["state"]>;

const PARTIAL = /^partial_/;
const MULTI_DISTINCT = /^multi_distinct_/;

/** The calls whose results make up the state of this one. */
function stateParts(whole: Call, name: string): [AggregateFunction, Call[]] {
  if (MULTI_DISTINCT.test(name)) {
    if (whole.fn !== "count" || whole.args.length !== 1)
      throw new UnsupportedError(`a partial state of ${name}`);
    const { kind, size } = sketchOf("distinct_count", whole.args);
    return [
      "distinct_count",
      [{ fn: "sketch", args: [whole.args[0], literal(kind, TEXT), literal(size, INTEGER)] }],
    ];
  }
  if (whole.fn === "avg")
    return [
      "avg",
      [
        { ...whole, fn: "sum" },
        { ...whole, fn: "count" },
      ],
    ];
  if (!rollUpOf(whole.fn, "run")) throw new UnsupportedError(`a partial state of ${name}`);
  return [whole.fn, [whole]];
}

function mergersOf({ fn }: State): AggregateFunction[] {
  if (fn === "distinct_count") return ["sketch_merge"];
  return fn === "avg" ? ["sum", "sum0"] : [rollUpOf(fn, "run") ?? fn];
}

function finished({ fn, type }: State, [first, second]: readonly Column[], { dialect }: Reading): Expr {
  if (fn === "distinct_count") {
    return call("coalesce", [call("sketch_estimate", [ref(first)], dialect), literal(0, BIGINT)], dialect);
  }
  if (fn !== "avg") return ref(first);
  const sum = type.kind === "double" ? cast(ref(first), type, dialect) : ref(first);
  const quotient = call("divide", [sum, call("nullif", [ref(second), literal(0, BIGINT)], dialect)], dialect);
  return cast(quotient, type, dialect);
}

class Calls {
  readonly list: AggregateCall[] = [];

  constructor(
    private readonly input: SlottedPlan,
    private readonly extension: Extension,
    private readonly reading: Reading,
  ) {}

  private add({ fn, args, distinct }: Call): Column {
    const column = newColumn(fn, aggregateType(fn, args, this.reading.dialect));
    this.list.push({
      column,
      fn,
      args: args.map((arg) => this.extension.argument(arg)),
      ...(distinct && { distinct }),
    });
    return column;
  }

  private bind(name: Item, fn: string, args: readonly Item[]): AggregateUse {
    const distinct =
      MULTI_DISTINCT.test(fn) && args[0]?.text.toLowerCase() !== "distinct" ? [word("distinct", name)] : [];
    const sql = [word(fn.replace(MULTI_DISTINCT, ""), name), groupOf([...distinct, ...toSql(args)], name)];
    const aggregates: AggregateUse[] = [];
    const bound = bindSql(sql, this.input, this.reading, { aggregates });
    if (aggregates.length !== 1 || bound.kind !== "column" || aggregates[0].filter) {
      throw new UnsupportedError(`the aggregate function ${fn}`);
    }
    return aggregates[0];
  }

  read([name, group, extra]: readonly Item[]): Expr | Slot {
    if (name.kind !== "word" || !isParenthesised(group) || extra) {
      throw new InputError("an aggregate's output must be a key or one call");
    }
    const fn = name.text.toLowerCase().replace(PARTIAL, "");
    const givesState = PARTIAL.test(name.text);
    const argument = group.items.length === 1 ? slotIdOf(group.items[0]) : undefined;
    const merged = argument === undefined ? undefined : this.input.slots.get(argument);
    if (merged?.state) {
      const { state } = merged;
      if (state.name !== fn) throw new InvalidPlanError(`${fn} cannot merge a state of ${state.name}`);
      const columns = mergersOf(state).map((merger, i) =>
        this.add({ fn: merger, args: [ref(merged.columns[i])] }),
      );
      return givesState ? { columns, state } : finished(state, columns, this.reading);
    }
    const whole = this.bind(name, fn, group.items);
    if (!givesState) return ref(this.add(whole));
    const [kind, parts] = stateParts(whole, fn);
    return {
      columns: parts.map((part) => this.add(part)),
      state: { name: fn, fn: kind, type: whole.column.type },
    };
  }
}

export const readAggregate: OperatorReader = (operator, reading) => {
  const [input] = inputsOf(operator, reading, 1);
  // Doris plans the bucketed form only for a cluster of one backend, whose tasks share its groups.
  const shared = operator.name === "BucketedHashAggregate";
  const extension = new Extension(
    shared ? { kind: "exchange", strategy: "gather", keys: [], input: input.plan } : input.plan,
  );
  const keys = new Map(
    operator.list("groupByExpr").map((items) => {
      const expr = readExpr(items, input, reading);
      return [exprKey(expr), extension.column(expr)];
    }),
  );
  const calls = new Calls(input, extension, reading);
  const outputs = operator.list("outputExpr").map((output) => {
    const { id, items } = named(output);
    if (items.length > 1) return [id, calls.read(items)] as const;
    const key = keys.get(exprKey(readExpr(items, input, reading)));
    if (!key)
      throw new InvalidPlanError(
        `the aggregate outputs ${reading.names.get(id)}#${id}, which is no key of it`,
      );
    return [id, { columns: [key] }] as const;
  });
  const ids = [...keys.values()].map(({ id }) => id);
  const plan: Plan = { kind: "aggregate", input: extension.plan(), keys: ids, calls: calls.list };
  return projected(plan, outputs, reading);
};
