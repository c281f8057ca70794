/** Scalar expressions of a wanted kind. */
import type { Context, Scope } from "./context.js";
import { SMALL } from "./features.js";
import { drawScalarForm, formsOf } from "./forms.js";
import { drawListed, hasListed } from "./listed.js";
import { drawLiteral, nullOf } from "./literals.js";
import { drawPredicate } from "./predicates.js";
import { scalarSubquery } from "./subqueries.js";
import { BINDING, clause, comparison, isExact, phrase, type Kind, type Phrase, type Term } from "./tree.js";

type Operand = (kind: Kind) => Term;
type Functions = (context: Context, operand: Operand) => Term;

/** Against the other ways to compute a value, which weigh about 20 together. */
const LISTED_WEIGHT = 50;
const FEATURE_WEIGHT = 30;

export function deeper(scope: Scope): Scope {
  return { ...scope, depth: scope.depth - 1 };
}

/** The kind of one of the scope's fields that can be compared exactly. */
export function drawKind(context: Context, scope: Scope): Kind {
  return context.someFields(scope.fields.filter(isExact), 1)[0]?.kind ?? "integer";
}

/** A field if the scope has one of this kind, else a constant. */
export function drawLeaf(context: Context, scope: Scope, kind: Kind): Term {
  return context.remember(context.fieldOfKind(scope.fields, kind) ?? drawLiteral(context.draw, kind));
}

export function drawTerm(context: Context, scope: Scope, kind: Kind): Term {
  const nests = scope.depth > 0 ? 1 : 0;
  const recent = context.recall(scope, kind);
  return context.draw.build("term", {
    field: [14, () => drawLeaf(context, scope, kind)],
    literal: [2, () => drawLiteral(context.draw, kind)],
    null: [0.25, () => nullOf(kind)],
    outer: [scope.outer.length > 0 ? 1 : 0, () => drawLeaf(context, { ...scope, fields: scope.outer }, kind)],
    computed: [(context.schema.functions ? 14 : 4) * nests, () => drawComputed(context, scope, kind)],
    again: [4 * recent.length, () => context.draw.pick(recent)],
  });
}

/** A value in one of the scalar forms of the query's features. */
export function drawFeatured(context: Context, scope: Scope): Phrase {
  return drawScalarForm(context, formsOf(context, "scalars"), (kind) =>
    drawTerm(context, deeper(scope), kind),
  );
}

/** A function's first operand in a dense query. A function of constants alone shows little. */
function drawSubject(context: Context, scope: Scope, kind: Kind): Term {
  return context.draw.build("subject", {
    field: [7, () => drawLeaf(context, scope, kind)],
    computed: [scope.depth > 0 ? 2 : 0, () => drawComputed(context, scope, kind)],
    any: [1.5, () => drawTerm(context, scope, kind)],
  });
}

/** Anything but a bare field or constant. */
export function drawComputed(context: Context, scope: Scope, kind: Kind): Term {
  const inner = deeper(scope);
  let operands = 0;
  const operand: Operand = (wanted) =>
    (context.draw.dense && operands++ === 0 ? drawSubject : drawTerm)(context, inner, wanted);
  const when = (): Term => drawPredicate(context, inner);
  const typed = phrase(kind);
  const otherwise = (): Term => (context.draw.chance(0.7) ? clause` ELSE ${operand(kind)}` : clause``);
  const exact = kind === "ratio" || kind === "approximate" ? 0 : 1;
  const forms = formsOf(context, "scalars", kind);
  const computed = context.draw.build<Term>("computed", {
    feature: [forms.length > 0 ? FEATURE_WEIGHT : 0, () => drawScalarForm(context, forms, operand)],
    listed: [
      hasListed(context, "scalar", kind) ? LISTED_WEIGHT : 0,
      () => drawListed(context, "scalar", kind, operand),
    ],
    function: [10, () => FUNCTIONS[kind](context, operand)],
    case: [3 * exact, () => typed`CASE WHEN ${when()} THEN ${operand(kind)}${otherwise()} END`],
    longCase: [
      0.6 * exact,
      () =>
        typed`CASE WHEN ${when()} THEN ${operand(kind)}${clause` WHEN ${when()} THEN ${operand(kind)}`}${otherwise()} END`,
    ],
    simpleCase: [
      0.5 * exact,
      () =>
        typed`CASE ${operand("integer")} WHEN ${operand("integer")} THEN ${operand(kind)}${otherwise()} END`,
    ],
    coalesce: [2.5 * exact, () => typed`COALESCE(${operand(kind)}, ${operand(kind)})`],
    nullif: [exact, () => typed`NULLIF(${operand(kind)}, ${operand(kind)})`],
    extreme: [
      0.4 * exact,
      () => typed`${context.draw.pick(["GREATEST", "LEAST"])}(${operand(kind)}, ${operand(kind)})`,
    ],
    subquery: [scope.subqueries ? 2 * exact : 0, () => scalarSubquery(context, scope, kind)],
    predicate: [kind === "boolean" ? 30 : 0, when],
    choice: [2 * exact * context.draw.dense, () => drawChoice(context, inner, kind)],
  });
  return context.remember(computed);
}

/** A CASE that gives the values that it tests: the long way to write COALESCE, NULLIF, GREATEST and their like. */
function drawChoice(context: Context, scope: Scope, kind: Kind): Term {
  const { draw } = context;
  const a = drawTerm(context, scope, kind);
  const b = drawTerm(context, { ...scope, fields: scope.fields.filter((field) => field !== a) }, kind);
  const test = draw.build("choiceTest", {
    comparison: [3, () => comparison`${a} ${draw.pick(["=", "<>", "<", "<=", ">", ">="])} ${b}`],
    isNull: [1, () => comparison`${a} IS ${draw.pick(["NULL", "NOT NULL"])}`],
  });
  const [then, otherwise] = draw.sample([a, b, drawLiteral(draw, kind)], 2, (term) =>
    term === a || term === b ? 4 : 1,
  );
  return phrase(kind)`CASE WHEN ${test} THEN ${then} ELSE ${otherwise} END`;
}

const integers: Functions = ({ draw, dialect }, operand) => {
  const [call, infix] = [phrase("integer"), phrase("integer", BINDING.arithmetic)];
  const n = (): Term => operand("integer");
  const truncates = dialect.integerDivision === "truncate" ? 1 : 0;
  const unit = (): string => draw.pick(["YEAR", "MONTH", "DAY", "QUARTER"]);
  return draw.build("integer", {
    add: [5, () => infix`${n()} + ${n()}`],
    subtract: [3, () => infix`${n()} - ${n()}`],
    multiply: [2, () => infix`${n()} * ${n()}`],
    negate: [1, () => infix`-${n()}`],
    abs: [1, () => call`ABS(${n()})`],
    mod: [1, () => call`MOD(${n()}, ${draw.integer(2, 3)})`],
    halve: [truncates, () => infix`${n()} / ${draw.integer(2, 3)}`],
    divide: [0.4 * truncates, () => infix`${n()} / NULLIF(${n()}, 0)`],
    widen: [1.5, () => call`CAST(${n()} AS BIGINT)`],
    fromDecimal: [0.4, () => call`CAST(${operand("decimal")} AS INTEGER)`],
    length: [0.5, () => call`CHAR_LENGTH(${operand("text")})`],
    position: [0.2, () => call`POSITION(${operand("text")} IN ${operand("text")})`],
    extract: [0.4, () => call`CAST(EXTRACT(${unit()} FROM ${operand("date")}) AS INTEGER)`],
    extractTime: [
      0.2,
      () => call`CAST(EXTRACT(${draw.pick(["HOUR", "MINUTE"])} FROM ${operand("timestamp")}) AS INTEGER)`,
    ],
    withConstant: [
      25 * draw.dense,
      () => infix`${n()} ${draw.pick(["+", "-", "*"])} ${draw.pick(["1", "2", "3", "(-1)"])}`,
    ],
  });
};

const decimals: Functions = ({ draw }, operand) => {
  const [call, infix] = [phrase("decimal"), phrase("decimal", BINDING.arithmetic)];
  const n = (): Term => operand("decimal");
  return draw.build("decimal", {
    add: [3, () => infix`${n()} ${draw.pick(["+", "-"])} ${operand(draw.pick(["decimal", "integer"]))}`],
    multiply: [1, () => infix`${n()} * ${operand("integer")}`],
    abs: [0.5, () => call`ABS(${n()})`],
    whole: [1, () => call`${draw.pick(["FLOOR", "CEIL", "SIGN"])}(${n()})`],
    round: [0.5, () => call`ROUND(${n()}, 1)`],
    fromInteger: [1, () => call`CAST(${operand("integer")} AS DECIMAL(12, 2))`],
    narrow: [0.5, () => call`CAST(${n()} AS DECIMAL(10, 1))`],
  });
};

const texts: Functions = ({ draw, dialect }, operand) => {
  const call = phrase("text");
  const s = (): Term => operand("text");
  return draw.build("text", {
    append: [
      3,
      () =>
        dialect.conventions.mysqlText
          ? call`CONCAT(${s()}, ${s()})`
          : phrase("text", BINDING.arithmetic)`${s()} || ${s()}`,
    ],
    recase: [3, () => call`${draw.pick(["UPPER", "LOWER"])}(${s()})`],
    substring: [
      2,
      () => call`SUBSTRING(${s()} FROM ${draw.integer(1, 2)}${clause` FOR ${draw.integer(1, 2)}`})`,
    ],
    trim: [1, () => call`TRIM(${draw.pick(["BOTH", "LEADING", "TRAILING"])} 'a' FROM ${s()})`],
    replace: [1, () => call`REPLACE(${s()}, 'a', 'b')`],
    widen: [1, () => call`CAST(${s()} AS VARCHAR(40))`],
    narrow: [0.5, () => call`CAST(${s()} AS VARCHAR(1))`],
    fromInteger: [1, () => call`CAST(${operand("integer")} AS VARCHAR(20))`],
    concat: [0.4, () => call`CONCAT(${s()}, ${s()})`],
    reverse: [0.2, () => call`REVERSE(${s()})`],
    repeat: [0.2, () => call`REPEAT(${s()}, 2)`],
    pad: [0.3, () => call`${draw.pick(["LPAD", "RPAD"])}(${s()}, 3, 'b')`],
  });
};

const dates: Functions = ({ draw }, operand) =>
  draw.build("date", {
    fromTimestamp: [1, () => phrase("date")`CAST(${operand("timestamp")} AS DATE)`],
    shift: [
      2,
      () =>
        phrase(
          "date",
        )`CAST(${operand("date")} ${draw.pick(["+", "-"])} INTERVAL '1' ${draw.pick(["DAY", "MONTH", "YEAR"])} AS DATE)`,
    ],
  });

const timestamps: Functions = ({ draw }, operand) => {
  const [call, infix] = [phrase("timestamp"), phrase("timestamp", BINDING.arithmetic)];
  const unit = (): string => draw.pick(["HOUR", "DAY", "MONTH"]);
  return draw.build("timestamp", {
    fromDate: [1, () => call`CAST(${operand("date")} AS TIMESTAMP)`],
    shift: [2, () => infix`${operand("timestamp")} ${draw.pick(["+", "-"])} INTERVAL '1' ${unit()}`],
    truncate: [1, () => call`DATE_TRUNC('${unit().toLowerCase()}', ${operand("timestamp")})`],
  });
};

const floats: Functions = ({ draw }, operand) => {
  const call = phrase("approximate");
  const n = (): Term => phrase("ratio")`CAST(${operand("integer")} AS DOUBLE PRECISION)`;
  return draw.build("float", {
    divide: [2, () => phrase("approximate", BINDING.arithmetic)`${n()} / 3`],
    decimalDivide: [1, () => phrase("approximate", BINDING.arithmetic)`${operand("decimal")} / 4`],
    power: [1, () => call`POWER(${n()}, 2)`],
    root: [1, () => call`${draw.pick(["SQRT", "LN", "LOG10"])}(ABS(${n()}) + 1)`],
    exp: [0.5, () => call`EXP(SIGN(${n()}))`],
  });
};

const FUNCTIONS: Readonly<Record<Kind, Functions>> = {
  integer: integers,
  decimal: decimals,
  text: texts,
  boolean: (_, operand) => phrase("boolean", BINDING.not)`NOT ${operand("boolean")}`,
  date: dates,
  timestamp: timestamps,
  ratio: (_, operand) => phrase("ratio")`CAST(${operand("integer")} AS DOUBLE PRECISION)`,
  approximate: floats,
  array: (context, operand) => drawScalarForm(context, [["array", `ARRAY[${SMALL}, ${SMALL}]`]], operand),
  struct: (context, operand) =>
    drawScalarForm(context, [["struct", `CAST(ROW(${SMALL}, CAST($text AS VARCHAR(10))) AS pair)`]], operand),
};
