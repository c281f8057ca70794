import { setFlagsFromString } from "node:v8";

/**
 * Every case compiles new code and runs it for a fraction of a second. With a thread on each core, V8's
 * background compiler would wait for one while that code runs unoptimised. So threads that start from
 * now on compile for themselves, sooner, and less thoroughly.
 */
export function tuneCompiler(): void {
  // Measured on Node 20's V8 only. Later ones have a quick middle tier.
  if (!process.versions.v8.startsWith("11.")) return;
  setFlagsFromString("--no-concurrent-recompilation");
  setFlagsFromString("--interrupt-budget=30000");
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=300");
  setFlagsFromString("--no-turbo-loop-peeling");
}
