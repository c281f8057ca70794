/** Aggregates. A group is one buffer row: its keys, its grouping set if there are several, and a state for each call. */
import { extendHash } from "../../spec/program/choices.js";
import {
  groupingSetsOf,
  outputOf,
  type Aggregate,
  type AggregateCall,
  type WindowCall,
} from "../../spec/model/plan.js";
import { tupleKey } from "../../spec/program/rows.js";
import { KeyedBuffer } from "./buffers.js";
import {
  bind,
  variableOf,
  homeOf,
  workerOf,
  type Consumer,
  type Context,
  type Env,
  type Place,
} from "./context.js";
import type { ExprCompiler } from "./expressions.js";
import { accumulatorOf, append, finishWithinDistinct, unchanged } from "./runtime/accumulators.js";
import { pickValue } from "./runtime/ties.js";
import { expressionsOf } from "./subqueries.js";

/** The one value that a row gives a call: NULL if the call skips the row for its arguments. */
export function argumentCode(
  { code }: Context,
  call: AggregateCall | WindowCall,
  expressions: ExprCompiler,
): string {
  if (call.args.length === 0) return "true";
  if (call.fn !== "count" || call.args.length === 1) return expressions.value(call.args[0]);
  const values = call.args.map((arg) => code.local(expressions.value(arg)));
  const present = call.distinct ? `${code.constant(tupleKey)}(${values.join(", ")})` : "true";
  return `(${values.map((value) => `${value} === null`).join(" || ")} ? null : ${present})`;
}

interface CallCode {
  readonly initial: string;
  step(state: string, expressions: ExprCompiler): void;
  finish(state: string, group: Group): string;
}

interface Group {
  readonly keys: readonly string[];
  /** The position of its grouping set. */
  readonly set: string;
}

export function produceAggregate(context: Context, node: Aggregate, place: Place, consume: Consumer): void {
  const { code } = context;
  const sets = groupingSetsOf(node);
  const calls = node.calls.filter(({ column }) => context.liveness.get(node)?.has(column.id));
  const compiled = calls.map((call) => compileCall(context, node, call, place));
  const initials = compiled.map(({ initial }) => initial);
  const tagged = (keys: readonly string[], set: string): readonly string[] =>
    sets.length > 1 ? [...keys, set] : keys;
  const firstState = node.keys.length + (sets.length > 1 ? 1 : 0);
  const groups = new KeyedBuffer(code, firstState + calls.length, firstState);
  const runsHere =
    place.worker && context.program.singleWorker.has(node)
      ? `${place.worker} === ${homeOf(context, node)}`
      : undefined;
  const addToGroup = (env: Env, set: string): void => {
    const keys = node.keys.map((id) => {
      const always = sets.every((members) => members.includes(id));
      return always
        ? variableOf(env, id)
        : code.local(`${isMember(context, node, id, set)} ? ${variableOf(env, id)} : null`);
    });
    const at = groups.findOrAdd(tagged(keys, set), initials);
    const expressions = expressionsOf(context, node, env);
    compiled.forEach((call, index) => {
      const { filter } = calls[index];
      code.when(filter && expressions.isTrue(filter), () =>
        call.step(groups.cell(at, firstState + index), expressions),
      );
    });
  };

  groups.fill(() => {
    const noKeys = node.keys.map(() => "null");
    sets.forEach((set, index) => {
      if (set.length === 0)
        code.when(runsHere, () => groups.append([...tagged(noKeys, String(index)), ...initials]));
    });
    context.produce(node.input, place, (env) => {
      if (sets.length === 1) return addToGroup(env, "0");
      const set = code.name("s");
      code.block(`for (let ${set} = 0; ${set} < ${sets.length}; ${set}++)`, () => addToGroup(env, set));
    });
  });
  groups.rejectNearTies(outputOf(node).slice(0, node.keys.length));

  groups.forEach((at) => {
    const keys = groups.load(at, node.keys.length);
    const group = { keys, set: sets.length > 1 ? groups.cell(at, node.keys.length) : "0" };
    const results = compiled.map((call, index) =>
      code.local(call.finish(groups.cell(at, firstState + index), group)),
    );
    consume(
      bind(place.outer, [...node.keys, ...calls.map(({ column }) => column.id)], [...keys, ...results]),
    );
  });
}

function isMember({ code }: Context, node: Aggregate, key: number, set: string): string {
  return `${code.constant(groupingSetsOf(node).map((members) => members.includes(key)))}[${set}]`;
}

function compileCall(context: Context, node: Aggregate, call: AggregateCall, place: Place): CallCode {
  const { code } = context;
  const stepWith = (step: string) => (state: string, expressions: ExprCompiler) => {
    const value = code.local(argumentCode(context, call, expressions));
    code.line(
      `${call.fn === "single_value" ? "" : `if (${value} !== null) `}${state} = ${step}(${state}, ${value});`,
    );
  };

  if (call.fn === "grouping") {
    const masks = groupingSetsOf(node).map((set) =>
      call.args.reduce((mask, arg) => mask * 2 + (arg.kind === "column" && set.includes(arg.id) ? 0 : 1), 0),
    );
    return {
      initial: "null",
      step: () => undefined,
      finish: (_, { set }) => `${code.constant(masks)}[${set}]`,
    };
  }
  if (call.fn === "any_value") {
    const finish = (state: string, group: Group): string =>
      anyValueCode(context, node, call, place, state, group);
    return { initial: "null", step: stepWith(code.constant(append)), finish };
  }

  const accumulator = accumulatorOf(call, context.dialect);
  const { withinDistinct } = call;
  if (withinDistinct) {
    const step = (state: string, expressions: ExprCompiler): void => {
      const key = `${code.constant(tupleKey)}(${withinDistinct.map((part) => expressions.value(part)).join(", ")})`;
      const value = argumentCode(context, call, expressions);
      code.line(`${state} = ${code.constant(append)}(${code.constant(append)}(${state}, ${key}), ${value});`);
    };
    const finish = (state: string): string =>
      `${code.constant(finishWithinDistinct)}(${code.constant(accumulator)}, ${state})`;
    return { initial: "null", step, finish };
  }
  return {
    initial: code.constant(accumulator.initial),
    step: stepWith(code.constant(accumulator.step)),
    finish: (state) =>
      accumulator.finish === unchanged ? state : `${code.constant(accumulator.finish)}(${state})`,
  };
}

function anyValueCode(
  context: Context,
  node: Aggregate,
  call: AggregateCall,
  place: Place,
  state: string,
  group: Group,
): string {
  const { code, program, run } = context;
  const { salt = 0, columns = [] } = program.choices.get(node) ?? {};
  const outer: Env = place.outer;
  const extend = code.constant(extendHash);
  const hash = code.local("0");
  for (const id of columns) code.line(`${hash} = ${extend}(${hash}, ${variableOf(outer, id)});`);
  node.keys.forEach((id, index) =>
    code.line(
      `if (${isMember(context, node, id, group.set)}) ${hash} = ${extend}(${hash}, ${group.keys[index]});`,
    ),
  );
  return `${code.constant(pickValue)}(${run}, ${salt + node.calls.indexOf(call)}, ${hash}, ${workerOf(place)}, ${state})`;
}
