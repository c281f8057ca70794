/** Collect, whose line does not say whether it makes an array, a multiset or a map. */
import { collectedRows } from "../../../model/collected-rows.js";
import { doubtThat } from "../../../model/doubt.js";
import { UnsupportedError } from "../../../model/errors.js";
import { ref, subexpressions, type Expr } from "../../../model/expr.js";
import type { Collection } from "../../../model/nested-types.js";
import { DOUBTED_TIES } from "../../../model/ordered-aggregates.js";
import { outputOf } from "../../../model/plan.js";
import { exprsOf, nodesOf } from "../../../model/traverse.js";
import type { Operator, Reading } from "./operator.js";
import { projected, relationOf, type Relation } from "./relation.js";

const MAKES_ARRAY = doubtThat(
  "Collect makes an array",
  "the text does not show that it is no multiset or map",
);

/** What the expression makes of a query's rows, if it does. */
function collectionMadeBy(expr: Expr): Collection[] {
  if (expr.kind !== "call") return [];
  if (expr.fn === "in_order") return expr.args[2] === DOUBTED_TIES ? ["array"] : [];
  const [rows] = expr.args;
  const isOfRows = rows?.kind === "call" && rows.fn === "coalesce" && /^(map|multiset)_of$/.test(expr.fn);
  return isOfRows && expr.type.form ? [expr.type.form] : [];
}

/** Only a multiset is read through `$SLICE`. Otherwise the pair's other side may show which it is. */
function hiddenCollection({ source, other, doubts }: Reading): Collection {
  const exprs = (other ? nodesOf(other).flatMap(exprsOf) : []).flatMap((expr) => subexpressions(expr));
  const shown = new Set(exprs.flatMap(collectionMadeBy));
  if (source.text.includes("$SLICE(")) shown.add("multiset");
  if (shown.size > 1) throw new UnsupportedError(`a Collect that may make any of: ${[...shown].join(", ")}`);
  if (shown.size === 0) doubts.add(MAKES_ARRAY);
  return [...shown][0] ?? "array";
}

export function bindCollect(operator: Operator): Relation {
  const { reading } = operator;
  const name = operator.required("field", (cursor) => cursor.match(/.*/y)?.[0] ?? "");
  const [input] = operator.inputs(1);
  if (input.open)
    throw new UnsupportedError("Collect of an empty Values, whose types the text does not show");
  const collection = hiddenCollection(reading);
  if (collection === "map" && input.columns.length !== 2)
    throw new UnsupportedError("a Collect that makes no map, beside one that does");
  const { plan, finish } = collectedRows(input.plan, collection, reading.dialect);
  return relationOf(projected(plan, [{ name, expr: finish(ref(outputOf(plan)[0])) }]), [name]);
}
