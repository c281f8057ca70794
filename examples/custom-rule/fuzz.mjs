// Run with `node examples/custom-rule/fuzz.mjs`. The first report refutes the rule; the second passes it.
import { formatReport, fuzzRule } from "relcheck";
import { buggy, fixed } from "./rule.mjs";

for (const rule of [buggy, fixed]) {
  console.log(formatReport(await fuzzRule(rule, { queries: 100 })));
}
