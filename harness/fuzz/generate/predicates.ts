/** Conditions, for WHERE, ON, HAVING, FILTER and CASE. */
import type { Context, Scope } from "./context.js";
import { formsOf } from "./forms.js";
import { drawLiteral } from "./literals.js";
import { subqueryPredicate } from "./subqueries.js";
import { deeper, drawComputed, drawFeatured, drawKind, drawLeaf, drawTerm } from "./terms.js";
import {
  BINDING,
  clause,
  comparison,
  connect,
  isExact,
  phrase,
  type Field,
  type Kind,
  type Term,
} from "./tree.js";

const OPERATORS = ["=", "=", "=", "<>", "<", "<=", ">", ">", ">="];
const TRUTH_TESTS = ["TRUE", "NOT TRUE", "FALSE", "NOT FALSE"];
const PATTERNS = ["'a%'", "'%a'", "'_'", "'%'", "'a_b%'", "'a'", "'a!%' ESCAPE '!'"];
const CONSTANT_CONDITIONS = ["1 = 0", "1 = 1", "FALSE", "TRUE", "1 < 2", "CAST(NULL AS BOOLEAN)"];

export function drawOperator({ draw }: Context): string {
  return draw.pick(OPERATORS);
}

export function drawPredicate(context: Context, scope: Scope): Term {
  const { draw } = context;
  const nests = scope.depth > 0 ? 1 : 0;
  const has = (kind: Kind): number => (scope.fields.some((field) => field.kind === kind) ? 1 : 0);
  const inner = (): Term => drawPredicate(context, deeper(scope));
  const several = (): Term[] => Array.from({ length: draw.pick([2, 2, 2, 3]) }, inner);
  const kind = drawKind(context, scope);
  const constant = (): Term => drawLiteral(draw, kind);
  const subject = (): Term =>
    nests && draw.decide("computedSubject", 0.2)
      ? drawComputed(context, scope, kind)
      : drawLeaf(context, scope, kind);
  const not = (): Term => (draw.chance(0.35) ? clause`NOT ` : clause``);
  const other = (): Term => drawTerm(context, deeper(scope), kind);
  const member = (): Term => (draw.chance(0.1) ? phrase(kind)`NULL` : constant());
  const members = (): Term =>
    Array.from({ length: draw.integer(2, 5) }, member).reduce(
      (list, next) => clause`${list}${clause`, ${next}`}`,
      clause``,
    );
  const anyField = (): Term => draw.sample(scope.fields, 1)[0] ?? constant();
  return draw.build("predicate", {
    feature: [formsOf(context, "scalars").length > 0 ? 25 * nests : 0, () => featuredTest(context, scope)],
    constantComparison: [9, () => comparison`${subject()} ${drawOperator(context)} ${constant()}`],
    equalsConstant: [1.5, () => comparison`${drawLeaf(context, scope, kind)} = ${constant()}`],
    comparison: [4, () => comparison`${subject()} ${drawOperator(context)} ${other()}`],
    isNull: [2, () => comparison`${draw.chance(0.8) ? anyField() : subject()} IS NULL`],
    isNotNull: [1.5, () => comparison`${draw.chance(0.8) ? anyField() : subject()} IS NOT NULL`],
    isDistinct: [1, () => comparison`${subject()} IS ${not()}DISTINCT FROM ${other()}`],
    between: [1, () => comparison`${subject()} ${not()}BETWEEN ${constant()} AND ${other()}`],
    inList: [1.5, () => comparison`${subject()} ${not()}IN (${constant()}${clause`, ${member()}`})`],
    flag: [2.5 * has("boolean"), () => drawLeaf(context, scope, "boolean")],
    like: [
      has("text"),
      () => comparison`${drawLeaf(context, scope, "text")} ${not()}LIKE ${draw.pick(PATTERNS)}`,
    ],
    ratio: [
      4 * has("ratio"),
      () =>
        comparison`${drawLeaf(context, scope, "ratio")} ${drawOperator(context)} ${drawLiteral(draw, "ratio")}`,
    ],
    constant: [0.6, () => comparison`${draw.pick(CONSTANT_CONDITIONS)}`],
    and: [3 * nests, () => connect("AND", several())],
    or: [3 * nests, () => connect("OR", several())],
    not: [nests, () => phrase("boolean", BINDING.not)`NOT ${inner()}`],
    truthTest: [nests, () => comparison`${inner()} IS ${draw.pick(TRUTH_TESTS)}`],
    sameSubject: [1.5 * nests, () => rangesOf(context, drawLeaf(context, scope, kind), kind)],
    orOfAnds: [0.6 * nests, () => orOfAnds(context, scope)],
    subquery: [scope.subqueries ? 3 : 0, () => subqueryPredicate(context, scope)],
    constantFirst: [3 * draw.dense, () => comparison`${constant()} ${drawOperator(context)} ${subject()}`],
    longList: [2 * draw.dense, () => comparison`${subject()} ${not()}IN (${constant()}${members()})`],
    calendar: [2 * draw.dense * Math.max(has("date"), has("timestamp")), () => calendarTest(context, scope)],
  });
}

/** A part of a date against a value that it can have, which optimizers turn into a range of dates. */
function calendarTest(context: Context, { fields }: Scope): Term {
  const { draw } = context;
  const moment = draw.pick(fields.filter(({ kind }) => kind === "date" || kind === "timestamp"));
  const unit = draw.choose("calendar", { YEAR: 4, QUARTER: 1, MONTH: 2, DAY: 1 });
  const value = unit === "YEAR" ? draw.integer(2019, 2020) : draw.integer(1, 4);
  return comparison`EXTRACT(${unit} FROM ${moment}) ${drawOperator(context)} ${value}`;
}

function featuredTest(context: Context, scope: Scope): Term {
  const value = drawFeatured(context, scope);
  if (value.kind === "boolean") return value;
  const other = drawTerm(context, { ...scope, depth: 0 }, value.kind as Kind);
  return comparison`${value} ${drawOperator(context)} ${other}`;
}

/** Tests of one value, which optimizers fold into ranges, contradictions and tautologies. */
function rangesOf(context: Context, subject: Term, kind: Kind): Term {
  const { draw } = context;
  const test = (): Term =>
    draw.chance(0.2)
      ? comparison`${subject} IS ${draw.pick(["NULL", "NOT NULL"])}`
      : comparison`${subject} ${drawOperator(context)} ${drawLiteral(draw, kind)}`;
  const first = test();
  const second = draw.chance(0.2) ? phrase("boolean", BINDING.not)`NOT ${first}` : test();
  return connect(draw.pick(["AND", "OR"]), [first, second]);
}

/** The form from which optimizers factor a common term, or derive a condition for each table. */
function orOfAnds(context: Context, scope: Scope): Term {
  const simple = (): Term => drawPredicate(context, { ...scope, depth: 0, subqueries: false });
  const common = simple();
  const arm = (): Term => connect("AND", [context.draw.chance(0.4) ? common : simple(), simple()]);
  return connect("OR", [arm(), arm()]);
}

/** A field of each side, of one kind: often namesakes, or a foreign key and its parent. */
function drawPair(context: Context, left: readonly Field[], right: readonly Field[]): [Term, Term] {
  const { draw, schema } = context;
  const references = schema.tables.flatMap((table) => table.references);
  const refers = (child: Field, parent: Field): boolean =>
    references.some(({ column, parentColumn }) => column === child.name && parentColumn === parent.name);
  const affinity = ([a, b]: readonly [Field, Field]): number => {
    if (refers(a, b) || refers(b, a)) return 6;
    return (a.name === b.name ? 3 : 1) * (a.kind === "boolean" ? 0.2 : 1);
  };
  const pairs = left
    .filter(isExact)
    .flatMap((a) => right.filter((b) => b.kind === a.kind).map((b): [Field, Field] => [a, b]));
  const alone = (fields: readonly Field[]): Term =>
    context.fieldOfKind(fields, "integer") ?? drawLiteral(draw, "integer");
  return pairs.length > 0 ? draw.weighted(pairs, affinity) : [alone(left), alone(right)];
}

/** A condition that ties `right` to `left`: that of a join, or of a correlated subquery. */
export function drawLink(
  context: Context,
  left: readonly Field[],
  right: readonly Field[],
  scope: Scope,
): Term {
  const { draw } = context;
  const compare = (operator: string): Term => {
    const [a, b] = drawPair(context, left, right);
    return draw.chance(0.8) ? comparison`${a} ${operator} ${b}` : comparison`${b} ${operator} ${a}`;
  };
  const keyEqualities = context.favouredFields(left).flatMap((a) => {
    const namesakes = right.filter((b) => b.name === a.name && b.kind === a.kind);
    return draw.sample(namesakes, 1).map((b) => comparison`${a} = ${b}`);
  });
  const computed = (): Term => {
    const side = (fields: readonly Field[]): Scope => ({ ...scope, fields, depth: 1, subqueries: false });
    return comparison`${drawComputed(context, side(left), "integer")} = ${drawLeaf(context, side(right), "integer")}`;
  };
  return draw.build("link", {
    equality: [8, () => compare("=")],
    keys: [keyEqualities.length > 0 ? 4 : 0, () => connect("AND", draw.sample(keyEqualities, 3))],
    twoEqualities: [1, () => connect("AND", [compare("="), compare("=")])],
    residual: [3.5, () => connect("AND", [compare("="), drawPredicate(context, scope)])],
    inequality: [1.5, () => compare(draw.pick(["<", "<=", "<>", ">"]))],
    nullSafe: [1, () => compare("IS NOT DISTINCT FROM")],
    either: [
      1,
      () => connect("OR", [compare("="), draw.chance(0.6) ? compare("=") : drawPredicate(context, scope)]),
    ],
    computed: [1, computed],
    any: [1, () => drawPredicate(context, scope)],
  });
}
