/** GROUP BY, and the calls of an aggregate. */
import type { Context, Scope } from "./context.js";
import { drawForm, formsOf } from "./forms.js";
import { drawListed, hasListed } from "./listed.js";
import { drawLiteral } from "./literals.js";
import { drawPredicate } from "./predicates.js";
import { drawComputed, drawKind, drawLeaf } from "./terms.js";
import {
  BINDING,
  clause,
  fieldsOf,
  isExact,
  phrase,
  type Field,
  type Grouping,
  type Item,
  type Kind,
  type Phrase,
  type QueryNode,
  type Term,
} from "./tree.js";

function drawArgument(context: Context, scope: Scope, kind: Kind): Term {
  const { draw } = context;
  const leaf = (): Term => drawLeaf(context, scope, kind);
  const conditional = (): Term => {
    const result = draw.chance(0.5) ? leaf() : drawLiteral(draw, kind);
    const otherwise = kind === "integer" ? draw.pick(["", " ELSE 0"]) : "";
    return phrase(kind)`CASE WHEN ${drawPredicate(context, scope)} THEN ${result}${otherwise} END`;
  };
  return draw.build("argument", {
    field: [16, leaf],
    computed: [1.5, () => drawComputed(context, scope, kind)],
    conditional: [1.2, conditional],
    constant: [kind === "integer" ? 0.6 : 0, () => drawLiteral(draw, kind)],
  });
}

/** A call with a result of this kind, and no FILTER. */
export function drawCall(context: Context, scope: Scope, kind: Kind): Phrase {
  const { draw, dialect } = context;
  const of = (name: string, argumentKind: Kind = kind, result: Kind = kind): Phrase => {
    const distinct = /^(COUNT|SUM|AVG|MIN|MAX)$/.test(name) && draw.decide("distinctCall", 0.12);
    const argument = drawArgument(context, scope, argumentKind);
    return phrase(result)`${name}(${distinct ? clause`DISTINCT ` : ""}${argument})`;
  };
  if (kind === "struct") return phrase(kind)`CAST(ROW(CAST(COUNT(*) AS INTEGER), 'a') AS pair)`;
  if (kind === "boolean") return of(draw.pick(["BOOL_AND", "BOOL_OR"]));
  const only = (...kinds: Kind[]): number => (kinds.includes(kind) ? 1 : 0);
  const [whole, exact] = [only("integer"), 1 - only("ratio", "approximate")];
  const inexactKind = (): Kind => context.fieldOfKind(scope.fields, "ratio")?.kind ?? "decimal";
  const sketch = (): string => draw.pick(["HLL", "HLLPLUS", "THETASKETCH"]);
  return draw.build("call", {
    min: [2.5 * exact, () => of("MIN")],
    max: [2.5 * exact, () => of("MAX")],
    sum: [7 * only("integer", "decimal"), () => of("SUM")],
    countRows: [4 * whole, () => phrase(kind)`COUNT(*)`],
    count: [3 * whole, () => of("COUNT", drawKind(context, scope))],
    bitwise: [
      dialect.conventions.mysqlText ? 0 : 0.5 * whole,
      () => of(draw.pick(["BIT_AND", "BIT_OR", "BIT_XOR"])),
    ],
    anyValue: [dialect.conventions.anyValueIsScalar ? 0 : 0.4 * exact, () => of("ANY_VALUE")],
    distinctCount: [0.2 * whole, () => of("DISTINCTCOUNT")],
    sketch: [0.2 * whole, () => of(`DISTINCTCOUNT${sketch()}`)],
    average: [5 * only("ratio"), () => of("AVG", "integer", dialect.averageKeepsType ? "integer" : "ratio")],
    percentile: [
      0.3 * only("ratio"),
      () => phrase(kind)`PERCENTILE(${drawLeaf(context, scope, "integer")}, 50)`,
    ],
    inexactAverage: [2 * only("approximate"), () => of("AVG", inexactKind())],
    spread: [
      2 * only("approximate"),
      () =>
        phrase(
          kind,
        )`${draw.pick(["VAR_POP", "VAR_SAMP", "STDDEV_POP", "STDDEV_SAMP"])}(CAST(${drawLeaf(context, scope, "integer")} AS DOUBLE PRECISION))`,
    ],
  });
}

/** Its operands of one kind are one value. */
function drawFeaturedCall(context: Context, scope: Scope): Phrase {
  const operands: Partial<Record<Kind, Term>> = {};
  const operand = (kind: Kind): Term => (operands[kind] ??= drawArgument(context, scope, kind));
  return drawForm(context, formsOf(context, "aggregates"), operand);
}

function drawCalls(context: Context, scope: Scope, count: number): Term[] {
  const { draw } = context;
  const filters = draw.choose("filters", { none: 7, some: 2, all: 1.2 });
  const condition = (): Term => {
    const flag = context.fieldOfKind(scope.fields, "boolean");
    return flag && draw.decide("flagFilter", 0.35) ? flag : drawPredicate(context, scope);
  };
  const shared = filters === "all" && draw.decide("sharedFilter", 0.2) ? condition() : undefined;
  return Array.from({ length: count }, () => {
    const kind = draw.build<Kind>("callKind", {
      integer: [draw.style && !scope.fields.some(({ kind }) => kind === "integer") ? 1 : 10, () => "integer"],
      column: [3, () => drawKind(context, scope)],
      ratio: [1.2, () => "ratio"],
      approximate: [0.5, () => "approximate"],
    });
    const featured = formsOf(context, "aggregates").length > 0 && draw.decide("featuredCall", 0.7);
    const listedKind = !featured && context.schema.functions && draw.pick(context.schema.functions).result;
    if (listedKind && hasListed(context, "aggregate", listedKind) && draw.decide("listedCall", 0.7))
      return drawListed(context, "aggregate", listedKind, (wanted) => drawArgument(context, scope, wanted));
    const call = featured ? drawFeaturedCall(context, scope) : drawCall(context, scope, kind);
    if (filters === "none" || call.kind === "struct" || (filters === "some" && draw.chance(0.5))) return call;
    return { ...call, parts: [...call.parts, clause` FILTER (WHERE ${shared ?? condition()})`] };
  });
}

function drawKeys(context: Context, fields: readonly Field[]): Item[] {
  const { draw } = context;
  const candidates = fields.filter(isExact);
  const number = context.fieldOfKind(fields, "integer");
  const computed = (key: Field): Term =>
    draw.chance(0.5) ? phrase("integer")`MOD(${key}, 2)` : phrase("integer", BINDING.arithmetic)`${key} + 1`;
  const keys = draw.build<Term[]>("keys", {
    none: [3, () => []],
    one: [5, () => context.someFields(candidates, 1)],
    two: [3, () => context.someFields(candidates, 2)],
    three: [0.6, () => context.someFields(candidates, 3)],
    favoured: [1.5, () => context.favouredFields(candidates)],
    computed: [0.6, () => (number ? [computed(number)] : [])],
  });
  return keys.map((key) => context.itemOf(key));
}

function drawGrouping({ draw }: Context, keys: readonly Item[]): Grouping | undefined {
  const positions = keys.map((_, position) => position);
  const subset = (): number[] => positions.filter(() => draw.chance(0.5));
  const sets = (): number[][] => {
    const drawn = Array.from({ length: draw.integer(1, 2) }, subset);
    const missing = positions.filter((position) => !drawn.flat().includes(position));
    return [missing.length > 0 && draw.chance(0.5) ? missing : positions, ...drawn];
  };
  return draw.build<Grouping | undefined>("grouping", {
    simple: [16, () => undefined],
    rollup: [1.2, () => "ROLLUP"],
    cube: [0.4, () => "CUBE"],
    sets: [1.2, sets],
  });
}

function drawHint({ draw }: Context): string | undefined {
  return draw.build<string | undefined>("aggregateHint", {
    none: [20, () => undefined],
    skipLeaf: [1, () => "aggOptions(is_skip_leaf_stage_group_by='true')"],
    partitioned: [0.7, () => "aggOptions(is_partitioned_by_group_by_keys='true')"],
    trim: [1, () => "aggOptions(is_enable_group_trim='true')"],
  });
}

/** The call that totals the results of this one, if any does. Optimizers merge such a pair. */
function totalOf({ field, term }: Item): Term[] {
  const text = term.form === "phrase" ? term.parts.filter((part) => typeof part === "string").join("") : "";
  const name = /^(COUNT|SUM|MIN|MAX)\(/.exec(text)?.[1];
  return name && isExact(field) ? [phrase(field.kind)`${name === "COUNT" ? "SUM" : name}(${field})`] : [];
}

/** Its keys and calls read only `fields`. */
export function drawAggregate(context: Context, input: QueryNode, fields = fieldsOf(input)): QueryNode {
  const { draw } = context;
  // A call that read only enclosing fields would belong to the enclosing query, so it sees none.
  const scope: Scope = { fields, outer: [], depth: 1, subqueries: false };
  const totals = input.form === "aggregate" ? input.calls.flatMap(totalOf) : [];
  const finer = input.form === "aggregate" && totals.length > 0 && draw.decide("totals", 0.4) && input;
  const keys = drawKeys(context, finer ? finer.keys.map(({ field }) => field) : fields);
  const grouping = keys.length > 0 ? drawGrouping(context, keys) : undefined;
  const count = Number(draw.choose("calls", { 1: 5, 0: keys.length > 0 ? 1.2 : 0, 2: 3.5, 3: 1 }));
  const calls = finer ? draw.sample(totals, count) : drawCalls(context, scope, count);
  if (keys.length > 0 && draw.decide("groupingCall", grouping ? 0.35 : 0.01)) {
    const keyTerms = keys.map((key) => key.term);
    calls.push(phrase("integer")`GROUPING(${draw.sample(keyTerms, draw.integer(1, 2))})`);
  }
  const items = calls.map((call) => context.itemOf(call));
  return { form: "aggregate", input, keys, calls: items, grouping, hint: drawHint(context) };
}
