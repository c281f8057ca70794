import { described, having, relcheck, unless, verdictCounts, type Campaign } from "./campaign.js";

const REWRITES = {
  transposition: /^AggregateUnionTranspose\//,
  "filter extraction": /^AggregateExtractFilter\//,
  colocation: /^ColocatedSetOp\//,
  views: /View/,
};
const LEAST = { mutants: 40, refuted: 30, refutedOfEachRewrite: 5 };
/** A slice has the fixtures catch every mutant, and generated queries one in this many. */
const SHARDS = 8;

export const campaign: Campaign = {
  description: "has the fixtures, and generated queries, each catch every mutant",
  run(setting) {
    const { slice } = setting;
    const { results } = relcheck(["mutants", ...(slice ? ["--by", "fixtures"] : [])], setting);
    const shard = `${1 + (setting.seed % SHARDS)}/${SHARDS}`;
    const sample = slice ? relcheck(["mutants", "--by", "queries", "--shard", shard], setting).results : [];
    const survivors = [...results, ...sample].filter(
      ({ verdict }) => verdict !== "refuted" && verdict !== "invalid",
    );
    const refuted = having(results, "refuted");
    return {
      summary: `${verdictCounts(results)}${slice ? ` by fixtures; ${verdictCounts(sample)} by queries` : ""}`,
      problems: [
        ...survivors.map(described),
        ...unless(results.length >= LEAST.mutants, `there are only ${results.length} mutants`),
        ...unless(refuted.length >= LEAST.refuted, `only ${refuted.length} mutants were refuted`),
        ...Object.entries(REWRITES).flatMap(([rewrite, pattern]) =>
          unless(
            refuted.filter(({ id }) => pattern.test(id)).length >= LEAST.refutedOfEachRewrite,
            `too few mutants of ${rewrite} were refuted`,
          ),
        ),
      ],
    };
  },
};
