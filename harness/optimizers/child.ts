/** An adapter's process, as a source of lines. Nothing that it starts outlives it, nor does it outlive us. */
import { spawn, type ChildProcess } from "node:child_process";
import type { Socket } from "node:net";
import { OptimizerError } from "./types.js";

export interface Command {
  /** How messages name it. */
  readonly label: string;
  /** The program and its arguments, or a line for the shell. */
  readonly run: readonly string[] | string;
  /** Variables to give it, unless the user has set them. */
  readonly env?: Readonly<Record<string, string>>;
  /** What to do if the program is not found. */
  readonly remedy?: string;
  /** It has something to remove from a server, so it gets SIGTERM and some time before it is killed. */
  readonly cleansUp?: boolean;
}

export const MAX_LINE_CHARACTERS = 64 * 1024 * 1024;
const STDERR_CHARACTERS = 4000;
/** How long the last output of a process may trail its exit or its previous output. */
const DRAIN_MS = 100;
const CLEANUP_SECONDS = 20;
const MAX_TIMER_MS = 2 ** 31 - 1;
const WINDOWS = process.platform === "win32";

/**
 * The adapter leads a process group, in which a subshell waits for the end of descriptor 3. The system
 * closes our end however this thread or process dies, even by SIGKILL, and the subshell kills the group.
 */
function watchdog(cleansUp: boolean): string {
  const grace = `trap '' TERM; kill -s TERM 0; n=${CLEANUP_SECONDS};
    while [ $n -gt 0 ] && kill -0 $$; do sleep 1; n=$((n - 1)); done;`;
  return `{ read _ <&3; ${cleansUp ? grace : ""} kill -s KILL 0; } >/dev/null 2>&1 </dev/null & exec "$@" 3<&-`;
}

/** Starts a process that ends, with all that it has started, when this thread does. */
export function spawnGuarded(
  run: Command["run"],
  cwd?: string,
  { cleansUp = false, env: defaults }: Pick<Command, "cleansUp" | "env"> = {},
): ChildProcess {
  const env = { ...defaults, ...process.env };
  if (WINDOWS) {
    return typeof run === "string"
      ? spawn(run, { shell: true, cwd, env })
      : spawn(run[0], run.slice(1), { cwd, env });
  }
  const argv = typeof run === "string" ? ["/bin/sh", "-c", run] : run;
  return spawn("/bin/sh", ["-c", watchdog(cleansUp), "sh", ...argv], {
    cwd,
    env,
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
}

/** Kills a guarded process and all that it has started. */
export function killGuarded({ pid, stdio }: ChildProcess): void {
  try {
    if (pid !== undefined && WINDOWS) spawn("taskkill", ["/pid", String(pid), "/t", "/f"]);
    else if (pid !== undefined) process.kill(-pid, "SIGKILL");
  } catch {
    // The group is gone already.
  }
  for (const pipe of stdio) pipe?.destroy();
}

const running = new Set<AdapterProcess>();

/** Ends the adapters of this thread, and waits until they have cleaned up. */
export async function closeAdapters(): Promise<void> {
  await Promise.all([...running].map((adapter) => adapter.close()));
}

export class AdapterProcess {
  private readonly child: ChildProcess;
  private readonly lines: string[] = [];
  private partial = "";
  private stderr = "";
  /** Why no more lines will come. */
  private ended?: string;
  private stopped?: Promise<void>;
  private wake?: () => void;

  constructor(private readonly command: Command) {
    const child = (this.child = spawnGuarded(command.run, undefined, command));
    running.add(this);
    child.stdout?.setEncoding("utf8").on("data", (chunk: string) => this.receive(chunk));
    child.stderr?.setEncoding("utf8").on("data", (chunk: string) => {
      this.stderr = (this.stderr + chunk).slice(-STDERR_CHARACTERS);
    });
    child.on("error", (error) => this.end(`could not be started (${error.message})`));
    child.on("exit", (code, signal) => {
      const how = signal ? `was ended by ${signal}` : `exited with status ${code}`;
      const notFound = code === 127 && command.remedy !== undefined;
      setTimeout(() => this.end(notFound ? `was not found. ${command.remedy}` : how), DRAIN_MS).unref();
    });
    // Only the timer of a pending read keeps the thread alive.
    child.unref();
    for (const pipe of child.stdio) {
      // A broken pipe is reported through the exit that caused it.
      (pipe as Socket | null)?.on("error", () => {}).unref();
    }
  }

  get alive(): boolean {
    return this.ended === undefined && this.child.exitCode === null && this.child.signalCode === null;
  }

  send(line: string): void {
    this.stderr = "";
    this.child.stdin?.write(`${line}\n`);
  }

  /** The next line that is not blank. On any failure the process is ended and OptimizerError is thrown. */
  async read(timeoutSeconds: number): Promise<string> {
    const timer = setTimeout(
      () => this.end(`gave no answer in ${timeoutSeconds} s`),
      Math.min(timeoutSeconds * 1000, MAX_TIMER_MS),
    );
    while (this.lines.length === 0 && this.ended === undefined) {
      await new Promise<void>((resolve) => (this.wake = resolve));
    }
    clearTimeout(timer);
    const line = this.lines.shift();
    if (line === undefined) throw await this.fail(this.ended ?? "");
    return line;
  }

  /** Ends the process, and describes what it did wrong together with what it wrote to standard error. */
  async fail(what: string): Promise<OptimizerError> {
    if (this.ended === undefined) await new Promise((resolve) => setTimeout(resolve, DRAIN_MS));
    const stderr = this.stderr.trim();
    this.end(what);
    const tail = stderr === "" ? "" : `\nIts standard error:\n${stderr}`;
    return new OptimizerError(`${this.command.label} ${what}${tail}`);
  }

  /** Closes its input, so that it may finish by itself, and then kills what is left. */
  async close(): Promise<void> {
    if (this.alive && !this.command.cleansUp) {
      this.child.stdin?.end();
      await this.exit(5 * DRAIN_MS);
    }
    this.end("was closed");
    await this.stopped;
  }

  private async exit(milliseconds: number): Promise<void> {
    if (this.child.exitCode !== null || this.child.signalCode !== null) return;
    await new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, milliseconds);
      this.child.once("exit", () => (clearTimeout(timer), resolve()));
    });
  }

  private async stop(): Promise<void> {
    if (this.command.cleansUp && this.child.exitCode === null && this.child.signalCode === null) {
      const said = this.stderr.length;
      this.child.stdin?.end();
      // Windows has no signal that a process can answer, so there the end of its input must do.
      if (!WINDOWS) this.child.kill("SIGTERM");
      await this.exit(CLEANUP_SECONDS * 1000);
      if (this.child.exitCode !== 0)
        process.stderr.write(`${this.command.label} did not clean up. ${this.stderr.slice(said)}\n`);
    }
    killGuarded(this.child);
    running.delete(this);
  }

  private receive(chunk: string): void {
    if (this.ended !== undefined) return;
    const parts = chunk.split("\n");
    parts[0] = this.partial + parts[0];
    this.partial = parts.pop() ?? "";
    for (const line of parts) if (line.trim() !== "") this.lines.push(line);
    if (this.partial.length > MAX_LINE_CHARACTERS) this.end("printed a line of more than 64 MB");
    // Few answers are due at a time, so a backlog is a runaway that would fill our memory.
    if (this.lines.length > 1000) this.end("printed lines that nobody asked for");
    this.wake?.();
  }

  private end(why: string): void {
    if (this.ended !== undefined) return;
    this.ended = why;
    this.partial = "";
    this.stopped = this.stop();
    this.wake?.();
  }
}
