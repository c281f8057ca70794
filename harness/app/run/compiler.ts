/**
 * A check runs for a fraction of a second, so V8's optimising compiler can cost more than it saves. These flags
 * make it wait longer and work less thoroughly. Node 24 has a quick middle tier, and gains nothing from them.
 */
import { setFlagsFromString } from "node:v8";

const FRUGAL = [
  "--wasm-tiering-budget=50000000",
  "--max-inlined-bytecode-size-cumulative=600",
  "--no-turbo-loop-peeling",
];

/** By Node's major version, since V8 renames its flags. */
const FLAGS: Readonly<Record<string, readonly string[] | undefined>> = {
  20: [
    ...FRUGAL,
    "--interrupt-budget=100000",
    "--ticks-before-optimization=15",
    "--bytecode-size-allowance-per-tick=50",
    "--max-bytecode-size-for-early-opt=0",
  ],
  22: [...FRUGAL, "--invocation-count-for-turbofan=15000"],
};

const flags = FLAGS[process.versions.node.split(".")[0]];

export function tuneCompiler(): void {
  for (const flag of flags ?? []) setFlagsFromString(flag);
}

/** With a thread on each core, a background compiler would wait for one. So threads that start from now on compile for themselves. */
export function tuneCompilerForThreads(): void {
  tuneCompiler();
  if (flags) setFlagsFromString("--no-concurrent-recompilation");
}
