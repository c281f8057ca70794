/** Engines' functions and operators of text, in terms of the model's. */
import { cast } from "./casts.js";
import type { Dialect } from "./dialect.js";
import { anyOf, literal, predicate, subexpressions, type Expr } from "./expr.js";
import type { Spelling, Spellings } from "./library-spellings.js";
import { type RegexForm, regexForm, similarPattern } from "./regex-syntax.js";
import { INTEGER, NULL_TYPE, TEXT } from "./types.js";
import { call } from "./typing.js";
import { nameOfCall } from "./unknown-functions.js";

/** Of a text literal that is not NULL. */
export function textOf(expr: Expr | undefined): string | undefined {
  return expr?.kind === "literal" && expr.type.kind === "text" && expr.value !== null
    ? String(expr.value)
    : undefined;
}

const isText = (expr: Expr | undefined): boolean => expr?.type.kind === "text" && !expr.type.name;
const word = (text: string): Expr => literal(text, TEXT);

/** The first three arguments of a function of patterns. Undefined if the model does not know them. */
function patternOf(
  [text, pattern]: readonly Expr[],
  flags: string | undefined,
  allowed: RegExp,
): (RegexForm & { args: Expr[] }) | undefined {
  const [, inline, written] = /^(\(\?i\))?(.*)$/s.exec(textOf(pattern) ?? "") ?? [];
  const form = textOf(pattern) === undefined ? undefined : regexForm(written);
  // A pattern sees the padding of a CHAR.
  if (!form || !isText(text) || text.type.fixed || flags === undefined || !allowed.test(flags))
    return undefined;
  return { ...form, args: [text, word(written), word(inline && !flags.includes("i") ? `${flags}i` : flags)] };
}

const flagsAt = (args: readonly Expr[], index: number): string | undefined =>
  args.length === index ? "" : args.length === index + 1 ? textOf(args[index]) : undefined;

const matches: Spelling = (args, dialect) => {
  const pattern = patternOf(args, flagsAt(args, 2), /^i?$/);
  return pattern && call("regex_test", pattern.args, dialect);
};

const ignoringCase: Spelling = (args, dialect) => matches([...args, word("i")], dialect);

const negated =
  (test: Spelling): Spelling =>
  (args, dialect) => {
    const holds = test(args, dialect);
    return holds && predicate("not", holds);
  };

/** The result, with a doubt on a text that holds a line break or for which `open` is true. */
function doubtedOn(text: Expr, result: Expr, open: readonly Expr[], dialect: Dialect): Expr {
  const breaks = call("regex_test", [text, word("[\\n\\r]"), word("")], dialect);
  const doubted = predicate("and", anyOf([breaks, ...open]), predicate("doubts", word("other_match"), text));
  return call("case", [doubted, result, result], dialect);
}

/** In MySQL the text's collation says whether case counts. */
const matchesByCollation: Spelling = (args, dialect) => {
  const [exact, loose] = [matches, ignoringCase].map((test) => test(args, dialect));
  if (args.length !== 2 || !exact || !loose || textOf(args[1]) === "") return undefined;
  return doubtedOn(args[0], exact, [call("ne", [exact, loose], dialect)], dialect);
};

/** Pinot's REGEXP_LIKE. Its dot matches a line break in only some of its pattern libraries. */
export const matchesInPinot: Spelling = (args, dialect) => {
  const test = matches(args, dialect);
  return test && doubtedOn(args[0], test, [], dialect);
};

const replace: Spelling = (args, dialect) => {
  const [pattern, replacement] = [patternOf(args, flagsAt(args, 3), /^[gi]*$/), textOf(args[2])];
  if (!pattern || pattern.isLazy || replacement === undefined) return undefined;
  if (!pattern.hasPlainGroups && /\\\d/.test(replacement)) return undefined;
  return call("regex_replace", [...pattern.args, args[2]], dialect);
};

function extracting(takesGroup: boolean): Spelling {
  return (args, dialect) => {
    const pattern = args.length === 2 ? patternOf(args, "", /^$/) : undefined;
    const group = Number(takesGroup && Boolean(pattern?.groups));
    if (!pattern || pattern.isLazy || (group > 0 && !pattern.hasPlainGroups)) return undefined;
    return call("regex_group", [...pattern.args, literal(group, INTEGER)], dialect);
  };
}

/** An array of the first match's groups, or of all of it if it has none. NULL without a match. */
const firstMatch: Spelling = (args, dialect) => {
  const pattern = patternOf(args, flagsAt(args, 2), /^i?$/);
  if (!pattern || pattern.isLazy || (pattern.groups > 0 && !pattern.hasPlainGroups)) return undefined;
  const groups = Array.from({ length: Math.max(pattern.groups, 1) }, (_, at) =>
    call("regex_group", [...pattern.args, literal(pattern.groups === 0 ? 0 : at + 1, INTEGER)], dialect),
  );
  const found = call("regex_test", pattern.args, dialect);
  return call("case", [found, call("array", groups, dialect), literal(null, NULL_TYPE)], dialect);
};

/** As in DuckDB, whose dot matches no line break. */
const matchesInFull: Spelling = (args, dialect) => {
  const test =
    args.length === 2 &&
    matches(args, dialect) &&
    matches([args[0], word(`^(?:${textOf(args[1])})$`)], dialect);
  return test ? doubtedOn(args[0], test, [], dialect) : undefined;
};

/** DuckDB's (text, pattern[, group]), which is empty without a match. */
const extractOrEmpty: Spelling = ([text, written, group = literal(0, INTEGER), ...rest], dialect) => {
  const pattern = rest.length === 0 ? patternOf([text, written], "", /^$/) : undefined;
  const number = group.kind === "literal" && group.type.kind === "integer" ? Number(group.value ?? -1) : -1;
  if (
    !pattern ||
    pattern.isLazy ||
    number < 0 ||
    number > pattern.groups ||
    (number > 0 && !pattern.hasPlainGroups)
  )
    return undefined;
  const none = call("substring", [text, literal(1, INTEGER), literal(0, INTEGER)], dialect);
  const found = call("coalesce", [call("regex_group", [...pattern.args, group], dialect), none], dialect);
  return doubtedOn(text, found, [], dialect);
};

/** A test of where the second text first stands in the first. */
function located(test: (place: Expr, dialect: Dialect) => Expr): Spelling {
  return (args, dialect) =>
    args.length === 2 && args.every(isText)
      ? test(call("position", args.toReversed(), dialect), dialect)
      : undefined;
}

/** (text, pattern[, escape]) */
const similar: Spelling = ([text, ...rest], dialect) => {
  const [pattern, escape] = [textOf(rest[0]), rest.length > 1 ? textOf(rest[1]) : "\\"];
  const regex = pattern !== undefined && escape?.length === 1 ? similarPattern(pattern, escape) : undefined;
  return regex === undefined ? undefined : matches([text, word(regex)], dialect);
};

/** Calcite has no default escape, and gives a dot and brackets meanings of its own. */
const similarWithoutEscape: Spelling = (args, dialect) => {
  const isPlain = args.length === 2 && /^[\w%|()*+ ]*$/.test(textOf(args[1]) ?? ".");
  const test = isPlain ? similar(args, dialect) : undefined;
  return test && doubtedOn(args[0], test, [], dialect);
};

const md5: Spelling = (args, dialect) =>
  args.length === 1 && isText(args[0]) ? call("md5", args, dialect) : undefined;

const splitPart: Spelling = (args, dialect) =>
  args.length === 3 && isText(args[0]) && isText(args[1]) && args[2].type.kind === "integer"
    ? call("split_part", args, dialect)
    : undefined;

/** SUBSTRING_INDEX for the first part or the last, by a separator of one character. */
const firstParts: Spelling = (args, dialect) => {
  const [text, separator, count] = args;
  const isEnd = args.length === 3 && count.kind === "literal" && (count.value === 1 || count.value === -1);
  return isEnd && textOf(separator)?.length === 1 ? splitPart([text, separator, count], dialect) : undefined;
};

export const TEXT_SPELLINGS: Spellings = {
  postgres: {
    md5,
    split_part: splitPart,
    "~": matches,
    "~*": ignoringCase,
    "!~": negated(matches),
    "!~*": negated(ignoringCase),
    regexp_like: matches,
    regexp_replace: replace,
    regexp_substr: extracting(false),
    substring: extracting(true),
    "similar to": similar,
    regexp_match: firstMatch,
    regexp_full_match: matchesInFull,
    regexp_extract: extractOrEmpty,
    contains: located((place, dialect) => call("gt", [place, literal(0, INTEGER)], dialect)),
    prefix: located((place, dialect) => call("eq", [place, literal(1, INTEGER)], dialect)),
  },
  calcite: { "similar to": similarWithoutEscape },
  mysql: {
    "~": matchesByCollation,
    "!~": negated(matchesByCollation),
    regexp_like: matchesByCollation,
    substring_index: firstParts,
  },
};

/** The name of an unknown function, which a comparison sees through. */
export const COLLATE_NOCASE = "COLLATE NOCASE";

/** The operands of a comparison, as their collation sees them. A COLLATE in either overrides a column's. */
export function collated(args: readonly Expr[], dialect: Dialect): readonly Expr[] {
  const bare = args.map((arg) =>
    arg.kind === "call" && arg.fn === "unknown" && nameOfCall(arg) === COLLATE_NOCASE ? arg.args[1] : arg,
  );
  if (bare.some((arg, at) => arg !== args[at]) && bare.every(isText))
    return bare.map((arg) => call("fold_case", [arg], dialect));
  if (!args.some(({ type }) => type.ignoresCase)) return args;
  const isExplicit = (expr: Expr): boolean => expr.kind === "call" && expr.fn === "by_code_point";
  if (args.some(isExplicit))
    return args.map((arg) => (isExplicit(arg) ? arg : call("by_code_point", [arg], dialect)));
  if (args.some((arg) => subexpressions(arg).some(isExplicit))) return args;
  return args.map((arg) =>
    call("fold_case", [arg.type.kind === "text" ? arg : cast(arg, TEXT, dialect)], dialect),
  );
}
