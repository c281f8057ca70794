/** The library. docs/library.md describes each export. */
export { checkRewrite, formatReport, fuzzRule, verifyFixtures } from "./app/library/checks.js";
export type { FuzzOptions, Rewrite, VerifyOptions } from "./app/library/checks.js";
export { describeFixtures, type TestFramework } from "./app/library/mocha.js";
export type { Options } from "./app/library/options.js";
export { InputError } from "../spec/model/errors.js";
export {
  exitStatus,
  type CaseResult,
  type Proof,
  type Report,
  type Verdict,
  type Witness,
} from "../spec/model/verdict.js";

// What a rule is written with.
export { defineRule, type Rule, type RuleContext } from "../reference-impl/planner/driver/rule.js";
export type { DialectName } from "../spec/model/dialect.js";
export { allOf, conjuncts, literal, ref, type Expr } from "../spec/model/expr.js";
export { nullableColumns } from "../spec/model/nullability.js";
export { newColumn, outputOf, type Column, type Plan } from "../spec/model/plan.js";
export { columnsOf, nodesOf, substitute } from "../spec/model/traverse.js";
export { call } from "../spec/model/typing.js";
