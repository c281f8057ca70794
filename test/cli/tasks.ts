import { setTimeout } from "node:timers/promises";
import { isMainThread } from "node:worker_threads";

export const MODULE = import.meta.url;

export async function act(input: string | number): Promise<string> {
  if (input === "throw") throw new Error("thrown");
  if (input === "exit") process.exit(1);
  while (input === "hang");
  if (typeof input === "number") await setTimeout(input);
  return `${input} ${isMainThread ? "here" : "there"}`;
}
