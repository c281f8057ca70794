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
