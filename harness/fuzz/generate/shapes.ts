/** The outlines that optimizer rules tend to match, and the options that make them match. */
import type { Draw } from "./draw.js";
import type { Operator } from "./relations.js";

export interface Shape {
  /** From the root down. A list in one place offers a choice. */
  readonly spine: readonly (Operator | readonly Operator[])[];
  readonly prefer?: readonly string[];
}

const SET_OPERATION: readonly Operator[] = ["union", "union", "intersect", "except"];
const GROUPED: readonly Operator[] = ["aggregate", "aggregate", "distinct"];
const UNARY: readonly Operator[] = ["filter", "project", "aggregate", "distinct", "sort", "window"];
export const ANY: readonly Operator[] = [...UNARY, "join", "join", "union", "intersect", "except"];
const OUTER_JOINS = ["join:left", "join:right", "join:full"];
export const SUBQUERIES = ["filter:subquery", "item:scalarSubquery", "item:subqueryPredicate"];
const ON_KEYS = ["physical:yes", "link:keys", "keys:favoured", "branchColumns:keys", "operator:table"];

const SHAPES: Readonly<Record<string, readonly [weight: number, shape: Shape]>> = {
  free: [6, { spine: [ANY] }],
  pair: [8, { spine: [ANY, ANY] }],
  triple: [3, { spine: [ANY, ANY, ANY] }],
  aggregateOverUnion: [3, { spine: ["aggregate", "union"], prefer: ["operator:table"] }],
  filteredCallsOverUnion: [
    2,
    {
      spine: ["aggregate", "union"],
      prefer: ["filters:all", "filters:some", "flagFilter:yes", "branchColumns:all", "operator:table"],
    },
  ],
  groupingSetsOverUnion: [1, { spine: ["aggregate", "union"], prefer: ["grouping:rollup", "grouping:sets"] }],
  distinctOverDistinctBranch: [
    2,
    {
      spine: [GROUPED, "union", GROUPED],
      prefer: ["calls:0", "branchColumns:all", "inverseRules:yes", "operator:table"],
    },
  ],
  filteredTotal: [
    2.5,
    { spine: ["aggregate", ["table", "join", "filter", "project"]], prefer: ["keys:none", "filters:all"] },
  ],
  filteredGroups: [1, { spine: ["aggregate"], prefer: ["filters:all"] }],
  distinctCalls: [1, { spine: ["aggregate"], prefer: ["distinctCall:yes", "grouping:sets", "calls:2"] }],
  filterOverGroupingSets: [
    1,
    { spine: ["filter", "aggregate"], prefer: ["grouping:rollup", "grouping:sets"] },
  ],
  colocatedSetOperation: [2, { spine: [SET_OPERATION], prefer: ON_KEYS }],
  overColocated: [
    3,
    {
      spine: [
        [...GROUPED, "join", "window"],
        [...SET_OPERATION, "join", "join"],
      ],
      prefer: ON_KEYS,
    },
  ],
  setOperationOverColocated: [
    2,
    { spine: [SET_OPERATION, ["aggregate", "join", "project", "union"]], prefer: ON_KEYS },
  ],
  filterOverOuterJoin: [3, { spine: ["filter", "join"], prefer: [...OUTER_JOINS, "link:residual"] }],
  antiJoinByNull: [
    0.7,
    { spine: ["project", "filter", "join"], prefer: ["join:left", "predicate:isNull", "reads:left"] },
  ],
  aggregateOverJoin: [2, { spine: [GROUPED, "join"] }],
  joinOfAggregate: [1, { spine: ["project", "join", GROUPED], prefer: ["calls:0", "reads:left"] }],
  joinChain: [
    1.5,
    { spine: [["project", "filter", "aggregate"], "join", "join"], prefer: ["operator:table"] },
  ],
  limitOver: [3, { spine: ["sort", ["join", "union", "aggregate", "distinct", "sort", "project"]] }],
  subquery: [4, { spine: [["filter", "filter", "project"]], prefer: SUBQUERIES }],
  overSubquery: [1.5, { spine: [ANY, "filter"], prefer: SUBQUERIES }],
  subqueryInJoin: [
    0.5,
    { spine: ["join"], prefer: ["subqueryInJoin:yes", "link:residual", "predicate:subquery"] },
  ],
  overLateral: [0.7, { spine: [["filter", "project"], "lateral"] }],
  overConstants: [2.5, { spine: [ANY, ["values", "empty"]] }],
  overPinnedColumn: [1, { spine: [ANY, "filter"], prefer: ["predicate:equalsConstant"] }],
};

export function drawShape(draw: Draw): Shape {
  const weights = Object.fromEntries(Object.entries(SHAPES).map(([name, [weight]]) => [name, weight]));
  return SHAPES[draw.choose("shape", weights)][1];
}

/** One of these, which is likelier the more often it stands in the list. */
export function drawPlace(draw: Draw, place: readonly Operator[]): Operator {
  const weights = Object.fromEntries(
    place.map((name) => [name, place.filter((other) => other === name).length]),
  );
  return draw.choose("spine", weights) as Operator;
}

export function drawSpine(draw: Draw, shape: Shape): Operator[] {
  return shape.spine.map((place) => (typeof place === "string" ? place : drawPlace(draw, place)));
}

/** What the words of a rule's name suggest: the operators that it matches, or options that it needs. */
const WORDS: readonly (readonly [
  word: RegExp,
  place?: Shape["spine"][number],
  prefer?: readonly string[],
])[] = [
  [/^(filter|predicates?|having)$/, "filter"],
  [/^(project|projections?)$/, "project"],
  [/^calc$/, ["filter", "project"]],
  [/^(join|joins)$/, "join"],
  [/^(aggregate|agg|group)$/, ["aggregate", "aggregate", ...GROUPED]],
  [/^union$/, "union"],
  [/^intersect$/, "intersect"],
  [/^(minus|except)$/, "except"],
  [/^(set|setop)$/, SET_OPERATION],
  [/^(sort|limit|order)$/, "sort"],
  [/^(window|over)$/, "window"],
  [/^(correlate|lateral)$/, "lateral"],
  [/^values$/, "values"],
  [/^empty$/, "empty"],
  [/^(scan|table)$/, "table"],
  [/^(sub|subquery|subqueries|semi|anti|mark|exists)$/, undefined, SUBQUERIES],
  [/^distinct$/, undefined, ["distinctCall:yes", "unionDistinct:yes"]],
  [/^(outer|left|right|full)$/, undefined, OUTER_JOINS],
  [/^(or|disjunction)$/, undefined, ["link:either", "predicate:or", "predicate:orOfAnds"]],
  [
    /^(constants?|reduce|simplify)$/,
    undefined,
    ["predicate:equalsConstant", "item:constant", "branchConstant:yes"],
  ],
  [/^extract$/, undefined, ["keys:none", "filters:all", "filters:some", "calls:2"]],
  [/^remove$/, undefined, ["calls:0", "keys:favoured", "grouping:rollup", "operator:table"]],
  [/^case$/, undefined, ["argument:conditional", "computed:case"]],
  [/^(grouping|sets)$/, undefined, ["grouping:sets", "grouping:rollup"]],
  [/^(min|max)$/, undefined, ["call:min", "call:max", "keys:none"]],
  [/^(colocated|shuffle|place|leaf)$/, undefined, ON_KEYS],
  [/^colocated$/, undefined, ["operator:join", "join:full"]],
  [/^shuffle$/, "join", ["link:twoEqualities"]],
  [/^side$/, ["table", ...GROUPED]],
  [/^partitioned$/, "table", ["aggregateHint:partitioned"]],
  [/^broadcast$/, undefined, ["physical:yes", "link:inequality"]],
  [/^lookup$/, undefined, ["physical:yes", "joinHint:lookup", "operator:table"]],
  [/^single$/, undefined, ["physical:yes", "oneBucket:yes"]],
  [/^trim$/, undefined, ["aggregateHint:trim", "above:sort", "calls:0"]],
];

export function wordsOf(rule: string): string[] {
  return rule
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z]+/);
}

/** Rules are named after what they match, top down, as in SORT_UNION_TRANSPOSE. A guess, which firings then correct. */
export function shapeSuggestedBy(rule: string): Shape | undefined {
  const words = wordsOf(rule);
  // What follows "to" is the rule's result.
  const matched = words.includes("to") ? words.slice(0, words.indexOf("to")) : words;
  const meanings = matched.flatMap((word) => WORDS.filter(([pattern]) => pattern.test(word)));
  const places = meanings.flatMap(([, place]) => (place === undefined ? [] : [place]));
  // An empty input is a leaf, wherever the name has it: PruneEmptyJoin matches a join over one.
  const spine = places.toSorted((a, b) => Number(a === "empty") - Number(b === "empty")).slice(0, 3);
  const prefer = meanings.flatMap(([, , options]) => options ?? []);
  return meanings.length === 0 ? undefined : { spine: spine.length > 0 ? spine : [ANY], prefer };
}
