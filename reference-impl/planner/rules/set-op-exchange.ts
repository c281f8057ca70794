import { mapInputs } from "../../../spec/model/traverse.js";
import { hashed } from "../support/exchanges.js";
import { setOpKeys } from "../support/join-keys.js";
import { defineRule } from "../driver/rule.js";

/**
 * SetOp(a, b) => SetOp(Exchange[all columns](a), Exchange[all columns](b))
 *
 * A set operation compares whole rows, and equal rows meet.
 */
export const setOpExchange = defineRule({
  name: "SetOpExchange",
  match: (plan) => (plan.kind === "setOp" ? plan : undefined),
  rewrite: (setOp, { dialect }) =>
    mapInputs(setOp, (input) => hashed(input, setOpKeys(setOp, input, dialect))),
});
