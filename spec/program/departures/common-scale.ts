/** Alternatives that need more digits together than the engine's decimals have lose fraction digits. */
import { doubtThat } from "../../model/doubt.js";
import { toScaled, withoutZeros, type Exact } from "../../model/exact.js";
import { ref, type Expr } from "../../model/expr.js";
import { newColumn, type Plan, type Values } from "../../model/plan.js";
import { asDecimal, type SqlType } from "../../model/types.js";
import type { Value } from "../../model/values.js";
import { watched, watchingInputs } from "./build.js";
import type { Restatement } from "./departure.js";

const CUT_SCALE = doubtThat(
  "the alternatives of a CASE, a set operation or their like keep the greatest scale among them",
  "the engine cuts it to the digits that its decimals have",
);

/** The same value, in doubt where it has more fraction digits than the engine keeps among these types. */
function watchedAmong(types: readonly SqlType[], digits: number, value: Expr): Expr {
  const exact = types.filter(({ kind }) => kind !== "null").map(asDecimal);
  if (exact.some(({ kind }) => kind !== "decimal")) return value;
  const kept = Math.min(
    ...exact.map(({ precision = digits, scale = 0 }) => Math.max(digits - precision, 0) + scale),
  );
  if ((value.type.scale ?? 0) <= kept) return value;
  const when = ([given]: readonly Value[]): boolean =>
    given !== null && toScaled(withoutZeros(given as Exact)).scale > kept;
  return watched(value, [{ doubt: CUT_SCALE, when }]);
}

export function commonScaleOfCalls(digits: number): Restatement {
  return {
    of: ["case", "coalesce", "greatest", "least"],
    as(expr, { name, args }) {
      const isAlternative = (_: Expr, at: number): boolean =>
        name !== "case" || at % 2 === 1 || at === args.length - 1;
      const types = args.filter(isAlternative).map(({ type }) => type);
      const seen = args.map((arg, at) => (isAlternative(arg, at) ? watchedAmong(types, digits, arg) : arg));
      return expr.kind === "call" && seen.some((arg, at) => arg !== args[at])
        ? { ...expr, args: seen }
        : undefined;
    },
  };
}

/** The literals' own types are gone by now, but a column's type is the exact sum of their needs. */
function inValues({ origin, ...node }: Values, digits: number): Plan | undefined {
  const isTooWide = ({ kind, precision = 0, scale = 0 }: SqlType): boolean =>
    kind === "decimal" && precision > digits && scale > 0;
  if (!node.columns.some(({ type }) => isTooWide(type))) return undefined;
  const columns = node.columns.map(({ name, type }) => newColumn(name, type));
  const items = node.columns.map((column, at) => ({
    column,
    expr: isTooWide(column.type) ? watched(ref(columns[at]), [{ doubt: CUT_SCALE }]) : ref(columns[at]),
  }));
  return { kind: "project", input: { ...node, columns }, items, origin };
}

export function commonScaleOfOperators(digits: number): (node: Plan) => Plan {
  return (node) =>
    node.kind === "setOp"
      ? watchingInputs(node, (value, all) =>
          watchedAmong(
            all.map(({ type }) => type),
            digits,
            value,
          ),
        )
      : (node.kind === "values" && inValues(node, digits)) || node;
}
