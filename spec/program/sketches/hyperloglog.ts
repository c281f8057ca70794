/**
 * HyperLogLog. A hash picks one of 2^precision registers, which keeps the longest run of leading
 * zeros that it has seen. A body is `precision/register.rank,…`, with the empty registers left out.
 */
import { entriesOf, hashPair, type SketchFamily } from "./family.js";

interface Registers {
  readonly precision: number;
  readonly ranks: ReadonlyMap<number, number>;
}

/** HLL+ has two parameters, which share one size: p + 100 * sp. */
export function plusSize(precision: number, sparsePrecision: number): number {
  return precision + 100 * sparsePrecision;
}

const densePrecision = (size: number): number => size % 100;
const firstPrecision = (size: number): number => Math.max(densePrecision(size), Math.floor(size / 100));

function raise(ranks: Map<number, number>, register: number, rank: number): void {
  if (rank > (ranks.get(register) ?? 0)) ranks.set(register, rank);
}

/** The union, at a precision no higher than any part's. */
function fold(parts: readonly Registers[], precision: number): Registers {
  const ranks = new Map<number, number>();
  for (const part of parts) {
    for (const [register, rank] of part.ranks) raise(ranks, register >>> (part.precision - precision), rank);
  }
  return { precision, ranks };
}

/** A sparse sketch keeps its finer registers only while they are fewer than the dense ones would be. */
function write(size: number, registers: Registers): string {
  const dense = densePrecision(size);
  const { precision, ranks } =
    registers.ranks.size > 0.75 * 2 ** dense ? fold([registers], dense) : registers;
  const entries = [...ranks].sort(([a], [b]) => a - b).map(([register, rank]) => `${register}.${rank}`);
  return `${precision}/${entries.join()}`;
}

function read(body: string): Registers {
  const [precision, entries] = body.split("/");
  const ranks = new Map<number, number>();
  for (const entry of entriesOf(entries)) {
    const [register, rank] = entry.split(".");
    ranks.set(Number(register), Number(rank));
  }
  return { precision: Number(precision), ranks };
}

function inverseSum({ ranks }: Registers): number {
  let sum = 0;
  for (const rank of ranks.values()) sum += 2 ** -rank;
  return sum;
}

/** The harmonic mean of the registers, with linear counting for small sets. */
function classicEstimate(registers: Registers): number {
  const count = 2 ** registers.precision;
  const empty = count - registers.ranks.size;
  const raw = ((0.7213 / (1 + 1.079 / count)) * count * count) / (empty + inverseSum(registers));
  return raw <= 2.5 * count && empty > 0 ? count * Math.log(count / empty) : raw;
}

/** Corrects for the empty registers by a series, which removes the bias of the middle range without tables. */
function unbiasedEstimate(registers: Registers): number {
  if (registers.ranks.size === 0) return 0;
  const count = 2 ** registers.precision;
  let power = 1 - registers.ranks.size / count;
  let series = power;
  for (let weight = 1; power > 0; weight *= 2) {
    power *= power;
    series += power * weight;
  }
  return (count * count) / (2 * Math.LN2) / (count * series + inverseSum(registers));
}

function estimatedBy(estimator: (registers: Registers) => number): SketchFamily {
  return {
    build(size, values) {
      const precision = firstPrecision(size);
      const ranks = new Map<number, number>();
      for (const value of values) {
        const [high, low] = hashPair(value);
        raise(ranks, high >>> (32 - precision), Math.clz32(low) + 1);
      }
      return write(size, { precision, ranks });
    },
    merge(size, bodies) {
      const parts = bodies.map(read);
      const precision = parts.reduce((least, part) => Math.min(least, part.precision), firstPrecision(size));
      return write(size, fold(parts, precision));
    },
    estimate: (_, body) => Math.round(estimator(read(body))),
  };
}

export const hyperLogLog: SketchFamily = estimatedBy(classicEstimate);
export const hyperLogLogPlus: SketchFamily = estimatedBy(unbiasedEstimate);
