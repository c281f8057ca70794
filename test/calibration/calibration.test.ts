import assert from "node:assert/strict";
import { openOracle } from "../../oracle/index.js";
import { DIALECTS, type DialectName } from "../../spec/model/dialect.js";
import { SCALAR_FUNCTIONS } from "../../spec/readers/sql/bind/functions.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { compare } from "./compare.js";
import { keyOf } from "./probe.js";
import { PROBES } from "./probes.js";
import { readRecording } from "./recording.js";

const CALIBRATED: readonly DialectName[] = ["standard"];

/** They have no one answer to record, or are the parser's own names for syntax that is probed. */
const WITHOUT_ANSWER =
  /^(now|rand|random|rand_integer|stageid|workerid|nextval|reqid|(gen_random_)?uuid.*|clock_timestamp|date_ceil|\W.*)$/;

describe("calibration", () => {
  before(loadSqlParser);

  it("probes every function that SQL can name", () => {
    const probed = new Set(
      PROBES.flatMap(({ expression }) => expression.toLowerCase().match(/\w+(?=\()/g) ?? []),
    );
    const missing = [...SCALAR_FUNCTIONS.keys()].filter(
      (name) => !probed.has(name) && !WITHOUT_ANSWER.test(name),
    );
    assert.deepEqual(missing, [], "Add these to test/calibration/probes.ts, and run npm run calibrate");
  });

  it("has PostgreSQL's answer to every probe", () => {
    const recorded = readRecording("standard").probes.map(({ probe }) => keyOf(probe));
    assert.deepEqual(recorded, PROBES.map(keyOf), "Run npm run calibrate -- record standard");
  });

  for (const name of CALIBRATED) {
    it(`${name} gives its engine's values, types and errors`, async () => {
      const oracle = await openOracle();
      const { edges, probes } = readRecording(name);
      const differences = probes.flatMap((recorded) =>
        compare(recorded, edges, DIALECTS[name], oracle)
          .differences.slice(0, 1)
          .map((difference) => `${keyOf(recorded.probe)}: ${difference}`),
      );
      assert.deepEqual(differences, []);
    });
  }
});
