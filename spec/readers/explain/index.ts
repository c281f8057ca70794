/** EXPLAIN text to and from the plan model, in Calcite's form and Pinot's two. */
export { operatorLabels, printPlan } from "./print/plan.js";
export { exprText } from "./print/readable.js";
export {
  hidesClauses,
  hidesWidth,
  isPinotPlan,
  looksLikePlan,
  parsePlan,
  planDialect,
  type ParseOptions,
} from "./read/plan.js";
export type { OperatorNames } from "./read/operator-names.js";
export type { PlanStyle } from "./spelling/vocabulary.js";
