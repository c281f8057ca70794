/** Requests to an adapter, one at a time. A process that fails is replaced for the next request. */
import type { ValidateFunction } from "ajv";
import { readFileSync } from "node:fs";
import { AdapterProcess, type Command } from "./child.js";
import { packageFile } from "../io/package-root.js";
import { PROTOCOL_VERSION, type Hello, type Request, type Response } from "./protocol.js";

const START_SECONDS = 120;
const ANSWER_SECONDS = 60;
const EXCERPT_CHARACTERS = 200;

interface Validators {
  readonly hello: ValidateFunction<Hello>;
  readonly response: ValidateFunction<Response>;
}

let validators: Promise<Validators> | undefined;

async function compileValidators(): Promise<Validators> {
  const { Ajv } = await import("ajv");
  const ajv = new Ajv({ allowUnionTypes: true });
  const compile = <T>(name: string): ValidateFunction<T> =>
    ajv.compile<T>(JSON.parse(readFileSync(packageFile(`spec/schemas/adapter-${name}.json`), "utf8")));
  return { hello: compile<Hello>("hello"), response: compile<Response>("response") };
}

function excerpt(line: string): string {
  return line.length > EXCERPT_CHARACTERS ? `${line.slice(0, EXCERPT_CHARACTERS)}…` : line;
}

function complaint({ errors }: ValidateFunction): string {
  // The errors of the alternatives come first, and say less than that of the choice between them.
  const error = errors?.at(-1);
  if (error?.instancePath === "/protocol") return `this relcheck speaks protocol ${PROTOCOL_VERSION}`;
  const place = error?.instancePath || "the message";
  if (error?.keyword !== "oneOf") return `${place} ${error?.message}`;
  const answers = error.instancePath
    ? "plan or sql"
    : "plan, sql, rows, unsupported, rejected, dataError or error";
  return `${place} must have exactly one of ${answers}`;
}

/** Many serialisers write an absent field as null. */
function withoutNulls(message: unknown): unknown {
  if (typeof message !== "object" || message === null || Array.isArray(message)) return message;
  const fields = Object.entries(message).filter(([, value]) => value !== null);
  const cleaned = (name: string, value: unknown): unknown =>
    name === "steps" && Array.isArray(value)
      ? value.map(withoutNulls)
      : name === "initial"
        ? withoutNulls(value)
        : value;
  return Object.fromEntries(fields.map(([name, value]) => [name, cleaned(name, value)]));
}

async function receive<T>(child: AdapterProcess, validate: ValidateFunction<T>, seconds: number): Promise<T> {
  const line = await child.read(seconds);
  let message: unknown;
  try {
    message = withoutNulls(JSON.parse(line.trim()));
  } catch {
    throw await child.fail(`printed a line that is not JSON: ${excerpt(line)}`);
  }
  if (validate(message)) return message;
  throw await child.fail(`broke the protocol (${complaint(validate)}): ${excerpt(line)}`);
}

interface Sent {
  readonly child: AdapterProcess;
  readonly id: number;
}

async function responseTo({ child, id }: Sent, timeoutSeconds: number): Promise<Response> {
  const { response } = await (validators ??= compileValidators());
  const answer = await receive(child, response, timeoutSeconds);
  if (answer.id !== id) throw await child.fail(`answered request ${answer.id} when ${id} was asked`);
  return answer;
}

export class Connection {
  private child?: AdapterProcess;
  private lastId = 0;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly command: Command) {}

  async start(seconds = START_SECONDS): Promise<{ child: AdapterProcess; hello: Hello }> {
    await this.child?.close();
    const child = (this.child = new AdapterProcess(this.command));
    const { hello } = await (validators ??= compileValidators());
    return { child, hello: await receive(child, hello, Math.min(seconds, START_SECONDS)) };
  }

  ask(request: Omit<Request, "id">, timeoutSeconds?: number): Promise<Response> {
    return this.askEach(request, timeoutSeconds)[0];
  }

  /**
   * A response for each of the request's `databases`, each with the whole timeout to itself. If the process
   * fails, those before stand. The next request waits for all of them, whether or not anyone else does.
   */
  askEach(request: Omit<Request, "id">, timeoutSeconds = ANSWER_SECONDS): Promise<Response>[] {
    const sent = this.queue.then(() => this.send(request));
    let previous: Promise<unknown> = sent;
    return Array.from({ length: request.databases?.length ?? 1 }, () => {
      const response = previous.then(async () => responseTo(await sent, timeoutSeconds));
      previous = response;
      this.queue = response.catch(() => {});
      return response;
    });
  }

  async close(): Promise<void> {
    await this.child?.close();
  }

  private async send(request: Omit<Request, "id">): Promise<Sent> {
    const child = this.child?.alive ? this.child : (await this.start()).child;
    const id = ++this.lastId;
    child.send(JSON.stringify({ id, ...request }));
    return { child, id };
  }
}
