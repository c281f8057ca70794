/** Generated queries with their schemas: one at a time, as a seeded stream, or as a fast-check arbitrary. */
import fc from "fast-check";
import { DIALECTS, type DialectName } from "../../../spec/model/dialect.js";
import type { Operand } from "../../optimizers/index.js";
import { drawViewCase } from "./views.js";
import { Context } from "./context.js";
import { Draw, type Recipe, type Bias } from "./draw.js";
import { FEATURES, type FeatureName } from "./features.js";
import { drawOperandSpine } from "./operands.js";
import { drawPinotSettings, NOT_IN_PINOT, withPartitionHints, type PinotOptions } from "./pinot.js";
import { drawRelation, withFeaturedOperators, type Spine } from "./relations.js";
import { drawSchema, type Schema } from "./schema.js";
import { drawShape, drawSpine, shapeSuggestedBy, wordsOf } from "./shapes.js";
import { caseOf, smallerCases, type GeneratedCase } from "./shrink.js";
import { fieldsOf, passOn, type QueryNode } from "./tree.js";
import { drawChangeCount, drawFidelity, EVEN_SHARE, FOCUS, withOneChoiceChanged } from "./variation.js";

export { optionsOf, type Recipe } from "./draw.js";
export { featuresIn, knownFeatures, type FeatureName } from "./features.js";
export { schemaOfCatalog, type Schema } from "./schema.js";
export type { Style } from "./styles.js";
export { binds, editsOf, firstValid, variedText, type Edit } from "./text-edits.js";
export { asText, smallerCases, type GeneratedCase } from "./shrink.js";

export interface GeneratorOptions extends Bias {
  /** Portable SQL alone: no `SET` options, placement, hints or functions of the reference planner's own. */
  readonly portable?: boolean;
  /** For Apache Pinot itself: its options and hints, and only the syntax and types that it has. */
  readonly pinot?: PinotOptions;
  /** By default `standard` for portable SQL, and otherwise `pinot` or `doris`. */
  readonly dialect?: DialectName;
  /** By default each case has a schema of its own. */
  readonly schema?: Schema;
  /** The SQL beyond the common core that the optimizer takes. */
  readonly features?: readonly FeatureName[];
  /** The share of queries that have some of `features`. */
  readonly featureShare?: number;
  /** The operators that queries are to have. */
  readonly operands?: Operand;
  /** Without `operands`, most queries take the shape that this rule's name suggests. */
  readonly rule?: string;
  /** Rules that must fire first. Their names may suggest features too. */
  readonly producers?: readonly string[];
}

export interface DrawnCase extends GeneratedCase {
  readonly recipe: Recipe;
}

const UNPORTABLE = [
  "join:semi",
  "join:anti",
  "call:distinctCount",
  "call:sketch",
  "call:percentile",
  "aggregateHint:skipLeaf",
  "aggregateHint:trim",
  "aggregateHint:partitioned",
  "joinHint:lookup",
  "joinHint:hash",
  "joinHint:dynamic_broadcast",
];

/** Avoid these for queries that have only one right answer. */
export const AMBIGUOUS = ["order:partial", "order:absent", "windowTies:yes", "call:anyValue"];

const VIEW_SHARE = 0.05;
const FEATURE_SHARE = 0.15;
const SECOND_FEATURE_SHARE = 0.3;
/** The odds of heeding what a name suggests: when it is all that is known of a rule, and beside its operands. */
const NAME_SHARE = { alone: 0.7, besideOperands: 0.4 };
const MAX_OUTPUT_COLUMNS = 6;

function drawSettings(draw: Draw): string[] {
  const physical = draw.decide("physical", 0.35);
  const inverse = draw.decide("inverseRules", 0.15);
  const skipped = [
    ...(draw.decide("skipTranspose", inverse ? 0.6 : 0.05) ? ["AggregateUnionTranspose"] : []),
    ...(physical && draw.decide("skipColocation", 0.05) ? ["ColocatedSetOp"] : []),
  ];
  return [
    ...(physical ? ["usePhysicalOptimizer=true"] : []),
    ...(inverse ? ["usePlannerRules='AggregateUnionAggregate'"] : []),
    ...(skipped.length > 0 ? [`skipPlannerRules='${skipped.join(",")}'`] : []),
  ];
}

/** A user's schema gains no type and no view. */
function drawFeatures(
  draw: Draw,
  { features = [], featureShare = FEATURE_SHARE, schema }: GeneratorOptions,
): FeatureName[] {
  const open = features.filter(
    (name) => !schema || schema.extensible || (name !== "views" && name !== "structs"),
  );
  if (open.length === 0 || !draw.decide("features", featureShare)) return [];
  const weights = Object.fromEntries(open.map((name) => [name, 1])) as Record<FeatureName, number>;
  const count = draw.decide("secondFeature", SECOND_FEATURE_SHARE) ? 2 : 1;
  return [...new Set(Array.from({ length: count }, () => draw.choose("feature", weights)))];
}

function drawQuery(context: Context, spine: Spine): QueryNode {
  const { draw } = context;
  const above = draw.choose("above", { nothing: 14, project: 2, filter: 1.5, sort: 1.5, aggregate: 1 });
  const whole = withFeaturedOperators(context, above === "nothing" ? spine : [above, ...spine]);
  const depth = Number(draw.choose("depth", { 0: 5, 1: 4, 2: whole.length < 3 ? 2 : 0 }));
  const query = drawRelation(context, { spine: whole, depth, outer: [], isRoot: true });
  const fields = fieldsOf(query);
  if (fields.length <= MAX_OUTPUT_COLUMNS || draw.decide("allColumns", 0.3)) return query;
  return { form: "project", input: query, items: draw.sample(fields, draw.integer(1, 4)).map(passOn) };
}

function drawWantedSpine(draw: Draw, { operands, rule, producers = [] }: GeneratorOptions): Spine {
  const suggested = rule === undefined ? undefined : shapeSuggestedBy(rule);
  const heeded =
    suggested && draw.decide("suggested", operands ? NAME_SHARE.besideOperands : NAME_SHARE.alone);
  if (operands) {
    const shapes = [heeded ? suggested : undefined, ...producers.map(shapeSuggestedBy)];
    draw.prefer(shapes.flatMap((shape) => shape?.prefer ?? []));
    return drawOperandSpine(draw, operands);
  }
  const shape = heeded ? suggested : drawShape(draw);
  draw.prefer(shape.prefer ?? []);
  return drawSpine(draw, shape);
}

/** Gives the case on demand, since most drafts are only varied and never printed. */
function drawDraft(draw: Draw, options: GeneratorOptions): () => GeneratedCase {
  const { portable = false, pinot, rule } = options;
  const viewShare = rule !== undefined && wordsOf(rule).includes("view") ? 0.9 : VIEW_SHARE;
  if (!portable && !pinot && !options.schema && draw.decide("views", viewShare)) {
    const drawn = drawViewCase(draw);
    return () => ({ ...drawn, dialect: options.dialect ?? "pinot" });
  }
  const spine = drawWantedSpine(draw, options);
  const settings = pinot ? drawPinotSettings(draw, pinot, rule) : portable ? [] : drawSettings(draw);
  const dialect = options.dialect ?? (portable ? "standard" : draw.choose("dialect", { pinot: 1, doris: 1 }));
  // Placement is written in Doris's DDL, so Doris gets it too.
  const { hasCluster, conventions } = DIALECTS[dialect];
  const placed = !portable || (hasCluster && conventions.mysqlText);
  const features = drawFeatures(draw, options);
  const nested = features.flatMap((name) => FEATURES[name].column ?? []);
  const schema =
    options.schema ?? draw.within("schema", FOCUS.schema, () => drawSchema(draw, placed, nested));
  const drawn = drawQuery(new Context(draw, schema, DIALECTS[dialect], features), spine);
  const query = pinot ? withPartitionHints(draw, drawn, schema) : drawn;
  return () => caseOf({ schema, settings, query, portable }, dialect);
}

function drawCase(random: fc.Random, options: GeneratorOptions): DrawnCase {
  const avoid = [
    ...(options.avoid ?? []),
    ...(options.portable ? UNPORTABLE : []),
    ...(options.pinot ? NOT_IN_PINOT : []),
  ];
  const { style } = options;
  const dice = new Draw(random);
  let draw = new Draw(
    random,
    { recipe: options.recipe, avoid, style, even: dice.chance(EVEN_SHARE) },
    drawFidelity(dice),
  );
  let draft = drawDraft(draw, options);
  // One change at a time, so that the next may be to a choice that this one has opened.
  // A new query of a style is to keep it. Its variations take the rare options.
  for (let changes = style && !options.recipe ? 0 : drawChangeCount(dice); changes > 0; changes--) {
    draw = new Draw(random, { recipe: withOneChoiceChanged(dice, draw.recipe), avoid, style });
    draft = drawDraft(draw, options);
  }
  return { ...draft(), recipe: draw.recipe };
}

class Cases extends fc.Arbitrary<GeneratedCase> {
  constructor(private readonly options: GeneratorOptions) {
    super();
  }

  generate(random: fc.Random): fc.Value<DrawnCase> {
    return new fc.Value(drawCase(random, this.options), undefined);
  }

  canShrinkWithoutContext(value: unknown): value is GeneratedCase {
    return typeof value === "object" && value !== null && "outline" in value;
  }

  shrink(value: GeneratedCase): fc.Stream<fc.Value<GeneratedCase>> {
    return fc.stream(smallerCases(value)).map((smaller) => new fc.Value(smaller, undefined));
  }
}

/** A shrunk case may not bind, so a property should pass over one that does not. */
export function arbitraryCases(options: GeneratorOptions = {}): fc.Arbitrary<GeneratedCase> {
  return new Cases(options);
}

const RANDOM_SOURCES = new (class extends fc.Arbitrary<fc.Random> {
  generate = (random: fc.Random): fc.Value<fc.Random> => new fc.Value(random, undefined);
  canShrinkWithoutContext = (value: unknown): value is fc.Random => value instanceof fc.Random;
  shrink = (): fc.Stream<fc.Value<fc.Random>> => fc.Stream.nil();
})();

/** fast-check's random source for a seed. */
export function randomOf(seed: number): fc.Random {
  return fc.sample(RANDOM_SOURCES, { seed, numRuns: 1 })[0];
}

export function generateCase(seed: number, options: GeneratorOptions = {}): DrawnCase {
  return drawCase(randomOf(seed), options);
}

/** An endless stream, the same for the same seed and options. */
export function* generateCases(options: GeneratorOptions & { readonly seed: number }): Generator<DrawnCase> {
  const random = randomOf(options.seed);
  for (;;) yield drawCase(random, options);
}
