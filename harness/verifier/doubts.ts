/** The one list of what a case doubts and assumes before any data is drawn. */
import type { Doubt } from "../../spec/model/doubt.js";
import type { Query } from "../../spec/model/query.js";
import type { Program } from "../../spec/program/program.js";
import { functionCaveats } from "./foreign-functions.js";
import { withoutPaddedLiterals } from "./padded-literals.js";
import type { CaseDoubt, Original } from "./pair.js";
import { valueAssumptions } from "./value-assumptions.js";

export interface Caveats {
  /** Each may explain a difference. */
  readonly doubts: readonly CaseDoubt[];
  /** Taken as true, so they excuse nothing. */
  readonly assumptions: readonly string[];
}

const PADDED_LITERAL: Doubt = {
  assumption: "a CHAR literal's trailing spaces count in a comparison",
  reason: "the results differ only if a CHAR literal's trailing spaces count in a comparison",
};

const SEPARATE_READS =
  "each read of a WITH query may pick its own rows among ties, as if it were written out";

const NO_EDGES = "no value is at the edge of its type: an engine is sent plain ones only";

/** A plan may hold the time or the user as a constant, and an engine has its own clock. SQL has neither. */
function sessionDoubts({ left, right }: Original): CaseDoubt[] {
  if (right?.source === "sql") return [];
  return (left.sessionValues ?? []).filter((value) => !right?.sessionValues?.includes(value));
}

function paddingDoubts(pair: Original): CaseDoubt[] {
  const trimmed = withoutPaddedLiterals(pair);
  return trimmed ? [{ ...PADDED_LITERAL, readings: [trimmed] }] : [];
}

function textDoubts(pair: Original, side: "left" | "right"): CaseDoubt[] {
  const query = pair[side];
  return (query?.doubts ?? []).map(({ readings, ...doubt }) => ({
    ...doubt,
    readings: readings?.map((plan) => ({ ...pair, [side]: { ...query, plan } })),
  }));
}

function assumptionsOf({ assumptions = [], sessionValues = [] }: Query): string[] {
  return [...sessionValues.map(({ assumption }) => assumption), ...assumptions];
}

export function caveatsOf(pair: Original, programs: readonly Program[], drawsEdges: boolean): Caveats {
  const functions = functionCaveats(pair);
  return {
    doubts: [
      ...functions.doubts,
      ...sessionDoubts(pair),
      ...paddingDoubts(pair),
      ...textDoubts(pair, "left"),
      ...textDoubts(pair, "right"),
      ...(pair.doubts ?? []),
    ],
    assumptions: [
      ...functions.assumptions,
      ...[pair.left, pair.right ?? []].flat().flatMap(assumptionsOf),
      ...(pair.left.sharesChoices && !pair.right?.sharesChoices ? [SEPARATE_READS] : []),
      ...valueAssumptions(programs),
      ...(drawsEdges ? [] : [NO_EDGES]),
    ],
  };
}
