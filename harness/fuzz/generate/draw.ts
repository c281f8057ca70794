import type { Random } from "fast-check";

/**
 * The structural choices that made a query: for each label, the options taken, in order. Following
 * a recipe again gives a query of the same outline, over other columns and constants.
 */
export type Recipe = Readonly<Record<string, readonly string[]>>;

/** Options are named `label:option`, as in `join:full`. */
export interface Bias {
  readonly recipe?: Recipe;
  readonly avoid?: readonly string[];
}

const PREFERENCE_FACTOR = 10;
const RECIPE_FIDELITY = 0.9;
const RESOLUTION = 1_000_000;

/** Every `label:option` that a recipe holds, once. */
export function optionsOf(recipe: Recipe): string[] {
  return Object.entries(recipe).flatMap(([label, taken]) =>
    [...new Set(taken)].map((option) => `${label}:${option}`),
  );
}

/** Draws from fast-check's random source, and records the labelled choices. */
export class Draw {
  readonly recipe: Record<string, string[]> = {};
  private readonly avoided: ReadonlySet<string>;
  private readonly preferred = new Set<string>();
  private readonly unrecalled = new Set<string>();

  constructor(
    private readonly random: Random,
    private readonly bias: Bias = {},
  ) {
    this.avoided = new Set(bias.avoid);
  }

  prefer(options: readonly string[]): void {
    for (const option of options) this.preferred.add(option);
  }

  prefers(option: string): boolean {
    return this.preferred.has(option);
  }

  /** Prefers these options even where the recipe took others. */
  insist(options: readonly string[]): void {
    this.prefer(options);
    for (const option of options) this.unrecalled.add(option.split(":")[0]);
  }

  integer(least: number, most: number): number {
    return this.random.nextInt(least, most);
  }

  chance(probability: number): boolean {
    return this.integer(0, RESOLUTION - 1) < probability * RESOLUTION;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.integer(0, items.length - 1)];
  }

  private position(weights: readonly number[]): number {
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    let point = (this.integer(0, RESOLUTION - 1) / RESOLUTION) * total;
    return Math.max(
      0,
      weights.findIndex((weight) => (point -= weight) < 0),
    );
  }

  weighted<T>(items: readonly T[], weightOf: (item: T) => number): T {
    return items[this.position(items.map(weightOf))];
  }

  /** Up to `count` different items, in random order. */
  sample<T>(items: readonly T[], count: number, weightOf: (item: T) => number = () => 1): T[] {
    const [left, weights] = [[...items], items.map(weightOf)];
    return Array.from({ length: Math.min(count, items.length) }, () => {
      const position = this.position(weights);
      weights.splice(position, 1);
      return left.splice(position, 1)[0];
    });
  }

  /** A labelled choice. An option of weight 0 is out of reach; when all are, the first is taken. */
  choose<Option extends string>(label: string, weights: Readonly<Record<Option, number>>): Option {
    const weightOf = (option: Option): number => {
      const name = `${label}:${option}`;
      if (this.avoided.has(name)) return 0;
      return weights[option] * (this.preferred.has(name) ? PREFERENCE_FACTOR : 1);
    };
    const options = Object.keys(weights) as Option[];
    const taken = (this.recipe[label] ??= []);
    const earlier = this.unrecalled.has(label) ? undefined : this.bias.recipe?.[label]?.[taken.length];
    const recalled = options.find((option) => option === earlier);
    const repeats = recalled !== undefined && weightOf(recalled) > 0 && this.chance(RECIPE_FIDELITY);
    const option = repeats ? recalled : this.weighted(options, weightOf);
    taken.push(option);
    return option;
  }

  /** A labelled choice among ways to build something. */
  build<T>(label: string, ways: Readonly<Record<string, readonly [weight: number, make: () => T]>>): T {
    const weights = Object.fromEntries(Object.entries(ways).map(([option, [weight]]) => [option, weight]));
    return ways[this.choose(label, weights)][1]();
  }

  /** A labelled yes or no. */
  decide(label: string, probability: number): boolean {
    return this.choose(label, { no: 1 - probability, yes: probability }) === "yes";
  }
}
