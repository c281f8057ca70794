/** What every attempt begins and ends with. */
import type { Conjecture } from "../spec/program/prover.js";
import { Encoder } from "./plans/encoder.js";
import { Formula } from "./smt/formula.js";
import type { Shared } from "./values/context.js";
import type { Hazard } from "./values/hazards.js";

export interface Encoding {
  readonly shared: Shared;
  readonly left: Encoder;
  readonly right: Encoder;
}

export const ASSUMED: Readonly<Record<Hazard["kind"], string>> = {
  overflow: "no value overflows its type",
  error: "neither side raises an error",
};

export function sharedOf({ left, valueOf }: Conjecture): Shared {
  return { f: new Formula(), dialect: left.dialect, valueOf, lengths: new Map(), assumptions: new Set() };
}

export function startEncoding(conjecture: Conjecture): Encoding {
  const { left, right } = conjecture;
  const shared = sharedOf(conjecture);
  return { shared, left: new Encoder(shared, left), right: new Encoder(shared, right) };
}

/** `unseen` says that some part of the plans was not encoded, and may raise anything. */
export function assumptionsOf({ shared, left, right }: Encoding, unseen = false): string[] {
  const kinds = new Set([...left.hazards.list, ...right.hazards.list].map(({ kind }) => kind));
  const raised = (["overflow", "error"] as const).filter((kind) => unseen || kinds.has(kind));
  return [...raised.map((kind) => ASSUMED[kind]), ...shared.assumptions];
}
