/** The entry of a worker thread: it finds the task that a message names, and runs it. */
interface Message {
  readonly module: string;
  readonly name: string;
  readonly input: unknown;
}

type Action = (input: unknown) => Promise<unknown>;

export default async function runTask(message: Message | "close"): Promise<unknown> {
  if (message === "close") return (await import("../../optimizers/child.js")).closeAdapters();
  const { module, name, input } = message;
  const exports = (await import(module)) as Record<string, Action | undefined>;
  // By the function's own name, since a bundler may make that differ from the name of its export.
  const action = Object.values(exports).find((value) => typeof value === "function" && value.name === name);
  if (action === undefined) throw new Error(`${module} exports no task named ${name}`);
  return action(input);
}
