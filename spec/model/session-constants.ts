/** CURRENT_TIMESTAMP, USER and their like. Both sides of a check must see one value, so each is fixed. */
import { literal, type Literal } from "./expr.js";
import { DATE, TEXT, TIME, TIMESTAMP } from "./types.js";
import { MS_PER_DAY } from "./values.js";

const NOW = Date.UTC(2024, 5, 15, 12, 30);

/** By its upper-case name. */
export function sessionConstant(name: string): Literal | undefined {
  if (/^(CURRENT_|LOCAL)TIMESTAMP$/.test(name)) return literal(NOW, TIMESTAMP);
  if (/^(CURRENT_|LOCAL)TIME$/.test(name)) return literal(NOW % MS_PER_DAY, TIME);
  if (name === "CURRENT_DATE") return literal(Math.floor(NOW / MS_PER_DAY), DATE);
  return /^((CURRENT|SESSION|SYSTEM)_)?USER$/.test(name) ? literal("sa", TEXT) : undefined;
}
