/** Binds CHECK constraints, and states the constraints that a type implies as checks. */
import { positionsIn } from "../../../model/catalog.js";
import { allOf, anyOf, literal, predicate, TRUE, type Expr } from "../../../model/expr.js";
import { BIGINT } from "../../../model/types.js";
import type { Field } from "../bind/scope.js";
import { is, isParenthesised, spelling, type Item } from "../text/tokens.js";
import { flattened, type RowScope } from "./row-scope.js";

/** Words that can make a value out of NULL. */
const NULL_TOLERANT = [
  "is",
  "isnull",
  "notnull",
  "case",
  "and",
  "or",
  "select",
  "any",
  "all",
  "some",
  "<=>",
  "array",
];
/** What may stand before a parenthesis in a condition that is NULL when its columns are. */
const STRICT_CALL =
  /^(in|not|cast|like|rlike|regexp(_\w+)?|(jsonb?|pg)_(typeof|valid|array_length)|json_(type|length)|array_length|cardinality|(char_|octet_|bit_)?length|lower|upper|[lrb]?trim|substr(ing)?|md5|abs|varying|varchar|char|numeric)$/;

/** Whether the condition is known to be NULL when all its columns are. */
function isStrict(items: readonly Item[]): boolean {
  const all = flattened(items);
  return all.every(
    (item, index) =>
      !is(item, ...NULL_TOLERANT) &&
      !(
        (item.kind === "word" || item.kind === "name") &&
        is(all[index + 1], "(") &&
        !STRICT_CALL.test(spelling(item))
      ),
  );
}

/** The operands of a condition's outermost AND or OR, or else the condition alone. */
function operandsOf(connective: "and" | "or", items: readonly Item[]): (readonly Item[])[] {
  if (items.length === 1 && isParenthesised(items[0])) return operandsOf(connective, items[0].items);
  const looser = connective === "and" ? ["or", "xor", "||"] : [];
  if (items.some((item) => is(item, "case", "select", ...looser))) return [items];
  const operands: Item[][] = [[]];
  let inBetween = false;
  for (const item of items) {
    if (is(item, connective) && !inBetween) operands.push([]);
    else operands[operands.length - 1].push(item);
    if (is(item, "between", "and")) inBetween = is(item, "between");
  }
  return operands.length === 1 ? operands : operands.flatMap((operand) => operandsOf(connective, operand));
}

/** TRUE for every row on which the condition may be FALSE. It is never NULL. */
function mayFail(items: readonly Item[], fields: readonly Field[], scope: RowScope): Expr {
  const bound = scope.condition(items, fields);
  if (bound.kind !== "unreadable") return predicate("is_false", bound);
  const [disjuncts, conjuncts] = [operandsOf("or", items), operandsOf("and", items)];
  if (disjuncts.length > 1) return allOf(disjuncts.map((part) => mayFail(part, fields, scope)));
  if (conjuncts.length > 1) return anyOf(conjuncts.map((part) => mayFail(part, fields, scope)));
  const read = scope.mentioned(items, fields);
  return read.length > 0 && isStrict(items)
    ? anyOf(read.map(({ expr }) => predicate("is_not_null", expr)))
    : TRUE;
}

/** The conjuncts that relcheck can run. Each of the others leaves a gap. */
function bindCheck(
  items: readonly Item[],
  offset: number,
  fields: readonly Field[],
  scope: RowScope,
): Expr[] {
  const bound = scope.condition(items, fields);
  if (bound.kind !== "unreadable") return [bound];
  const conjuncts = operandsOf("and", items);
  if (conjuncts.length > 1) return conjuncts.flatMap((part) => bindCheck(part, offset, fields, scope));
  scope.unhonoured(scope.title("CHECK", offset), bound.why, {
    columns: positionsIn(
      scope,
      scope.mentioned(items, fields).map(({ expr }) => expr),
    ),
    suspects: { row: mayFail(items, fields, scope) },
  });
  return [];
}

export function checksOf(scope: RowScope): Expr[] {
  const { table, fields } = scope;
  const implied = table.columns.flatMap(({ range, labels, checks = [] }, index) => {
    const { expr } = fields[index];
    const bounds = (range ?? []).flatMap((bound, side) =>
      bound === undefined
        ? []
        : [
            predicate(
              side === 0 ? "ge" : "le",
              expr,
              literal(bound, typeof bound === "bigint" ? expr.type : BIGINT),
            ),
          ],
    );
    const members = labels
      ? [anyOf(labels.map((label) => predicate("eq", expr, literal(label, expr.type))))]
      : [];
    const value = [{ name: { text: "value" }, expr }];
    const conditions = checks.flatMap((condition) =>
      bindCheck(condition, condition[0]?.offset ?? 0, value, scope),
    );
    return [...bounds, ...members, ...conditions];
  });
  const written = table.constraints.flatMap((constraint) =>
    constraint.kind === "check" ? bindCheck(constraint.condition, constraint.offset, fields, scope) : [],
  );
  return [...implied, ...written];
}
