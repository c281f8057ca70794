/** z3-solver, loaded on first use and given SMT-LIB text. */
import { createContext, Script } from "node:vm";
import { NoProof } from "./formula.js";

/** The parts of Emscripten's module that are used. The package's asynchronous call garbles long text now and then. */
interface Wasm {
  readonly HEAPU8: Uint8Array;
  _malloc(bytes: number): number;
  _free(address: number): void;
  ccall(name: string, gives: "string", takes: readonly "number"[], args: readonly unknown[]): string;
}

/** Runs commands, and gives what they print. */
export type Send = (commands: string) => string;

export interface Z3 {
  /** Lends a fresh context. Throws NoProof if the solver had to be stopped. */
  withContext<T>(work: (send: Send) => T): T;
}

/** Effort is limited by a count. This only ends a run that has stopped counting, and is far above any other. */
const RUNAWAY_SECONDS = 120;

const sandbox = createContext({ work: undefined });
const runWork = new Script("work()");

let loaded: Promise<Z3> | undefined;

export function openZ3(): Promise<Z3> {
  return (loaded ??= load(RUNAWAY_SECONDS));
}

export async function load(runawaySeconds: number): Promise<Z3> {
  const { init } = await import("z3-solver");
  const { Z3: api, em } = (await init()) as Omit<Awaited<ReturnType<typeof init>>, "em"> & { em: Wasm };

  const evaluate = (context: unknown, commands: string): string => {
    const bytes = Buffer.from(`${commands}\0`);
    const address = em._malloc(bytes.length);
    em.HEAPU8.set(bytes, address);
    sandbox.work = (): string =>
      em.ccall("Z3_eval_smtlib2_string", "string", ["number", "number"], [context, address]);
    const printed = runWork.runInContext(sandbox, {
      timeout: runawaySeconds * 1000,
      displayErrors: false,
    }) as string;
    em._free(address);
    return printed;
  };

  return {
    withContext(work) {
      const config = api.mk_config();
      const context = api.mk_context_rc(config);
      api.del_config(config);
      let broken = false;
      try {
        return work((commands) => {
          try {
            return evaluate(context, commands);
          } catch {
            // It was stopped, or ran out of memory or stack, with its heap in any state.
            [broken, loaded] = [true, undefined];
            throw new NoProof("the solver ran away, and was stopped");
          }
        });
      } finally {
        if (!broken) api.del_context(context);
      }
    },
  };
}
