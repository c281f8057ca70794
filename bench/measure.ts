/** Timing and printing. */
import { spawnSync } from "node:child_process";

/** Of the whole process, so V8's compiler and collector threads count too. */
export function cpuSecondsNow(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

export function cpuSecondsOf(work: () => void): number {
  const start = cpuSecondsNow();
  work();
  return cpuSecondsNow() - start;
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

export function report(label: string, ratio: number, detail: string): void {
  console.log(`${label.padEnd(56)}${`${ratio.toFixed(2)}x`.padStart(8)}  ${detail}`);
}

export interface Measured {
  readonly seconds: number;
  /** With those of the processes that it started. */
  readonly cpuSeconds: number;
  readonly peakMegabytes: number;
  readonly stdout: string;
}

const REPORT_PEAK = `data:text/javascript,import{isMainThread}from"node:worker_threads";if(isMainThread)process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))`;

/** Runs Node in a process of its own, from start to exit. */
export function measureNode(args: readonly string[], env: Readonly<Record<string, string>> = {}): Measured {
  const start = performance.now();
  // The shell's `times` counts every descendant that was waited for, such as an adapter.
  const script = `"$@"; status=$?; times >&2; exit $status`;
  const child = spawnSync("sh", ["-c", script, "sh", process.execPath, "--import", REPORT_PEAK, ...args], {
    env: { ...process.env, ...env },
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  const seconds = (performance.now() - start) / 1000;
  if (child.status === null || child.status === 2 || child.status > 3)
    throw new Error(`node ${args.join(" ")} failed: ${child.stderr}`);
  const times = [...child.stderr.matchAll(/(\d+)m([\d.]+)s/g)].slice(-2);
  return {
    seconds,
    cpuSeconds: times.reduce((sum, [, minutes, rest]) => sum + 60 * Number(minutes) + Number(rest), 0),
    peakMegabytes: Number(/peak (\d+)/.exec(child.stderr)?.[1]) / 1024,
    stdout: child.stdout,
  };
}
