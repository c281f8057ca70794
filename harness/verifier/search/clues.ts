/** Reads the plans for what their data should look like: constants, columns that meet, and sizes that matter. */
import { argsOf, literal, type Expr, type Literal } from "../../../spec/model/expr.js";
import { isJson, type JsonStep } from "../../../spec/model/json-values.js";
import { outputIds, type ColumnId, type Plan } from "../../../spec/model/plan.js";
import type { Prepared, Slice } from "../../../spec/program/prepare/index.js";
import { isComparison } from "../../../spec/model/scalar-functions.js";
import { callExprs, exprsOf, inputsOf } from "../../../spec/model/traverse.js";
import { isNumeric, type SqlType } from "../../../spec/model/types.js";
import { extendedPath, ROOT_PATH, type JsonPath } from "./json-space.js";
import { libraryClues } from "./library-clues.js";
import type { Field, Workspace } from "./workspace.js";
import { flatMap } from "../../../spec/model/lists.js";

/** What the plans do with one column. */
export interface Usage {
  readonly constants: Set<Literal>;
  readonly patterns: Set<string>;
  /** The functions that it passes through. */
  readonly functions: Set<string>;
  /** The types that its text is cast to. */
  readonly parsedAs: Set<SqlType>;
  /** Every type that it is cast to. */
  readonly castTo: Set<SqlType>;
  /** The parts of its JSON that are read, each with the constants that it meets. */
  readonly paths: Map<JsonPath, Set<Literal>>;
}

/** Where an expression's value comes from. */
interface Source {
  readonly fields: readonly Field[];
  readonly constants: readonly Literal[];
  /** It grows with a number of rows. */
  readonly counted: boolean;
  /** Where it lies in the JSON of those fields. */
  readonly paths: readonly JsonPath[];
}

const NOWHERE: Source = { fields: [], constants: [], counted: false, paths: [] };
const MOST_CONSTANTS = 200;
const MOST_PATHS = 32;
export const COUNTING = ["count", "sum", "sum0", "sketch", "row_number", "rank", "dense_rank", "ntile"];

function merge(all: readonly Source[]): Source {
  const sources = all.filter((source) => source !== NOWHERE);
  if (sources.length === 0) return NOWHERE;
  return {
    fields: [...new Set(flatMap(sources, (source) => source.fields))],
    constants: [...new Set(flatMap(sources, (source) => source.constants))].slice(0, MOST_CONSTANTS),
    counted: sources.some((source) => source.counted),
    paths: [...new Set(flatMap(sources, (source) => source.paths))].slice(0, MOST_PATHS),
  };
}

function addAt(paths: Usage["paths"], path: JsonPath, constants: Iterable<Literal>): Usage["paths"] {
  return paths.set(path, new Set([...(paths.get(path) ?? []), ...constants]));
}

/** A computed step is taken for one of the simplest values. */
function stepsAt(step: Expr): JsonStep[] {
  if (step.kind !== "literal") return step.type.kind === "text" ? ["a", "b"] : [0, 1];
  return [step.type.kind === "text" ? String(step.value) : Number(step.value)];
}

function sourceOf(field: Field | undefined): Source {
  return field
    ? { ...NOWHERE, fields: [field], paths: isJson(field.space.type) ? [ROOT_PATH] : [] }
    : NOWHERE;
}

export class Clues {
  readonly usage = new Map<Field, Usage>();
  /** The columns behind each comparison. */
  readonly comparisons = new Map<Expr, readonly Field[]>();
  /** Row counts at which some result changes. */
  readonly sizes = new Set<number>();
  private readonly leaders = new Map<Field, Field>();
  private readonly columns = new Map<ColumnId, Source>();

  constructor(
    readonly workspace: Workspace,
    programs: readonly Prepared[],
  ) {
    for (const field of workspace.fields) {
      this.usage.set(field, {
        constants: new Set(),
        patterns: new Set(),
        functions: new Set(),
        parsedAs: new Set(),
        castTo: new Set(),
        paths: new Map(),
      });
    }
    for (const data of workspace.tables) {
      for (const field of data.fields)
        this.columns.set(data.table.columns[field.position].id, sourceOf(field));
      for (const rule of data.rules) this.trace(rule);
      for (const { fields, parentFields } of data.references)
        fields.forEach((field, i) => this.meet([field, parentFields[i]]));
    }
    const outputs = programs.map((program) => {
      this.visit(program.plan);
      if (program.slice) this.noteLimit(program.slice);
      return program.output.map(({ id }) => this.column(id));
    });
    // A constant that one side returns may be a value that the other side stores.
    outputs[0].forEach((_, i) => this.note(merge(outputs.map((sources) => sources[i]))));
  }

  /** The fields, grouped so that those whose values may need to be equal are together. */
  classes(): Field[][] {
    const groups = new Map<Field, Field[]>();
    for (const field of this.workspace.fields)
      groups.set(this.leader(field), [...(groups.get(this.leader(field)) ?? []), field]);
    return [...groups.values()];
  }

  /** What the plans do with any of these. */
  usageOf(fields: readonly Field[]): Usage {
    const usages = fields.flatMap((field) => this.usage.get(field) ?? []);
    const all = <T>(part: (usage: Usage) => Set<T>): Set<T> =>
      new Set(flatMap(usages, (usage) => [...part(usage)]));
    return {
      constants: all((usage) => usage.constants),
      patterns: all((usage) => usage.patterns),
      functions: all((usage) => usage.functions),
      parsedAs: all((usage) => usage.parsedAs),
      castTo: all((usage) => usage.castTo),
      paths: usages
        .flatMap(({ paths }) => [...paths])
        .reduce((paths, [path, constants]) => addAt(paths, path, constants), new Map() as Usage["paths"]),
    };
  }

  /** The columns behind an expression of the plans. */
  fieldsOf(expr: Expr): readonly Field[] {
    if (expr.kind === "column") return this.column(expr.id).fields;
    const outputs = expr.kind === "subquery" && expr.form !== "exists" ? outputIds(expr.plan) : [];
    const inner = outputs.flatMap((id) => this.column(id).fields);
    return [...new Set([...argsOf(expr).flatMap((arg) => this.fieldsOf(arg)), ...inner])];
  }

  private leader(field: Field): Field {
    const next = this.leaders.get(field);
    return next ? this.leader(next) : field;
  }

  private meet(fields: readonly Field[]): void {
    const family = ({ space: { type } }: Field): string => (isNumeric(type) ? "number" : type.kind);
    for (const field of fields) {
      const first = this.leader(fields.find((other) => family(other) === family(field)) ?? field);
      if (first !== this.leader(field)) this.leaders.set(this.leader(field), first);
    }
  }

  private column(id: ColumnId): Source {
    return this.columns.get(id) ?? NOWHERE;
  }

  private use(source: Source, record: (usage: Usage) => void): void {
    for (const field of source.fields) {
      const usage = this.usage.get(field);
      if (usage) record(usage);
    }
  }

  private note(source: Source): Source {
    this.use(source, (usage) => source.constants.forEach((constant) => usage.constants.add(constant)));
    this.use(source, (usage) => source.paths.forEach((path) => addAt(usage.paths, path, source.constants)));
    return source;
  }

  private noteTest(source: Source): void {
    this.note(source);
    if (!source.counted) return;
    const numbers = source.constants.flatMap(({ value, type }) =>
      isNumeric(type) ? [Math.round(Number(value))] : [],
    );
    for (const number of numbers) this.sizes.add(number);
    if (numbers.length === 2)
      [numbers[0] * numbers[1], numbers[0] + numbers[1]].forEach((size) => this.sizes.add(size));
  }

  private visit(plan: Plan): void {
    for (const input of inputsOf(plan)) this.visit(input);
    switch (plan.kind) {
      case "scan":
        return plan.columns.forEach(({ id }, position) => {
          const field = this.workspace.dataOf(plan.table)?.fieldAt(position);
          this.columns.set(id, sourceOf(field));
        });
      case "values":
        return plan.columns.forEach(({ id, type }, position) => {
          this.columns.set(id, merge(plan.rows.map((row) => this.trace(literal(row[position], type)))));
        });
      case "project":
        for (const { column, expr } of plan.items) this.columns.set(column.id, this.note(this.trace(expr)));
        return;
      case "setOp":
        return plan.columns.forEach(({ id }, position) => {
          const source = merge(plan.inputs.map((input) => this.column(outputIds(input)[position])));
          this.meet(this.note(source).fields);
          this.columns.set(id, source);
        });
      case "window":
        for (const bound of [plan.frame.start, plan.frame.end]) this.sizes.add(Math.abs(bound) + 1);
        this.sizes.add(plan.frame.end - plan.frame.start + 1);
        for (const key of plan.frame.unit === "range" ? plan.orderBy : []) {
          const offsets = [plan.frame.start, plan.frame.end].filter(Number.isFinite);
          this.note({
            ...this.column(key.column),
            constants: offsets.map((offset) => literal(Math.abs(offset), { kind: "integer" })),
          });
        }
        return this.visitCalls(plan);
      case "aggregate":
        return this.visitCalls(plan);
      case "sort":
        return this.noteLimit(plan);
      default:
        for (const expr of exprsOf(plan)) this.trace(expr);
    }
  }

  private noteLimit({ offset = 0, fetch = 0 }: Partial<Slice>): void {
    this.sizes.add(offset).add(offset + fetch);
  }

  private visitCalls(plan: Extract<Plan, { kind: "aggregate" | "window" }>): void {
    for (const call of plan.calls) {
      const [first = NOWHERE] = callExprs(call).map((expr) => this.trace(expr));
      const counted = first.counted || COUNTING.includes(call.fn);
      this.columns.set(
        call.column.id,
        call.fn === "count" || call.args.length === 0 ? { ...NOWHERE, counted } : { ...first, counted },
      );
      if (plan.kind !== "window") continue;
      for (const arg of call.args)
        if (arg.kind === "literal" && arg.type.kind === "integer") this.sizes.add(Number(arg.value));
    }
  }

  private trace(expr: Expr): Source {
    if (expr.kind === "column") return this.column(expr.id);
    if (expr.kind === "literal") return expr.value === null ? NOWHERE : { ...NOWHERE, constants: [expr] };
    const args = argsOf(expr).map((arg) => this.trace(arg));
    const all = merge(args);
    switch (expr.kind) {
      case "cast":
        this.use(all, (usage) => usage.castTo.add(expr.type));
        if (expr.operand.type.kind === "text" && expr.type.kind !== "text")
          this.use(all, (usage) => usage.parsedAs.add(expr.type));
        return expr.type.length === undefined
          ? all
          : merge([all, this.trace(literal(expr.type.length, { kind: "integer" }))]);
      case "search": {
        const bounds = expr.ranges.flatMap(({ low, high }) => [low ?? [], high ?? []].flat());
        this.noteTest({
          ...all,
          constants: [...all.constants, ...bounds.map(({ value }) => literal(value, expr.operand.type))],
        });
        return NOWHERE;
      }
      case "subquery": {
        this.visit(expr.plan);
        const outputs = outputIds(expr.plan).map((id) => this.column(id));
        args.forEach((operand, i) => this.compare(merge([operand, outputs[i]])));
        return expr.form === "scalar" ? outputs[0] : NOWHERE;
      }
      case "call":
        this.use(all, (usage) => usage.functions.add(expr.fn));
        this.note({ ...NOWHERE, ...args[0], constants: libraryClues(expr) });
        // The positions of an UNNEST, and the words that steer a function, are no values to try.
        if (expr.fn === "item" && expr.args[1].kind !== "literal") return args[0];
        if (expr.fn === "in_order" || expr.fn === "first_in_order") return args[0];
        if (expr.fn === "json_member" || expr.fn === "json_element") {
          const paths = args[0].paths.flatMap((path) =>
            stepsAt(expr.args[1]).map((step) => extendedPath(path, step)),
          );
          return this.note(merge([{ ...args[0], constants: [], paths }]));
        }
        if (expr.fn === "array_some") this.compare(merge(args.slice(1)));
        if (expr.fn === "array_contains" || expr.fn === "array_overlaps") this.compare(all);
        if (isComparison(expr.fn) || expr.fn === "is_distinct" || expr.fn === "is_not_distinct") {
          this.comparisons.set(expr, all.fields);
          this.compare(all);
        } else if (expr.fn === "like") {
          this.meet(all.fields);
          this.use(args[0], (usage) =>
            args[1].constants.forEach(({ value }) => usage.patterns.add(String(value))),
          );
        } else if (expr.type.kind !== "boolean") return all;
        return NOWHERE;
    }
  }

  private compare(source: Source): void {
    this.meet(source.fields);
    this.noteTest(source);
  }
}
