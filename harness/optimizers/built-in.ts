/** Opens the adapters that ship, by name. */
import { InputError } from "../../spec/model/errors.js";
import { openAdapter } from "./client.js";
import { ADAPTER_NAMES, builtInCommand } from "./commands.js";
import type { Optimizer } from "./types.js";

/** `calcite` and `calcite-engine` both read `RELCHECK_CALCITE_…`. */
function variablesOf(adapter: string): string[] {
  const prefix = `RELCHECK_${adapter.split("-")[0].toUpperCase()}_`;
  return Object.keys(process.env)
    .filter((name) => name.startsWith(prefix) && process.env[name])
    .sort();
}

export async function openBuiltIn(adapter: string): Promise<Optimizer> {
  const optimizer = await openAdapter(await builtInCommand(adapter));
  const engine = `${adapter}-engine`;
  return {
    ...optimizer,
    variables: variablesOf(adapter),
    ...(ADAPTER_NAMES.includes(engine) && { openEngine: () => sharedEngine(engine) }),
  };
}

const engines = new Map<string, Promise<Optimizer>>();

async function startEngine(name: string): Promise<Optimizer> {
  const engine = await openBuiltIn(name);
  if (engine.executes) return engine;
  await engine.close();
  const remedy = `Name one that answers with rows, such as ${engine.openEngine ? `${name}-engine` : "postgres"}`;
  throw new InputError(`the ${name} adapter runs no query, so it cannot confirm a witness`, {}, remedy);
}

/** An adapter that answers with rows. A thread starts it once, and it ends with the thread. */
export function sharedEngine(name: string): Promise<Optimizer> {
  const engine = engines.get(name) ?? startEngine(name);
  engines.set(name, engine);
  engine.catch(() => engines.delete(name));
  return engine;
}
