/** Tells when two plans are written alike. */
import { tableKey, type Table } from "../../spec/model/catalog.js";
import { outputOf, type ColumnId, type Plan } from "../../spec/model/plan.js";
import { freeColumnsOf, mapInputs, withColumnIds } from "../../spec/model/traverse.js";
import { keyOf } from "../values/context.js";

const keys = new WeakMap<Plan, string>();

/** Equal only for plans that differ in nothing but the ids and names of their columns. */
export function structureOf(plan: Plan): string {
  let key = keys.get(plan);
  if (key !== undefined) return key;
  const ids = new Map<ColumnId, ColumnId>(freeColumnsOf(plan).map((id, index) => [id, index]));
  const numbered = withColumnIds(plan, ids, ({ id }) => ids.set(id, ids.get(id) ?? ids.size));
  key = keyOf(numbered, (field, value, holder) => {
    if (field === "origin" || field === "hints" || (field === "name" && "id" in holder)) return undefined;
    return field === "table" ? tableKey(value as Table) : value;
  });
  keys.set(plan, key);
  return key;
}

/** The same for one operator, whatever its inputs hold. */
export function operatorOf(plan: Plan): string {
  return structureOf(mapInputs(plan, (input) => ({ kind: "values", columns: outputOf(input), rows: [] })));
}
