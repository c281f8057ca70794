/** Runs the patterns of model/regex-syntax.ts, for the executor and the oracle. RE2 never backtracks. */
import { RE2JS } from "re2js";

/** Characters of a text times instructions of a pattern, for one search. */
const MOST_STEPS = 200_000;
const MOST_REMEMBERED = 4096;

type Match = { readonly start: number; readonly end: number; readonly groups: readonly (string | null)[] };

function remembering<T>(compute: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    if (!known.has(key)) {
      if (known.size >= MOST_REMEMBERED) known.clear();
      known.set(key, compute(key));
    }
    return known.get(key) as T;
  };
}

export class Regex {
  /** Its meaning depends on which characters are letters, digits or spaces. */
  readonly knowsLetters: boolean;
  private readonly isGlobal: boolean;
  private readonly first: RE2JS;
  private readonly longest: RE2JS;

  constructor(pattern: string, flags: string) {
    const options = RE2JS.DOTALL | (flags.includes("i") ? RE2JS.CASE_INSENSITIVE : 0);
    this.knowsLetters = flags.includes("i") || /\\[dsw]|\[:/i.test(pattern);
    this.isGlobal = flags.includes("g");
    this.first = RE2JS.compile(pattern, options);
    this.longest = RE2JS.compile(pattern, options | RE2JS.LONGEST_MATCH);
  }

  /** Each match of many starts a search of its own. */
  affords({ length }: string): boolean {
    return length ** (this.isGlobal ? 2 : 1) * this.first.programSize() <= MOST_STEPS;
  }

  readonly test = remembering((text) => this.first.matcher(text).find());

  /** Whether the longest matches are not the first that the pattern finds. */
  readonly isAmbiguous = remembering(
    (text) => JSON.stringify(this.matches(text)) !== JSON.stringify(this.search(this.longest, text)),
  );

  group(text: string, group: number): string | null {
    return this.matches(text)[0]?.groups[group] ?? null;
  }

  replace(text: string, replacement: string): string {
    let [result, copied] = ["", 0];
    for (const { start, end, groups } of this.matches(text)) {
      const filled = replacement.replace(/\\([1-9&\\])/g, (_, name: string) =>
        name === "\\" ? name : (groups[name === "&" ? 0 : Number(name)] ?? ""),
      );
      result += text.slice(copied, start) + filled;
      copied = end;
    }
    return result + text.slice(copied);
  }

  private readonly matches = remembering((text) => this.search(this.first, text));

  private search(compiled: RE2JS, text: string): Match[] {
    const matcher = compiled.matcher(text);
    const found: Match[] = [];
    for (let from = 0; from <= text.length && matcher.find(from);) {
      const [start, end] = [matcher.start(), matcher.end()];
      const groups = Array.from({ length: compiled.groupCount() + 1 }, (_, group) => matcher.group(group));
      found.push({ start, end, groups });
      if (!this.isGlobal) break;
      from = end > start ? end : end + ((text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1);
    }
    return found;
  }
}

const compiled = remembering((key) => new Regex(key.slice(key.indexOf("/") + 1), key.split("/")[0]));

export const regexOf = (pattern: string, flags: string): Regex => compiled(`${flags}/${pattern}`);
