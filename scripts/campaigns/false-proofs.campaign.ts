import { proveWrongPairs } from "../../test/prover/wrong-pairs.js";
import { unless, type Campaign } from "./campaign.js";

const PAIRS = { slice: 30, whole: 5000 };

export const campaign: Campaign = {
  description: "asks the prover to prove generated pairs that the search has refuted",
  async run({ seed, slice }) {
    const { pairs, modelled, problems } = await proveWrongPairs(seed, slice ? PAIRS.slice : PAIRS.whole);
    return {
      summary: `${pairs} wrong pairs: ${problems.length} proved, and the solver has a model of its own for ${modelled}`,
      problems: [...problems, ...unless(modelled >= pairs / 2, "too few pairs reached the solver")],
    };
  },
};
