/** An adapter behind the `Optimizer` interface. */
import { DIALECTS } from "../../spec/model/dialect.js";
import { InputError, InvalidPlanError, UnsupportedError } from "../../spec/model/errors.js";
import type { Query } from "../../spec/model/query.js";
import { planReaderOf } from "../../spec/readers/index.js";
import { parseStatement } from "../../spec/readers/sql/index.js";
import { isMailboxTree } from "../cases/pinot-audit.js";
import { statementParts } from "./bare-query.js";
import type { Command } from "./child.js";
import { hintedCatalog } from "./stored-catalog.js";
import { Connection } from "./connection.js";
import { executionOf, type Ask } from "./execution.js";
import { wireData, wireTables, type Hello, type Request, type Response, type WireStage } from "./protocol.js";
import {
  AdapterStartError,
  OptimizerError,
  Rejection,
  type OptimizeRequest,
  type Optimizer,
  type Rewrite,
  type Stage,
} from "./types.js";

function readStage(wire: WireStage, { catalog, dialect, statement, operators }: OptimizeRequest): Query {
  try {
    return wire.plan === undefined
      ? parseStatement(wire.sql ?? "", catalog, dialect)
      : planReaderOf(wire.plan).read(wire.plan, catalog, dialect, { other: statement.plan, operators });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (wire.plan !== undefined)
      throw new InputError(`the adapter's plan cannot be read: ${error.message}`, error.position);
    throw new InvalidPlanError(`the rewritten SQL is not valid: ${error.message}`, error.position);
  }
}

function stageOf(wire: WireStage, request: OptimizeRequest, assumptions: readonly string[] = []): Stage {
  const read = (): Query => {
    const query = readStage(wire, request);
    return assumptions.length === 0
      ? query
      : { ...query, assumptions: [...(query.assumptions ?? []), ...assumptions] };
  };
  let query: Query | undefined;
  return { text: () => wire.plan ?? wire.sql ?? "", query: () => (query ??= read()) };
}

function goldenAssumptions(golden = ""): string[] {
  return isMailboxTree(golden)
    ? ["the golden's mailboxes carry out the plan that was checked; their text cannot be run"]
    : [];
}

async function rewriteOf({ name }: Hello, request: OptimizeRequest, ask: Ask): Promise<Rewrite> {
  const response = await ask({})[0];
  if (response.plan === undefined && response.sql === undefined) {
    throw new OptimizerError(`${name} answered with neither plan nor sql, and its hello lacks "executes"`);
  }
  const steps = (response.steps ?? []).map((step) => ({ ...stageOf(step, request), rule: step.rule }));
  return {
    kind: "rewrite",
    ...stageOf(response, request, goldenAssumptions(response.golden)),
    golden: response.golden,
    initial: response.initial && stageOf(response.initial, request),
    steps,
    rulesFired: response.rulesFired ?? steps.map((step) => step.rule),
  };
}

type UnboundRequest = Omit<OptimizeRequest, "statement">;

function messageOf(request: UnboundRequest): Omit<Request, "id"> {
  return {
    schema: request.schema,
    tables: wireTables(request.catalog),
    dialect: request.dialect.name,
    ...statementParts(request.sql, request.dialect),
    rules: request.rules,
    skipRules: request.skipRules ?? [],
    plain: request.plain,
    steps: request.steps ?? false,
  };
}

function asker(connection: Connection, { name, storage, executes }: Hello, request: OptimizeRequest): Ask {
  const message = messageOf(storage ? { ...request, catalog: hintedCatalog(request, executes) } : request);
  const accepted = (response: Response): Response => {
    const { unsupported, rejected, error, rule } = response;
    if (unsupported !== undefined)
      throw new UnsupportedError(`${name} does not support this: ${unsupported}`);
    if (rejected !== undefined) throw new Rejection(rejected);
    if (error === undefined) return response;
    throw new OptimizerError(`${rule === undefined ? name : `rule ${rule}`} failed: ${error}`, rule);
  };
  return (changes) =>
    connection.askEach({ ...message, ...changes }, request.timeoutSeconds).map((each) => each.then(accepted));
}

/** Many optimizers cannot tell a wrong query from one that they lack or fail on, so each is a refusal. */
async function refusalOf(
  connection: Connection,
  hello: Hello,
  request: UnboundRequest,
): Promise<string | undefined> {
  const data = hello.executes ? wireData(request.catalog, new Map()) : undefined;
  const response = await connection.ask({ ...messageOf(request), data }, request.timeoutSeconds);
  return response.rejected ?? response.unsupported ?? response.dataError ?? response.error;
}

async function goldenOf(connection: Connection, request: UnboundRequest): Promise<string | undefined> {
  const { golden, plan } = await connection.ask(messageOf(request), request.timeoutSeconds);
  return golden ?? plan;
}

export async function openAdapter(command: Command, startSeconds?: number): Promise<Optimizer> {
  const connection = new Connection(command);
  let hello: Hello;
  try {
    ({ hello } = await connection.start(startSeconds));
  } catch (error) {
    throw error instanceof OptimizerError ? new AdapterStartError(error.message) : error;
  }
  return optimizerOf(connection, hello);
}

function optimizerOf(connection: Connection, hello: Hello): Optimizer {
  const { name } = hello;
  return {
    name,
    dialect: DIALECTS[hello.dialect ?? "standard"],
    fixedDialect: hello.dialect !== undefined,
    rules: hello.rules ?? [],
    ruleDetails: hello.ruleDetails,
    plainPlanner: hello.plainPlanner,
    optionalRules: hello.optionalRules,
    features: hello.features,
    storage: hello.storage,
    executes: hello.executes,
    watches: hello.executes && hello.watches,
    golden: hello.executes ? undefined : hello.golden,
    optimize: (request) =>
      (hello.executes ? executionOf : rewriteOf)(hello, request, asker(connection, hello, request)),
    refusal: (request) => refusalOf(connection, hello, request),
    ...(hello.golden === "pinot" &&
      !hello.executes && { goldenOf: (request) => goldenOf(connection, request) }),
    close: () => connection.close(),
    ...(hello.runsPlans &&
      !hello.executes && { openEngine: async () => optimizerOf(connection, { ...hello, executes: true }) }),
  };
}
