/** Compares the model with all of a source's answers, and lists what that vouches for. */
import { DIALECTS, type DialectName } from "../../spec/model/dialect.js";
import type { Oracle } from "../../spec/program/backend.js";
import { sitesOf } from "../../spec/program/departures/index.js";
import { listedName, signatureOf } from "../../spec/program/departures/signatures.js";
import { SCALAR_FUNCTIONS } from "../../spec/readers/sql/bind/functions.js";
import { compare, type Comparison } from "./compare.js";
import { keyOf, type CalibrationProbe } from "./probe.js";
import { recordingOf, SOURCES } from "./sources.js";

export interface Surveyed extends Comparison {
  readonly probe: CalibrationProbe;
  /** The engine's known fault on this probe. */
  readonly fault?: string;
}

export interface SurveyOptions {
  readonly only?: RegExp;
  /** Gives the oracle for the probes that are to run on it as well. */
  oracleFor(index: number): Oracle | undefined;
}

export function survey(name: string, { only, oracleFor }: SurveyOptions): Surveyed[] {
  const { dialect, faults, isPartial, settings } = SOURCES[name];
  const { edges, probes } = recordingOf(name);
  return probes
    .filter(({ probe }) => only?.test(keyOf(probe)) ?? true)
    .map((recorded, index) => ({
      ...compare(recorded, {
        edges,
        dialect: DIALECTS[dialect],
        isPartial,
        settings,
        oracle: oracleFor(index),
      }),
      probe: recorded.probe,
      fault: faults.find(([pattern]) => pattern.test(keyOf(recorded.probe)))?.[1],
    }));
}

const plain = (name: string): string => name.toLowerCase().replaceAll("_", "");
const FUNCTION_NAMES = new Map([...SCALAR_FUNCTIONS.keys()].map((name) => [plain(name), name]));

export function namesIn({ expression }: CalibrationProbe): string[] {
  return (expression.match(/\w+(?=\()/g) ?? []).flatMap((name) => FUNCTION_NAMES.get(plain(name)) ?? []);
}

/** The signatures and names of functions that some probe shows to agree with the engine. */
export function vouchedFor(surveyed: readonly Surveyed[]): string[] {
  const listed = surveyed
    .filter(({ vouches, differences, fault }) => vouches && (differences.length === 0 || fault))
    .flatMap(({ probe, program }) => [
      ...namesIn(probe).map(listedName),
      ...(program ? sitesOf(program.plan).map(signatureOf) : []),
    ]);
  return [...new Set(listed.filter((each) => each !== undefined))].sort();
}

export const sourcesOf = (dialect: DialectName): string[] =>
  Object.keys(SOURCES).filter((name) => SOURCES[name].dialect === dialect);
