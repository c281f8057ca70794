/** Reads an engine's answer as values of the left side's types. */
import { InvalidPlanError } from "../../spec/model/errors.js";
import type { Column } from "../../spec/model/plan.js";
import { DOUBLE, isNumeric, TIMESTAMP, type SqlType } from "../../spec/model/types.js";
import { fromJson, MS_PER_DAY, type JsonValue, type Value } from "../../spec/model/values.js";
import type { JsonRow } from "../../spec/model/verdict.js";
import { Rows } from "../../spec/program/rows.js";

/** Engines choose their own result types. What cannot be read as the left side's type stays as it came, and so differs. */
function engineValue(json: JsonValue, type: SqlType): Value {
  if (type.kind === "date") {
    const instant = fromJson(json, TIMESTAMP);
    return typeof instant === "number" && instant % MS_PER_DAY === 0 ? instant / MS_PER_DAY : json;
  }
  if (type.kind === "boolean" && (json === 0 || json === 1)) return json === 1;
  const value = fromJson(json, type);
  return value !== undefined ? value : ((isNumeric(type) ? fromJson(json, DOUBLE) : undefined) ?? json);
}

export function engineRows(answer: readonly JsonRow[], output: readonly Column[]): Rows {
  const misfit = answer.find((row) => row.length !== output.length);
  if (misfit) {
    throw new InvalidPlanError(
      `the engine returns ${misfit.length} columns where the query has ${output.length}`,
    );
  }
  return Rows.of(
    output.length,
    answer.map((row) => row.map((json, i) => engineValue(json, output[i].type))),
  );
}
