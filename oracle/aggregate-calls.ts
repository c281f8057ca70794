/** Each aggregate function of the model, for groups and for window frames. */
import { UnsupportedError } from "../spec/model/errors.js";
import type { AggregateCall } from "../spec/model/plan.js";
import { buildSketch, type SketchKind } from "../spec/program/sketches/index.js";
import { Bindings } from "./bindings.js";
import { WHOLE_FRAME } from "./frames.js";
import { presentCell, sortedCells } from "./nested.js";
import { countsMicroseconds, exactDigits, literalSql, type Operand } from "./operands.js";
import type { PrintedRows, Site } from "./relation.js";
import { clause, conjunction, over, selectList, textLiteral } from "./sql-text.js";
import { average, sum, variance, type Accumulator } from "./sums.js";

/** The rows of a site, taken in groups. */
export interface Groups extends Accumulator {
  readonly site: Site;
  /** The columns that tell the groups apart. */
  readonly keys: readonly string[];
  /** What a real row satisfies, when an empty group has a row of NULLs to stand for it. */
  readonly isReal: readonly string[];
}

const BIT_OPERATIONS = {
  bit_and: "bits & item",
  bit_or: "bits | item",
  bit_xor: "(bits | item) & ~(bits & item)",
};

/** Folds the group's values one by one, starting from the identity of the operation. */
function bitwise(fn: keyof typeof BIT_OPERATIONS, value: string, { aggregate, after }: Groups): string {
  const list = after(`('[' || ${aggregate(`group_concat(${value} | 0)`)} || ']')`);
  const item = (index: string): string => `json_extract(${list}, '$[' || ${index} || ']')`;
  const first = `SELECT 1, ${fn === "bit_and" ? -1 : 0}, ${item("0")}`;
  const next = `SELECT taken + 1, ${BIT_OPERATIONS[fn]}, ${item("taken")} FROM folding WHERE item IS NOT NULL`;
  const folding = `WITH RECURSIVE folding(taken, bits, item) AS (${first} UNION ALL ${next})`;
  return `(${folding} SELECT bits FROM folding WHERE item IS NULL AND taken > 1)`;
}

/** The states are put in order, so that a recorded call is found again. */
function mergedSketch(state: string, { site, keys, before, aggregate }: Groups): string {
  const whole = over(keys, [state], WHOLE_FRAME);
  const lines = aggregate(`min(${before(`group_concat(${state}, char(10)) ${whole}`)})`);
  return site.printer.callHost("merge_sketches", lines);
}

function sketch({ args }: AggregateCall, value: Operand, groups: Groups): string {
  const { site, before } = groups;
  const [kind, size] = args.slice(1).map((arg) => (arg.kind === "literal" ? arg.value : null));
  const shape = [textLiteral(String(kind)), String(Number(size))];
  const single =
    value.type.kind === "integer" || value.type.kind === "decimal" || countsMicroseconds(value.type)
      ? site.printer.callHost("sketch_of_exact", before(exactDigits(value, site.tools)), ...shape)
      : site.printer.callHost("sketch_of_value", value, ...shape);
  const empty = textLiteral(buildSketch(kind as SketchKind, Number(size), []));
  return `coalesce(${mergedSketch(before(single), groups)}, ${empty})`;
}

/** The call's first argument, NULL on every row that the call does not count. */
export function countedValue(call: AggregateCall, { site, keys, isReal, before }: Groups): Operand {
  const args = call.args.map((arg) => before(site.express(arg)));
  const tests = [...isReal, ...(call.filter ? [before(site.express(call.filter))] : [])];
  if (call.fn === "count") tests.push(...args.slice(1).map((arg) => `${arg} IS NOT NULL`));
  const firstOfEach = (values: readonly string[]): void => {
    const counted = tests.length === 0 ? [] : [before(`(${conjunction(tests)})`)];
    tests.push(`${before(`row_number() ${over([...keys, ...counted, ...values])}`)} = 1`);
  };
  if (call.withinDistinct) firstOfEach(call.withinDistinct.map((key) => before(site.express(key))));
  if (call.distinct) firstOfEach(args);
  const value = args[0] ?? "1";
  return {
    sql: tests.length === 0 ? value : before(`(CASE WHEN ${conjunction(tests)} THEN ${value} END)`),
    type: call.args[0]?.type ?? call.column.type,
  };
}

/** The SQL of a call's result. ANY_VALUE takes the least value, and GROUPING is the caller's business. */
export function aggregateCall(call: AggregateCall, groups: Groups): string {
  const { fn, column } = call;
  const { site, keys, before, aggregate } = groups;
  if (fn === "literal_agg") return site.express(call.args[0]);
  const value = countedValue(call, groups);
  switch (fn) {
    case "count":
      return aggregate(`count(${value.sql === "1" ? "*" : value.sql})`);
    case "sum":
      return sum(value, column.type, groups);
    case "sum0":
      return `coalesce(${sum(value, column.type, groups)}, ${literalSql(0, column.type)})`;
    case "avg":
      return average(value, column.type, groups);
    case "min":
    case "bool_and":
    case "any_value":
    case "single_value":
      return aggregate(`min(${value.sql})`);
    case "max":
    case "bool_or":
      return aggregate(`max(${value.sql})`);
    case "bit_and":
    case "bit_or":
    case "bit_xor":
      return bitwise(fn, value.sql, groups);
    case "var_pop":
    case "var_samp":
    case "stddev_pop":
    case "stddev_samp":
      return variance(fn, value, () => before(`min(${value.sql}) ${over(keys)}`), column.type, groups);
    case "sketch":
      return sketch(call, value, groups);
    case "collect": {
      const cell = before(presentCell(value, site.tools));
      return sortedCells(aggregate(`group_concat(${cell}, '')`), { bind: groups.after });
    }
    case "sketch_merge":
      return mergedSketch(value.sql, groups);
    default:
      throw new UnsupportedError(`the aggregate ${fn.toUpperCase()} in a plan that was not prepared`);
  }
}

/** One row for each group. `results` gives the SQL of its columns; they come back as atoms. */
export function summarise(
  site: Site,
  keys: readonly string[],
  isReal: readonly string[],
  results: (groups: Groups) => readonly string[],
): Pick<PrintedRows, "step"> & { readonly values: readonly string[] } {
  const { chain, program } = site.printer;
  const aggregates = new Map<string, string>();
  const aggregate = (sql: string): string => {
    const name = aggregates.get(sql) ?? chain.names.fresh(sql.slice(0, sql.indexOf("(")));
    aggregates.set(sql, name);
    return name;
  };
  const after = new Bindings(chain);
  const groups = {
    site,
    keys,
    isReal,
    dialect: program.dialect,
    callHost: site.printer.callHost,
    before: site.bindings.bind,
    aggregate,
    after: after.bind,
  };
  const values = results(groups).map((sql) => (/^[a-z]\w+_\d+$/.test(sql) ? sql : after.define(sql)));
  // Without a key or an aggregate call, the query would not be an aggregate.
  if (keys.length === 0 && aggregates.size === 0) aggregate("count(*)");
  const list = selectList([...keys, ...[...aggregates].map(([sql, name]) => `${sql} AS ${name}`)]);
  const step = chain.add("aggregate", `SELECT ${list} FROM ${site.source()}${clause("GROUP BY", keys)}`);
  return { step: after.addTo(step), values };
}
