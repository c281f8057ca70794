/** The process behind the `relcheck` command. */
import { tuneCompiler } from "../run/compiler.js";
import { main } from "./main.js";

function interruption(): AbortSignal {
  const controller = new AbortController();
  // Once only, so that a second Ctrl-C ends the process at once.
  process.once("SIGINT", () => controller.abort());
  return controller.signal;
}

// A reader that has seen enough, such as `head`, changes no verdict.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  process.stderr.write(`relcheck: cannot write to standard output: ${error.message}\n`);
  process.exit(2);
});

tuneCompiler();
const { env, stdout, stderr } = process;
process.exitCode = await main(process.argv.slice(2), {
  env,
  stdin: () => process.stdin,
  stdout,
  stderr,
  interruption,
});
