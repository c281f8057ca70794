/** The executor: compiles a program to JavaScript once, to run it on thousands of small databases. */
import { RunAborted } from "../../spec/program/aborts.js";
import { doubtAboutError } from "../../spec/program/departures/index.js";
import type { Table } from "../../spec/model/catalog.js";
import type { Value } from "../../spec/model/values.js";
import type {
  Coincidence,
  Compiled,
  CompileOptions,
  Executor,
  RowTest,
  RowValue,
} from "../../spec/program/backend.js";
import type { Chooser, Trial } from "../../spec/program/choices.js";
import type { Dialect } from "../../spec/model/dialect.js";
import { allOf, predicate, type Expr } from "../../spec/model/expr.js";
import { outputIds, type Plan } from "../../spec/model/plan.js";
import { answerIds, livenessOf } from "../../spec/program/prepare/liveness.js";
import type { Program } from "../../spec/program/program.js";
import { columnsOf, nodesOf } from "../../spec/model/traverse.js";
import { produceStage } from "./cluster.js";
import { Code } from "./code.js";
import { Buffer } from "./buffers.js";
import { bind, variableOf, workerOf, type Context, type Env } from "./context.js";
import { ExprCompiler } from "./expressions.js";
import { produceOperator } from "./operators.js";
import { cellKeys } from "./ordering.js";
import { Rows } from "../../spec/program/rows.js";
import { ascending, copySorted } from "../../spec/program/sorting.js";
import { NO_DOUBTS, noteDoubt, takeDoubts } from "./runtime/doubts.js";
import { coincidenceAmong } from "./runtime/draws.js";
import type { Evaluation, Run } from "./runtime/ties.js";

/** The most rows that one run may scan, probe or pass to a window. */
export const WORK_LIMIT = 2_000_000;

class Executable implements Compiled, Run {
  trial: Trial = { seed: 0, workers: 1 };
  chooser: Chooser | undefined = undefined;
  chose = false;
  readonly drawn = new Map<Value, string>();
  readonly evaluations: Evaluation[] = [];
  workLeft = 0;
  rowsShuffled = 0;
  doubts = NO_DOUBTS;
  /** Tells a cached subquery whether it was filled in this run. */
  serial = 0;
  workLimit: number;
  private readonly dialect: Dialect;
  private readonly entry: () => Rows;

  constructor(program: Program, options: CompileOptions) {
    this.workLimit = options.workLimit ?? WORK_LIMIT;
    this.dialect = program.dialect;
    this.entry = compile(program, options, this);
  }

  get coincidence(): Coincidence {
    return this.evaluations.length === 0 ? "none" : coincidenceAmong(this.evaluations);
  }

  get work(): number {
    return this.workLimit - this.workLeft;
  }

  run(trial: Trial, chooser?: Chooser): Rows {
    const outcome = this.attempt(trial, chooser);
    if (outcome instanceof RunAborted) throw outcome;
    return outcome;
  }

  attempt(trial: Trial, chooser?: Chooser): Rows | RunAborted {
    this.trial = trial;
    this.chooser = chooser;
    this.chose = false;
    if (this.drawn.size > 0) this.drawn.clear();
    if (this.evaluations.length > 0) this.evaluations.length = 0;
    this.workLeft = this.workLimit;
    this.rowsShuffled = 0;
    this.serial++;
    takeDoubts();
    try {
      return this.entry();
    } catch (error) {
      if (!(error instanceof RunAborted)) throw error;
      const doubt = doubtAboutError(error, this.dialect);
      if (doubt) noteDoubt(doubt);
      return error;
    } finally {
      this.doubts = takeDoubts();
    }
  }
}

function compile(
  program: Program,
  { tableRows, probes, trace }: CompileOptions,
  run: Executable,
): () => Rows {
  const code = new Code();
  const context: Context = {
    code,
    probes,
    program,
    tableRows,
    dialect: program.dialect,
    liveness: trace
      ? new Map(nodesOf(program.plan).map((node) => [node, new Set(outputIds(node))]))
      : livenessOf(program),
    run: code.constant(run),
    mailboxes: new Map(),
    produce: (plan, place, consume) =>
      produceOperator(context, plan, place, (env) => {
        if (probes && changesRowCount(plan))
          code.line(`${code.constant(probes.readings)}[${probes.add({ kind: "rows", node: plan })}]++;`);
        if (trace) {
          const row = outputIds(plan).map((id) => variableOf(env, id));
          code.line(
            `${code.constant(trace)}(${code.constant(plan)}, [${row.join(", ")}], ${workerOf(place)});`,
          );
        }
        consume(env);
      }),
  };

  const ids = answerIds(program);
  const answer = Buffer.create(code, ids.length + (program.distributed ? 1 : 0));
  const collect = (env: Env, ...worker: string[]): void =>
    answer.append([...ids.map((id) => variableOf(env, id)), ...worker]);
  const entry = code.define([], () => {
    answer.fill(() => {
      if (program.distributed) produceStage(context, program.plan, collect);
      else context.produce(program.plan, { outer: new Map() }, collect);
    });
    if (program.order.length === 0) return code.line(`return ${answer.name};`);
    const keys = [
      ...(program.distributed ? [ascending(ids.length)] : []),
      ...cellKeys(program.order, ids, program.plan),
    ];
    const sorted = code.constant(new Rows(answer.rows.width));
    code.line(
      `${code.constant(copySorted)}(${answer.name}, ${code.constant(keys)}, ${code.constant([])}, ${sorted});`,
    );
    code.line(`return ${sorted};`);
  });
  return code.instantiate(entry);
}

function changesRowCount(plan: Plan): boolean {
  return plan.kind !== "project" && plan.kind !== "window" && plan.kind !== "exchange";
}

function compileRowValue(table: Pick<Table, "columns">, expr: Expr, dialect: Dialect): RowValue {
  const code = new Code();
  const ids = columnsOf(expr);
  const entry = code.define(["cells", "at"], () => {
    const values = ids.map((id) =>
      code.local(`cells[at + ${table.columns.findIndex((column) => column.id === id)}]`),
    );
    code.line(`return ${new ExprCompiler({ code, dialect }, bind(new Map(), ids, values)).value(expr)};`);
  });
  return code.instantiate(entry);
}

function compileChecks(table: Table, dialect: Dialect): RowTest {
  const passes = allOf(table.checks.map((check) => predicate("is_not_false", check)));
  return compileRowValue(table, passes, dialect) as RowTest;
}

export const executor: Executor = {
  compile: (program, options) => new Executable(program, options),
  compileChecks,
  compileRowValue,
  doubtsDuring: (action) => (takeDoubts(), action(), takeDoubts()),
};
