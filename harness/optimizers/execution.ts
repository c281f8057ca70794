/** A query in the hands of an adapter that answers with rows. */
import type { EngineAnswer } from "../../spec/program/backend.js";
import type { Database } from "../../spec/program/program.js";
import { bareQuery } from "./bare-query.js";
import {
  wireData,
  wireWorkers,
  type Hello,
  type Request,
  type Response,
  type WireDatabase,
} from "./protocol.js";
import { OptimizerError, type Execution, type OptimizeRequest } from "./types.js";

/** Sends the query with these changes. There is a response for each of `databases`, or else one. */
export type Ask = (changes: Partial<Request>) => Promise<Response>[];

export async function executionOf(hello: Hello, request: OptimizeRequest, ask: Ask): Promise<Execution> {
  const { catalog, skipRules = [], watch } = request;
  const wire = (database: Database): WireDatabase => ({
    data: wireData(catalog, database),
    workers: wireWorkers(catalog, database),
  });
  const answerOf = async (response: Promise<Response>): Promise<EngineAnswer> => {
    const { rows, otherRows, dataError } = await response;
    if (dataError !== undefined) return { error: dataError };
    if (rows === undefined) throw new OptimizerError(`${hello.name} answered without rows`);
    return otherRows ? Object.assign(rows, { others: otherRows }) : rows;
  };
  const runOne = (database: Database, disabled: readonly string[] = []): Promise<EngineAnswer> =>
    answerOf(ask({ ...wire(database), steps: false, skipRules: [...skipRules, ...disabled] })[0]);

  const batch = (databases: readonly Database[]): Promise<EngineAnswer>[] => {
    const answers = ask({ databases: databases.map(wire), steps: false }).map(answerOf);
    // The search may end before it comes to some.
    for (const answer of answers) answer.catch(() => {});
    return answers;
  };

  // A first run, on empty tables, finds out whether the engine takes the query at all.
  const first = request.rowsOnly ? undefined : await ask({ ...wire(new Map()), steps: true, watch })[0];
  const text = first?.explain ?? bareQuery(request.sql, request.dialect);
  const run = hello.batches ? Object.assign(runOne, { batch }) : runOne;
  return { kind: "engine", text: () => text, rulesFired: first?.rulesFired ?? [], run };
}
