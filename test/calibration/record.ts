/** Asks a real engine the probes. */
import { isDeepStrictEqual } from "node:util";
import { EDGES, type EdgeSets } from "./edges.js";
import type { RealEngine, Reply } from "./engines/engine.js";
import { keyOf, queryOf, samplesOf, type Cell, type CalibrationProbe, type Sample } from "./probe.js";
import type { Answer, Recorded, Recording } from "./recording.js";

export function edgesOn(engine: RealEngine): EdgeSets {
  const held = Object.entries(EDGES).map(([name, set]) => [name, engine.hold(set)] as const);
  return Object.fromEntries(held.filter(([, set]) => set !== undefined));
}

function inOrderOfId({ rows }: Exclude<Reply, string>): Cell[] {
  return rows.toSorted((a, b) => Number(a[1]) - Number(b[1])).map(([value]) => value);
}

export async function recordProbe(
  engine: RealEngine,
  edges: EdgeSets,
  probe: CalibrationProbe,
): Promise<Recorded> {
  const types = probe.columns.flatMap((name) => edges[name]?.type ?? []);
  if (types.length < probe.columns.length) return { probe };
  const samples = samplesOf(probe, edges);
  const ask = (rows: Sample): Promise<Reply> => engine.ask(queryOf(probe), { types, rows });
  if (probe.form === "scalar") {
    const reply = await ask(samples.flat());
    if (reply === "refused") return { probe };
    if (reply !== "error")
      return { probe, type: reply.type, answers: inOrderOfId(reply).map((cell) => [cell]) };
  }
  const answers: Answer[] = [];
  let type: string | undefined;
  for (const sample of samples) {
    const reply = await ask(sample);
    if (reply === "refused") return { probe };
    if (reply !== "error") type ??= reply.type;
    answers.push(reply === "error" ? reply : inOrderOfId(reply));
  }
  return { probe, type, answers };
}

/** Answers in `earlier` are kept if they came from the same engine and the same edge values. */
export async function record(
  engine: RealEngine,
  probes: readonly CalibrationProbe[],
  earlier?: Recording,
): Promise<Recording> {
  const edges = edgesOn(engine);
  const isCurrent = ({ probe }: Recorded): boolean =>
    earlier?.engine === engine.name &&
    probe.columns.every((name) => isDeepStrictEqual(earlier.edges[name], edges[name]));
  const known = new Map(earlier?.probes.filter(isCurrent).map((each) => [keyOf(each.probe), each]));
  // Probes of one table are asked together, so that it is created once.
  for (const probe of probes.toSorted((a, b) => a.columns.join().localeCompare(b.columns.join()))) {
    if (!known.has(keyOf(probe))) known.set(keyOf(probe), await recordProbe(engine, edges, probe));
  }
  return { engine: engine.name, edges, probes: probes.flatMap((probe) => known.get(keyOf(probe)) ?? []) };
}
