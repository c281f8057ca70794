/** Timing helpers. */
import { spawnSync } from "node:child_process";

/** CPU seconds of the whole process, so V8's compiler and collector threads count too. */
export function cpuSecondsOf(work: () => void): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

export interface Measured {
  readonly seconds: number;
  readonly peakMegabytes: number;
  readonly stdout: string;
}

const REPORT_PEAK = `data:text/javascript,import{isMainThread}from"node:worker_threads";if(isMainThread)process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))`;

/** Runs Node in a process of its own, from start to exit. */
export function measureNode(args: readonly string[], env: Readonly<Record<string, string>> = {}): Measured {
  const start = performance.now();
  const child = spawnSync(process.execPath, ["--import", REPORT_PEAK, ...args], {
    env: { ...process.env, ...env },
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  const seconds = (performance.now() - start) / 1000;
  if (child.status === null || child.status === 2)
    throw new Error(`node ${args.join(" ")} failed: ${child.stderr}`);
  return {
    seconds,
    peakMegabytes: Number(/peak (\d+)/.exec(child.stderr)?.[1]) / 1024,
    stdout: child.stdout,
  };
}
