/** Binds terms to columns, functions and subqueries. */
import { collectionSubquery } from "../../../model/collected-rows.js";
import { doubtThat } from "../../../model/doubt.js";
import { InputError, InvalidPlanError, UnsupportedError } from "../../../model/errors.js";
import { literal, predicate, ref, TRUE, type Expr } from "../../../model/expr.js";
import { MAX_PLAN_EXPRESSION_DEPTH } from "../../../model/limits.js";
import type { Column } from "../../../model/plan.js";
import { COMPARISONS, NEGATED, type ComparisonFunction } from "../../../model/scalar-functions.js";
import { sessionValue } from "../../../model/session.js";
import { BOOLEAN, NULL_TYPE, TEXT, typeName } from "../../../model/types.js";
import { call } from "../../../model/typing.js";
import { guessedAs } from "../../../model/unknown-functions.js";
import { fieldNamed, newPosition, withPositions } from "../../../model/unnest.js";
import { SCALAR_NAMES } from "../spelling/vocabulary.js";
import { scalarBuilder } from "./functions.js";
import type { Operator, Reading } from "./operator.js";
import { columnAt, converted, projected, widened, type Relation, type RowShape } from "./relation.js";
import { searchOf } from "./sarg.js";
import { tooDeep, type CallTerm, type Term, type WindowTerm } from "./terms.js";
import type { OperatorNode } from "./tree.js";
import { fieldPath, correlatedColumn, type Binder } from "./variables.js";

/** The functions that take a flag, such as `FLAG(YEAR)`. */
const TAKES_FLAG = /^(EXTRACT|FLOOR|CEIL|TRIM|TIMESTAMPDIFF)$/;

const COLLECTIONS = ["array", "multiset", "map"] as const;

const EXISTS_ELEMENT = doubtThat(
  "EXISTS over an array is the OR of its lambda's results",
  "it was never compared with that engine",
);

const UNITS_BY_MILLISECONDS: ReadonlyMap<unknown, string> = new Map([
  [1000, "second"],
  [60_000, "minute"],
  [3_600_000, "hour"],
  [86_400_000, "day"],
]);

const operandsOf = (term: Term | undefined, name: string, count: number): readonly Term[] =>
  term?.kind === "call" && term.name === name && term.args.length === count ? term.args : [];

/** Calcite expands TIMESTAMPDIFF to `/INT(Reinterpret(-(to, from)), n)`. Only `n` shows the unit. */
function timestampDifference(term: CallTerm): { unit: string; ends: readonly Term[] } | undefined {
  const [dividend, divisor] = operandsOf(term, "/INT", 2);
  const ends = operandsOf(operandsOf(dividend, "Reinterpret", 1)[0], "-", 2);
  const unit = divisor?.kind === "literal" ? UNITS_BY_MILLISECONDS.get(divisor.literal.value) : undefined;
  return unit !== undefined && ends.length > 0 ? { unit, ends } : undefined;
}

export interface ScopeOptions {
  /** Gives the column that holds a call with OVER. */
  readonly window?: (term: CallTerm, over: WindowTerm) => Expr;
  /** The columns of each input of a HyperGraph. */
  readonly nodes?: readonly (readonly Column[])[];
  /** What the parameter of a lambda stands for. */
  readonly element?: Expr;
}

/** What one operator's expressions can see. */
export class Scope {
  readonly reading: Reading;
  private readonly own: Binder;

  constructor(
    private readonly operator: Operator,
    readonly row: RowShape,
    private readonly options: ScopeOptions = {},
  ) {
    this.reading = operator.reading;
    this.own = operator.binder(row);
  }

  /** Places the errors of `action`. The plan's own planner accepted its types, so a clash is relcheck's limit. */
  at<T>(term: Term, action: () => T): T {
    return this.reading.source.at(term.start, () => typeChecked(action));
  }

  expr(term: Term): Expr {
    return this.at(term, () => {
      switch (term.kind) {
        case "literal":
          return term.literal;
        case "ordinal":
          return this.column(term.index, term.node);
        case "field": {
          const declares = this.own.declared.includes(term.variable);
          const binders = declares ? [this.own] : this.operator.binders;
          const [name, ...path] = fieldPath(term.name);
          return this.member(ref(correlatedColumn(binders, term.variable, name, this.reading.doubts)), path);
        }
        case "member":
          return this.member(this.expr(term.struct), term.path);
        case "call": {
          // The syntax is checked one attribute at a time, which leaves out subqueries.
          if (++this.reading.callDepth > MAX_PLAN_EXPRESSION_DEPTH)
            throw tooDeep(this.reading.source, term.start);
          const expr = this.call(term);
          this.reading.callDepth--;
          return expr;
        }
        case "word": {
          const fixed = sessionValue(term.word);
          if (!fixed) throw new UnsupportedError(`the expression ${term.word}`);
          this.reading.sessionValues.add(fixed.doubt);
          return fixed.value;
        }
        case "element":
        case "lambda":
          if (term.kind === "element" && this.options.element) return this.options.element;
          throw new UnsupportedError("a lambda expression");
        default:
          throw new UnsupportedError(`a ${term.kind === "sarg" ? "Sarg" : "subquery"} in this place`);
      }
    });
  }

  condition(term: Term): Expr {
    const expr = guessedAs(this.expr(term), BOOLEAN);
    if (expr.type.kind === "boolean") return expr;
    return this.at(term, () => {
      if (expr.type.kind === "null") return literal(null, BOOLEAN);
      throw new UnsupportedError(`a condition of type ${typeName(expr.type)}`);
    });
  }

  private member(struct: Expr, path: readonly string[]): Expr {
    return path.reduce((value, name) => {
      const field = fieldNamed(value, name, this.reading.dialect);
      if (!field) throw new UnsupportedError(`the field ${name} of ${typeName(value.type)}`);
      return field;
    }, struct);
  }

  private column(index: number, node: number | undefined): Expr {
    if (node === undefined) {
      const hidden = this.row.open && index >= this.row.columns.length;
      return hidden ? literal(null, NULL_TYPE) : ref(columnAt(this.row.columns, index));
    }
    const columns = this.options.nodes?.[node];
    if (!columns) throw new InvalidPlanError(`there is no input node(${node})`);
    return ref(columnAt(columns, index));
  }

  private call(term: CallTerm): Expr {
    const { dialect } = this.reading;
    const { name, args } = term;
    if (term.over) {
      if (this.options.window) return this.options.window(term, term.over);
      throw new UnsupportedError(`${name} with OVER in this place`);
    }
    const last = args.at(-1);
    if (last?.kind === "plan") return this.subquery(name, args.slice(0, -1), last.root);
    if (name === "EXISTS" && last?.kind === "lambda" && args.length === 2)
      return this.existsElement(args[0], last.body);
    if (name === "SEARCH" && last?.kind === "sarg" && args.length === 2) {
      return searchOf(this.expr(args[0]), last.sarg, dialect);
    }
    const difference = timestampDifference(term);
    if (difference) {
      const [to, from] = difference.ends.map((end) => this.expr(end));
      return call("timestamp_diff", [literal(difference.unit, TEXT), from, to], dialect);
    }
    const build = scalarBuilder(name, term.type, dialect, this.reading.catalog);
    if (term.distinct || term.filter || term.withinDistinct || term.withinGroup || term.ignoreNulls) {
      throw new UnsupportedError(`${name} with the clauses of an aggregate`);
    }
    const isFlag = (arg: Term & { kind: "word" }): boolean =>
      TAKES_FLAG.test(name) && !sessionValue(arg.word);
    return build(
      args.map((arg) => (arg.kind === "word" && isFlag(arg) ? literal(arg.word, TEXT) : this.expr(arg))),
      dialect,
    );
  }

  private existsElement(list: Term, body: Term): Expr {
    const { dialect, doubts } = this.reading;
    const [array, position] = [this.expr(list), newPosition()];
    const element = call("item", [array, ref(position)], dialect);
    const test = new Scope(this.operator, this.row, { nodes: this.options.nodes, element }).condition(body);
    const plan = projected(withPositions(undefined, [array], position, dialect), [
      { name: "test", expr: test },
    ]);
    const some: Expr = {
      kind: "subquery",
      form: "some",
      comparison: "eq",
      plan,
      operands: [TRUE],
      type: BOOLEAN,
    };
    doubts.add(EXISTS_ELEMENT);
    return call("case", [predicate("is_null", array), literal(null, BOOLEAN), some], dialect);
  }

  private subquery(name: string, operands: readonly Term[], root: OperatorNode): Expr {
    const bind = (): Relation => this.reading.bind(root, [...this.operator.binders, this.own]);
    if (operands.length === 0 && (name === "EXISTS" || name === "UNIQUE")) {
      const form = name === "EXISTS" ? "exists" : "unique";
      return { kind: "subquery", form, plan: widened(bind(), 1).plan, operands: [], type: BOOLEAN };
    }
    if (operands.length === 0 && name === "$SCALAR_QUERY") {
      const { plan, columns } = ofWidth(bind(), 1);
      return { kind: "subquery", form: "scalar", plan, operands: [], type: columns[0].type };
    }
    const collection = COLLECTIONS.find((each) => each.toUpperCase() === name);
    if (operands.length === 0 && collection) {
      const rows = bind();
      if (rows.open)
        throw new UnsupportedError(`${name} of an empty Values, whose types the text does not show`);
      return collectionSubquery(rows.plan, collection, this.reading.dialect);
    }
    const [operator, quantifier] = { IN: ["=", "SOME"], "NOT IN": ["<>", "ALL"] }[name] ?? name.split(" ");
    const written = COMPARISONS.find((fn) => SCALAR_NAMES[fn] === operator);
    const comparison = written && (quantifier === "ALL" ? NEGATED[written] : written);
    const arityFits = operands.length === 1 || (operands.length > 1 && comparison === "eq");
    if (!comparison || !arityFits || (quantifier !== "SOME" && quantifier !== "ALL")) {
      throw new UnsupportedError(`the subquery form ${name} with ${operands.length} operands`);
    }
    const some = this.some(comparison, operands, ofWidth(bind(), operands.length));
    return quantifier === "ALL" ? predicate("not", some) : some;
  }

  private some(comparison: ComparisonFunction, operands: readonly Term[], rows: Relation): Expr {
    const pairs = operands.map(
      (operand, index) =>
        call(comparison, [this.expr(operand), ref(rows.columns[index])], this.reading.dialect).args,
    );
    const plan = converted(
      rows.plan,
      pairs.map((pair) => pair[1]),
    );
    return {
      kind: "subquery",
      form: "some",
      comparison,
      plan,
      operands: pairs.map((pair) => pair[0]),
      type: BOOLEAN,
    };
  }
}

function ofWidth(relation: Relation, width: number): Relation {
  const fitted = widened(relation, width);
  if (fitted.columns.length === width) return fitted;
  throw new InvalidPlanError(
    `the subquery returns ${fitted.columns.length} columns where ${width} are expected`,
  );
}

/** Reports what the model's typing rejects as unsupported. */
export function typeChecked<T>(action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof InputError) || error.position.line !== undefined) throw error;
    throw new UnsupportedError(`an expression that relcheck cannot type (${error.message})`);
  }
}
