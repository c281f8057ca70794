import type { Plan } from "../../../spec/model/plan.js";
import { hashed } from "../support/exchanges.js";
import { shuffleKeys } from "../support/join-keys.js";
import { defineRule } from "../driver/rule.js";

/**
 * Join[a.k = b.k](a, b) => Join(Exchange[k](a), Exchange[k](b))
 *
 * Rows can pair only if their keys are equal, and equal keys meet. With no key, all rows do.
 * A lateral join needs no exchange: its right input sees whole tables.
 */
export const joinExchange = defineRule({
  name: "JoinExchange",
  match: (plan) => (plan.kind === "join" && !plan.lateral ? plan : undefined),
  rewrite: (join, { dialect }): Plan => {
    const keys = shuffleKeys(join, dialect);
    return { ...join, left: hashed(join.left, keys.left), right: hashed(join.right, keys.right) };
  },
});
