/**
 * The regular expressions that the model knows: those that mean the same to PostgreSQL and to RE2. A dot
 * matches a line break. The flag `i` ignores case, and `g` replaces every match.
 */
const LONGEST_PATTERN = 400;
/** PostgreSQL's limit on one count, and RE2's on counts inside counts. */
const MOST_REPEATS = 255;
const MOST_NESTED_REPEATS = 1000;

const ESCAPE = String.raw`\\[dswtnr!-/:-@[-\x60{-~ ]`;
const NAMED_CLASS = String.raw`\[:(?:alpha|digit|alnum|upper|lower|xdigit):\]`;
const CLASS = String.raw`\[(?:\^|(?!\^))-?(?:${NAMED_CLASS}|${ESCAPE}|[^\\[\]-](?:-[^\\[\]-])?)+-?\]`;
const TOKEN = new RegExp(
  String.raw`(?<atom>${CLASS}|${ESCAPE}|\\[DSW]|[^\\[\]{}()|*+?^$])|(?<repeat>(?:[*+?]|\{\d+(?:,\d*)?\})\??)|\((?:\?:)?|[)|^$]`,
  "uy",
);

export type RegexNode =
  /** One character, a dot or a class. */
  | { readonly kind: "atom"; readonly text: string }
  | { readonly kind: "choice"; readonly branches: readonly (readonly RegexNode[])[] }
  | { readonly kind: "repeat"; readonly body: RegexNode; readonly least: number; readonly most: number };

export interface RegexForm {
  readonly root: RegexNode;
  readonly groups: number;
  /** It has a lazy repeat, which in PostgreSQL may make the whole pattern lazy. */
  readonly isLazy: boolean;
  /** No alternative or repeated group, so engines agree on what each group matched. */
  readonly hasPlainGroups: boolean;
}

function repeatsOf(text: string): [least: number, most: number] {
  const [, least, comma, most] = /^\{(\d+)(,?)(\d*)/.exec(text) ?? [];
  if (least === undefined) return [Number(text[0] === "+"), text[0] === "?" ? 1 : Infinity];
  return [Number(least), comma === "" ? Number(least) : most === "" ? Infinity : Number(most)];
}

function nestedRepeats(node: RegexNode): number {
  if (node.kind === "atom") return 1;
  if (node.kind === "choice") return Math.max(1, ...node.branches.flat().map(nestedRepeats));
  return Math.max(Number.isFinite(node.most) ? node.most : node.least, 1) * nestedRepeats(node.body);
}

function hasOrderedRanges(atom: string): boolean {
  const bare = atom.replace(/^\[\^?|\\./g, "\0");
  return [...bare.slice(0, -1).matchAll(/([^\0])-(.)/gsu)].every(([, from, to]) => from <= to);
}

/** Undefined for a pattern that is wrong, or that the model does not know. */
export function regexForm(pattern: string): RegexForm | undefined {
  if (pattern.length > LONGEST_PATTERN) return undefined;
  const open: RegexNode[][][] = [[[]]];
  let [groups, isLazy, hasPlainGroups, canRepeat] = [0, false, true, false];
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < pattern.length;) {
    const token = TOKEN.exec(pattern);
    if (!token) return undefined;
    const [text] = token;
    const branches = open[open.length - 1];
    const sequence = branches[branches.length - 1];
    if (token.groups?.atom) {
      if (text[0] === "[" && !hasOrderedRanges(text)) return undefined;
      sequence.push({ kind: "atom", text });
    } else if (token.groups?.repeat) {
      const [body, [least, most]] = [sequence.pop(), repeatsOf(text)];
      if (!body || !canRepeat || least > most || (most === Infinity ? least : most) > MOST_REPEATS)
        return undefined;
      isLazy ||= text.length > 1 && text.endsWith("?");
      hasPlainGroups &&= body.kind === "atom";
      sequence.push({ kind: "repeat", body, least, most });
    } else if (text === "|") {
      hasPlainGroups = false;
      branches.push([]);
    } else if (text[0] === "(") {
      groups += Number(text === "(");
      open.push([[]]);
    } else if (text === ")") {
      open.pop();
      if (open.length === 0) return undefined;
      open.at(-1)?.at(-1)?.push({ kind: "choice", branches });
    }
    canRepeat = text === ")" || token.groups?.atom !== undefined;
  }
  const root: RegexNode = { kind: "choice", branches: open[0] };
  const isWhole = open.length === 1 && nestedRepeats(root) <= MOST_NESTED_REPEATS;
  return isWhole ? { root, groups, isLazy, hasPlainGroups } : undefined;
}

/** The regular expression of a SIMILAR TO pattern. Undefined where an escape means more than "this character". */
export function similarPattern(pattern: string, escape: string): string | undefined {
  let [regex, inClass, escaped] = ["", false, false];
  for (const character of pattern) {
    if (escaped) {
      if (!/[!#-/:-@[-`{-~]/.test(character)) return undefined;
      regex += `\\${character}`;
    } else if (character === "\\" && escape !== "\\") regex += "\\\\";
    else if (character !== escape) {
      const special = { "%": ".*", _: ".", ".": "\\.", "^": "\\^", $: "\\$", "(": "(?:" }[character];
      regex += inClass ? character : (special ?? character);
      if (inClass && character === "[") return undefined;
      inClass = inClass ? character !== "]" : character === "[";
    }
    escaped = !escaped && character === escape;
  }
  return escaped ? undefined : `^(?:${regex})$`;
}
