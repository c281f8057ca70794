/** Runs statements on this thread. Most take a millisecond, and on another thread they would find its caches cold. */
import type { DuckDBMaterializedResult, DuckDBPreparedStatement } from "@duckdb/node-api";

const HAS_MORE_TASKS: number = 1;
const TASK_FAILURE = "Failure running pending result task: ";

export async function execute(statement: DuckDBPreparedStatement): Promise<DuckDBMaterializedResult> {
  const pending = statement.start();
  try {
    while (pending.runTask() === HAS_MORE_TASKS);
  } catch (error) {
    pending.closeSync();
    throw new Error((error as Error).message.replace(TASK_FAILURE, ""), { cause: error });
  }
  return (await pending.getResult()) as DuckDBMaterializedResult;
}
