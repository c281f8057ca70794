import type { CaseResult } from "../../spec/model/verdict.js";
import { described, having, relcheck, unless, verdictCounts, type Campaign } from "./campaign.js";

const SIZES = {
  whole: { flags: [], leastFired: 100, leastRefuted: 4 },
  slice: { flags: ["--grep", "UNION|INTERSECT", "--queries", "250"], leastFired: 8, leastRefuted: 1 },
};

const coreRules = (results: readonly CaseResult[]): number =>
  new Set(results.flatMap(({ rule = "" }) => (/^[A-Z_0-9]+$/.test(rule) ? [rule] : []))).size;

export const campaign: Campaign = {
  description: "fuzzes Calcite's rules, and runs each witness on Calcite's own engine",
  run(setting) {
    const { flags, leastFired, leastRefuted } = setting.slice ? SIZES.slice : SIZES.whole;
    const { results } = relcheck(["fuzz", "--adapter", "calcite", ...flags], setting);
    const fired = coreRules(results.filter(({ fired = 0 }) => fired > 0));
    const refuted = having(results, "refuted");
    const reproduces = ({ witness }: CaseResult): boolean =>
      relcheck(["replay", `${witness?.file}`, "--adapter", "calcite-engine"], setting).results[0].verdict ===
      "refuted";
    // Each replay starts a JVM, so a slice stops at the first that reproduces.
    const reproduced = setting.slice ? Number(refuted.some(reproduces)) : refuted.filter(reproduces).length;
    // An error that names no rule is relcheck's own.
    const ownErrors = having(results, "error").filter(
      ({ reason = "" }) => !/^rule \S+ (failed|is slow)/m.test(reason),
    );
    return {
      summary: `${fired} CoreRules fired; ${verdictCounts(results)}; ${reproduced} reproduced on the engine`,
      problems: [
        ...unless(fired >= leastFired, `fewer than ${leastFired} CoreRules fired`),
        ...unless(coreRules(refuted) >= leastRefuted, `fewer than ${leastRefuted} CoreRules were refuted`),
        ...unless(reproduced > 0, "Calcite's engine reproduced no witness"),
        ...ownErrors.map(described),
      ],
    };
  },
};
