/** Runs one function over many inputs, on this thread or on several, with results in input order. */
import type { Piscina } from "piscina";

/** A function that a module exports, from plain data to plain data. */
export interface Task<Input, Output> {
  /** The module's `import.meta.url`. */
  readonly module: string;
  /** Exported under its own name, by which a worker finds it. */
  readonly run: (input: Input) => Promise<Output>;
}

export interface PoolOptions<Input, Output> {
  readonly jobs: number;
  /** Once it is aborted, no more results come. */
  readonly signal?: AbortSignal;
  /** The result of an input whose task threw, crashed its thread or was stopped. By default the error is thrown. */
  readonly recover?: (error: unknown, input: Input) => Output;
  /** Stops a task that runs on a worker thread for longer than this. */
  readonly backstopSeconds?: number;
}

export class BackstopError extends Error {}

/** How many tasks may be finished or queued ahead of the oldest unfinished one. */
const WINDOW = 1024;

export class Pool {
  private threads?: Promise<Piscina>;

  constructor(private readonly jobs: number) {}

  /** Yields each input's result, in order. */
  async *map<Input, Output>(
    task: Task<Input, Output>,
    inputs: readonly Input[],
    options: Omit<PoolOptions<Input, Output>, "jobs"> = {},
  ): AsyncGenerator<Output> {
    const { signal, recover } = options;
    const inline = this.jobs === 1 || (inputs.length === 1 && this.threads === undefined);
    const attempt = async (input: Input): Promise<Output> => {
      try {
        return await (inline ? task.run(input) : this.onThread(task, input, options.backstopSeconds));
      } catch (error) {
        if (recover === undefined) throw error;
        return recover(error, input);
      }
    };
    yield* inOrder(inputs, attempt, inline ? 1 : this.jobs, signal);
  }

  async close(): Promise<void> {
    const threads = await this.threads;
    // Idle threads take one message each, and their adapters clean up before the command returns.
    // The adapter of a busy thread does so a moment later, when it finds the thread gone.
    if (threads?.idleThreads === this.jobs) {
      await Promise.allSettled(Array.from({ length: this.jobs }, () => threads.run("close")));
    }
    await threads?.destroy();
  }

  private async onThread<Input, Output>(
    task: Task<Input, Output>,
    input: Input,
    backstopSeconds?: number,
  ): Promise<Output> {
    const threads = await (this.threads ??= startThreads(this.jobs));
    const backstop = new AbortController();
    const timer =
      backstopSeconds === undefined ? undefined : setTimeout(() => backstop.abort(), backstopSeconds * 1000);
    try {
      const message = { module: task.module, name: task.run.name, input };
      return (await threads.run(message, { signal: backstop.signal })) as Output;
    } catch (error) {
      throw backstop.signal.aborted ? new BackstopError(`stopped after ${backstopSeconds} s`) : error;
    } finally {
      clearTimeout(timer);
    }
  }
}

/** One `Pool.map`, on a pool that ends with it. */
export async function* runTasks<Input, Output>(
  task: Task<Input, Output>,
  inputs: readonly Input[],
  options: PoolOptions<Input, Output>,
): AsyncGenerator<Output> {
  const pool = new Pool(Math.max(1, Math.min(options.jobs, inputs.length)));
  try {
    yield* pool.map(task, inputs, options);
  } finally {
    await pool.close();
  }
}

async function startThreads(count: number): Promise<Piscina> {
  const { Piscina } = await import("piscina");
  (await import("./compiler.js")).tuneCompilerForThreads();
  // Node does not pass a loader on to worker threads, so the sources have an entry that registers one.
  const entry = import.meta.url.endsWith(".ts") ? "./source-worker.mjs" : "./worker.js";
  const threads = new Piscina({
    filename: new URL(entry, import.meta.url).href,
    minThreads: count,
    maxThreads: count,
    // The flags of a program that uses the library, such as --input-type, may not suit our threads.
    execArgv: [],
  });
  // A thread that dies while idle is replaced, and one that dies at work fails its task.
  return threads.on("error", () => {});
}

/** Keeps `width` actions running, and yields their results in the order of the inputs. */
async function* inOrder<Input, Output>(
  inputs: readonly Input[],
  action: (input: Input) => Promise<Output>,
  width: number,
  signal?: AbortSignal,
): AsyncGenerator<Output> {
  const started: Promise<Output>[] = [];
  let next = 0;
  let running = 0;
  let stopped = false;
  const fill = (): void => {
    while (
      !stopped &&
      !signal?.aborted &&
      running < width &&
      started.length < WINDOW &&
      next < inputs.length
    ) {
      running++;
      const result = action(inputs[next++]);
      started.push(result);
      // The turn of the event loop lets Ctrl-C in between tasks that run on this thread.
      const release = (): unknown => setImmediate(() => (running--, fill(), wake()));
      result.then(release, release);
    }
  };
  let wake = (): void => {};
  try {
    for (let done = 0; done < inputs.length; done++) {
      fill();
      while (started.length === 0 && !signal?.aborted) await new Promise<void>((resolve) => (wake = resolve));
      const oldest = started.shift();
      if (oldest === undefined) return;
      yield await oldest;
    }
  } finally {
    stopped = true;
  }
}
