/** The simulated cluster. A stage is the operators between exchanges, and runs once for each worker. */
import { bucketWorker, shuffleWorker } from "../../spec/program/choices.js";
import { bucketingOf } from "../../spec/program/layouts.js";
import type { Exchange, Plan } from "../../spec/model/plan.js";
import { clusterInputsOf } from "../../spec/program/prepare/workers.js";
import { Buffer } from "./buffers.js";
import { bind, homeOf, variableOf, type Consumer, type Context, type Env, type Place } from "./context.js";
import { bufferLayout } from "./ordering.js";
import { anyCells } from "../../spec/program/rows.js";
import { scatter } from "./runtime/ties.js";

function exchangesFeeding(plan: Plan): Exchange[] {
  if (plan.kind === "exchange" && plan.strategy !== "identity") return [plan];
  return clusterInputsOf(plan).flatMap(exchangesFeeding);
}

/** Runs the stages that feed this one to completion, and then this one on each of its workers. */
export function produceStage(
  context: Context,
  plan: Plan,
  consume: (env: Env, worker: string) => void,
): void {
  const { code, program, run } = context;
  for (const exchange of exchangesFeeding(plan)) send(context, exchange);
  const worker = code.name("w");
  const first = homeOf(context, plan);
  const end = program.singleWorker.has(plan) ? `${first} + 1` : `${run}.trial.workers`;
  code.block(`for (let ${worker} = ${first}; ${worker} < ${end}; ${worker}++)`, () =>
    context.produce(plan, { outer: new Map(), worker }, (env) => consume(env, worker)),
  );
}

function send(context: Context, exchange: Exchange): void {
  const { code, dialect, run } = context;
  const { ids, choice } = bufferLayout(context, exchange, exchange.input);
  const mailbox = Buffer.create(code, ids.length + 2);
  context.mailboxes.set(exchange, mailbox);
  const post = (env: Env, sender: string): void => {
    let receiver = homeOf(context, exchange);
    if (exchange.strategy === "hash") {
      const keys = code.constant(exchange.keys.flatMap(anyCells));
      exchange.keys.forEach((id, index) => code.line(`${keys}[${index}] = ${variableOf(env, id)};`));
      receiver = exchange.bucketsOf
        ? `${code.constant(bucketWorker)}(${run}.trial, ${keys}, ${bucketingOf(exchange.bucketsOf)})`
        : `${code.constant(shuffleWorker)}(${run}.trial, ${keys}, ${dialect.sharedHash})`;
    }
    mailbox.append([...ids.map((id) => variableOf(env, id)), sender, receiver]);
  };
  mailbox.fill(() => produceStage(context, exchange.input, post));
  if (choice) code.line(`${code.constant(scatter)}(${run}, ${code.constant(choice)}, ${mailbox.name});`);
}

export function produceExchange(context: Context, exchange: Exchange, place: Place, consume: Consumer): void {
  const { code, program, run } = context;
  const mailbox = context.mailboxes.get(exchange);
  if (!mailbox) return context.produce(exchange.input, place, consume);
  const { ids } = bufferLayout(context, exchange, exchange.input);
  const toAll =
    (exchange.strategy === "broadcast" || exchange.strategy === "lookup") &&
    !program.singleWorker.has(exchange);
  const toClient = exchange === program.plan && exchange.strategy === "gather";
  mailbox.forEach((at) =>
    code.when(toAll ? undefined : `${mailbox.cell(at, ids.length + 1)} === ${place.worker}`, () => {
      if (exchange.strategy !== "lookup" && !toClient) {
        code.line(`if (${mailbox.cell(at, ids.length)} !== ${place.worker}) ${run}.rowsShuffled++;`);
      }
      consume(bind(place.outer, ids, mailbox.load(at, ids.length)));
    }),
  );
}
