/** The verifier over the backends that ship. Nothing else joins the two. */
import { openOracle } from "../../oracle/index.js";
import { executor } from "../../reference-impl/executor/index.js";
import type { Backends } from "../../spec/program/backend.js";
import { verifierOver } from "../verifier/index.js";

export const BACKENDS: Backends = {
  executor,
  openOracle,
  openProver: async () => (await import("../../prover/index.js")).prover,
};

export const { checkPair, checkEngine, replayPair, replayEngine } = verifierOver(BACKENDS);
