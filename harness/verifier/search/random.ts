/** A small, quick generator (mulberry32). Drawing rows from nested arbitraries costs more than running them. */
export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = seed | 0;
  }

  /** 30 random bits. */
  bits(): number {
    let t = (this.state = (this.state + 0x6d2b79f5) | 0);
    t = Math.imul(t ^ (t >>> 15), t | 1);
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
    return (t ^ (t >>> 14)) >>> 2;
  }

  below(limit: number): number {
    return this.bits() % limit;
  }

  percent(chance: number): boolean {
    return this.bits() % 100 < chance;
  }

  pick<T>(options: readonly T[]): T {
    return options[this.bits() % options.length];
  }
}
