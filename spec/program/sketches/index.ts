/**
 * Mergeable aggregate states, shared by the executor and the oracle. A state is one line of canonical
 * text, `kind:size:body`, so the merge of any split of some values equals the sketch of them all.
 */
import type { DerivedAggregate } from "../../model/aggregate-functions.js";
import { InputError, UnsupportedError } from "../../model/errors.js";
import type { Expr } from "../../model/expr.js";
import { exactList, exactSet, listPercentile } from "./exact.js";
import type { SketchFamily } from "./family.js";
import { hyperLogLog, hyperLogLogPlus, plusSize } from "./hyperloglog.js";
import { theta } from "./theta.js";
import type { Value } from "../../model/values.js";

export type SketchKind = "set" | "list" | "hll" | "hll_plus" | "theta";

/** Only sketches of one shape can be merged. */
export interface SketchShape {
  readonly kind: SketchKind;
  /** log2m for `hll`, p + 100 * sp for `hll_plus`, the nominal entries for `theta`, else 0. */
  readonly size: number;
}

const FAMILIES: Readonly<Record<SketchKind, SketchFamily>> = {
  set: exactSet,
  list: exactList,
  hll: hyperLogLog,
  hll_plus: hyperLogLogPlus,
  theta,
};

function readState(state: string): SketchShape & { readonly body: string } {
  const header = /^(set|list|hll|hll_plus|theta):(\d+):/.exec(state);
  if (!header) throw new RangeError("the value is not a sketch");
  return { kind: header[1] as SketchKind, size: Number(header[2]), body: state.slice(header[0].length) };
}

/** NULLs are skipped. */
export function buildSketch(kind: SketchKind, size: number, values: readonly Value[]): string {
  const present = values.filter((value) => value !== null);
  return `${kind}:${size}:${FAMILIES[kind].build(size, present)}`;
}

/** Null for no states. Throws a RangeError when their shapes differ. */
export function mergeSketches(states: readonly string[]): string | null {
  if (states.length === 0) return null;
  const parts = states.map(readState);
  const { kind, size } = parts[0];
  const other = parts.find((part) => part.kind !== kind || part.size !== size);
  if (other) throw new RangeError(`cannot merge sketches ${kind}(${size}) and ${other.kind}(${other.size})`);
  const bodies = parts.map((part) => part.body);
  return `${kind}:${size}:${FAMILIES[kind].merge(size, bodies)}`;
}

/** How many different values went in, as a whole number. For a list, how many values. */
export function estimateSketch(state: string): number {
  const { kind, size, body } = readState(state);
  return FAMILIES[kind].estimate(size, body);
}

/** Null for an empty list, and for a sketch of another kind. */
export function sketchPercentile(state: string, percent: number): number | null {
  const { kind, body } = readState(state);
  return kind === "list" ? listPercentile(body, percent) : null;
}

function inRange(name: string, value: unknown, least: number, most: number): number {
  const number = typeof value === "number" || typeof value === "string" ? Number(value) : NaN;
  if (Number.isInteger(number) && number >= least && number <= most) return number;
  // Engines take some sizes that the model's sketches are too coarse for.
  if (Number.isInteger(number) && number >= 0 && number < least)
    throw new UnsupportedError(`a sketch whose ${name} is below ${least}`);
  throw new InputError(`a sketch's ${name} must be a literal integer from ${least} to ${most}`);
}

/** The state that a derived aggregate keeps, from its precision arguments or their defaults. */
export function sketchOf(fn: Exclude<DerivedAggregate, "unknown">, args: readonly Expr[]): SketchShape {
  const parameter = (index: number, fallback: Value): Value => {
    const arg = args.at(index);
    if (arg === undefined) return fallback;
    return arg.kind === "literal" ? arg.value : null;
  };
  switch (fn) {
    case "distinct_count":
      return { kind: "set", size: 0 };
    case "percentile":
      return { kind: "list", size: 0 };
    case "hll":
    case "raw_hll":
      return { kind: "hll", size: inRange("log2m", parameter(1, 8), 1, 30) };
    case "hll_plus":
    case "raw_hll_plus": {
      const precision = inRange("p", parameter(1, 14), 4, 30);
      const sparse = parameter(2, 0);
      const sparsePrecision = sparse === 0 ? 0 : inRange("sp, unless it is 0,", sparse, precision, 32);
      return { kind: "hll_plus", size: plusSize(precision, sparsePrecision) };
    }
    case "theta":
    case "raw_theta": {
      const setting = /^\s*nominalEntries\s*=\s*(\d+)\s*$/i.exec(String(parameter(1, "nominalEntries=4096")));
      if (!setting) throw new InputError("a theta sketch's parameter must be the literal 'nominalEntries=n'");
      const entries = inRange("nominalEntries", setting[1], 16, 2 ** 26);
      return { kind: "theta", size: 2 ** (32 - Math.clz32(entries - 1)) };
    }
  }
}
