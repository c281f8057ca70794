import type { Value } from "./values.js";

/**
 * A named place where the model may differ from the engine, or the engine differs from itself. A difference
 * that a doubt could explain refutes nothing. Doubts are told apart by identity, never by their words.
 */
export interface Doubt {
  /** What the model takes for granted. A case that touches the doubt lists this under `assumptions`. */
  readonly assumption: string;
  /** Why a difference is not trusted, as the reason of an `inconclusive` case. */
  readonly reason: string;
}

/** `assumption` is a clause, as in "ties round away from zero". */
export function doubtThat(assumption: string, because = "the engine may differ there"): Doubt {
  return { assumption, reason: `the results differ if ${assumption}, but ${because}` };
}

/** It explains no warning of an overflow, since a value that wraps is as wrong as an error. */
export const UNCHECKED_OVERFLOW = doubtThat("no number overflows its type", "the engine may wrap it around");

/** A doubt that a run notes when it evaluates an expression. */
export interface Caution {
  readonly doubt: Doubt;
  /** For which arguments. All, if absent. */
  readonly when?: (values: readonly Value[]) => boolean;
}
