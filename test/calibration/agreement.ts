/** The tests that hold a dialect to its engine's answers. */
import assert from "node:assert/strict";
import { openOracle } from "../../oracle/index.js";
import type { DialectName } from "../../spec/model/dialect.js";
import { CALIBRATED } from "../../spec/program/departures/calibrated.js";
import { keyOf } from "./probe.js";
import { SOURCES } from "./sources.js";
import { sourcesOf, survey, vouchedFor } from "./survey.js";

/** All probes run on the executor, and one in `oracleEvery` on the oracle too. */
export async function assertAgreement(dialect: DialectName, oracleEvery: number): Promise<void> {
  const oracle = await openOracle();
  const surveyed = sourcesOf(dialect).flatMap((name) => {
    const all = survey(name, { oracleFor: (index) => (index % oracleEvery === 0 ? oracle : undefined) });
    const differing = all.filter(({ differences }) => differences.length > 0);
    const unexplained = differing.filter(({ fault }) => !fault);
    assert.deepEqual(
      unexplained.map(({ probe, differences }) => `${name}: ${keyOf(probe)}: ${differences[0]}`),
      [],
    );
    const gone = SOURCES[name].faults.filter(([, what]) => !differing.some(({ fault }) => fault === what));
    assert.deepEqual(gone, [], `${name} no longer has these faults`);
    return all;
  });
  const listed = CALIBRATED[dialect].trim().split(/\s+/);
  assert.deepEqual(listed, vouchedFor(surveyed), "Run npm run calibrate -- list");
}
