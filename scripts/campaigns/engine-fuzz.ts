/** Fuzzes a real engine that has faults of its own, and tells those from false alarms. */
import type { Server } from "../../test/servers/server.js";
import { described, having, relcheck, unless, type Outcome, type Setting } from "./campaign.js";
import type { KnownBug } from "./engine-bugs.js";
import { evidenceAgainst } from "./engine-faults.js";

export interface EngineFuzz {
  readonly adapter: string;
  readonly queries: { readonly whole: number; readonly slice: number };
  readonly knownBug?: KnownBug;
}

const LEAST_SHARE_PASSED = 0.6;

export async function fuzzEngine(
  { adapter, queries, knownBug }: EngineFuzz,
  setting: Setting,
): Promise<Outcome> {
  const count = setting.slice ? queries.slice : queries.whole;
  const { results, notes = [] } = relcheck(["fuzz", "--adapter", adapter, "--queries", `${count}`], setting);
  const [faults, unexplained]: string[][] = [[], []];
  for (const failure of having(results, "refuted", "mismatch", "invalid", "error")) {
    const evidence = await evidenceAgainst(adapter, failure, knownBug);
    if (evidence === undefined) unexplained.push(described(failure));
    else faults.push(`${described(failure)}\nThe engine is at fault: ${evidence}`);
  }
  const passed = Number(/(\d+) passed/.exec(notes[0])?.[1] ?? 0);
  return {
    summary: [notes[0], ...faults].join("\n"),
    problems: [
      ...unexplained,
      ...unless(passed > LEAST_SHARE_PASSED * count, `only ${passed} of ${count} queries passed`),
    ],
  };
}

export async function onServer(
  variable: string,
  start: () => Promise<Server>,
  run: () => Promise<Outcome>,
): Promise<Outcome> {
  const server = await start();
  const before = process.env[variable];
  try {
    process.env[variable] = server.url;
    return await run();
  } finally {
    process.env[variable] = before ?? "";
    await server.stop();
  }
}
