/** What one database showed. */
import type { Doubt } from "../../../spec/model/doubt.js";
import type { RunAborted } from "../../../spec/program/aborts.js";

export type Judgement =
  | { readonly kind: "same" }
  | { readonly kind: "different" }
  /** The answers differ, but the doubt could explain that. */
  | { readonly kind: "doubtful"; readonly doubt: Doubt }
  /** An engine would raise this error too. If both sides raise one, it is the left side's. An engine's has no `abort`. */
  | {
      readonly kind: "raised";
      readonly side: "left" | "right";
      readonly error: string;
      readonly abort?: RunAborted;
    }
  /** relcheck reached a limit of its own. */
  | { readonly kind: "abandoned"; readonly limit: string };

/** The judgements of a database that was not compared. */
export type Skip = Exclude<Judgement, { kind: "same" | "different" }>;

export const SAME: Judgement = { kind: "same" };
export const DIFFERENT: Judgement = { kind: "different" };
export const UNSETTLED: Skip = { kind: "abandoned", limit: "too many right answers to compare with" };

/** For people to read. Nothing is decided by these words. */
export function skipText(skip: Skip): string {
  switch (skip.kind) {
    case "doubtful":
      return skip.doubt.reason;
    case "raised":
      return `the ${skip.side === "left" ? "left side" : "right side alone"} raises an error: ${skip.error}`;
    case "abandoned":
      return skip.limit;
  }
}

/** Gives one judgement for each cause, so that a search counts them by identity and allocates nothing. */
export function skipsBy<Cause>(make: (cause: Cause) => Skip): (cause: Cause) => Skip {
  const known = new Map<Cause, Skip>();
  return (cause) => {
    const skip = known.get(cause) ?? make(cause);
    known.set(cause, skip);
    return skip;
  };
}
