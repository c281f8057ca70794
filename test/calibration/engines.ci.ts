import assert from "node:assert/strict";
import { keyOf } from "./probe.js";
import { PROBES } from "./probes.js";
import { record } from "./record.js";
import { lineOf, readRecording } from "./recording.js";
import { SOURCES } from "./sources.js";

/** Calcite compiles Java for each probe, so it is asked a share of them. `record --again` asks all. */
const ASKED: readonly (readonly [name: string, every: number])[] = [
  ["standard", 1],
  ["mysql", 1],
  ["calcite", 3],
];

describe("the recorded answers", () => {
  for (const [name, every] of ASKED) {
    it(`are those of the engine of ${name}`, async function () {
      this.timeout(600_000);
      const recorded = readRecording(name);
      const known = new Map(recorded.probes.map((each) => [keyOf(each.probe), lineOf(each)]));
      const probes = PROBES.filter((probe, index) => index % every === 0 && known.has(keyOf(probe)));
      const engine = await SOURCES[name].open!();
      try {
        const fresh = await record(engine, probes);
        assert.deepEqual(fresh.edges, recorded.edges);
        assert.deepEqual(
          fresh.probes.map(lineOf),
          probes.map((probe) => known.get(keyOf(probe))),
        );
      } finally {
        await engine.close();
      }
    });
  }
});
