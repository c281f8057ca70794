/** The Aggregate operator, with Pinot's phases and trims. */
import { aggregateType, stateType, type AggregateFunction } from "../../../model/aggregate-functions.js";
import { InvalidPlanError, UnsupportedError } from "../../../model/errors.js";
import { literal, predicate, ref, type Expr } from "../../../model/expr.js";
import { unknownAggregateName } from "../../../model/function-calls.js";
import {
  groupingSetsOf,
  newColumn,
  outputOf,
  type Aggregate,
  type AggregateCall,
  type AggregatePhase,
  type Column,
  type ColumnId,
} from "../../../model/plan.js";
import { BIGINT, INTEGER, TEXT } from "../../../model/types.js";
import { AGGREGATE_NAMES, spelledAs } from "../spelling/vocabulary.js";
import { Scope } from "./expressions.js";
import { OrderedCalls } from "./nested.js";
import { aTerm, listOf, oneOf, type Operator } from "./operator.js";
import { columnAt, projected, reaching, relationOf, sortKeys, type Relation } from "./relation.js";
import { readCollation, readOrdinalSet, type Term } from "./terms.js";

const ALIASES: ReadonlyMap<string, AggregateFunction> = new Map([
  ["GROUPING_ID", "grouping"],
  ["STDDEV", "stddev_samp"],
  ["VARIANCE", "var_samp"],
  ["EVERY", "bool_and"],
  ["SOME", "bool_or"],
  ["BOOLAND", "bool_and"],
  ["BOOLOR", "bool_or"],
  // Flink's name for a key that the other keys determine.
  ["AUXILIARY_GROUP", "any_value"],
  ["ANYVALUE", "any_value"],
  ["MINSTRING", "min"],
  ["MAXSTRING", "max"],
  ["MINLONG", "min"],
  ["MAXLONG", "max"],
  ["SUMINT", "sum"],
  ["SUMLONG", "sum"],
]);

const SET_ORDINAL = "$groupingId";
const PHASES = { direct: "direct", leaf: "leaf", intermediate: "intermediate", final: "final" } as const;

export function aggregateFunction(name: string): AggregateFunction | undefined {
  return ALIASES.get(name.toUpperCase()) ?? spelledAs(AGGREGATE_NAMES, name.toUpperCase());
}

function simple(expr: Expr): Expr {
  if (expr.kind === "column" || expr.kind === "literal") return expr;
  throw new UnsupportedError("an aggregate whose argument is neither a column nor a literal");
}

function bindCall(
  term: Term,
  label: string,
  emitsStates: boolean,
  keys: readonly Column[],
  input: Relation,
  scope: Scope,
): AggregateCall {
  if (term.kind !== "call" || term.over || term.type)
    throw new UnsupportedError(`the aggregate call ${label}`);
  const fn = aggregateFunction(term.name) ?? "unknown";
  const { withinGroup = [] } = term;
  if (withinGroup.length > 0 && fn !== "unknown")
    throw new UnsupportedError(`${term.name} with WITHIN GROUP`);
  const name = unknownAggregateName(term.name, withinGroup, scope.reading.dialect);
  const args = [
    ...(fn === "unknown" ? [literal(name, TEXT)] : []),
    ...term.args.map((arg) => simple(scope.expr(arg))),
    ...withinGroup.map(({ key }) => ref(columnAt(input.columns, key))),
  ];
  if (
    fn === "grouping" &&
    !args.every((arg) => arg.kind === "column" && keys.some(({ id }) => id === arg.id))
  ) {
    throw new UnsupportedError("GROUPING of a column that is not a group key");
  }
  const finished = aggregateType(fn, args, scope.reading.dialect);
  return {
    column: newColumn(label, emitsStates ? stateType(fn, finished) : finished),
    fn,
    args,
    ...(term.distinct && { distinct: true }),
    ...(term.filter && { filter: simple(scope.condition(term.filter)) }),
    ...(term.withinDistinct && { withinDistinct: term.withinDistinct.map((key) => simple(scope.expr(key))) }),
  };
}

/** Until 2017, a boolean for each key stood between the keys and the calls: whether it is rolled up. */
function withIndicators(aggregate: Aggregate, keys: readonly Column[], names: readonly string[]): Relation {
  const flags = keys.map((key): AggregateCall => ({
    column: newColumn(`i$${key.name}`, BIGINT),
    fn: "grouping",
    args: [ref(key)],
  }));
  const input: Aggregate = { ...aggregate, calls: [...flags, ...aggregate.calls] };
  const outputs = outputOf(input).map((column) => {
    const isFlag = flags.some((flag) => flag.column === column);
    return {
      name: column.name,
      expr: isFlag ? predicate("eq", ref(column), literal(1, BIGINT)) : ref(column),
    };
  });
  const flagNames = flags.map(({ column }) => column.name);
  return relationOf(projected(input, outputs), names.toSpliced(keys.length, 0, ...flagNames));
}

/**
 * Pinot's LEAF of grouping sets puts an unprinted column between the keys and the calls: the position of the
 * row's set among the distinct sets. The FINAL above groups by it.
 */
function withSetOrdinal(leaf: Aggregate, keys: readonly Column[], names: readonly string[]): Relation {
  const maskOf = (set: readonly ColumnId[]): number =>
    keys.reduce((mask, { id }) => 2 * mask + (set.includes(id) ? 0 : 1), 0);
  const sets = new Map(groupingSetsOf(leaf).map((set) => [maskOf(set), set]));
  const mask: AggregateCall = { column: newColumn(SET_ORDINAL, BIGINT), fn: "grouping", args: keys.map(ref) };
  const input: Aggregate = { ...leaf, groupingSets: [...sets.values()], calls: [mask, ...leaf.calls] };
  const branches = [...sets.keys()].flatMap((value, ordinal) => [
    predicate("eq", ref(mask.column), literal(value, BIGINT)),
    literal(ordinal, INTEGER),
  ]);
  const ordinal: Expr = {
    kind: "call",
    fn: "case",
    args: [...branches, literal(null, INTEGER)],
    type: INTEGER,
  };
  const outputs = outputOf(input).map((column) => ({
    name: column.name,
    expr: column === mask.column ? ordinal : ref(column),
  }));
  return relationOf(projected(input, outputs), names.toSpliced(keys.length, 0, SET_ORDINAL));
}

export function bindAggregate(operator: Operator): Relation {
  // A call may have any name, even that of another attribute.
  const callAttributes = operator.takeAll(({ text }) => /^[\w$]+\(/.test(text));
  const group = [...new Set(operator.required("group", readOrdinalSet))].sort((a, b) => a - b);
  const sets = operator.optional("groups", listOf(readOrdinalSet));
  const phase = operator.optional<AggregatePhase>("aggType", oneOf(PHASES));
  const leafReturnsFinal = operator.flag("leafReturnFinalResult");
  const order = operator.optional("collations", readCollation) ?? [];
  const limit = operator.optional("limit", (cursor) => cursor.integer()) ?? 0;

  const input = reaching(operator.inputs(1)[0], group);
  const keys = group.map((ordinal) => columnAt(input.columns, ordinal));
  if (sets && (sets.length === 0 || sets.flat().some((ordinal) => !group.includes(ordinal)))) {
    throw new InvalidPlanError("groups must list sets of the columns in group");
  }
  const scope = new Scope(operator, input);
  const emitsStates = (phase === "leaf" || phase === "intermediate") && !leafReturnsFinal;
  const taken = new Set(group.map((ordinal) => input.names[ordinal]));
  const ordered = new OrderedCalls(input);
  const calls = callAttributes.map((attribute, index) => {
    const term = operator.parse(attribute, aTerm);
    const base = /^agg#\d+$/.test(attribute.name) ? `$f${keys.length + index}` : attribute.name;
    // Calcite prints the name that a call asked for, and renames it if a key or an earlier call has it.
    let name = base;
    for (let suffix = 0; taken.has(name); suffix++) name = `${base}_${suffix}`;
    taken.add(name);
    return scope.at(
      term,
      () => ordered.bind(term, name, scope) ?? bindCall(term, name, emitsStates, keys, input, scope),
    );
  });

  const trimOrder = sortKeys(order, [...keys, ...calls.map(({ column }) => column)]);
  const aggregate: Aggregate = {
    kind: "aggregate",
    input: input.plan,
    keys: keys.map(({ id }) => id),
    calls,
    ...(sets && { groupingSets: sets.map((set) => [...new Set(set)].map((at) => input.columns[at].id)) }),
    ...(phase && { phase }),
    ...(leafReturnsFinal && { leafReturnsFinal }),
    ...(limit > 0 && { trim: { limit, ...(trimOrder.length > 0 && { order: trimOrder }) } }),
  };
  const names = [...group.map((ordinal) => input.names[ordinal]), ...calls.map(({ column }) => column.name)];
  if (sets && phase === "leaf") return withSetOrdinal(aggregate, keys, names);
  return operator.flag("indicator")
    ? withIndicators(aggregate, keys, names)
    : relationOf(ordered.around(aggregate), names);
}
