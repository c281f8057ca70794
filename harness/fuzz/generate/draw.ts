import type { Random } from "fast-check";
import { styledWeight, type Style } from "./styles.js";

/** One labelled choice, such as the type of a join. */
export interface Choice {
  readonly label: string;
  readonly option: string;
  /** The options that could have been taken instead. */
  readonly others: readonly string[];
  /** How much it has to do with the operators that the query was drawn for, from 0 to 1. */
  readonly focus: number;
  /** The unlabelled draws that followed it, such as those of columns and constants. */
  readonly numbers: readonly number[];
}

/** All that made a query, by the place of each choice. Following a recipe again gives a query much like it. */
export type Recipe = Readonly<Record<string, Choice>>;

/** Options are named `label:option`, as in `join:full`. */
export interface Bias {
  readonly recipe?: Recipe;
  readonly avoid?: readonly string[];
  /** Narrows the gap between common and rare options, in the choices that have full focus. */
  readonly even?: boolean;
  readonly style?: Style;
}

/** The odds that a choice, and that an unlabelled draw, falls as it did in the recipe. */
export interface Fidelity {
  readonly choices: number;
  readonly numbers: number;
}

export const EXACTLY: Fidelity = { choices: 1, numbers: 1 };

const PREFERENCE_FACTOR = 10;
/** A choice that only exists because of another, as an operand does because of its function, matters less. */
const NESTED_FOCUS = 0.6;
const RESOLUTION = 2 ** 31;

/** Every `label:option` that a recipe holds with at least this focus, once. */
export function optionsOf(recipe: Recipe, leastFocus = 0): string[] {
  const choices = Object.values(recipe).filter(({ focus }) => focus >= leastFocus);
  return [...new Set(choices.map(({ label, option }) => `${label}:${option}`))];
}

/** A part of a query. Choices are numbered within it, so that a change elsewhere leaves them in their places. */
interface Part {
  readonly path: string;
  focus: number;
  readonly counts: Map<string, number>;
}

function positionAt(fraction: number, weights: readonly number[]): number {
  let point = fraction * weights.reduce((sum, weight) => sum + weight, 0);
  return Math.max(
    0,
    weights.findIndex((weight) => (point -= weight) < 0),
  );
}

/** Draws from fast-check's random source, and records what it drew from the first labelled choice on. */
export class Draw {
  readonly recipe: Record<string, Choice> = {};
  private readonly avoided: ReadonlySet<string>;
  private readonly preferred = new Set<string>();
  /** The options that are being built, outermost first. */
  private readonly enclosing: string[] = [];
  private part: Part = { path: "", focus: 0, counts: new Map() };
  /** The unlabelled draws since the last choice, and those that followed it in the recipe. */
  private numbers?: number[];
  private earlierNumbers: readonly number[] = [];

  constructor(
    private readonly random: Random,
    private readonly bias: Bias = {},
    private readonly fidelity: Fidelity = EXACTLY,
  ) {
    this.avoided = new Set(bias.avoid);
  }

  /** 1 or 0, to multiply the weight of an option that only dense queries have. */
  get dense(): number {
    return this.bias.style === "dense" ? 1 : 0;
  }

  get style(): Style | undefined {
    return this.bias.style;
  }

  prefer(options: readonly string[]): void {
    for (const option of options) this.preferred.add(option);
  }

  /** Makes one part of a query, such as an operator with its expressions. */
  within<T>(name: string, focus: number, make: () => T): T {
    const outer = this.part;
    this.part = { path: this.nextPlace(name).place, focus, counts: new Map() };
    const made = make();
    this.part = outer;
    return made;
  }

  private nextPlace(label: string): { place: string; earlier: number } {
    const earlier = this.part.counts.get(label) ?? 0;
    this.part.counts.set(label, earlier + 1);
    return { place: `${this.part.path}/${label}${earlier}`, earlier };
  }

  private fresh(): number {
    return this.random.nextInt(0, RESOLUTION - 1) / RESOLUTION;
  }

  private fraction(): number {
    const earlier: number | undefined = this.earlierNumbers[this.numbers?.length ?? 0];
    const fraction = earlier !== undefined && this.fresh() < this.fidelity.numbers ? earlier : this.fresh();
    this.numbers?.push(fraction);
    return fraction;
  }

  integer(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.integer(0, items.length - 1)];
  }

  weighted<T>(items: readonly T[], weightOf: (item: T) => number): T {
    return items[positionAt(this.fraction(), items.map(weightOf))];
  }

  /** Up to `count` different items, in random order. */
  sample<T>(items: readonly T[], count: number, weightOf: (item: T) => number = () => 1): T[] {
    const [left, weights] = [[...items], items.map(weightOf)];
    return Array.from({ length: Math.min(count, items.length) }, () => {
      const position = positionAt(this.fraction(), weights);
      weights.splice(position, 1);
      return left.splice(position, 1)[0];
    });
  }

  /** A labelled choice. An option of weight 0 is out of reach; when all are, the first is taken. */
  choose<Option extends string>(label: string, weights: Readonly<Record<Option, number>>): Option {
    const weightOf = (option: Option): number => {
      const name = `${label}:${option}`;
      if (this.avoided.has(name)) return 0;
      const { even, style } = this.bias;
      const weight = even && this.part.focus === 1 ? Math.sqrt(weights[option]) : weights[option];
      return (
        (style ? styledWeight(style, label, name, weight, this.enclosing) : weight) *
        (this.preferred.has(name) ? PREFERENCE_FACTOR : 1)
      );
    };
    const options = Object.keys(weights) as Option[];
    const adjusted = options.map(weightOf);
    const open = options.filter((_, at) => adjusted[at] > 0);
    const { place, earlier } = this.nextPlace(label);
    const before = this.bias.recipe?.[place];
    const recalled = open.find((option) => option === before?.option);
    const repeats = recalled !== undefined && this.fresh() < this.fidelity.choices;
    const option = repeats ? recalled : options[positionAt(this.fresh(), adjusted)];

    [this.numbers, this.earlierNumbers] = [[], before?.numbers ?? []];
    const others = open.filter((other) => other !== option);
    // A label that comes up again and again, as in a long condition, must not outweigh the rest.
    const focus = this.part.focus / (1 + earlier);
    this.recipe[place] = { label, option, others, focus, numbers: this.numbers };
    return option;
  }

  /** A labelled choice among ways to build something. */
  build<T>(label: string, ways: Readonly<Record<string, readonly [weight: number, make: () => T]>>): T {
    const weights: Record<string, number> = {};
    for (const option in ways) weights[option] = ways[option][0];
    const option = this.choose(label, weights);
    const [, make] = ways[option];
    const { part } = this;
    const { focus } = part;
    part.focus *= NESTED_FOCUS;
    this.enclosing.push(`${label}:${option}`);
    const made = make();
    this.enclosing.pop();
    part.focus = focus;
    return made;
  }

  /** A labelled yes or no. */
  decide(label: string, probability: number): boolean {
    return this.choose(label, { no: 1 - probability, yes: probability }) === "yes";
  }
}
