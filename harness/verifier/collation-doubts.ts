/** relcheck compares text by code point. A collation is a doubt wherever it may compare the texts at hand otherwise. */
import type { Collation } from "../../spec/model/catalog.js";
import { subexpressions, type Expr } from "../../spec/model/expr.js";
import { isJson } from "../../spec/model/json-values.js";
import { outputOf, type Plan } from "../../spec/model/plan.js";
import { exprsOf, nodesOf } from "../../spec/model/traverse.js";
import type { Program } from "../../spec/program/program.js";
import { isHonoured } from "./honoured-collations.js";
import { madeTextOf, SESSION_COLLATION } from "./made-text.js";
import type { DataDoubt } from "./pair.js";
import { cellOf, type Field, type Workspace } from "./search/workspace.js";

const ORDERING = ["in_order", "first_in_order", "array_some", "lt", "le", "gt", "ge", "greatest", "least"];
/** These compare or pass on whole texts. Any other function may take them apart. */
const WHOLE_TEXT = [
  ...ORDERING,
  ...[
    "eq",
    "ne",
    "is_distinct",
    "is_not_distinct",
    "is_null",
    "is_not_null",
    "case",
    "coalesce",
    "nullif",
    "length",
    "fold_case",
    "by_code_point",
  ],
];

/** What plans and constraints do with text. */
interface TextUse {
  readonly literals: readonly string[];
  readonly orders: boolean;
  readonly takesApart: boolean;
  readonly mapsCase: boolean;
}

const isText = ({ type }: Pick<Expr, "type">): boolean => type.kind === "text";

function ordersText(node: Plan): boolean {
  const keys = node.kind === "sort" ? node.keys : node.kind === "window" ? node.orderBy : [];
  const calls = node.kind === "aggregate" || node.kind === "window" ? node.calls : [];
  return (
    outputOf(node).some((column) => isText(column) && keys.some((key) => key.column === column.id)) ||
    calls.some(({ fn, column }) => (fn === "min" || fn === "max") && isText(column))
  );
}

function comparesOrder(expr: Expr): boolean {
  if (expr.kind === "search")
    return isText(expr.operand) && expr.ranges.some(({ low, high }) => low?.value !== high?.value);
  if (expr.kind === "subquery") return ORDERING.includes(expr.comparison ?? "") && expr.operands.some(isText);
  return (
    expr.kind === "call" &&
    ORDERING.includes(expr.fn) &&
    expr.args.some((arg) => isText(arg) || arg.type.members)
  );
}

function constantsOf(expr: Expr): unknown[] {
  if (expr.kind === "search") return expr.ranges.flatMap(({ low, high }) => [low?.value, high?.value]);
  return expr.kind === "literal" ? [expr.value] : [];
}

function textUseOf(workspace: Workspace, programs: readonly Program[]): TextUse {
  const nodes = programs.flatMap(({ plan }) => nodesOf(plan));
  const exprs = [...nodes.flatMap(exprsOf), ...workspace.tables.flatMap(({ rules }) => rules)].flatMap(
    (expr) => subexpressions(expr),
  );
  const constants = [
    ...exprs.flatMap(constantsOf),
    ...nodes.flatMap((node) => (node.kind === "values" ? node.rows.flat() : [])),
  ];
  const functions = exprs.flatMap((expr): string[] => {
    if (expr.kind === "cast") return isText(expr.operand) && expr.type.length !== undefined ? ["cast"] : [];
    return expr.kind === "call" && expr.args.some(isText) ? [expr.fn] : [];
  });
  return {
    literals: [...new Set(constants.filter((value) => typeof value === "string"))],
    orders: nodes.some(ordersText) || exprs.some(comparesOrder),
    takesApart: functions.some((fn) => !WHOLE_TEXT.includes(fn)),
    mapsCase: functions.some((fn) => fn === "upper" || fn === "lower"),
  };
}

const isAscii = (text: string): boolean => /^[ -~]*$/.test(text);
const folded = (text: string): string =>
  text
    .normalize("NFKD")
    .replace(/[\p{M}\p{C}]/gu, "")
    .toUpperCase()
    .trimEnd();

function mayBeEqual(a: string, b: string): boolean {
  const [left, right] = [folded(a), folded(b)];
  return left === right || (!isAscii(left) && !isAscii(right));
}

/** The common collations order by the first letter or digit that differs, whatever its case. */
function orderMayDiffer(a: string, b: string): boolean {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const [left, right] = [a.charAt(at), b.charAt(at)];
  if (!/^[a-z\d]+$/i.test(left + right)) return true;
  return folded(left) === folded(right) || left < right !== folded(left) < folded(right);
}

function textsIn(fields: readonly Field[]): string[] {
  const values = fields.flatMap((field) =>
    Array.from({ length: field.data.rows.count }, (_, row) => cellOf(field, row)),
  );
  return [...new Set(values.filter((value) => typeof value === "string"))];
}

function mayMatter(
  { folds, pads, tailored }: Omit<Collation, "doubt">,
  own: readonly string[],
  others: readonly string[],
  use: TextUse,
): boolean {
  const all = [...others, ...use.literals];
  // Padding with spaces changes an order too, where a text goes on with a character below the space.
  if (pads)
    return all.some((text) => / $|[^ -\u{10ffff}]/u.test(text) || (use.takesApart && text.includes(" ")));
  const clash = (a: string, b: string): boolean =>
    a !== b && ((folds && mayBeEqual(a, b)) || (use.orders && (tailored || orderMayDiffer(a, b))));
  const anyClash = (some: readonly string[], rest: readonly string[]): boolean =>
    some.some((a) => rest.some((b) => clash(a, b)));
  // A literal takes the column's collation from an expression such as COALESCE.
  if (folds && use.literals.some((a) => use.literals.some((b) => a !== b && folded(a) === folded(b))))
    return true;
  if (!use.takesApart) return anyClash(own, all);
  const text = all.join("");
  const mapped = use.mapsCase ? text.toUpperCase() + text.toLowerCase() : "";
  return anyClash(own, all) || anyClash([...new Set(own.join(""))], [...new Set(text + mapped), ""]);
}

/** It depends on no stored value, so it bears on every database or on none. */
function sessionDoubts(programs: readonly Program[]): DataDoubt[] {
  const matters = ({ plan, dialect }: Program): boolean => {
    const made = dialect.conventions.defaultCharacterSet && madeTextOf(plan);
    if (!made) return false;
    const use = { ...made, literals: made.constants, mapsCase: false };
    return mayMatter({ folds: true, tailored: false }, made.constants, [], use);
  };
  return programs.some(matters) ? [{ doubt: SESSION_COLLATION, touched: true, applies: () => true }] : [];
}

export function collationDoubts(workspace: Workspace, programs: readonly Program[]): DataDoubt[] {
  return [...columnDoubts(workspace, programs), ...sessionDoubts(programs)];
}

/** Whether more than letter case may tell how a collation compares these: accents, padding, or the order of signs. */
function hasMoreThanCase(texts: readonly string[], { literals, orders }: TextUse): boolean {
  const all = [...texts, ...literals].map((text) => text.toLowerCase());
  if (all.some((text) => !isAscii(text) || text.endsWith(" "))) return true;
  return orders && all.some((a) => all.some((b) => a !== b && orderMayDiffer(a, b)));
}

function columnDoubts(workspace: Workspace, programs: readonly Program[]): DataDoubt[] {
  const texts = workspace.fields.filter(({ space }) => isText(space) || isJson(space.type));
  const collated = texts.flatMap((field) => {
    const { collation } = field.data.table.columns[field.position];
    const honoured = collation !== undefined && isHonoured(field, workspace, programs);
    const doubt = honoured ? collation.beyondCase : collation?.doubt;
    return collation && doubt ? [{ field, collation, honoured, doubt }] : [];
  });
  if (collated.length === 0) return [];
  const use = textUseOf(workspace, programs);
  return collated
    .filter(({ collation }) => collation.folds || collation.pads || use.orders)
    .map(({ field, collation, honoured, doubt }) => ({
      doubt,
      touched: field.read,
      applies: () =>
        (!honoured || hasMoreThanCase(textsIn(texts), use)) &&
        mayMatter(collation, textsIn([field]), textsIn(texts), use),
    }));
}
