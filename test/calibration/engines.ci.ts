import assert from "node:assert/strict";
import { DIALECTS } from "../../spec/model/dialect.js";
import { keyOf, samplesOf } from "./probe.js";
import { PROBES } from "./probes.js";
import { record } from "./record.js";
import { lineOf, readRecording, type Recorded } from "./recording.js";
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
      // Calcite's SIGN of a REAL NaN is NaN in one process and an error in the next. The dialect holds no such value.
      const holdsAll = DIALECTS[SOURCES[name].dialect].values.nonFinite !== "absent";
      const heldLine = (each: Recorded) => {
        const samples = each.answers ? samplesOf(each.probe, recorded.edges) : [];
        const isHeld = (index: number) =>
          holdsAll || !samples[index].flat().some((cell) => /^(NaN|-?Infinity)$/.test(cell ?? ""));
        return lineOf({ ...each, answers: each.answers?.filter((_, index) => isHeld(index)) });
      };
      const known = new Map(recorded.probes.map((each) => [keyOf(each.probe), heldLine(each)]));
      const probes = PROBES.filter((probe, index) => index % every === 0 && known.has(keyOf(probe)));
      const engine = await SOURCES[name].open!();
      try {
        const fresh = await record(engine, probes);
        assert.deepEqual(fresh.edges, recorded.edges);
        assert.deepEqual(
          fresh.probes.map(heldLine),
          probes.map((probe) => known.get(keyOf(probe))),
        );
      } finally {
        await engine.close();
      }
    });
  }
});
