/** The Values operator. */
import type { Dialect } from "../../../model/dialect.js";
import { InvalidPlanError, UnsupportedError } from "../../../model/errors.js";
import type { Expr } from "../../../model/expr.js";
import { constantOf } from "../../../model/operands.js";
import { newColumn, type Column } from "../../../model/plan.js";
import type { SqlType } from "../../../model/types.js";
import { unify } from "../../../model/typing.js";
import type { Value } from "../../../model/values.js";
import type { Cursor } from "./cursor.js";
import { typeChecked } from "./expressions.js";
import { readLiteral, readType } from "./literals.js";
import { listOf, type Operator } from "./operator.js";
import { emptyRelation, relationOf, type Relation } from "./relation.js";

/** `RecordType(INTEGER A, VARCHAR(20) NOT NULL B)` */
function readRecordType(cursor: Cursor): Column[] {
  if (!cursor.match(/RecordType(?::\w+)?\(/y)) cursor.fail();
  return cursor.list(")", () => {
    const type = readType(cursor);
    return newColumn((cursor.match(/[^,()]+/y) ?? cursor.fail())[0], type);
  });
}

function valueOf(expr: Expr, type: SqlType, dialect: Dialect): Value {
  const value = constantOf(expr, type, dialect);
  if (value !== undefined) return value;
  if (expr.kind === "literal") return expr.value;
  throw new UnsupportedError("a column of Values that mixes types");
}

export function bindValues(operator: Operator): Relation {
  operator.inputNodes(0);
  const declared = operator.optional("type", readRecordType);
  const tuples = operator.required(
    "tuples",
    listOf((cursor) => {
      cursor.expect("{");
      let position = 0;
      return cursor.list("}", () => readLiteral(cursor, declared?.[position++]?.type) ?? cursor.fail());
    }),
  );
  if (!declared && tuples.length === 0) return emptyRelation();
  const width = (declared ?? tuples[0]).length;
  if (tuples.some((tuple) => tuple.length !== width))
    throw new InvalidPlanError("the tuples differ in width");

  const unified = Array.from({ length: width }, (_, index) =>
    typeChecked(() =>
      unify(
        tuples.map((tuple) => tuple[index]),
        operator.reading.dialect,
      ),
    ),
  );
  const columns = declared ?? unified.map(({ type }, index) => newColumn(`EXPR$${index}`, type));
  const rows = tuples.map((_, row) =>
    unified.map(({ args }, index) => valueOf(args[row], columns[index].type, operator.reading.dialect)),
  );
  return relationOf(
    { kind: "values", columns, rows },
    columns.map(({ name }) => (declared ? name : "")),
  );
}
