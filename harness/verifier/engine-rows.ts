/** Reads an engine's answer as values of the left side's types. */
import { InvalidPlanError } from "../../spec/model/errors.js";
import { DOUBLE, isNumeric, TIMESTAMP, type SqlType } from "../../spec/model/types.js";
import type { ValueRules } from "../../spec/model/value-rules.js";
import { fromJson, MS_PER_DAY, type JsonValue, type Value } from "../../spec/model/values.js";
import type { JsonRow } from "../../spec/model/verdict.js";
import type { Program } from "../../spec/program/program.js";
import { Rows } from "../../spec/program/rows.js";

/** Engines choose their own result types. What cannot be read as the left side's type stays as it came, and so differs. */
function engineValue(json: JsonValue, type: SqlType, { blankPadded }: ValueRules): Value {
  if (type.kind === "date") {
    const instant = fromJson(json, TIMESTAMP);
    return typeof instant === "number" && instant % MS_PER_DAY === 0 ? instant / MS_PER_DAY : json;
  }
  if (type.kind === "boolean" && (json === 0 || json === 1)) return json === 1;
  // A JSON number of more digits than a decimal has as one is a double, and is compared as one.
  const value = fromJson(json, type);
  if (type.kind === "decimal" && typeof json === "number" && typeof value !== "number") return json;
  if (type.fixed && blankPadded && typeof value === "string") return value.replace(/(?<! ) +$/, "");
  return value !== undefined ? value : ((isNumeric(type) ? fromJson(json, DOUBLE) : undefined) ?? json);
}

export function engineRows(answer: readonly JsonRow[], { output, dialect }: Program): Rows {
  const misfit = answer.find((row) => row.length !== output.length);
  if (misfit) {
    throw new InvalidPlanError(
      `the engine returns ${misfit.length} columns where the query has ${output.length}`,
    );
  }
  return Rows.of(
    output.length,
    answer.map((row) => row.map((json, i) => engineValue(json, output[i].type, dialect.values))),
  );
}
