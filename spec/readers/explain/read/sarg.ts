/** Search arguments: lists of points and ranges, such as `Sarg[7, (10..+∞); NULL AS TRUE]`. */
import type { Dialect } from "../../../model/dialect.js";
import { UnsupportedError } from "../../../model/errors.js";
import { literal, type Bound, type Expr, type Literal, type Range } from "../../../model/expr.js";
import { compareValues } from "../../../model/order.js";
import { BOOLEAN, typeName, type SqlType } from "../../../model/types.js";
import { unify } from "../../../model/typing.js";
import type { Cursor } from "./cursor.js";
import { readLiteral, readType } from "./literals.js";

interface End {
  readonly literal: Literal;
  readonly closed: boolean;
}

export interface Sarg {
  readonly ranges: readonly { readonly low?: End; readonly high?: End }[];
  readonly nullAs: boolean | null;
}

const SPECIAL_FORMS: ReadonlyMap<string, Sarg> = new Map([
  ["TRUE", { ranges: [{}], nullAs: true }],
  ["IS NOT NULL", { ranges: [{}], nullAs: false }],
  ["NOT NULL", { ranges: [{}], nullAs: false }],
  ["=", { ranges: [{}], nullAs: null }],
  ["FALSE", { ranges: [], nullAs: false }],
  ["IS NULL", { ranges: [], nullAs: true }],
  ["NULL", { ranges: [], nullAs: true }],
  ["<>", { ranges: [], nullAs: null }],
]);

function readRange(cursor: Cursor): Sarg["ranges"][number] {
  const value = (): Literal => readLiteral(cursor) ?? cursor.fail();
  const opening = cursor.match(/[[(]/y)?.[0];
  if (opening === undefined) {
    const point = { literal: value(), closed: true };
    return { low: point, high: point };
  }
  const low = cursor.take("-∞") ? undefined : { literal: value(), closed: opening === "[" };
  if (!cursor.match(/\.\.|‥/y)) cursor.fail();
  const high = cursor.take("+∞") ? undefined : value();
  const [closing] = cursor.match(/[\])]/y) ?? cursor.fail();
  return { low, high: high && { literal: high, closed: closing === "]" } };
}

/** From just after `Sarg[`. */
export function readSarg(cursor: Cursor): Sarg {
  const special = cursor.match(/(TRUE|FALSE|(?:IS )?(?:NOT )?NULL|=|<>)(?=\])/y);
  let sarg = special && SPECIAL_FORMS.get(special[1]);
  if (!sarg) {
    const ranges = [readRange(cursor)];
    while (cursor.match(/,(?! null\])/y)) ranges.push(readRange(cursor));
    // The last two spellings are from 2020 and 2021.
    const nulls = cursor.match(/; NULL AS (?:TRUE|FALSE)|OR NULL|, null/y)?.[0];
    sarg = { ranges, nullAs: nulls === undefined ? null : !nulls.endsWith("FALSE") };
  }
  cursor.expect("]");
  if (cursor.take(":")) readType(cursor);
  return sarg;
}

/** Whether a range that ends at `high` lies wholly below one that starts at `low`. */
function precedes(high: Bound | undefined, low: Bound | undefined, type: SqlType): boolean {
  if (!high || !low) return false;
  return (
    compareValues(high.value, low.value, type) < 0 ||
    (high.value === low.value && !(high.closed && low.closed))
  );
}

export function searchOf(subject: Expr, { ranges: written, nullAs }: Sarg, dialect: Dialect): Expr {
  if (subject.type.kind === "null") return literal(nullAs, BOOLEAN);
  const ends = written.flatMap(({ low, high }) => [low, high]).filter((end) => end !== undefined);
  const { args, type } = unify([subject, ...ends.map((end) => end.literal)], dialect);
  const [operand, ...values] = args;
  const bounds = new Map<End | undefined, Bound>(
    ends.map((end, index) => {
      const value = values[index];
      if (value.kind === "literal" && value.value !== null)
        return [end, { value: value.value, closed: end.closed }];
      throw new UnsupportedError(
        `SEARCH of ${typeName(subject.type)} among values that are not of that type`,
      );
    }),
  );
  const ranges = written.map(({ low, high }): Range => ({ low: bounds.get(low), high: bounds.get(high) }));
  const ascending = ranges.every(
    ({ low, high }, index) =>
      (!low || !high || compareValues(low.value, high.value, type) <= 0) &&
      (index === 0 || precedes(ranges[index - 1].high, low, type)),
  );
  if (!ascending) throw new UnsupportedError("a Sarg whose ranges are not ascending and disjoint");
  return { kind: "search", operand, ranges, nullAs, type: BOOLEAN };
}
