/** Timing and printing. */
import { spawnSync } from "node:child_process";
import { cpus } from "node:os";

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
  /** Of the whole machine, since an adapter that is killed reports its time to no one. */
  readonly cpuSeconds: number;
  readonly peakMegabytes: number;
  readonly stdout: string;
}

const REPORT_PEAK = `data:text/javascript,import{isMainThread}from"node:worker_threads";if(isMainThread)process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))`;

function busySecondsNow(): number {
  return cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys, 0) / 1000;
}

/** Runs Node in a process of its own, from start to exit. */
export function measureNode(args: readonly string[], env: Readonly<Record<string, string>> = {}): Measured {
  const [start, busy] = [performance.now(), busySecondsNow()];
  const child = spawnSync(process.execPath, ["--import", REPORT_PEAK, ...args], {
    env: { ...process.env, ...env },
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  const seconds = (performance.now() - start) / 1000;
  if (child.status === null || child.status === 2 || child.status > 3)
    throw new Error(`node ${args.join(" ")} failed: ${child.stderr}`);
  return {
    seconds,
    cpuSeconds: busySecondsNow() - busy,
    peakMegabytes: Number(/peak (\d+)/.exec(child.stderr)?.[1]) / 1024,
    stdout: child.stdout,
  };
}
