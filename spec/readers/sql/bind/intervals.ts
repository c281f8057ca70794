/** Binds `INTERVAL '1 2' DAY TO HOUR`, and `INTERVAL n DAY` for any integer expression. */
import type { Dialect } from "../../../model/dialect.js";
import { UnsupportedError } from "../../../model/errors.js";
import type { Expr } from "../../../model/expr.js";
import { intervalOfFields, oneOfUnit } from "../../../model/interval-literals.js";
import { call } from "../../../model/typing.js";

export function intervalOf(amount: Expr, first: string, last: string, dialect: Dialect): Expr {
  if (amount.kind === "literal" && amount.value !== null)
    return intervalOfFields(String(amount.value).trim(), first, last);
  const unit = oneOfUnit(first);
  if (amount.type.kind !== "integer")
    throw new UnsupportedError("an interval whose amount is not an integer");
  return call("multiply", [amount, unit], dialect);
}
