/** Fuzzes a real engine that has faults of its own, and tells those from false alarms. */
import { EXECUTION } from "../../harness/optimizers/index.js";
import type { CaseResult } from "../../spec/model/verdict.js";
import type { Server } from "../../test/servers/server.js";
import { described, having, relcheck, unless, type Outcome, type Setting } from "./campaign.js";

export interface EngineFuzz {
  readonly adapter: string;
  readonly queries: { readonly whole: number; readonly slice: number };
  /** What the shrunk query of each fault in docs/findings has, for those that no switch cures. */
  readonly knownFaults: readonly RegExp[];
}

const LEAST_SHARE_PASSED = 0.6;

export function fuzzEngine({ adapter, queries, knownFaults }: EngineFuzz, setting: Setting): Outcome {
  const count = setting.slice ? queries.slice : queries.whole;
  const { results, notes = [] } = relcheck(["fuzz", "--adapter", adapter, "--queries", `${count}`], setting);
  // If a switch cures it, the engine gives two answers to one query, and one of them is the model's.
  const isEngines = ({ rule, sql = "" }: CaseResult): boolean =>
    (rule !== undefined && !rule.endsWith(EXECUTION)) || knownFaults.some((fault) => fault.test(sql));
  const failures = having(results, "refuted", "mismatch", "invalid", "error");
  const passed = Number(/(\d+) passed/.exec(notes[0])?.[1] ?? 0);
  return {
    summary: [notes[0], ...failures.filter(isEngines).map(described)].join("\n"),
    problems: [
      ...failures.filter((result) => !isEngines(result)).map(described),
      ...unless(passed > LEAST_SHARE_PASSED * count, `only ${passed} of ${count} queries passed`),
    ],
  };
}

export async function onServer(
  variable: string,
  start: () => Promise<Server>,
  run: () => Outcome,
): Promise<Outcome> {
  const server = await start();
  const before = process.env[variable];
  try {
    process.env[variable] = server.url;
    return run();
  } finally {
    process.env[variable] = before ?? "";
    await server.stop();
  }
}
