/** The entry of a worker thread: it finds the task that a message names, and runs it. */
interface Message {
  readonly module: string;
  readonly name: string;
  readonly input: unknown;
}

export default async function runTask({ module, name, input }: Message): Promise<unknown> {
  const exports = (await import(module)) as Record<string, (input: unknown) => Promise<unknown>>;
  return exports[name](input);
}
