/** A whole program as SQLite SQL. */
import { columnTypesOf } from "../spec/model/plan.js";
import { nodesOf } from "../spec/model/traverse.js";
import type { Program } from "../spec/program/program.js";
import { INTEGER } from "../spec/model/types.js";
import { Chain, type Names } from "./chain.js";
import { express } from "./expressions.js";
import type { CallHost } from "./host-functions.js";
import type { Operand } from "./operands.js";
import { printPlan } from "./operators.js";
import { columnOf, ONE_EVALUATION, orderTerms, type Printer, type Scope } from "./relation.js";
import { clause } from "./sql-text.js";
import type { StoredTables } from "./tables.js";

export interface PrintedProgram {
  readonly chain: Chain;
  /** The program's output, its order columns, and the worker if it is distributed. */
  readonly answer: readonly Operand[];
  /** What follows the select list of the last query. */
  readonly from: string;
}

function clusterScope({ chain, callHost }: Printer): Scope {
  const worker = chain.names.fresh("worker");
  const all = "(VALUES (0), (1), (2), (3))";
  const sql = `SELECT column1 AS ${worker} FROM ${all} WHERE column1 < ${callHost("worker_count")}`;
  return {
    context: [worker],
    worker,
    correlated: new Map(),
    evaluations: chain.materialize(chain.add("workers", sql)),
  };
}

export function printProgram(
  program: Program,
  tables: StoredTables,
  names: Names,
  callHost: CallHost,
): PrintedProgram {
  const ids = [...program.output.map((column) => column.id), ...program.order.map((key) => key.column)];
  const types = columnTypesOf(nodesOf(program.plan));
  const printer: Printer = {
    types,
    program,
    chain: new Chain(names),
    tables,
    callHost,
    wanted: new Set([...ids, ...[...program.choices.values()].flatMap((choice) => choice.columns)]),
    print: (plan, scope) => printPlan(printer, plan, scope),
    express,
  };
  const rows = printer.print(program.plan, program.distributed ? clusterScope(printer) : ONE_EVALUATION);
  // Qualified, because a bare name in ORDER BY could mean one of the user's column titles.
  const order = [...rows.scope.context, ...orderTerms(rows, program.order)].map((term) => `answer.${term}`);
  return {
    chain: printer.chain,
    answer: [
      ...ids.map((id) => ({ sql: columnOf(rows, id), type: types.get(id) ?? INTEGER })),
      ...rows.scope.context.map((sql) => ({ sql, type: INTEGER })),
    ],
    from: `FROM ${rows.step} AS answer${clause("ORDER BY", order)}`,
  };
}
