/** The features of an operator that rules tend to overlook. */
import type { Draw } from "./draw.js";
import type { Operator } from "./relations.js";
import type { Shape } from "./shapes.js";

type Twist = readonly string[];

const FILTERED_CALLS: Twist = ["filters:all", "filters:some"];
const BRANCHES: readonly Twist[] = [["alignment:swapped", "alignment:computed"], ["sameSource:yes"]];

const TWISTS: Readonly<Partial<Record<Operator, readonly Twist[]>>> = {
  aggregate: [
    FILTERED_CALLS,
    FILTERED_CALLS,
    ["grouping:sets", "grouping:rollup"],
    ["keys:none", "leaf:empty"],
    ["distinctCall:yes", "calls:2"],
  ],
  join: [
    ["join:left", "join:right", "join:full"],
    ["link:residual", "link:nullSafe", "link:either"],
  ],
  filter: [
    ["predicate:isNull", "predicate:isDistinct", "predicate:truthTest", "predicate:not"],
    ["predicate:sameSubject", "predicate:orOfAnds"],
  ],
  project: [["item:constant", "item:predicate", "computed:coalesce"], ["operator:window"]],
  sort: [["limit:both", "limit:offset"]],
  intersect: [["intersectAll:yes"], ...BRANCHES],
  except: [["exceptAll:yes"], ...BRANCHES],
  union: [["branchConstant:yes"], ["sameSource:yes"]],
};

/** Features of two operators that rules overlook in combination, by the operators from the top down. */
const COMBINED: Readonly<Record<string, Twist>> = {
  "aggregate union": [
    "filters:all",
    "calls:2",
    "call:min",
    "call:max",
    "call:sum",
    "callKind:integer",
    "distinctCall:no",
    "unionDistinct:no",
    "branchColumns:all",
    "alignment:notNull",
  ],
  "aggregate join": ["filters:some", "keys:none", "join:left", "join:full"],
  "sort join": ["limit:both", "join:left", "join:right"],
  "sort union": ["limit:both", "unionDistinct:no"],
};

export function hasCombinedTwist(shape: Shape | undefined): boolean {
  const usual = shape?.spine.slice(0, 2).map((place) => (typeof place === "string" ? place : place[0]));
  return usual !== undefined && usual.join(" ") in COMBINED;
}

/** For an adapter, whose many rules each get only a few dozen queries. */
export function drawCombinedTwist(draw: Draw, spine: readonly Operator[]): Twist {
  const twist: Twist | undefined = COMBINED[spine.slice(0, 2).join(" ")];
  return twist && draw.chance(0.7) ? twist : [];
}

/** Options for one feature of the top operator, and perhaps for one of each below it. */
export function drawTwists(draw: Draw, spine: readonly Operator[]): string[] {
  return spine.flatMap((operator, depth) =>
    draw.chance(depth === 0 ? 0.75 : 0.25) ? draw.sample(TWISTS[operator] ?? [], 1).flat() : [],
  );
}
