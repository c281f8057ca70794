import assert from "node:assert/strict";
import { AGGREGATE_FUNCTIONS } from "../../spec/model/aggregate-functions.js";
import { DIALECTS } from "../../spec/model/dialect.js";
import { SCALAR_FUNCTION_NAMES } from "../../spec/model/typing.js";
import { literal } from "../../spec/model/expr.js";
import { INTEGER } from "../../spec/model/types.js";
import { CALIBRATED } from "../../spec/program/departures/calibrated.js";
import { listedName, signatureOf } from "../../spec/program/departures/signatures.js";
import { SCALAR_FUNCTIONS } from "../../spec/readers/sql/bind/functions.js";
import { loadSqlParser } from "../../spec/readers/sql/index.js";
import { assertAgreement } from "./agreement.js";
import { keyOf } from "./probe.js";
import { PROBES } from "./probes.js";
import { readRecording } from "./recording.js";

/** oracle.ci.ts runs every probe on the oracle. */
const ORACLE_EVERY = 23;
const REMEDY = "Add probes to test/calibration/probes.ts, then npm run calibrate -- record NAME, and -- list";

describe("calibration", () => {
  before(loadSqlParser);
  const listed = Object.values(CALIBRATED).flatMap((list) => list.trim().split(/\s+/));

  it("covers every name of a function, in some dialect", () => {
    const names = [...SCALAR_FUNCTIONS.keys()].flatMap((name) => listedName(name) ?? []);
    assert.deepEqual(
      names.filter((name) => !listed.includes(name)),
      [],
      REMEDY,
    );
  });

  it("covers every function of the model, in some dialect", () => {
    const covered = new Set(listed.map((signature) => signature.split("(")[0]));
    const missing = [...SCALAR_FUNCTION_NAMES, ...AGGREGATE_FUNCTIONS].filter((name) => {
      const signature = signatureOf({ name, args: [literal(1, INTEGER)], type: INTEGER, isResult: false });
      return signature !== undefined && !covered.has(signature.split("(")[0]);
    });
    assert.deepEqual(missing, [], REMEDY);
  });

  it("has PostgreSQL's answer to every probe", () => {
    const recorded = readRecording("standard").probes.map(({ probe }) => keyOf(probe));
    assert.deepEqual(recorded, PROBES.map(keyOf), "Run npm run calibrate -- record standard");
  });

  for (const { name } of Object.values(DIALECTS)) {
    it(`${name} gives its engine's values, types and errors`, () => assertAgreement(name, ORACLE_EVERY));
  }
});
