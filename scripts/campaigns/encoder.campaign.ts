import { generateCases } from "../../harness/fuzz/generate/index.js";
import { DIALECTS, type DialectName } from "../../spec/model/dialect.js";
import { pin, type Pinning } from "../../test/prover/pinned.js";
import { unless, type Campaign } from "./campaign.js";

const QUERIES = { slice: 60, whole: 3000 };
const DATABASES = 2;

export const campaign: Campaign = {
  description:
    "pins the prover's formulas to concrete databases, and compares their answers with the executor's",
  async run({ seed, slice }) {
    const names = Object.keys(DIALECTS) as DialectName[];
    const queries = slice ? QUERIES.slice : QUERIES.whole;
    const tally: Pinning = { allowed: 0, exact: 0, problems: [] };
    for (const [offset, dialect] of names.entries()) {
      const { hasCluster } = DIALECTS[dialect];
      let count = 0;
      for (const drawn of generateCases({
        seed: seed * names.length + offset,
        dialect,
        portable: !hasCluster,
      })) {
        if (count++ >= queries / names.length) break;
        await pin(tally, drawn, hasCluster && count % 2 === 0, DATABASES);
      }
    }
    return {
      summary: `${queries} queries: the executor's answer is allowed on ${tally.allowed} databases, and is the only one on ${tally.exact}`,
      problems: [
        ...tally.problems,
        ...unless(tally.allowed >= queries / 2, "too few databases were compared"),
      ],
    };
  },
};
